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
_SCORES = ("cv_loss", "noisy_cv_loss", "test_loss", "train_loss", "binary_accuracy")
_CAVEATS = {
    "cv_loss": "Settings are chosen on the folds, which flatters cv_loss.",
    "train_loss": "train_loss is on languages that the model has seen: it is no test.",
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
    notes = ["Losses are ε-insensitive (ε = 0.1) and averaged over languages; lower is better."]
    notes += [text for name, text in _CAVEATS.items() if name in frame]
    notes += [INTERVAL_NOTE] * _has_seeds(findings)
    return frame_table("Results", "system", frame, " ".join(notes))


def comparison_table(findings: DirectionalityFindings) -> Table:
    rows: list[Row] = [
        (*pair, score, *(findings.system(name).metrics()[score] for name in pair), p_value)
        for (*pair, score), p_value in findings.p_values.items()
    ]
    columns = ("system", "against", "score", "its own", "the other's", "p")
    if _has_seeds(findings):
        return Table("Paired tests", columns, rows, "Min F′, over languages and seeds.", decimals=4)
    return Table("Paired permutation tests", columns, rows, "Two-sided, by language.", decimals=4)


def loss_table(findings: DirectionalityFindings, loss: str) -> Table:
    """Table 8."""
    return frame_table(LOSS_TITLES[loss], "language", findings.loss_by_language(loss))


def accuracy_table(
    findings: DirectionalityFindings, unit: Literal["relation", "language"]
) -> Table:
    """Table 6 or 7."""
    note = "How often a frequent relation is put on the correct side of one half, when held out."
    note += " A relation that a language lacks is left out; Wang & Eisner appear to count it."
    return frame_table(f"Binary accuracy by {unit}", unit, findings.accuracy_by(unit), note, 2)


def _has_seeds(findings: DirectionalityFindings) -> bool:
    return len(findings.systems[-1].by_seed) > 1
