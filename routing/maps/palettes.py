"""The colours of results. Each has a shade for the dark theme and one for the light."""

import colorsys
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np


class Colour(NamedTuple):
    dark: str
    light: str

    @property
    def css(self) -> str:
        """For an element of the class "tinted"."""
        return f"--dark: {self.dark}; --light: {self.light}"


def _colours(dark: str, light: str) -> list[Colour]:
    return [Colour(f"#{a}", f"#{b}") for a, b in zip(dark.split(), light.split(), strict=True)]


# Ever further from the page's own lightness, so that they read the same without colour vision.
_RAMP = _colours(
    "5a46c8 9038c0 c83e8e ee6355 fdab54 fdf3a8", "f6c85f f5953d e65a45 bc2f74 7a2391 32166b"
)
DIVERGING = _colours(
    "1fa2ff 5f9fd6 52759c 39435a a3794f e3954a ffc247",
    "08459c 3584c7 93bfe0 cfd2d6 f0b97d e07b26 a33d03",
)
ENDLESS, NO_VALUE, CUT_OFF, NEWLY_REACHED = _colours(
    "3fc1ff 566078 ff4d6d 5be3a4", "0080c4 b4b9c2 d4103c 0b8f58"
)
# The first six are after Okabe and Ito's colours for colour-blind readers.
_DISTINCT = _colours(
    "e69f00 56b4e9 19c495 cc79a7 f0e442 f0702a 8f7bff ffffff a3d94f ff5c7a c49a6c 3d7dff",
    "c98700 1f8fd1 00916a b8508c 8f8600 d55e00 6a4fe0 1d2333 5c9a12 d42450 85582a 1746b8",
)
ROUTES = _colours(
    "22e4ff fdab54 ff6fb5 9df06b b79bff fff07a ff7a5c e6ecf7",
    "0b63d6 d96a00 c2187a 23862b 6a3fd1 8f7a00 c9301c 333b4d",
)


def ramp(count: int) -> list[Colour]:
    """From the faintest to the strongest."""
    along = np.linspace(0.0 if count > 3 else 1.0, len(_RAMP) - 1, count) if count > 1 else [3.0]
    shades = []
    for stops in zip(*_RAMP, strict=True):
        channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops])
        mixed = np.column_stack([np.interp(along, range(len(stops)), each) for each in channels.T])
        shades.append([_hex(colour / 255) for colour in mixed])
    return list(map(Colour, *shades))


def distinct(count: int) -> list[Colour]:
    """Beyond the chosen ones, hues go round by the golden angle."""

    def shade(at: int, lightness: float) -> str:
        return _hex(colorsys.hls_to_rgb(at * 0.382 % 1, lightness + at % 3 / 12, 0.7))

    more = [Colour(shade(at, 0.55), shade(at, 0.32)) for at in range(count - len(_DISTINCT))]
    return [*_DISTINCT, *more][:count]


def _hex(shares: Iterable[float]) -> str:
    return "#" + bytes(round(255 * share) for share in shares).hex()
