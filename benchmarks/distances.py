"""`distances` beside the package urielplus, each from the start of its process to the end.

urielplus is not a dependency. It reads only the files that it comes with. Give its interpreter:

    python -m venv /tmp/peer && /tmp/peer/bin/pip install urielplus==1.3.2
    python benchmarks/distances.py /tmp/peer/bin/python
"""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np

from measuring import TYPOSCOPE, print_row
from typoscope import fetch
from typoscope.core.typology import MISSING
from typoscope.datasets.glottolog import Glottolog
from typoscope.datasets.wals import read_wals

PEER = """import sys, numpy
from urielplus.urielplus import URIELPlus
numpy.savetxt(sys.stdout, URIELPlus().new_distance("syntactic", sys.argv[1:]), "%.4f", ",")"""
PEERS_CODES = "from urielplus.urielplus import URIELPlus; print(*URIELPlus().langs[1])"


def best_described() -> list[str]:
    wals, glottolog = read_wals(fetch("wals")), Glottolog(fetch("glottolog"))
    current = {lect.code for lect in glottolog.languages()}
    order = np.argsort(-(wals.values != MISSING).sum(axis=1), kind="stable")
    return [wals.languages[row] for row in order if wals.languages[row] in current]


def time_row(name: str, languages: str, *command: str) -> None:
    """Each is a first call, with an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        started, settings = time.perf_counter(), os.environ | {"XDG_CACHE_HOME": cache}
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(command, stdout=quiet, stderr=quiet, env=settings)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name} failed")
    seconds = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    print_row(name, languages, *(f"{s:.1f} s" for s in seconds), f"{usage.ru_maxrss / 1e6:.2f} GB")


def main(peer: str = "") -> None:
    codes = best_described()
    print_row("", "Languages", "Time", "CPU", "Memory")
    print_row(*["---"] * 5)
    if peer:
        theirs = set(subprocess.check_output([peer, "-c", PEERS_CODES], text=True).split())
        codes = [code for code in codes if code in theirs]
        time_row("urielplus, syntactic", "200", peer, "-c", PEER, *codes[:200])
    distances = *TYPOSCOPE, "distances", "--csv"
    for kind in ("syntax", "family", "geography", "text"):
        time_row(f"`distances --kind {kind}`", "200", *distances, "--kind", kind, *codes[:200])
    sizes = {"200": codes[:200], "2,000": codes[:2000], "All": ["--all"]}
    for size, arguments in sizes.items():
        time_row("`distances`", size, *distances, *arguments)
    time_row("`vectors`", "All", *TYPOSCOPE, "vectors", "--csv", "--all")


if __name__ == "__main__":
    main(*sys.argv[1:])
