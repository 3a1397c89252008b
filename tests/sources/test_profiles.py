import dataclasses
import math

import pytest

import routing
from routing.profiles import MODES
from routing.profiles.built_in import built_in_text


@pytest.mark.parametrize(
    "changes",
    [
        {"speeds": {"primary": -1}},
        {"speeds": 50},
        {"delays": {"signals": 1}},
        {"avoid": ["hills"]},
        {"ferry_speed": math.nan},
    ],
)
def test_bad_profiles_are_refused(changes):
    with pytest.raises(routing.BadInput):
        routing.profile("drive", **changes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("share_of_limit = 80", "such as 0.8"),
        ("speeds.primary = 5000", "speeds.primary must be km/h"),
        ("speeds.primary = 1e-320", "speeds.primary must be km/h"),
        ("approach_speed = 1e-320", "approach_speed must be km/h"),
        ("approach_speed = 0", "approach_speed must be km/h"),
        pytest.param("approach_speed = " + "9" * 400, "must be a number", id="long"),
        ("dislikes.highway.primary = 1e308", "must be a factor"),
        ("steepest = 0.08", "must be percent"),
        ("[speeds]\nferry_speed = 3", "above the first"),
        ("[barriers]\navoid = ['tolls']", "above the first"),
        ("barriers.bolard = inf", "mean 'bollard'"),
        ("barriers.gaet = 5", "mean 'gate'"),
        ("top_speeds.surfce.gravel = 5", "mean 'surface'"),
        ("top_speeds.ref.A1 = 5", "mean 'a1'"),
        ("access = ['motorcr']", "mean 'motorcar'"),
        ("dislikes.highway.residental = 2", "mean 'residential'"),
        ("closed_in.trunck = ['FR']", "mean 'trunk'"),
        ("closed_in.trunk = ['UK']", "'GB', not 'UK'"),
        ("# Nothing yet.", "is empty"),
        ("mode = ''", "mode must be a name"),
        ("self = 1", "'self' is not a known"),
    ],
)
def test_a_slip_in_a_file_is_named(tmp_path, text, cause):
    (path := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(routing.BadFile, match=cause):
        routing.profile(path)


def test_rare_tags_are_no_slips():
    changes = {
        "barriers": {"tank_trap": math.inf},
        "top_speeds": {"surface": {"paved": 80, "concrete:plates": 40}, "access": {"permit": 9}},
        "dislikes": {"cycleway:left": {"lane": 0.8}, "tracktype": {"grade1": 2}},
        "access": ["moped", "motor_vehicle", "access"],
    }
    assert routing.profile(**changes).barriers["tank_trap"] == math.inf


@pytest.mark.parametrize("mode", MODES)
def test_the_built_in_files_have_no_slips(tmp_path, mode):
    (path := tmp_path / "mine.toml").write_text(built_in_text(mode))
    assert routing.profile(path) == routing.profile(mode)


def test_a_network_that_was_saved_with_slips_opens(town, tmp_path):
    slips = {"share_of_limit": 80.0, "closed_in": {"trunck": ["UK"]}}
    profile = dataclasses.replace(routing.profile(), **slips)
    town("A B", "AB").load(profile=profile).save(tmp_path / "town.routing")
    assert routing.load(tmp_path / "town.routing").profile == profile
