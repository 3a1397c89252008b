"""The order of stops, for one vehicle or a fleet."""
