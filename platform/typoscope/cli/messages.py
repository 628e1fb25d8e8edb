"""The package's log records on standard error: progress as a bar, or as plain lines in a file."""

import codecs
import io
import logging
import sys
import time
from typing import Any

from typoscope.core.progress import Progress

_QUIET_SECONDS, _LINE_SECONDS = 1.0, 10.0


def print_any_text() -> None:
    """Print UTF-8 in any locale, and spell out the bytes of a file name that are not UTF-8."""
    codecs.register_error("legible", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="legible")


def _spell_out(error: UnicodeError) -> tuple[bytes, int]:
    from typoscope.formats.storage import legible

    assert isinstance(error, UnicodeEncodeError)
    return legible(error.object[error.start : error.end]).encode(), error.end


def show_messages() -> None:
    logger = logging.getLogger("typoscope")
    logger.handlers, logger.propagate = [_Handler()], False
    logger.setLevel(logging.INFO)


class _Handler(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._bars: dict[Progress, Any] = {}
        self._next_line: dict[Progress, float] = {}

    def emit(self, record: logging.LogRecord) -> None:
        progress: Progress | None = getattr(record, "progress", None)
        if progress is None:
            sys.stderr.write(f"{record.getMessage()}\n")
        elif sys.stderr.isatty():
            self._draw_bar(progress)
        else:
            now = time.monotonic()
            due = self._next_line.setdefault(progress, now + _QUIET_SECONDS)
            if now >= due or (progress.closed and due - now > _QUIET_SECONDS):
                sys.stderr.write(f"{record.getMessage()}\n")
                self._next_line[progress] = now + _LINE_SECONDS

    def _draw_bar(self, progress: Progress) -> None:
        from rich import progress as bars
        from rich.console import Console

        if progress not in self._bars:
            columns = (*bars.Progress.get_default_columns(), bars.TimeElapsedColumn())
            bar = bars.Progress(
                *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            bar.add_task(progress.description, total=progress.total or None)
            self._bars[progress] = bar
            bar.start()
        bar = self._bars[progress]
        bar.update(bar.task_ids[0], completed=progress.done)
        if progress.closed:
            self._bars.pop(progress).stop()
