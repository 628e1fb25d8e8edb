"""Leave no process or temporary folder behind, even if this process is killed.

Run as a script, this file is the watcher that `ended_with_us` starts.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

_GRACE_SECONDS = 15


def run_until_stopped(command: Sequence[str], variables: Mapping[str, str]) -> int:
    """Run a server, and return its exit status, or 0 if Ctrl-C or a signal ended it."""
    with ended_with_us() as watch:
        server = subprocess.Popen(command, env={**os.environ, **variables}, start_new_session=True)
        watch(server.pid)
        stops = (signal.SIGTERM, signal.SIGHUP)
        handlers = {number: signal.signal(number, signal.default_int_handler) for number in stops}
        family = [psutil.Process(server.pid)]
        try:
            return server.wait()
        except KeyboardInterrupt:
            family = _with_descendants(family)  # A Ray job leaves the server's process group.
            server.terminate()
            with suppress(subprocess.TimeoutExpired):
                server.wait(_GRACE_SECONDS)
            return 0
        finally:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)
            _kill(family)
            for number, handler in handlers.items():
                signal.signal(number, handler)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = tempfile.mkdtemp(prefix="typoscope-")
    with ended_with_us(folder):
        yield Path(folder)


@contextmanager
def ended_with_us(*folders: str) -> Iterator[Callable[[int], None]]:
    """Yield a function that takes a process's ID.

    When the block ends or we are killed, a watcher sees its pipe close. It kills those processes
    and all under them, and then deletes the folders.
    """
    command = [sys.executable, "-P", __file__, *folders]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as watcher:
        assert watcher.stdin
        pipe = watcher.stdin.fileno()
        try:
            yield lambda process_id: _tell(pipe, b"%d\n" % process_id)
        finally:
            _tell(pipe, b"\n")  # A forked child would hold the pipe open.


def _tell(pipe: int, line: bytes) -> None:
    with suppress(BrokenPipeError):  # The watcher was killed.
        os.write(pipe, line)


def _with_descendants(processes: Sequence[psutil.Process]) -> list[psutil.Process]:
    family = list(processes)
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            family += process.children(recursive=True)
    return family


def _kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):  # Also raised if its ID has passed to another.
            process.kill()


def _watch() -> None:
    watched = []
    while line := sys.stdin.readline().strip():
        with suppress(psutil.NoSuchProcess):
            watched.append(psutil.Process(int(line)))
    for process in watched:
        with suppress(psutil.NoSuchProcess):  # Suspended, it can start no more.
            process.suspend()
    _kill(_with_descendants(watched))
    for folder in sys.argv[1:]:
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _watch()
