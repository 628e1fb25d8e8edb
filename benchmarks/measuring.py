"""Time a command, and watch the memory of every process that it starts."""

import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

from typoscope import fetch

TYPOSCOPE = [sys.executable, "-m", "typoscope"]
_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_gb: float  # summed proportional set size, so shared pages count once
    output: str


def data_set(name: str) -> str:
    return str(fetch(name))


def measure(*command: object) -> Cost:
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True)
    while True:
        try:
            output, _ = process.communicate(timeout=2)
            break
        except subprocess.TimeoutExpired:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
    if process.returncode:
        sys.exit(f"{command} failed")
    return Cost(time.perf_counter() - started, peak / 1e9, output)


def best_of(*command: object, runs: int = 3) -> tuple[str, str]:
    """The time and peak memory of one process's best run. The first may compile, or fit a model."""
    costs = []
    for _ in range(runs):
        started = time.perf_counter()
        # A child's peak starts from its parent's, so a small process stands between.
        timed = subprocess.run(
            [sys.executable, "-S", "-c", _PEAK, *map(str, command)],
            stdout=subprocess.PIPE,
            check=True,
        )
        costs.append((time.perf_counter() - started, int(timed.stdout) / 1e6))
    seconds, gigabytes = min(costs)
    return f"{seconds:.2f} s", f"{gigabytes:.2f} GB"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
