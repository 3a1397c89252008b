"""Brings what earlier releases saved up to the present format."""

from typing import Any

import numpy as np

from routing.support.arrays import Array

Contents = tuple[dict[str, Any], dict[str, Array]]

# Format 1 named only the mode. These stand for good, whatever becomes of the built-in profiles.
_TRAVELLERS = {
    "drive": {"is_vehicle": True, "approach_speed": 10, "isochrone_margin": 150},
    "bike": {"is_vehicle": True, "approach_speed": 5, "isochrone_margin": 100},
    "walk": {"is_vehicle": False, "approach_speed": 5, "isochrone_margin": 60},
}


def migrated(header: dict[str, Any], arrays: dict[str, Array]) -> Contents:
    return _from_format_1(header, arrays) if header["version"] == 1 else (header, arrays)


def _from_format_1(header: dict[str, Any], arrays: dict[str, Array]) -> Contents:
    about = dict(header["about"])
    mode = about.pop("mode")
    about |= {"traveller": {"mode": mode, **_TRAVELLERS[mode]}, "area": None}
    nothing = np.zeros(0, np.int64)
    added = {"streets.merged_street": nothing, "streets.merged_osmid": nothing}
    return header | {"about": about}, arrays | added
