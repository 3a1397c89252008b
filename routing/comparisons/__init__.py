"""Several searches on one trip, or on many."""
