"""How many trials Optuna and random search each need to reach the same loss.

    python benchmarks/search.py [--seeds N] [--samples N] [--workspace DIR] [--figure FILE]

The search is a real one, made cheap: the hand-feature model learns from 12 treebanks of UD 1.2,
with no synthetic languages, and is scored on 4 others. No trial is stopped early.
"""

import argparse
import tempfile
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from typoscope.core.significance import paired_p_value
from typoscope.directionality.job.cross_validation import search_systems
from typoscope.directionality.job.data import read_job_data
from typoscope.directionality.job.schema import DirectionalityJob
from typoscope.directionality.job.study import Study
from typoscope.galactic.synthesis import prepare_synthesis
from typoscope.jobs.search import Driver
from typoscope.runtime.cluster import Cluster
from typoscope.runtime.workspace import Workspace

SEARCHERS = ("random", "optuna")
TRAINING = ["ar", "bg", "de", "en", "es", "et", "fr", "grc", "it", "la_proiel", "nl", "no"]
HELD_OUT = ["da", "fi", "got", "pt"]
MODEL = {
    "kind": "hand",
    "features": {"thresholds": False, "truncated": False},
    "network": {"hidden": 32},
    "training": {"epochs": 30},
}
SPACE = {
    "features.smoothing": {"loguniform": [0.1, 100]},
    "network.activation": {"choice": ["relu", "sigmoid"]},
    "network.dropout": {"uniform": [0, 0.8]},
    "training.learning_rate": {"loguniform": [1e-5, 1e-1]},
    "training.l2": {"loguniform": [1e-7, 1e-1]},
}


def job_for(searcher, samples, seed):
    search = {"space": SPACE, "samples": samples, "searcher": searcher, "early_stopping": False}
    return DirectionalityJob(
        name="search",
        seed=seed,
        data={"treebanks": "ud-1.2", "synthetic": "none"},
        train=TRAINING,
        folds=[HELD_OUT],
        systems={"hand": {"model": MODEL, "search": search}},
    )


def best_so_far(workspace, samples, seeds):
    """For each searcher, [seeds, trials]. The job's own settings are left out."""
    job, cluster = job_for("random", samples, 0), Cluster(workers=0)
    sources = read_job_data(job, workspace, None)
    synthesis = prepare_synthesis(
        cluster,
        sources.training,
        synthetic="none",
        orderings=None,
        fitted=workspace / "orderings",
        release_filter=None,
        seed=0,
    )
    study = Study(
        job, cluster, workspace, synthesis, (*job.systems["hand"].model.lengths_read,), {}
    )
    driver = Driver(cluster, workspace / "tune", lambda: study.material)
    curves = {searcher: [] for searcher in SEARCHERS}
    for seed in seeds:
        for searcher in SEARCHERS:
            seeded = replace(study, job=job_for(searcher, samples, seed))
            trials = search_systems(seeded, driver, lambda _: None)["hand"]
            losses = [trial.loss for trial in sorted(trials, key=lambda trial: trial.number)]
            curves[searcher].append(np.fmin.accumulate(losses[1:]))
            print(f"seed {seed}, {searcher}: {curves[searcher][-1][-1]:.4f}", flush=True)
    return {searcher: np.array(rows) for searcher, rows in curves.items()}


def trials_needed(curves, target):
    """For each seed; infinite if it never got there."""
    reached = curves <= target
    return np.where(reached.any(axis=1), reached.argmax(axis=1) + 1, np.inf)


def draw(curves, file):
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.add_subplot(xlabel="trials", ylabel="best cv_loss so far")
    for searcher, rows in curves.items():
        trials = np.arange(1, rows.shape[1] + 1)
        low, middle, high = np.nanpercentile(rows, [25, 50, 75], axis=0)
        axes.plot(trials, middle, label=searcher)
        axes.fill_between(trials, low, high, alpha=0.2)
    axes.legend(title=f"median and quartiles of {len(rows)} seeds", frameon=False)
    figure.savefig(file, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=16)
    parser.add_argument("--samples", type=int, default=25)
    parser.add_argument("--workspace", help="keeps the fits, so that the benchmark can resume")
    parser.add_argument("--figure", help="a PNG file to write")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace.at(options.workspace or scratch)
        curves = best_so_far(workspace, options.samples, range(options.seeds))
    target = np.median(curves["random"][:, -1])
    print(f"The target is random search's median after {options.samples} trials, {target:.4f}.")
    for searcher, rows in curves.items():
        needed = trials_needed(rows, target)
        print(
            f"{searcher}: trials to the target {sorted(needed.tolist())}; the median curve gets "
            f"there after {trials_needed(np.median(rows, axis=0)[None], target)[0]}, and ends at "
            f"{np.median(rows[:, -1]):.4f}"
        )
    ends = [rows[:, -1] for rows in curves.values()]
    print(f"Paired permutation test of the final losses, by seed: p = {paired_p_value(*ends):.3f}")
    if options.figure:
        draw(curves, options.figure)


if __name__ == "__main__":
    main()
