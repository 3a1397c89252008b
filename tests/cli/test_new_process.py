"""What only a new process shows."""

import os
import subprocess
import sys

import pytest


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(
        command, capture_output=True, text=True, check=True, env=os.environ | environment
    )


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
def test_reading_a_file_needs_no_room_on_disk():
    code = """
import resource, routing
routing.load("helsinki")  # Kernels are cached.
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
print(routing.load("la-serena").name)
"""
    assert "La Serena" in python(code, PYTHONDONTWRITEBYTECODE="1").stdout


def test_help_loads_no_heavy_library():
    code = "import sys, routing.cli.main as m; m.app(['--help'], standalone_mode=False)"
    code += "; print(*sys.modules)"
    assert not {"numpy", "numba", "pandas"} & set(python(code).stdout.split())


def test_only_the_first_run_says_that_it_is_compiling(tmp_path):
    code = "import logging, routing as r; logging.basicConfig(level=20)\n"
    code += "r.find_path(r.Graph.from_arcs([0], [1], [1]), 0, 1)"
    first, second = (python(code, NUMBA_CACHE_DIR=str(tmp_path)).stderr for _ in range(2))
    assert (first.count("Compiling"), second) == (1, "")
