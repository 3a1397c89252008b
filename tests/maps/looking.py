"""Helpers for looking at pages."""

import io

import numpy as np
from PIL import Image

NASTY = "O'Neil `${1+1}` \\1 <b>x</b> </script> <!--<script> {{7*7}} {% {#"


def pixels(element):
    return np.asarray(Image.open(io.BytesIO(element.screenshot())).convert("RGB")).astype(int)


def warm_share(element):
    red, _, blue = pixels(element).T
    return np.mean((red > 150) & (red > blue + 30))
