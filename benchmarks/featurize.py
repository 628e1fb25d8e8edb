"""The whole galaxy of UD 1.2 to Parquet: through the command, and in one process without Ray."""

import os
import tempfile
from pathlib import Path

import pyarrow.parquet as pq

from measuring import TYPOSCOPE, data_set, measure, print_row

AUTHORS_WORDS_A_SECOND = 750  # their generator on this kind of machine; it does not featurize


def main():
    command = [*TYPOSCOPE, "featurize", "--treebanks", data_set("ud-1.2"), "--split", "train"]
    command += ["--orderings", data_set("gd-orderings"), "--synthetic"]
    cores = len(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as scratch:
        measure(*command, 5, "--out", f"{scratch}/compile")
        store = Path(scratch, "ray")
        through_ray = measure(*command, "all", "--out", store)
        again = measure(*command, "all", "--out", store)
        alone = measure(*command, "all", "--out", f"{scratch}/alone", "--workers", 0)
        table = pq.read_table(store, columns=["words"], filters=[("kind", "=", "synthetic")])
        size = sum(file.stat().st_size for file in store.glob("*.parquet"))
    words = sum(table["words"].to_pylist())
    print(f"{len(table):,} synthetic languages, {words:,} words, {size / 1e9:.2f} GB of Parquet")
    for name, cost, used in (
        (f"Ray, {cores} cores", through_ray, cores),
        ("one process", alone, 1),
    ):
        speed = words / cost.seconds / used
        times = f"{speed / AUTHORS_WORDS_A_SECOND:,.0f}×"
        print_row(
            name, f"{cost.seconds:.1f} s", f"{speed / 1e6:.1f} M", times, f"{cost.peak_gb:.1f} GB"
        )
    print(
        f"Scaling: {alone.seconds / cores / through_ray.seconds:.0%}. Rerun: {again.seconds:.1f} s."
    )


if __name__ == "__main__":
    main()
