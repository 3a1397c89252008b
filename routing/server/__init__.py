"""The live explorer, and OSRM's HTTP interface."""
