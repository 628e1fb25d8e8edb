"""The report of an embedding job: Tables 1 to 6 and Figures 1 and 2 of Bjerva & Augenstein 2018."""

from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from typoscope.embeddings.job import plots
from typoscope.embeddings.job.findings import SYSTEMS, EmbeddingFindings
from typoscope.jobs.seeds import seed_tables
from typoscope.reporting.html import Plot
from typoscope.reporting.tables import Row, Table, frame_table, search_table

_SETTINGS = {
    "random": "random folds, {}",
    "family": "unseen families, {}",
    "all": "random folds, all",
}
_MOST_ROWS = 80


def summary_tables(findings: EmbeddingFindings) -> list[Table]:
    metrics, probed = findings.metrics(), len(findings.snapshots[0].languages)
    task = Table(
        "The task",
        (
            "task_accuracy",
            "median",
            "with shuffled embeddings",
            "languages",
            "with a starting vector",
        ),
        [
            (
                *(metrics[f"task_accuracy{s}"] for s in ("", "_median", "_shuffled")),
                len(findings.accuracies),
                probed,
            )
        ],
        f"On held-out items, {findings.measure}: a mean over languages.",
    )
    rows: list[Row] = [
        (
            _SETTINGS[setting].format(findings.area),
            len(findings.compared(setting)),
            *(metrics[f"probe/{setting}/{system}"] for system in SYSTEMS),
            f"{metrics[f'gain_low/{setting}']:+.3f} to {metrics[f'gain_high/{setting}']:+.3f}",
            *findings.paper.get(setting, [None] * 3 * bool(findings.paper)),
        )
        for setting in findings.settings
    ]
    names = [system.replace("_", "-") for system in SYSTEMS]
    columns = ["setting", "features", *names, "gain"] + [
        f"{n} (paper)" for n in names if findings.paper
    ]
    note = (
        "The accuracy of probe.classifier (by default 1-NN), as a mean over features and seeds of "
        "the folds. The baseline is the most frequent value; gain is a 95% interval, over "
        "features, for fine-tuned minus baseline."
    )
    return [
        task,
        Table("The probe", columns, rows, note if rows else "Too few languages to probe."),
        *seed_tables({"": findings.over_seeds}, "Plots and the vectors are the first seed's."),
    ]


def report_sections(findings: EmbeddingFindings) -> Iterator[Table | Plot]:
    if findings.settings:
        yield _tests(findings)
    yield Plot("Over training", plots.training_curves(findings), "Dashed lines are the baselines.")
    if not (curves := findings.similarity_curves()).empty:
        yield Plot("Similarity over training", plots.similarities(curves), "As in Figure 1.")
    if "random" in findings.settings:
        note = "As in Figure 2, with random folds: each feature's accuracy minus its baseline."
        yield Plot("Each feature over training", plots.features_over_training(findings), note)
    if stages := findings.tree_vectors():
        yield Plot("UPGMA trees", plots.trees(stages), "As in §7.1, by cosine distance.")
    yield from _tree_distances(findings)
    if "all" in findings.settings:
        yield _extremes(findings)
    if "family" in findings.settings:
        note = "Accuracy on each family's values while it is held out; the largest families first."
        yield frame_table("Unseen families", "family", findings.by_family().head(_MOST_ROWS), note)
    worst = findings.accuracies.sort_values("task_accuracy")
    note = "The lowest first. results.json has every language."
    yield frame_table("The task by language", "language", worst.head(_MOST_ROWS), note)
    if len(findings.trials):
        yield search_table("Search", findings.trials, ["validation_loss", "iterations"])


def _tests(findings: EmbeddingFindings) -> Table:
    pairs = [f"{second}-vs-{first}" for first, second in combinations(SYSTEMS, 2)]
    rows: list[Row] = [
        (
            _SETTINGS[s].format(findings.area),
            *(findings.metrics()[f"p_value/{s}/{pair}"] for pair in pairs),
        )
        for s in findings.settings
    ]
    columns = ["setting", *(pair.replace("-", " ").replace("_", "-") for pair in pairs)]
    note = "Two-sided p, paired by feature. Features are not independent, so these are generous."
    if len(findings.by_seed) > 1:
        note += " The test is min F′, over features and seeds."
        return Table("Paired tests", columns, rows, note, decimals=4)
    return Table("Paired permutation tests", columns, rows, note, decimals=4)


def _tree_distances(findings: EmbeddingFindings) -> Iterator[Table]:
    rows: list[Row] = [
        (scope, *(findings.metrics()[f"tree_distance/{scope}/{stage}"] for stage in SYSTEMS[1:]))
        for scope in ("drawn", "all")
        if f"tree_distance/{scope}/start" in findings.metrics()
    ]
    note = "The share of triples of languages grouped otherwise than by descent; chance is 0.67."
    if rows:
        yield Table(
            "Distance from the family tree", ("languages", "start", "fine-tuned"), rows, note
        )


def _extremes(findings: EmbeddingFindings) -> Table:
    ranked = findings.features("all").sort_values("accuracy", ascending=False)
    shown = ranked if len(ranked) <= 10 else pd.concat([ranked.head(), ranked.tail()])
    note = "As in Table 6. A feature that hardly varies is easy, so compare with its baseline."
    return frame_table("The best and worst predicted features", "feature", shown, note)
