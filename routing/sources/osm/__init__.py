"""OpenStreetMap, from files and downloads."""
