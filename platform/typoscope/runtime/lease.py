"""One writer to a folder at a time, on a disk or in an object store, which has no locks.

Each claimant keeps rewriting a file of its own, and goes ahead only when no other file is being
rewritten. So a killed job holds nothing for long, and no two machines' clocks need agree.
"""

import json
import logging
import os
import signal
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from typoscope.core.errors import TyposcopeError
from typoscope.formats.storage import Location

logger = logging.getLogger(__name__)

BEAT_SECONDS, SILENT_SECONDS = 2.0, 45.0
_FOLDER, _READS = "_leases", 3
_PATIENT_BEATS = 3  # Of two that start together, the earlier waits for the later to give way.


@contextmanager
def lease(folder: Location, holder: str) -> Iterator[Location]:
    """Hold the folder. The file that is yielded shows who can see it: it is there until the end."""
    own = folder / _FOLDER / f"{time.time_ns()}-{uuid.uuid4().hex[:8]}.json"
    about = {
        "holder": holder,
        "host": socket.gethostname(),
        "machine": _machine(),
        "pid": os.getpid(),
    }
    ended, lost = threading.Event(), threading.Event()

    def beat(number: int) -> None:
        own.write(json.dumps(about | {"beat": number}).encode())

    def keep_beating() -> None:
        number = 0
        while not ended.wait(BEAT_SECONDS):
            with suppress(TyposcopeError):  # The job's own writes will report a failing store.
                if not own.exists():  # This process was away so long that another took over.
                    lost.set()
                    _interrupt_main_thread()
                    return
                beat(number := number + 1)

    beat(0)
    heart = threading.Thread(target=keep_beating, daemon=True)
    heart.start()
    try:
        for other in own.parent.files():
            if other != own and other.name.endswith(".json"):
                _outlast(other, folder, beats=1 if other < own else _PATIENT_BEATS)
        yield own
    except KeyboardInterrupt:
        if not lost.is_set():
            raise
        raise TyposcopeError(
            f"{folder} was taken over or deleted while this was cut off from it. Run it again."
        ) from None
    finally:
        ended.set()
        heart.join()
        with suppress(TyposcopeError):
            own.delete()


def _interrupt_main_thread() -> None:
    deaf = signal.getsignal(signal.SIGINT) is signal.SIG_IGN  # as a shell's background jobs are
    signal.pthread_kill(
        threading.main_thread().ident or 0, signal.SIGTERM if deaf else signal.SIGINT
    )


def _outlast(file: Location, folder: Location, *, beats: int) -> None:
    """Return once another's claim is withdrawn or dead."""
    first, deadline, told = _read(file), time.monotonic() + SILENT_SECONDS, False
    while (claim := _read(file)) and first and _may_be_alive(claim) and time.monotonic() < deadline:
        if claim["beat"] - first["beat"] >= beats:
            raise TyposcopeError(
                f"{folder} is in use by {claim['holder']} (process {claim['pid']} on "
                f"{claim['host']}). Run this again when that has ended, or give it its own folder."
            )
        if not told and deadline - time.monotonic() < SILENT_SECONDS - 2 * BEAT_SECONDS:
            logger.info("Making sure that %s on %s has ended.", claim["holder"], claim["host"])
            told = True
        time.sleep(BEAT_SECONDS / 8)
    file.delete()


def _read(file: Location) -> dict[str, Any] | None:
    """None if it is gone, or is empty after a power cut."""
    for _ in range(_READS):  # A read may overlap a beat.
        with suppress(TyposcopeError, ValueError):
            return dict(json.loads(file.read()))
        if not file.stamp()[0]:
            return None
    raise TyposcopeError(f"{file} cannot be read. Delete it if no job is running.")


def _may_be_alive(claim: dict[str, Any]) -> bool:
    return claim["machine"] != _machine() or psutil.pid_exists(claim["pid"])


def _machine() -> str:
    """Names the place in which a process ID means something: one container, in one boot."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{boot} {Path('/proc/self/ns/pid').readlink()}"
    except OSError:
        return socket.gethostname()
