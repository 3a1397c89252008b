"""Reading users' points, and writing results."""
