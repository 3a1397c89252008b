"""The time zone that a point is in, and from that its country."""

from functools import cache
from importlib.resources import files

from routing.support.sphere import wrap

KEEP_LEFT = (  # noqa: SIM905
    "AG AI AU BB BD BM BN BS BT BW CC CK CX CY DM FJ FK GB GD GG GS GY HK ID IE IM "
    "IN JE JM JP KE KI KN KY LC LK LS MO MS MT MU MV MW MY MZ NA NF NP NR NU NZ PG "
    "PK PN SB SC SG SH SR SZ TC TH TK TL TO TT TV TZ UG VC VG VI WS ZA ZM ZW"
).split()


def zone_at(lat: float, lon: float) -> str:
    import tzfpy

    return tzfpy.get_tz(float(wrap(lon)), lat) if abs(lat) <= 90 and abs(lon) <= 720 else "UTC"


def country_at(lat: float, lon: float) -> str:
    """Its two-letter code, or nothing on the high seas."""
    zone = zone_at(lat, lon)
    if zone == "Asia/Bangkok" and lat + lon > 122.75:  # The zone has a part beyond Laos.
        return "VN"
    return _countries_of_zones().get(zone, "")


def country_codes() -> set[str]:
    return set(_countries_of_zones().values())


@cache
def _countries_of_zones() -> dict[str, str]:
    lines = (files("tzdata") / "zoneinfo" / "zone.tab").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {row[2]: row[0] for row in rows}
