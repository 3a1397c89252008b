"""Routes, one at a time or in batches, and their directions."""
