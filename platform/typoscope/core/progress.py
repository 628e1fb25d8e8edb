"""Progress of long work, reported through `logging` so that the library never prints."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Progress:
    """The state of one piece of work. Log records carry it as their `progress` attribute."""

    description: str
    total: int
    done: int = 0
    closed: bool = False


@contextmanager
def track(description: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances the work by a number of steps."""
    state = Progress(description, total)

    def advance(steps: int) -> None:
        state.done += steps
        logger.info(
            "%s: %s of %s", description, f"{state.done:,}", f"{total:,}", extra={"progress": state}
        )

    advance(0)
    try:
        yield advance
    finally:
        state.closed = True
        advance(0)
