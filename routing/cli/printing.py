"""What commands print."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import routing
from routing.support.notices import notify, printable


def print_json(value: Any) -> None:
    print(json.dumps(_finite(value), indent=2))


def _finite(value: Any) -> Any:
    """JSON has no infinity or NaN."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_table(rows: Sequence[Sequence[str]], text_columns: Sequence[int] = (0,)) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell.ljust(width) if column in text_columns else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        print(printable("  ".join(cells)).rstrip())


def print_frame(table: Any) -> None:
    """As CSV, to read or to pipe."""
    from routing.tables.table_files import as_csv

    print(printable(as_csv(table).decode()), end="")


def write_file(table: Any, path: Path) -> None:
    routing.write_table(table, path)
    notify(f"Wrote {path}")


def write_page(result: Any, path: Path, **options: Any) -> None:
    routing.draw(result, **options).save(path)
    notify(f"Wrote {path}")
