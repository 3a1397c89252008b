"""Trips on a network: routes, directions and comparisons of searches."""
