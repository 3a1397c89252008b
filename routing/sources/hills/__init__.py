"""Heights for streets, and what they do to speeds."""
