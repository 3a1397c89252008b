"""Points on the Helsinki sample."""

import numpy as np


def awkward_points(net, count=14):
    """Anywhere, several on one street, on junctions, and twice the same."""
    random = np.random.default_rng(1)
    line = net.edges.geometry[net.edges["length"].nlargest(9).index[-1]]
    along = [
        line.interpolate(share, normalized=True).coords[0][::-1] for share in (0, 0.2, 0.7, 0.7, 1)
    ]
    junctions = net.nodes[["lat", "lon"]].sample(3, random_state=1).to_numpy()
    return np.vstack(
        [random.uniform((60.164, 24.935), (60.179, 24.953), (count, 2)), along, junctions]
    )
