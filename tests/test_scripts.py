"""The worked examples run."""

import runpy
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[1] / "scripts"


@pytest.mark.parametrize("name", ["close_a_road", "delivery_round", "fire_cover", "pharmacy_walk"])
def test_a_worked_example_writes_its_page(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [name])
    runpy.run_path(str(SCRIPTS / f"{name}.py"), run_name="__main__")
    assert list(tmp_path.glob("*.html"))
