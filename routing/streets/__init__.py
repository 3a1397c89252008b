"""The street network: junctions, edges, shapes, turns and snapping."""
