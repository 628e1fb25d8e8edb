"""Real servers on loopback, started for a test and never left behind."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
import requests

from typoscope.runtime.isolation import LOOPBACK_ONLY, NO_REPORTING

ROOT = Path(__file__).parents[1]
HEAD = [sys.executable, "-m", "typoscope.runtime.head"]
RAY = [sys.executable, "-m", "ray.scripts.scripts"]


def program(name):
    return shutil.which(name) or pytest.fail(f"{name} is missing; the make target installs it")


def isolated(home, **more):
    return {**os.environ, **LOOPBACK_ONLY, **NO_REPORTING, "HOME": str(home), **more}


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return found


def answers(url, **options):
    with suppress(requests.RequestException):
        return requests.get(url, timeout=30, **options).status_code < 500
    return False


def family_of(process):
    with suppress(psutil.NoSuchProcess):
        return [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    return []


def alive(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


@contextmanager
def running(command, *, stop=signal.SIGTERM, **options):
    """A server, which must take its own processes with it when it is stopped."""
    options.setdefault("stdout", subprocess.DEVNULL)
    server = subprocess.Popen(list(map(str, command)), **options)
    try:
        yield server
    finally:
        family = family_of(server)
        server.send_signal(stop)
        try:
            wait_until(lambda: server.poll() is not None and not alive(family), 60)
        finally:
            kill(family)


@contextmanager
def serving(command, url, **options):
    with running(command, **options) as server:
        wait_until(lambda: server.poll() is not None or answers(url))
        assert server.poll() is None
        yield server


def on_a_private_disk(folder, size="64m"):
    """The start of a command that sees its own empty disk at this folder."""
    script = f'mount -t tmpfs -o size={size} private "$0" && exec "$@"'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, str(folder)]
    if not shutil.which("unshare") or subprocess.run([*command, "true"], check=False).returncode:
        pytest.skip("this system does not allow a private mount")
    return command


def submission(address, *arguments):
    """The documented command, to be run from the checkout."""
    start = [*RAY, "job", "submit", "--address", address, "--runtime-env", "runtime-env.yaml", "--"]
    return [*start, "python", "-m", "typoscope", *map(str, arguments)]
