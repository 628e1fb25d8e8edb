"""The tables of a directionality job, with a paper's figures beside ours where the job has them."""

from typing import Literal

import pandas as pd

from typoscope.directionality.job.findings import DirectionalityFindings
from typoscope.jobs.seeds import INTERVAL_NOTE
from typoscope.reporting.tables import Row, Table, frame_table

LOSS_TITLES = {
    "test_loss": "Loss of each test language",
    "cv_loss": "Loss of each training language, held out in cross-validation",
    "noisy_cv_loss": "Loss of each held-out language with a tagger's tags",
    "train_loss": "Loss of each language, which the model has seen",
}
LOSS = (
    "A relation's directionality is the share of its dependents that follow their head. A "
    "language's loss is the error in each directionality beyond 0.1, weighted by how frequent the "
    "relation is. It is 0 at best, and about 0.2 for a guess that ignores the text."
)
_SCORES = ("cv_loss", "noisy_cv_loss", "test_loss", "train_loss", "binary_accuracy")
_MEANINGS = {
    "cv_loss": "cv_loss is the mean over the training languages, each scored by a model that was "
    "trained without its fold. Settings are chosen by it, which flatters it.",
    "noisy_cv_loss": "noisy_cv_loss is the same, from an automatic tagger's tags.",
    "test_loss": "test_loss is the mean over the test languages, which shape no model.",
    "train_loss": "train_loss is on languages that the model has seen: it is no test.",
    "binary_accuracy": "binary_accuracy is how often a frequent relation is put on the right side "
    "of one half in the folds; there, higher is better.",
}


def summary_table(findings: DirectionalityFindings) -> Table:
    rows = [
        {"trials": len(system.trials), "model": system.model}
        | system.metrics()
        | {f"{name} (paper)": system.paper.get(name) for name in _SCORES}
        for system in findings.systems
    ]
    # Accuracy's interval is left to the table of seeds, so that this one fits a terminal.
    suffixes = {name: ("", *["_low", "_high"] * ("loss" in name), " (paper)") for name in _SCORES}
    columns = [*(name + suffix for name in _SCORES for suffix in suffixes[name]), "trials", "model"]
    frame = pd.DataFrame(rows, [system.name for system in findings.systems], columns)
    frame = frame.dropna(axis=1, how="all")
    notes = [LOSS, *(text for name, text in _MEANINGS.items() if name in frame)]
    notes += [INTERVAL_NOTE] * _has_seeds(findings)
    return frame_table("Results", "system", frame, " ".join(notes))


def comparison_table(findings: DirectionalityFindings) -> Table:
    rows: list[Row] = [
        (*pair, score, *(findings.system(name).metrics()[score] for name in pair), p_value)
        for (*pair, score), p_value in findings.p_values.items()
    ]
    columns = ("system", "against", "score", "its own", "the other's", "p")
    note = "p is the chance of so large a difference between two systems that are equally good. "
    if _has_seeds(findings):
        note += "The test is min F′, which asks that it hold over both languages and seeds."
        return Table("Paired tests", columns, rows, note, decimals=4)
    note += "The test is two-sided, and pairs the systems' scores by language."
    return Table("Paired permutation tests", columns, rows, note, decimals=4)


def loss_table(findings: DirectionalityFindings, loss: str) -> Table:
    """Table 8."""
    table = findings.loss_by_language(loss)
    note = "A column for each system; lower is better." + _paper_note(table)
    return frame_table(LOSS_TITLES[loss], "language", table, note)


def accuracy_table(
    findings: DirectionalityFindings, unit: Literal["relation", "language"]
) -> Table:
    """Table 6 or 7."""
    table = findings.accuracy_by(unit)
    note = (
        "How often a frequent relation of a held-out language is put on the correct side of one "
        "half; higher is better. A relation that a language lacks is left out, where Wang & Eisner "
        "2017 appear to count it."
    )
    return frame_table(f"Binary accuracy by {unit}", unit, table, note + _paper_note(table), 2)


def _paper_note(table: pd.DataFrame) -> str:
    return " Columns marked (paper) are published figures." * any("(paper)" in c for c in table)


def _has_seeds(findings: DirectionalityFindings) -> bool:
    return len(findings.systems[-1].by_seed) > 1
