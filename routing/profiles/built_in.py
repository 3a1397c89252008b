"""The TOML files beside this module."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


def built_in_text(mode: str) -> str:
    return Path(__file__).with_name(f"{mode}.toml").read_text(encoding="utf-8")


@cache
def built_in_keys(mode: str) -> dict[str, Any]:
    """Shared, so not to be changed."""
    return tomllib.loads(built_in_text(mode))
