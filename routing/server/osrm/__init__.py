"""Version 1 of OSRM's HTTP interface."""
