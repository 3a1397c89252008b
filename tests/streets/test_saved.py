import os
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
VERSION_2 = VERSION_1.with_name("version-2.routing")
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


@pytest.mark.parametrize("path", [VERSION_1, VERSION_2])
def test_each_version_still_opens(path):
    net = routing.load(path)
    found = routing.route(net, A, C)
    assert (found.algorithm, round(found.length), net.info()["restrictions"]) == ("index", 400, 1)
    assert found.edges["name"].tolist() == ["Ærø", "Second", "Third"]
    assert found.edges["osmid"].tolist() == [1, 3, 4]
    assert net.edges["risk"].unique().tolist() == [1.5]


def test_version_2_has_heights_and_the_clock():
    found = routing.route(routing.scenario(routing.load(VERSION_2), at="2027-01-03 12:00"), A, C)
    assert (round(found.length), round(found.ascent)) == (200, 10)


def test_tags_that_version_1_lacks_ask_for_a_new_build():
    assert "Second" in routing.load(VERSION_2).tags("name")["name"].tolist()
    with pytest.raises(routing.BadInput, match="build it again"):
        routing.load(VERSION_1).tags("name")


def test_a_mapped_file_answers_from_its_own_index_and_may_be_replaced(
    helsinki, tmp_path, monkeypatch
):
    points, path = helsinki.nodes[::40], tmp_path / "city.routing"
    routing.prepare(helsinki).save(path)
    right, closed = (
        routing.routes(helsinki, points, points[::-1]),
        routing.scenario(helsinki, close="primary"),
    )
    monkeypatch.setattr(container, "_MAPPED_FROM", 0 if os.name == "posix" else np.inf)
    monkeypatch.delattr("routing.index.customization.customize")
    net = routing.load(path)
    closed.save(path)
    assert_geodataframe_equal(routing.routes(net, points, points[::-1]), right)


def test_an_index_of_weights_that_were_edited_is_neither_saved_nor_used(helsinki, tmp_path):
    trip, path = ((60.166, 24.94), (60.174, 24.95)), tmp_path / "city.routing"
    routing.prepare(helsinki).save(path)
    net = routing.load(path)
    net.edges.loc[routing.route(net, *trip).edges.index, "time"] *= 50
    net.save(path)
    right = routing.route(net, *trip, algorithm="ucs").time
    for each in (net, routing.load(path)):
        assert routing.route(each, *trip, algorithm="index").time == pytest.approx(right)


@given(
    st.sampled_from([VERSION_1, VERSION_2]),
    st.floats(0, 0.9999),
    st.integers(1, 255),
    st.booleans(),
)
def test_any_damage_is_noticed(tmp_path_factory, file, share, change, cut):
    content = bytearray(file.read_bytes())
    position = int(share * len(content))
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


@settings(max_examples=600)
@given(st.data())
def test_nonsense_under_a_good_checksum_is_refused_or_harmless(tmp_path_factory, data):
    header, arrays = migrated(*container.read(data.draw(st.sampled_from([VERSION_1, VERSION_2]))))
    name = data.draw(st.sampled_from(sorted(name for name in arrays if len(arrays[name]))))
    array, value = arrays[name], data.draw(st.sampled_from([-1, 0, 1, 3, 10**9, None]))
    if value is None:
        arrays[name] = array[1:]
    else:
        array[data.draw(st.integers(0, len(array) - 1))] = np.array(value).astype(array.dtype)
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
