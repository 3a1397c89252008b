"""Answers the explorer. Its whole state is in the query, and no text there is taken for a file."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from routing.analysis.isochrones.bands import isochrones
from routing.analysis.scenarios import scenario
from routing.comparisons.comparison import Comparison
from routing.comparisons.runs import Run, least_cost
from routing.maps import explorer_page as views
from routing.maps.base_map import BaseMap
from routing.maps.drawing import draw
from routing.server.osrm.endpoint import as_json
from routing.streets.network import Network
from routing.streets.snapping import Snaps
from routing.support import checks
from routing.support.arrays import Ints
from routing.support.errors import BadInput, RoutingError
from routing.support.memory import give_back
from routing.support.sphere import wrap
from routing.tables.coordinates import typed_point
from routing.trips.alternatives import routes_between
from routing.trips.finders import finders_for
from routing.trips.locating import Snapping, locate_stops

MOST_CLOSED, MOST_MINUTES, _LONGEST_NAME = 100, 120, 200
_ON_THE_STREET = Snapping(approach=False)
_ANY_STREET = Snapping("nearest", approach=False)


class Explorer:
    _last_setting: object = None

    def __init__(self, net: Network) -> None:
        self._net, self._without = net, lru_cache(maxsize=2)(self._scenario)
        start, goal = _a_trip(net)
        self._defaults = {"from": start, "to": goal, "view": "searches", "weight": "time"}
        self._defaults |= {"left": "ucs", "right": "astar", "inflation": "1.5", "minutes": "15"}

    @cached_property
    def _base(self) -> BaseMap:
        return BaseMap(self._net)

    @cached_property
    def _page(self) -> bytes:
        return views.explorer_page(self._base, self._defaults).encode()

    def page(self, _: Request) -> Response:
        return HTMLResponse(self._page)

    def answer(self, request: Request) -> Response:
        questions: dict[str, Callable[[QueryParams], Response]] = {
            "view": self._view,
            "sketch": partial(self._view, may_sketch=True),
            "page": self._saved_page,
            "street": self._street,
        }
        try:
            question = checks.one_of(request.path_params["question"], "the question", questions)
            return questions[question](request.query_params)
        except RoutingError as error:
            return as_json({"problem": str(error)}, 400)

    def _view(self, query: QueryParams, may_sketch: bool = False) -> Response:
        closed = self._closed(query)
        view: dict[str, Any] = {"closed": views.closed_streets(self._base, closed)}
        try:
            ends, result = self._result(query, closed)
        except RoutingError as error:  # The closures that cause it must still be seen.
            return as_json(view | {"problem": str(error)}, 400)
        if isinstance(result, Comparison):
            view |= views.searches_view(result, self._base, may_sketch)
        elif isinstance(result, list):
            view |= views.directions_view(result)
        else:
            view |= views.reach_view(result, self._base)
        return as_json(view | {"ends": np.column_stack([ends.lat, ends.lon])})

    def _saved_page(self, query: QueryParams) -> Response:
        page = draw(self._result(query, self._closed(query))[1]).get_root().render()
        return HTMLResponse(
            page, headers={"Content-Disposition": 'attachment; filename="routing.html"'}
        )

    def _street(self, query: QueryParams) -> Response:
        """What stands for it among those closed: its name, or for a point the street's middle."""
        text, layout = query.get("at", ""), self._net.layout
        street = self._streets(text)
        lat, lon = layout.shapes.point_at(street, layout.street_metres[street] / 2)
        return as_json(
            {"street": f"{lat[0]:.6f},{wrap(lon)[0]:.6f}" if typed_point(text) else text}
        )

    def _streets(self, text: str) -> Ints:
        if typed_point(text):
            return _placed(self._net, [text], ["the street"], _ANY_STREET).street
        return self._net.topology.lookups.gazetteer.streets_named(_name(text))

    def _closed(self, query: QueryParams) -> Ints:
        if len(given := query.getlist("close")) > MOST_CLOSED:
            raise BadInput(f"at most {MOST_CLOSED} streets can be closed")
        return np.unique(np.concatenate([np.zeros(0, np.int64), *map(self._streets, given)]))

    def _scenario(self, streets: tuple[int, ...]) -> Network:
        give_back()  # What the last one left in this thread or another.
        return scenario(self._net, close=np.isin(self._net.layout.edges.street, streets))

    def _result(self, query: QueryParams, closed: Ints) -> tuple[Snaps, Any]:
        state = self._defaults | dict(query)
        if unknown := state.keys() - self._defaults.keys() - {"close"}:
            raise BadInput(f"the explorer has no setting {min(unknown)!r}")
        net = self._without(tuple(closed.tolist())) if len(closed) else self._net
        ends = _placed(net, [state["from"], state["to"]], ["start", "goal"], _ON_THE_STREET)
        costing = net.costing(checks.one_of(state["weight"], "weight", ("time", "length")))
        view = checks.one_of(state["view"], "view", ("searches", "directions", "reach"))
        if view == "directions":
            return ends, routes_between(net, costing, ends, 3)
        if view == "reach":
            # The address keeps the settings of the other views, for when they are shown again.
            most = checks.number(_number(state["minutes"]), "minutes", "a number", 1, MOST_MINUTES)
            start = float(ends.lat[0]), float(ends.lon[0])
            return ends, isochrones(
                net, start, minutes=[round(most / 3, 1), round(2 * most / 3, 1), most]
            )
        names = [state["left"], state["right"]]
        inflation = _number(state["inflation"]) if "weighted-astar" in names else None
        finders = finders_for(costing, names, None, inflation)
        # A first search also prepares the graph, which is no part of its time.
        setting = closed.tolist(), state["weight"], names
        timings, self._last_setting = int(setting != self._last_setting), setting
        runs = {name: Run(net, finder, ends, timings) for name, finder in finders.items()}
        return ends, Comparison(net, runs, least_cost(net, ends, runs.values()))


def _placed(net: Network, texts: list[str], roles: list[str], snapping: Snapping) -> Snaps:
    for text, role in zip(texts, roles, strict=True):
        if not text.strip():
            raise BadInput(f"{role}: give a street, a crossing or LAT,LON")
    points = [typed_point(text) or _name(text) for text in texts]
    return locate_stops(net, points, roles, snapping)


def _name(text: str) -> str:
    if len(text) > _LONGEST_NAME:
        raise BadInput(f"a name has at most {_LONGEST_NAME} characters")
    return text


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise BadInput(f"{text!r} is no number") from None


def _a_trip(net: Network) -> list[str]:
    """Across the middle of the largest part."""
    layout, island = net.layout, net.topology.island
    junction = layout.streets.start[~(net.topology.stranded | net.topology.closed_streets)]
    junction = junction if len(junction) else layout.streets.start
    junction = junction[island[junction] == np.bincount(island[junction]).argmax()]
    lat, lon = layout.junctions.lat[junction], layout.junctions.lon[junction]
    nearest = (
        np.hypot(lat - np.quantile(lat, share), lon - np.quantile(lon, share)).argmin()
        for share in (0.35, 0.65)
    )
    return [f"{lat[at]:.6f},{wrap(lon[at]):.6f}" for at in nearest]
