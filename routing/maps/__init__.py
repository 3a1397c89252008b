"""Folium pages that open without a network. Their scripts, styles and templates are in assets/."""
