"""Where networks come from: downloads, OSM files and NetworkX graphs, read through a profile."""
