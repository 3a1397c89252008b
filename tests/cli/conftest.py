import logging
import sys

import pytest

from routing.cli.main import main


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Runs the command in an empty folder. Gives its status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(
            sys, "argv", ["routing", *(line.split() if isinstance(line, str) else line)]
        )
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    yield run
    logging.getLogger("routing").handlers.clear()
    logging.getLogger("routing").setLevel(logging.NOTSET)
