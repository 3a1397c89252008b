import numpy as np
import pytest

import routing

TRIP = (60.166, 24.94), (60.174, 24.95)


def test_any_tag_stays_through_saving_and_scenarios(town, tmp_path):
    ways = {"AB": {"lit": "yes", "colour:roof": "été"}, "BC": {"oneway": "yes", "lanes": "2"}}
    net = town("A.B.C", ways, {"B": {"barrier": "gate", "operator": "Parks"}}).load()
    net.save(tmp_path / "a.routing")
    for each in (net, routing.load(tmp_path / "a.routing"), routing.scenario(net, close="way/2")):
        tags = each.tags(["lanes", "colour:roof", "nowhere"])
        assert tags.index.equals(each.edges.index)
        assert tags.fillna("").groupby(each.edges["osmid"]).first().to_numpy().tolist() == [
            ["", "été", ""],
            ["2", "", ""],
        ]
        assert each.node_tags().loc[ord("B"), "operator"] == "Parks"


def test_a_new_mode_is_a_file(town, tmp_path):
    (tmp_path / "cart.toml").write_text(
        'mode = "cart"\nbased_on = "bike"\n[speeds]\nresidential = 9'
    )
    t = town("A.B", "AB")
    t.load(profile=tmp_path / "cart.toml").save(tmp_path / "cart.routing")
    net = routing.load(tmp_path / "cart.routing")
    assert (net.mode, routing.route(net, t["A"], t["B"]).time) == (
        "cart",
        pytest.approx(40, abs=0.1),
    )


def test_seconds_get_the_delays_and_are_the_time(helsinki):
    helsinki.edges["rush"] = helsinki.edges["time"]
    for values in ("rush", helsinki.edges["rush"], helsinki.edges["rush"].to_numpy()):
        rush = routing.Weight(values, unit="seconds")
        found = routing.route(helsinki, *TRIP, weight=rush, approach=False)
        assert found.cost == found.time == pytest.approx(284, abs=1)
    with pytest.raises(routing.BadInput, match="unit='seconds'"):
        routing.isochrones(helsinki, TRIP[0], minutes=2, weight="rush")


def test_an_empty_cell_of_closed_is_open_and_a_file_keeps_the_rest(helsinki, tmp_path):
    helsinki.edges["closed"] = helsinki.edges["name"].map({"Kaivokatu": True})
    assert "Kaivokatu" not in set(routing.route(helsinki, *TRIP).edges["name"])
    helsinki.edges["closed"] = helsinki.edges["name"] == "Kaivokatu"
    routing.write_table(helsinki.edges, tmp_path / "e.gpkg")
    assert set(routing.load(tmp_path / "e.gpkg").edges.query("closed")["name"]) == {"Kaivokatu"}


def test_masked_values_are_missing(helsinki):
    with pytest.raises(routing.BadInput, match="missing"):
        helsinki.graph(np.ma.masked_greater(helsinki.edges["time"].to_numpy(), 10))


def test_a_column_of_the_junctions_can_be_named(helsinki):
    helsinki.nodes["people"] = 2
    one, two = (
        routing.accessibility(helsinki, [TRIP[0]], "junctions", minutes=2, value=v)
        for v in (1, "people")
    )
    assert two[0] == 2 * one[0] > 0
