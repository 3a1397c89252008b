"""Makes a PNG or PDF of a page, with the user's own Chromium, Chrome or Edge."""

import os
import re
import shutil
import subprocess
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from routing.support import checks
from routing.support.errors import BadFile, BadInput
from routing.support.files import replacing

SUFFIXES = (".png", ".pdf")
SIZE, SMALLEST_SIDE, LARGEST_SIDE = (1360, 860), 500, 8000
_SECONDS = 120
_PROGRAMS = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
    *("microsoft-edge", "msedge"),
    *(
        f"/Applications/{app}.app/Contents/MacOS/{app}"
        for app in ("Google Chrome", "Chromium", "Microsoft Edge")
    ),
    *(
        rf"%{folder}%\{program}.exe"
        for folder in ("ProgramFiles", "ProgramFiles(x86)", "LocalAppData")
        for program in (r"Google\Chrome\Application\chrome", r"Microsoft\Edge\Application\msedge")
    ),
)
_QUIET = (
    *("--headless", "--disable-gpu", "--hide-scrollbars", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--use-mock-keychain"),
)


def save_still(html: str, path: str | PathLike[str], size: Any) -> None:
    width, height = SIZE if size is None else _checked_size(size)
    program, suffix = _find_browser(path), Path(path).suffix.lower()
    # Beside the result, since a browser that is a Snap cannot read the usual temporary folder.
    with (
        replacing(path) as draft,
        TemporaryDirectory(prefix="routing-", dir=draft.parent, ignore_cleanup_errors=True) as name,
    ):
        page, still = Path(name, "page.html"), Path(name, f"still{suffix}")
        page.write_text(html, encoding="utf-8")
        if suffix == ".pdf":
            _open(program, page, "paper", f"--print-to-pdf={still}", "--no-pdf-header-footer")
        else:
            shot = f"--screenshot={still}", "--force-device-scale-factor=2"
            medium = f"picture-{width}-{height}"
            needed = _open(program, page, medium, *shot, f"--window-size={width},{height}")
            if needed > LARGEST_SIDE:
                raise BadFile(f"the page is too long for a picture; save {path} as .pdf")
            if needed > height:
                _open(program, page, medium, *shot, f"--window-size={width},{needed}")
        draft.write_bytes(still.read_bytes())


def _open(program: str, page: Path, medium: str, *options: str) -> int:
    """Gives the height that the page needs. It says so only once it is drawn: see media.js."""
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    profile = f"--user-data-dir={page.with_name('profile')}"
    command = [program, *_QUIET, *as_root, profile, *options, "--dump-dom"]
    try:
        run = subprocess.run(
            [*command, f"{page.as_uri()}#{medium}"], capture_output=True, timeout=_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise BadFile(f"{program} did not draw the page within {_SECONDS} s") from None
    if not (drawn := re.search(rb'<body[^>]* data-height="(\d+)"', run.stdout)):
        said = run.stderr.decode(errors="replace").strip().splitlines() or ["it gave no reason"]
        raise BadFile(f"{program} did not draw the page: {said[-1]}")
    return int(drawn[1])


def _find_browser(path: str | PathLike[str]) -> str:
    chosen = os.environ.get("ROUTING_BROWSER")
    for program in [chosen] if chosen else map(os.path.expandvars, _PROGRAMS):
        if found := shutil.which(program):
            return found
    problem = f"ROUTING_BROWSER is {chosen!r}, which is no program" if chosen else "none was found"
    raise BadFile(
        f"writing {path} needs Chromium, Chrome or Edge, and {problem}. Install one or set "
        "ROUTING_BROWSER to it; or save .html, and use the page's own button or print it"
    )


def _checked_size(size: Any) -> list[int]:
    if not isinstance(size, tuple | list | np.ndarray) or len(size) != 2:
        raise BadInput(f"size must be (width, height), not {size!r}")
    return [checks.whole_number(side, "size", SMALLEST_SIDE, LARGEST_SIDE) for side in size]
