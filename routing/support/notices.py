"""What the toolkit tells a waiting user. It goes to standard error through the `routing` logger."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class _CurrentStderr(logging.Handler):
    """Looks the stream up at each message, since notebooks and progress bars swap it."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


_logger = logging.getLogger("routing")
_logger.addHandler(_CurrentStderr())
_logger.propagate = False
if _logger.level == logging.NOTSET:
    _logger.setLevel(logging.INFO)


def printable(text: str) -> str:
    """Text from a file or a server, without the control codes that a terminal would obey."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def notify(message: str) -> None:
    _logger.info(printable(message))


@contextmanager
def silenced() -> Iterator[None]:
    was, _logger.disabled = _logger.disabled, True
    try:
        yield
    finally:
        _logger.disabled = was
