"""What the toolkit tells a waiting user. It goes to standard error through the `routing` logger."""

import logging
import sys


class _CurrentStderr(logging.Handler):
    """Looks the stream up at each message, since notebooks and progress bars swap it."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


_logger = logging.getLogger("routing")
_logger.addHandler(_CurrentStderr())
_logger.propagate = False
if _logger.level == logging.NOTSET:
    _logger.setLevel(logging.INFO)


def notify(message: str) -> None:
    _logger.info(message)
