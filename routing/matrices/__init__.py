"""Costs from every origin to every destination: in memory, in tiles and to files."""
