"""Progress of long work, reported through `logging` so that the library never prints."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Progress:
    """The state of one piece of work. Log records carry it as their `progress` attribute."""

    description: str
    total: int
    done: int = 0
    closed: bool = False

    def __str__(self) -> str:
        return f"{self.description}: {self.done:,} of {self.total:,}"


_watcher = ContextVar[Callable[[Progress], None] | None]("watcher", default=None)


@contextmanager
def watching(watcher: Callable[[Progress], None]) -> Iterator[None]:
    """Tell `watcher` of each step, whatever the level of logging."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def track(description: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances the work by a number of steps."""
    state = Progress(description, total)

    def advance(steps: int) -> None:
        state.done += steps
        logger.info("%s", str(state), extra={"progress": state})
        if (watcher := _watcher.get()) and not state.closed:
            watcher(state)

    advance(0)
    try:
        yield advance
    finally:
        state.closed = True
        advance(0)
