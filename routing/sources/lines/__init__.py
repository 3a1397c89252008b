"""Street centrelines, from GIS layers."""
