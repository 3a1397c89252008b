"""Which facility serves which streets."""
