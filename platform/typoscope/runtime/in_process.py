"""Work done in this process as a worker of Ray would do it, so that both give the same numbers."""

import contextvars
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from importlib import import_module
from typing import TypeVar

from threadpoolctl import threadpool_limits

Result = TypeVar("Result")


def as_worker(task: Callable[[], Result], *, cpus: int = 1, torch: bool = False) -> Result:
    """Call `task` on as many threads as Ray would give it, and leave the caller's as they were.

    Say if it uses `torch`, which then takes any GPU that this process can see.
    """
    with ExitStack() as restoring:
        if torch or "torch" in sys.modules:
            library = import_module("torch")
            restoring.callback(library.set_num_threads, library.get_num_threads())
            library.set_num_threads(cpus)
        restoring.enter_context(threadpool_limits(cpus))
        # The files that a worker reads are not counted among the command's inputs.
        return contextvars.Context().run(task)


def usable_cpus() -> int:
    """One unless more are asked for: on a busy machine, threads spin while they wait for a core."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(int(asked), 1) if asked.isdecimal() else 1
