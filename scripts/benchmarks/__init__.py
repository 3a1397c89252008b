"""Our speed and our answers beside those of other routers. Run it with scripts/benchmark."""
