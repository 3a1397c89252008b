"""NetworkX graphs, and the tables of edges that they are saved as."""
