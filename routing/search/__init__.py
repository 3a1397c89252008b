"""Graphs and the best-first family. Arrays in, arrays out; knows nothing of streets."""
