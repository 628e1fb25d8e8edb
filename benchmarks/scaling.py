"""How featurizing grows with the number of languages, and what Ray and MLflow add to a trial."""

import json
import tempfile
from pathlib import Path

import pyarrow.parquet as pq

from measuring import TYPOSCOPE, measure, print_row

JOB = """
data: {treebanks: artificial, synthetic: none}
folds: [[artificial01, artificial02], [artificial03, artificial04]]
systems:
  counts:
    model: {kind: expected_count, window: 2}
    search: {space: {window: {grid: WINDOWS}}, early_stopping: false}
    final: false
"""
FEW, MANY = 4, 24


def featurizing(scratch):
    command = [*TYPOSCOPE, "featurize", "--treebanks", "ud-2", "--synthetic"]
    measure(*command, 5, "--out", scratch / "compile")
    sizes = [
        (2500, "--release-filter"),
        (25_000, "--release-filter"),
        (250_000, "--release-filter"),
    ]
    for languages, sentences in (*sizes, (25_000, "--no-release-filter")):
        store = scratch / f"{languages}{sentences}"
        cost = measure(*command, languages, sentences, "--out", store)
        words = pq.read_table(store, columns=["words"])["words"].to_numpy().sum()
        costs = f"{cost.seconds:.0f} s", f"{cost.peak_gb:.1f} GB"
        print_row(f"{languages:,}", sentences, f"{words / 1e6:,.0f} million words", *costs)


def platform_seconds(scratch, trials, workers=1):
    """A search in a new workspace, less the time that its fits themselves take."""
    job, workspace = scratch / "job.yaml", Path(tempfile.mkdtemp(dir=scratch))
    job.write_text(JOB.replace("WINDOWS", str(list(range(3, trials + 2)))))
    cost = measure(*TYPOSCOPE, "run", job, "--workspace", workspace, "--workers", workers)
    fits = [json.loads(file.read_text()) for file in workspace.glob("trials/*/*/fit.json")]
    return cost.seconds - sum(fit["seconds"] for fit in fits)


def main():
    with tempfile.TemporaryDirectory() as name:
        featurizing(scratch := Path(name))
        few, many = (platform_seconds(scratch, trials) for trials in (FEW, MANY))
    per_trial = (many - few) / (MANY - FEW)
    print_row("Each trial of two folds", f"{per_trial:.2f} s")
    print_row("Each launch", f"{few - FEW * per_trial:.1f} s")


if __name__ == "__main__":
    main()
