import argparse
import importlib
import logging
import os
import platform
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from .inputs import Inputs

SECTIONS = (
    "searches",
    "loading",
    "snapping",
    "legality",
    "agreement",
    "index",
    "trips",
    "analysis",
    "circumstances",
    "traces",
    "decisions",
    "serving",
    "endurance",
    "pages",
    "sizes",
    "large",
    "differential",
)

parser = argparse.ArgumentParser("scripts/benchmark", description="Prints Markdown tables.")
parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default: all")
parser.add_argument(
    "--data", type=Path, default=Path("../shared/data"), help="the networks' folder"
)
arguments = parser.parse_args()
if unknown := set(arguments.sections) - set(SECTIONS):
    parser.error(f"no such section: {', '.join(unknown)}")
if not (arguments.data / "osm").is_dir():
    parser.error(f"{arguments.data} has no folder osm; docs/benchmarks.md lists the files needed")

logging.getLogger("routing").setLevel(logging.WARNING)
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
with TemporaryDirectory() as scratch:
    inputs = Inputs(arguments.data.resolve(), Path(scratch))
    for section in arguments.sections or SECTIONS:
        start = time.perf_counter()
        importlib.import_module(f".{section}", __package__).run(inputs)
        print(f"{section} took {time.perf_counter() - start:.0f} s", file=sys.stderr, flush=True)
