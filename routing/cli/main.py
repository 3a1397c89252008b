"""The entry point, which turns every expected failure into one line."""

import gc
import io
import logging
import re
import signal
import sys
from collections import Counter
from typing import Annotated, Any, NoReturn

import typer
import typer.core

from routing.cli import analysis, batches, decisions, networks, serving, traces, trips
from routing.support.errors import RoutingError
from routing.support.notices import logger, printable

# Imports make many objects that stay, and collecting among them is a tenth of a short run.
_OBJECTS_PER_COLLECTION = 200_000

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
_COMMANDS = (
    trips.demo,
    trips.compare,
    trips.route,
    trips.study,
    batches.routes,
    batches.matrix,
    batches.snap,
    analysis.isochrones,
    analysis.nearest,
    analysis.accessibility,
    analysis.flows,
    analysis.places,
    decisions.tour,
    decisions.catchments,
    decisions.site,
    traces.match,
    traces.speeds,
    serving.serve,
    networks.build,
    networks.info,
    networks.profile,
)


class _Command(typer.core.TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Typer would keep the last of a repeated option, and drop the others without a word."""
        given = Counter(self.make_parser(ctx).parse_args(list(args))[2])
        for option, count in given.items():
            if count > 1 and not option.multiple:
                raise typer.BadParameter("it can be given only once", param_hint=option.opts[0])
        return super().parse_args(ctx, args)


for command in _COMMANDS:
    app.command(cls=_Command)(command)


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Routes on OpenStreetMap streets, and maps of how a search finds them."""
    if version:
        from importlib import metadata

        print(metadata.version("road-routing"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())
        raise typer.Exit(2)


def _fail(message: str, status: int) -> NoReturn:
    print(f"routing: {printable(' '.join(message.split()))}", file=sys.stderr)
    sys.exit(status)


def _comes_of_ctrl_c(error: BaseException | None) -> bool:
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None


class _CurrentStderr(logging.Handler):
    """Looks the stream up at each message, since progress bars swap it."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


_HANDLER = _CurrentStderr()


def main() -> None:
    logger.addHandler(_HANDLER)
    logger.setLevel(logging.INFO)
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Not every console can show every street name, and Windows would pipe in its code page.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    # Being told to stop is like Ctrl-C: what is half-written is removed on the way out.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    try:
        status = app(standalone_mode=False, prog_name="routing")
    except RoutingError as error:
        _fail(str(error), 1)
    except typer.TyperException as error:
        message = error.format_message()
        hint = "; write a point as --from=LAT,LON" if re.search(r"option: -\d", message) else ""
        _fail(message + hint, error.exit_code)
    except (typer.Abort, KeyboardInterrupt):
        status = 130
    except SystemError as error:  # What Numba makes of Ctrl-C during a kernel's first call.
        if not _comes_of_ctrl_c(error):
            raise
        status = 130
    except MemoryError:
        _fail("out of memory; try a smaller area or fewer points", 1)
    except OSError as error:
        _fail(str(error), 1)
    if status == 130:  # Typer's answer to Ctrl-C.
        _fail("interrupted", 130)
    gc.freeze()  # Spares the collector a last sweep through Numba's many objects.
    sys.exit(status or 0)
