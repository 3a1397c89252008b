"""What the toolkit tells its user, through the `routing` logger."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

logger = logging.getLogger("routing")


def printable(text: str) -> str:
    """Text from a file or a server, without the control codes that a terminal would obey."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def notify(message: str) -> None:
    """How the work is going."""
    logger.info(printable(message))


def warn(message: str) -> None:
    """What was left out, assumed or waited for. Python shows it unless told otherwise."""
    logger.warning(printable(message))


@contextmanager
def silenced() -> Iterator[None]:
    was, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was
