"""The manual's examples run. A block marked `py` needs the internet or a file of the reader's."""

import re
import shlex
import sys
from pathlib import Path

import pytest

import routing
from routing.cli.main import main
from scripts import make_reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, "python")), {})
    for line in "".join(blocks(page, "sh")).replace("\\\n", "").splitlines():
        if line.startswith("routing "):
            monkeypatch.setattr(sys, "argv", shlex.split(line, comments=True))
            with pytest.raises(SystemExit) as stop:
                main()
            assert stop.value.code == 0, line
    for link in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / link).exists(), link


def test_the_reference_is_current_and_has_every_public_name():
    page = make_reference.PAGE.read_text("utf-8")
    assert page == make_reference.reference(), "run scripts/make_reference.py"
    assert set(routing.__all__) <= set(re.findall(r"^### (\w+)$", page, re.MULTILINE))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_headings_find_them(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", page.read_text("utf-8")):
        headings = re.findall(
            r"(?m)^#+ (.*)", (page.parent / (file or page.name)).read_text("utf-8")
        )
        anchors = [
            re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
        ]
        assert anchor in anchors, f"{file}#{anchor}"
