"""What `draw` says of a table is true of the table as it is now."""

import numpy as np
import pandas as pd
import pytest

import routing
from routing.maps.differences import difference
from routing.maps.overlays import overlay_of
from routing.maps.summaries import summary
from routing.support import wording

SPOT = (60.169, 24.945)


def overlay(table):
    return overlay_of(table, None, None)


def test_edited_figures_lose_their_unit(helsinki):
    table = routing.nearest(helsinki, "junctions", [SPOT])
    assert (
        overlay(table).legend
        == overlay(table.sort_values("time")).legend
        == "minutes to the nearest"
    )
    table["time"] /= 60
    assert overlay(table).legend == "time"
    np.testing.assert_array_equal(overlay(table).values, table["time"])


def test_some_rows_do_not_speak_for_all(helsinki):
    bands = routing.isochrones(helsinki, SPOT, minutes=[1, 2, 3])
    assert overlay(bands.iloc[:2]).title == "2 of 3 bands"
    second = routing.nearest(helsinki, "junctions", [SPOT, (60.172, 24.95)], k=2).query("rank == 2")
    assert overlay(second).legend == "minutes to the 2nd nearest"


def test_directions_are_added_only_where_both_are_known(helsinki):
    flows = routing.flows(helsinki, "junctions", [SPOT])
    whole = overlay(flows.sort_values("flow"))
    assert whole.legend == "trips, both ways together"
    assert whole.values.sum() == flows["flow"].sum()
    for part in (flows[flows["flow"] > 20], flows.sort_values("flow", ignore_index=True)):
        assert "together" not in overlay(part).legend
        np.testing.assert_array_equal(overlay(part).values, part["flow"])


def test_figures_stay_with_their_points(helsinki):
    points = helsinki.nodes[["lat", "lon"]].to_numpy()[::20]
    reach = routing.accessibility(helsinki, points, "junctions", minutes=1)
    best = reach.nlargest(5)
    assert [(p.y, p.x) for p in overlay(best).geometry] == list(map(tuple, points[best.index]))
    for renumbered in (best.reset_index(drop=True), reach.sort_values(ignore_index=True)):
        with pytest.raises(routing.BadInput, match="which points"):
            routing.draw(renumbered)
    assert not difference(overlay(reach.sort_values()), overlay(reach)).exact.any()


def test_before_and_after_are_matched_by_their_labels_or_not_at_all(helsinki):
    works, points = routing.scenario(helsinki, close="primary"), helsinki.nodes[::30]
    after, before = (routing.routes(net, points, [SPOT]) for net in (works, helsinki))
    differ = (~np.isclose(after["time"], before["time"])).sum()
    page = routing.draw(after.sort_values("time"), before=before.sort_values("length"))
    assert f"{differ} of {len(points)} differ" in page.get_root().render()
    with pytest.raises(routing.BadInput, match="own index"):
        routing.draw(after.sort_values("time", ignore_index=True), before=before)


def test_bands_with_other_shapes_lose_their_title(helsinki):
    bands = routing.isochrones(helsinki, SPOT, minutes=[1, 2])
    assert "Within" in overlay(bands.to_crs(3067)).title
    assert "Within" not in overlay(bands.set_geometry(bands.geometry.array[::-1])).title


def test_facilities_are_called_what_they_are(helsinki):
    pharmacies = routing.places("helsinki", tags="amenity=pharmacy")
    assert overlay(routing.nearest(helsinki, [SPOT], pharmacies)).title == "The nearest pharmacy"
    reach = routing.accessibility(helsinki, [SPOT], pharmacies, minutes=5)
    assert overlay(reach).title == "Pharmacies within 5 minutes"
    both = pd.concat([pharmacies, routing.places("helsinki", tags="amenity=cafe")])
    assert overlay(routing.nearest(helsinki, [SPOT], both)).title == "The nearest facility"


def test_what_is_worth_nothing_gets_no_mark(helsinki):
    reach = routing.accessibility(helsinki, [SPOT], [SPOT] * 3, minutes=5, value=[1, 0, 2])
    assert overlay(reach).marks.labels.tolist() == [0, 2]


def test_trips_that_are_cut_off_are_counted(town):
    t = town("A.B.C", {"AB": {}, "BC": {"oneway": "yes"}})
    loads = routing.flows(
        t.load(), [t["A"], t["C"]], [t["B"], t["A"]], volume=[5, 1], snap_to="nearest"
    )
    assert (overlay(loads).title, overlay(loads).remark) == (
        "Where 6 trips go",
        "1 trip with no route",
    )
    assert "Where 6 trips go" in routing.draw(loads.set_index(["u", "v"])).get_root().render()


def test_a_median_counts_those_with_no_route_as_the_worst(town):
    t = town("A.B.C.D.E.F", {"ABC": {}, "CDEF": {"oneway": "yes"}})

    def said(letters):
        origins = [t[letter] for letter in letters]
        found = routing.nearest(t.load(), origins, [t["A"]], weight="length", snap_to="nearest")
        return summary(overlay(found))

    assert said("ABCEF") == "median 200, 2 with no route"
    assert said("AEF") == "median infinite, 2 with no route"


def test_of_several_limits_the_page_says_that_it_shows_the_first(helsinki):
    reach = routing.accessibility(helsinki, [SPOT], "junctions", minutes=[1, 2, 3])
    assert overlay(reach).remark == "only the first of the columns 1, 2 and 3 is shown"
    assert overlay_of(reach, None, 3).values == reach[3].to_numpy()


def test_flows_alone_keep_only_the_streets_in_use(helsinki):
    flows = routing.flows(helsinki, [SPOT], [(60.172, 24.95)])
    alone = overlay_of(flows, None, None, is_alone=True)
    assert (alone.legend, alone.values.min()) == ("trips, both ways together", 1)
    assert alone.values.sum() == flows["flow"].sum()


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (wording.percent(499 / 500), "99.8%"),
        (wording.percent(0.99999), "over 99.9%"),
        (wording.milliseconds(0.0042), "0.0042 ms"),
        (wording.counted(1, "pair"), "1 pair"),
        (wording.counted(2, "place of worship"), "2 places of worship"),
        (wording.figure(19_497_176), "19,497,176"),
        (wording.figure(0.00012345), "0.0001234"),
    ],
)
def test_figures_are_not_rounded_into_falsehoods(said, expected):
    assert said == expected
