"""A Ray inside this machine, which listens only on loopback and leaves nothing behind."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from typoscope.core.errors import TyposcopeError
from typoscope.runtime.isolation import environment, on_loopback, private_home
from typoscope.runtime.processes import ended_with_us

# A socket's path may have 107 bytes, and the scratch folder and Ray add 90 to this one's.
_LONGEST_TEMPORARY_FOLDER = 16


@contextmanager
def embedded_ray(cpus: int | None, **options: Any) -> Iterator[None]:
    import ray

    usual = tempfile.gettempdir()
    parent = usual if len(os.fsencode(usual)) <= _LONGEST_TEMPORARY_FOLDER else "/tmp"
    scratch = tempfile.mkdtemp(prefix="typoscope-", dir=parent)
    with on_loopback(), ended_with_us(scratch) as watch:
        # Ray's logs go with the rest, unless the user has named a place for them.
        variables = {"RAY_TMPDIR": os.environ.get("RAY_TMPDIR") or scratch}
        others = set(psutil.Process().children(recursive=True))
        try:
            with environment(variables | private_home(Path(scratch))):
                _start(num_cpus=cpus, include_dashboard=False, **options)
            # Ray's agents would outlive a killed driver by a minute.
            for process in set(psutil.Process().children(recursive=True)) - others:
                watch(process.pid)
            yield
        finally:
            ray.shutdown()


def _start(**options: Any) -> None:
    import ray

    try:
        ray.init(address="local", **options)
    except Exception as error:  # Ray raises no narrower kind when it times out.
        raise TyposcopeError(
            f"Ray did not start: {str(error).rstrip('.')}. If the machine is busy, try again or "
            "work without Ray (--workers 0). To keep Ray's logs, set RAY_TMPDIR to a folder."
        ) from error
