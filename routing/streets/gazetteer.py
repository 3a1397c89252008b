"""Finds streets and crossings by name, in the network itself."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from routing.search.components import islands
from routing.streets.layout import Layout
from routing.support.arrays import Bools, Ints
from routing.support.errors import OffNetwork
from routing.support.sphere import EARTH_RADIUS, haversine, unit_vectors, wrap

_CHOICES = 5
_CROSSING = re.compile(r"\s*[&@\uff06]\s*|\s+(?:and|at|x|/|con|y|e|et|und)\s+", re.IGNORECASE)

# Streets of one name that come this close count as one, and so do the corners of a crossing.
_SAME_STREET_METRES, _SAME_CROSSING_METRES = 400.0, 150.0
_LINK_METRES = 30.0

# Each word and its abbreviations fold to one spelling.
_SPELLINGS = (
    "st street saint|ave avenue av avda avenida|rd road|blvd boulevard bd|dr drive|ln lane|pl place"
    "|ct court|sq square|hwy highway|pkwy parkway|ter terrace|n north|s south|e east|w west"
    "|ne northeast|nw northwest|se southeast|sw southwest|r rua rue|pje pasaje"
)
_SHORT = {word: words.split()[0] for words in _SPELLINGS.split("|") for word in words.split()}
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})


def fold(name: str) -> str:
    """A name without its case, accents, punctuation and choice of abbreviations."""
    letters = unicodedata.normalize("NFKD", name).casefold().translate(_PLAIN_LETTERS)
    # Only Latin, Greek and Cyrillic accents go: in other scripts the marks are the vowels.
    letters = re.sub("[\u0300-\u036f'\u2019]", "", letters)
    spaced = "".join(" " if unicodedata.category(c)[0] in "PZS" else c for c in letters)
    words = " ".join(_SHORT.get(word, word) for word in spaced.split())
    return re.sub(r" ?(strasse|str)\b", "str", words)


class Gazetteer:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        by_label: dict[str, list[int]] = defaultdict(list)
        for labels in (layout.streets.name, layout.streets.ref, layout.streets.aliases):
            for street, label in enumerate(labels.tolist()):
                by_label[label].append(street)
        self._streets: dict[str, list[int]] = defaultdict(list)
        self._spelling: dict[str, str] = {}
        for label, streets in by_label.items():
            for name in {label, *re.split(";| / ", label)}:
                if key := fold(name):
                    self._streets[key] += streets
                    self._spelling.setdefault(key, name.strip())

    def streets_named(self, name: str, suggest: bool = True) -> Ints:
        """`suggest` adds similar names to the error, which takes a tenth of a second in a city."""
        key = fold(name)
        if key in self._streets:
            return np.unique(self._streets[key])
        hint = ""
        if re.fullmatch(r"[-+\d.,; ]+", name):
            hint = "; coordinates are written LAT,LON, as in 60.17,24.94"
        elif suggest and (closest := self._closest(key)):
            hint = f"; the closest are {closest}"
        raise OffNetwork(f"no street is called {name.strip()!r}{hint}")

    def _closest(self, key: str) -> str:
        words = set(key.split())
        holding = sorted((k for k in self._streets if words <= set(k.split())), key=len)
        similar = difflib.get_close_matches(key, self._streets, _CHOICES, cutoff=0.5)
        similar = similar or difflib.get_close_matches(key, self._streets, _CHOICES, cutoff=0)
        return self._listed(dict.fromkeys(holding + similar))

    def find(self, text: str, stranded: Bools, suggest: bool) -> tuple[float, float]:
        """The middle of a street, or the crossing of two."""
        if fold(text) not in self._streets:
            halves = [(text[: m.start()], text[m.end() :]) for m in _CROSSING.finditer(text)]
            known = [sum(fold(name) in self._streets for name in pair) for pair in halves]
            if any(known) or "&" in text:
                return self._crossing(*halves[known.index(max(known))], suggest)
        return self._middle(text, stranded, suggest)

    def _middle(self, name: str, stranded: Bools, suggest: bool) -> tuple[float, float]:
        layout, streets = self._layout, self.streets_named(name, suggest)
        if not stranded[streets].all():
            streets = streets[~stranded[streets]]
        ends = np.concatenate([layout.streets.start[streets], layout.streets.end[streets]])
        group = self._groups(ends, _SAME_STREET_METRES, paired=True)[: len(streets)]
        metres = layout.street_metres[streets]
        lat, lon = layout.shapes.point_at(streets, metres / 2)
        vectors, middles = unit_vectors(lat, lon), []
        for part in np.argsort(-np.bincount(group, metres), kind="stable"):
            members = np.flatnonzero(group == part)
            centre = (vectors[members] * (metres[members, None] + 1e-9)).sum(axis=0)
            middle = members[np.argmax(vectors[members] @ centre)]
            middles.append(
                (float(lat[middle]), float(lon[middle]), self._meeting(streets[members]))
            )
        return _the_only(middles, f"{len(middles)} streets are called {name.strip()!r}")

    def _crossing(self, first: str, second: str, suggest: bool) -> tuple[float, float]:
        layout = self._layout
        one = self.streets_named(first, suggest)
        other = self.streets_named(second, suggest)
        if fold(first) == fold(second):
            raise OffNetwork(f"a crossing needs two streets, but both are {first.strip()!r}")
        shared = self._where_they_meet(self._junctions(one), self._junctions(other))
        if len(shared) == 0:
            meets = self._listed(self._meeting(one), 2 * _CHOICES) or "no named street"
            raise OffNetwork(f"{first!r} and {second!r} do not meet; {first!r} meets {meets}")
        group = self._groups(shared, _SAME_CROSSING_METRES, paired=False)
        corners = shared[np.unique(group, return_index=True)[1]]
        lat, lon = layout.junctions.lat, layout.junctions.lon
        spots = [(float(lat[corner]), float(lon[corner]), list[str]()) for corner in corners]
        return _the_only(spots, f"{first!r} and {second!r} meet in {len(spots)} places")

    def _where_they_meet(self, here: Ints, there: Ints) -> Ints:
        """At a shared junction, else at a roundabout, else by a short link with no name."""
        if len(shared := np.intersect1d(here, there)):
            return shared
        streets, (_, lat, lon) = self._layout.streets, self._layout.junctions
        ring = streets.roundabout
        part = islands(len(lat), streets.start[ring], streets.end[ring])
        if len(shared := here[np.isin(part[here], part[there])]):
            return shared
        apart = haversine(lat[here, None], lon[here, None], lat[there], lon[there]).min(axis=1)
        return np.extract(apart < _LINK_METRES, here)

    def _junctions(self, streets: Ints) -> Ints:
        return np.union1d(self._layout.streets.start[streets], self._layout.streets.end[streets])

    def _meeting(self, streets: Ints) -> list[str]:
        """The names of the streets that touch these."""
        table = self._layout.streets
        junctions = self._junctions(streets)
        touching = self._layout.streets_at.join(junctions)[1] // 2
        names = set(table.name[touching]) - set(table.name[streets])
        return sorted(name for name in names if name)

    def _groups(self, junctions: Ints, metres: float, paired: bool) -> Ints:
        """Junctions that are near, or `paired` across the array's two halves, share a number."""
        from scipy.spatial import KDTree

        table = self._layout.junctions
        half = len(junctions) // 2 * paired
        vectors = unit_vectors(table.lat[junctions], table.lon[junctions])
        near = KDTree(vectors).query_pairs(metres / EARTH_RADIUS, output_type="ndarray")
        pairs = np.vstack([near, np.arange(half)[:, None] + np.array([0, half])])
        return islands(len(junctions), pairs[:, 0], pairs[:, 1])

    def _listed(self, names: Iterable[str], most: int = _CHOICES) -> str:
        return ", ".join([repr(self._spelling.get(name, name)) for name in names][:most])


def _the_only(spots: list[tuple[float, float, list[str]]], several: str) -> tuple[float, float]:
    if len(spots) == 1:
        return spots[0][:2]
    choices = "; ".join(
        f"{lat:.5f},{wrap(lon):.5f}" + (f" (meets {meets[0]!r})" if meets else "")
        for lat, lon, meets in spots[:_CHOICES]
    )
    raise OffNetwork(f"{several}; give a crossing or coordinates: {choices}")
