from pathlib import Path

import numpy as np
import pytest
from geopandas.testing import assert_geodataframe_equal
from hypothesis import given, settings
from hypothesis import strategies as st

import routing
from routing.streets import container
from routing.streets.migrations import migrated

# A file of each format version, as the release that brought it in wrote it. Never write one anew.
VERSION_1 = Path(__file__).parents[1] / "data" / "version-1.routing"
A, C = (49.9991007, 7.0), (50.0, 7.0013991)


@pytest.mark.parametrize("options", [{}, {"mode": "walk"}, {"turns": False}])
def test_a_network_comes_back_whole(tmp_path, options):
    net = routing.prepare(routing.load("helsinki", **options))
    net.edges["risk"], net.edges["note"] = np.arange(len(net.edges)), net.edges["name"].str.upper()
    net.edges.loc[900, "time"] = 1000
    net = routing.scenario(net, close="Bulevardi")
    net.save(tmp_path / "city.routing")
    again = routing.load(tmp_path / "city.routing")
    assert_geodataframe_equal(again.edges, net.edges)
    assert_geodataframe_equal(again.nodes, net.nodes)
    assert (again.edges["time"][900], again.info()) == (1000, net.info())
    points = net.nodes.geometry[::50]
    assert routing.matrix(again, points, weight="risk").equals(
        routing.matrix(net, points, weight="risk")
    )
    with pytest.raises(routing.BadInput, match="to change mode, build it again"):
        routing.load(tmp_path / "city.routing", mode="bike")


def test_version_1_still_opens():
    net = routing.load(VERSION_1)
    found = routing.route(net, A, C)
    assert (found.algorithm, round(found.length), net.info()["restrictions"]) == ("index", 400, 1)
    assert found.edges["name"].tolist() == ["Ærø", "Second", "Third"]
    assert found.edges["osmid"].tolist() == [1, 3, 4]
    assert net.edges["risk"].unique().tolist() == [1.5]


@given(st.integers(0, VERSION_1.stat().st_size - 1), st.integers(1, 255), st.booleans())
def test_any_damage_is_noticed(tmp_path_factory, position, change, cut):
    content = bytearray(VERSION_1.read_bytes())
    content[position] ^= change
    (path := tmp_path_factory.mktemp("damaged") / "city.routing").write_bytes(
        content[:position] if cut else content
    )
    with pytest.raises(routing.BadFile, match=r"city\.routing"):
        routing.load(path)


def test_a_newer_file_says_to_upgrade(tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(container, "VERSION", container.VERSION + 1)
        routing.load(VERSION_1).save(tmp_path / "city.routing")
    with pytest.raises(routing.BadFile, match=r"newer.*upgrade"):
        routing.load(tmp_path / "city.routing")


@settings(max_examples=300)
@given(st.data())
def test_nonsense_under_a_good_checksum_is_refused_or_harmless(tmp_path_factory, data):
    header, arrays = migrated(*container.read(VERSION_1))
    name = data.draw(st.sampled_from(sorted(name for name in arrays if len(arrays[name]))))
    array, value = arrays[name], data.draw(st.sampled_from([-1, 0, 1, 3, 10**9, None]))
    if value is None:
        arrays[name] = array[1:]
    else:
        array[data.draw(st.integers(0, len(array) - 1))] = value
    container.write(path := tmp_path_factory.mktemp("forged") / "city.routing", header, arrays)
    try:
        net = routing.load(path)
        assert routing.matrix(net, [A, C]).shape == (2, 2)
        assert routing.route(net, A, C).steps
    except routing.RoutingError:
        pass


def test_a_name_that_promises_another_format_is_refused(helsinki, tmp_path):
    (source := tmp_path / "city.graphml").write_text("mine")
    for result in (helsinki, routing.draw(helsinki)):
        with pytest.raises(routing.BadInput, match="would not hold"):
            result.save(source)
    assert source.read_text() == "mine"
