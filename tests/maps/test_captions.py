"""What `draw` says of a table is true of the table as it is now."""

import numpy as np
import pytest

import routing
from routing.maps.classes import change
from routing.maps.themes import theme_of

SPOT = (60.169, 24.945)


def theme(table):
    return theme_of(table, None, None)


def test_edited_figures_lose_their_unit(helsinki):
    table = routing.nearest(helsinki, "junctions", [SPOT])
    assert (
        theme(table).legend == theme(table.sort_values("time")).legend == "minutes to the nearest"
    )
    table["time"] /= 60
    assert theme(table).legend == "time"
    np.testing.assert_array_equal(theme(table).values, table["time"])


def test_some_rows_do_not_speak_for_all(helsinki):
    bands = routing.isochrones(helsinki, SPOT, minutes=[1, 2, 3])
    assert theme(bands.iloc[:2]).title == "2 of 3 bands"
    second = routing.nearest(helsinki, "junctions", [SPOT, (60.172, 24.95)], k=2).query("rank == 2")
    assert "nearest" not in theme(second).legend + theme(second).title


def test_directions_are_added_only_where_both_are_known(helsinki):
    flows = routing.flows(helsinki, "junctions", [SPOT])
    whole = theme(flows.sort_values("flow"))
    assert whole.legend == "trips, both ways together"
    assert whole.values.sum() == flows["flow"].sum()
    for part in (flows[flows["flow"] > 20], flows.sort_values("flow", ignore_index=True)):
        assert "together" not in theme(part).legend
        np.testing.assert_array_equal(theme(part).values, part["flow"])


def test_figures_stay_with_their_points(helsinki):
    points = helsinki.nodes[["lat", "lon"]].to_numpy()[::20]
    reach = routing.accessibility(helsinki, points, "junctions", minutes=1)
    best = reach.nlargest(5)
    assert [(p.y, p.x) for p in theme(best).geometry] == list(map(tuple, points[best.index]))
    for renumbered in (best.reset_index(drop=True), reach.sort_values(ignore_index=True)):
        with pytest.raises(routing.BadInput, match="which points"):
            routing.draw(renumbered)
    assert not change(theme(reach.sort_values()), theme(reach))[0].values.any()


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
    assert "Within" in theme(bands.to_crs(3067)).title
    assert "Within" not in theme(bands.set_geometry(bands.geometry.array[::-1])).title
