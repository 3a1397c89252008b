"""A customizable contraction hierarchy over a graph.

Vertices are put in an order and contracted, which depends on the arcs alone. Weights come after,
and can be changed quickly. Every higher neighbour of a vertex is one of its ancestors in the
elimination tree, so its *depth* in that tree is enough to name it. Scratch arrays are indexed by
depth, and so stay in the processor's cache.
"""
