import itertools

import numpy as np
import pytest

import routing
from routing.maps.graph_layout import laid_out
from tests.graphs import ESTIMATES, PLACES, TOWNS
from tests.maps.looking import NASTY, tips

ARCS = [("A", "D", 3), ("A", "B", 5), ("D", "E", 2), ("D", "F", 2), ("B", "C", 1)]
ARCS += [("E", "B", 4), ("F", "G", 3), ("C", "G", 8), ("D", "A", 7)]
H = {"A": 8, "B": 0, "C": 8, "D": 5, "E": 0, "F": 3, "G": 0}


def in_state(panel, state):
    found = panel.locator(f'.vertex[data-state="{state}"]')
    return sorted(found.evaluate_all("all => all.map(vertex => vertex.dataset.name)"))


def test_each_step_shows_its_row_of_the_trace(show):
    graph = routing.Graph.from_edges(ARCS)
    tab = show(routing.draw(routing.compare(graph, "A", "G", heuristic=H)))
    assert sorted(tab.locator(".panel").first.locator(".cost").all_text_contents()) == sorted(
        str(cost) for *_, cost in ARCS
    )
    traces = [routing.trace(graph, "A", "G"), routing.trace(graph, "A", "G", heuristic=H)]
    for panel, table in zip(tab.locator(".panel").all(), traces, strict=True):
        for row in table.itertuples(index=False):
            tab.fill("#step", str(row.step))
            assert panel.locator(".current td").all_inner_texts() == list(map(str, row))
            assert in_state(panel, "expanding") == [row.expands]
            assert in_state(panel, "frontier") == sorted(e[0] for e in row.frontier.split(", ")[1:])
            assert in_state(panel, "explored") == sorted(filter(None, row.explored.split(", ")))
            assert panel.locator('[data-state="path"]').count() == 3 * (row.step == len(table))
    tab.fill("#step", "3")
    tab.locator('.vertex[data-name="D"]').last.hover(force=True)
    assert tips(tab) == ["D g 3", "D g 3 h 5 f 8"]


def test_two_way_roads_and_their_figures():
    graph = routing.Graph.from_edges([("a", "b", 1), ("b", "c", 1), ("c", "a", 5)], directed=False)
    found = routing.compare(graph, "a", "c", algorithms=["ucs", "bfs"])
    assert found.table[["cost", "excess", "path"]].to_numpy().tolist() == [
        [2, 0, ["a", "b", "c"]],
        [5, 1.5, ["a", "c"]],
    ]
    assert routing.compare(routing.Graph.from_edges(ARCS), "G", "A").verdict.startswith("No path")


@pytest.mark.parametrize("by", ["positions", "degrees"])
def test_vertices_stand_where_they_are_said_to(show, by):
    lon, lat = ({name: place[axis] / 100 for name, place in PLACES.items()} for axis in (0, 1))
    graph = routing.Graph.from_edges(TOWNS, **({"lat": lat, "lon": lon} if by == "degrees" else {}))
    tab = show(routing.draw(graph, positions=PLACES if by == "positions" else None))
    boxes = [tab.locator(f'.vertex[data-name="{name}"]').bounding_box() for name in PLACES]
    for axis, (key, sign) in enumerate([("x", 1), ("y", -1)]):
        given = [place[axis] for place in PLACES.values()]
        assert np.corrcoef(given, [box[key] for box in boxes])[0, 1] * sign > 0.999


@pytest.mark.parametrize(
    "arcs", [TOWNS, [(0, n, 1) for n in range(1, 12)], [(0, 1, 0), (2, 3, 1e9), (4, 4, 1)]]
)
def test_a_layout_keeps_vertices_apart(arcs):
    xy = laid_out(routing.Graph.from_edges(arcs), 0)
    gaps = [np.hypot(*(a - b)) for a, b in itertools.combinations(xy, 2)]
    assert min(gaps) > max(gaps) / 12


def test_labels_are_nearest_their_own_vertex_and_entries_stay_whole(show):
    graph = routing.Graph.from_edges(TOWNS, directed=False)
    found = routing.compare(
        graph, "Ashford", "Thornbury", algorithms="ucs,greedy,astar", heuristic=ESTIMATES
    )
    tab = show(routing.draw(found, positions=PLACES), 1360, 860)
    boxes = """all => all.map((each) => each.getBoundingClientRect())
        .map(({ x, y, width, height }) => [x + width / 2, y + height / 2, height])"""
    for panel in tab.locator(".panel").all():
        dots, labels = (
            np.array(panel.locator(of).evaluate_all(boxes))
            for of in (".vertex", ".label text:first-child")
        )
        gaps = np.linalg.norm(labels[:, None, :2] - dots[:, :2], axis=2)
        assert gaps.argmin(axis=1).tolist() == list(range(len(dots)))
    assert len({round(box[2]) for box in tab.locator("td span").evaluate_all(boxes)}) == 1


def test_names_stay_text(show):
    graph = routing.Graph.from_edges([(NASTY, "b", 1)])
    assert NASTY in show(routing.draw(routing.compare(graph, NASTY, "b"))).inner_text(".trace")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (
            lambda g: routing.compare(g, "Ashford", "Selby", weight="length"),
            "weight is for a network",
        ),
        (lambda g: routing.compare(g, "Ashford", "Nowhere"), "destination 'Nowhere'"),
        (
            lambda g: routing.compare(g, "Ashford", "Selby", algorithms="ucs", heuristic=ESTIMATES),
            "heuristic",
        ),
        (lambda g: routing.draw(g, positions={"Ashford": (0, 0)}), "positions"),
        (lambda g: routing.draw(g, tiles="OpenStreetMap"), "tiles"),
        (lambda _: routing.draw(routing.Graph.from_arcs([0], [300], [1])), "1 to 200 vertices"),
        (lambda _: routing.Graph.from_edges(TOWNS, directed="no"), "directed"),
    ],
)
def test_what_has_no_meaning_for_a_graph_is_refused(call, words):
    with pytest.raises(routing.BadInput, match=words):
        call(routing.Graph.from_edges(TOWNS))


def test_a_verdict_names_all_that_missed_the_best_and_a_trace_has_no_noise():
    arcs = [("S", "A", 1), ("S", "B", 2), ("A", "C", 1), ("B", "C", 2), ("C", "G", 3)]
    graph, h = routing.Graph.from_edges(arcs), {"S": 2, "A": 50, "B": 1, "C": 1, "G": 0}
    assert routing.compare(graph, "S", "G", algorithms="greedy,astar", heuristic=h).verdict == (
        "Greedy and A* each expanded 4 nodes; "
        "the routes of greedy and A* are 40% costlier than the best."
    )
    assert routing.trace(graph, "S", "G", algorithm="alt")["frontier"][0] == "S 5"
