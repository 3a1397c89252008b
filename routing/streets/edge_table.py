"""The table of edges that users see and may edit."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from routing.search.graph import checked_weights
from routing.streets.edge_values import EdgeValues
from routing.streets.frames import hill_columns
from routing.streets.topology import Topology
from routing.streets.weights import OWN_UNITS
from routing.support.arrays import Floats
from routing.support.errors import BadInput

_NO_WEIGHTS = ("u", "v", "osmid", "grade")


class EdgeTable:
    """A frame, and the weights that it holds at the moment."""

    def __init__(self, topology: Topology, values: EdgeValues, mode: str) -> None:
        layout, edges = topology.layout, topology.layout.edges
        is_open = np.append(values.ruled_time < np.inf, False)[layout.street_edges]
        columns = {
            "time": values.time,
            "preferred": values.preferred,
            "oneway": (is_open[:, 0] != is_open[:, 1])[edges.street],
            "reversed": edges.reversed,
            "destination_only": edges.destination_only,
            "speed_guessed": values.speed_guessed,
            "closed": values.closed,
            **hill_columns(layout, np.arange(len(edges.street)), np.zeros(1), np.ones(1)),
            "mode": mode,  # So that a file of these rows says whose times they are.
        }
        self.frame = topology.lookups.edge_frames.of(values.length, **columns)
        self._built_in = set(self.frame.columns)
        for name, column in values.extra.items():
            if name not in self._built_in:
                self.frame.insert(len(self.frame.columns) - 1, name, column)
        self._rows = self._index_seen = self.frame.index
        self._identity = self.frame[["u", "v", "osmid", "reversed"]]
        self._seen: dict[str, tuple[pd.Series, Floats]] = {}

    def weights(self, name: str) -> Floats:
        frame = self.frame
        if name in self._built_in and name not in frame.columns:
            raise BadInput(f"net.edges has lost its column {name!r}; drop columns from a copy")
        if name not in frame.columns or name in _NO_WEIGHTS:
            raise self._not_a_weight(name)
        if frame.index is not self._index_seen:
            self._index_seen, self._seen = frame.index, {}
        column = frame[name]
        # While we hold a column, pandas copies it before any write. The same memory is thus proof
        # of the same values, at no cost.
        held, values = self._seen.get(name, (None, None))
        if values is not None and _same_memory(held, column):
            return values
        is_flags = name == "closed" and pd.api.types.infer_dtype(column) == "boolean"
        if not (is_flags or pd.api.types.is_numeric_dtype(column)):
            if name in (*OWN_UNITS, "closed"):
                raise BadInput(f"net.edges[{name!r}] must hold numbers, not {column.dtype}")
            raise self._not_a_weight(name)
        self._check_labels()
        in_order = column.reindex(self._rows).to_numpy(float, na_value=0 if is_flags else np.nan)
        values = checked_weights(in_order, len(self._rows), f"edge column {name!r}")
        self._seen[name] = (column, values)
        return values

    def _check_labels(self) -> None:
        """A row's label is all that ties its weights to a street."""
        frame = self.frame
        if not frame.index.is_unique or not frame.index.sort_values().equals(self._rows):
            raise BadInput(
                "rows of net.edges were added, dropped or renamed; "
                "to close an edge, give it the weight inf"
            )
        for name, values in self._identity.items():
            if name not in frame or not (frame[name].reindex(self._rows) == values).all():
                raise BadInput(
                    f"net.edges no longer has each edge's own {name!r}: the column was changed, "
                    "or the rows numbered afresh. Do that to a copy, and load the network again"
                )

    def check_order(self, argument: str) -> None:
        self.weights("time")
        if not self.frame.index.equals(self._rows):
            raise BadInput(
                f"net.edges was sorted, so the order of {argument} is unclear; give a Series"
            )

    def edited(self, values: EdgeValues) -> EdgeValues:
        """Columns that are not numbers, or true and false, are kept as text."""
        weights: dict[str, Any] = {name: self.weights(name) for name in OWN_UNITS}
        weights["closed"] = self.weights("closed") > 0
        extra = {}
        for name, column in self.frame.reindex(self._rows).items():
            if name in self._built_in:
                continue
            if not pd.api.types.is_numeric_dtype(column):
                extra[str(name)] = column.astype("str").to_numpy(object, na_value=None)
            elif column.hasnans:
                extra[str(name)] = column.to_numpy(float, na_value=np.nan, copy=True)
            else:
                extra[str(name)] = column.to_numpy(copy=True)
        return replace(values, **weights, extra=extra)

    def _not_a_weight(self, name: str) -> BadInput:
        numeric = self.frame.select_dtypes("number").columns
        choices = ", ".join(str(column) for column in numeric if column not in _NO_WEIGHTS)
        return BadInput(f"weight must be one of {choices}, or a value per edge, not {name!r}")


def _same_memory(one: Any, other: Any) -> bool:
    first, second = one.values, other.values
    return (
        isinstance(first, np.ndarray)
        and isinstance(second, np.ndarray)
        and (first.__array_interface__ == second.__array_interface__)
    )
