"""The tables of a directionality job, with a paper's figures beside ours where the job has them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import pandas as pd

from typoscope.directionality.job.findings import Findings, SystemResult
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


def summary_table(findings: Findings) -> Table:
    rows = [
        {"trials": len(each.trials), "model": each.model}
        | each.metrics()
        | {f"{name} (paper)": each.paper.get(name) for name in _SCORES}
        for each in findings.systems
    ]
    columns = [
        *(name + suffix for name in _SCORES for suffix in ("", " (paper)")),
        "trials",
        "model",
    ]
    frame = pd.DataFrame(rows, [each.name for each in findings.systems], columns)
    frame = frame.dropna(axis=1, how="all")
    note = "Losses are ε-insensitive (ε = 0.1) and averaged over languages; lower is better."
    caveats = [text for name, text in _CAVEATS.items() if name in frame]
    return frame_table("Results", "system", frame, " ".join([note, *caveats]))


def comparison_table(findings: Findings) -> Table:
    rows: list[Row] = [
        (
            first,
            second,
            loss,
            *(findings.system(n).metrics()[loss] for n in (first, second)),
            p_value,
        )
        for (first, second, loss), p_value in findings.p_values.items()
    ]
    columns = ("system", "against", "score", "its own", "the other's", "p")
    return Table("Paired permutation tests", columns, rows, "Two-sided, by language.", decimals=4)


def loss_table(findings: Findings, loss: str) -> Table:
    """Table 8."""
    systems = [each for each in findings.systems if loss in each.losses]
    published = "loss" if loss in ("cv_loss", "test_loss") else ""
    frame = _beside_paper(systems, lambda each: each.losses[loss], published)
    if loss == "noisy_cv_loss":
        frame["tagger's accuracy"] = pd.Series(findings.tagger_accuracy)
    return frame_table(LOSS_TITLES[loss], "language", _with_mean(frame))


def accuracy_table(findings: Findings, unit: Literal["relation", "language"]) -> Table:
    """Table 6 or 7."""
    axis = 0 if unit == "relation" else 1
    frame = _beside_paper(findings.systems, lambda s: s.hits.mean(axis=axis), f"accuracy_by_{unit}")
    note = "How often a frequent relation is put on the correct side of one half, when held out."
    note += " A relation that a language lacks is left out; Wang & Eisner appear to count it."
    return frame_table(f"Binary accuracy by {unit}", unit, _with_mean(frame), note, decimals=2)


def _beside_paper(
    systems: Sequence[SystemResult], ours: Callable[[SystemResult], pd.Series], published: str
) -> pd.DataFrame:
    columns: dict[str, Any] = {}
    for system in systems:
        columns[system.name] = ours(system)
        figures: Mapping[str, float] = system.paper.get(published, {})
        if any(key in figures for key in columns[system.name].index):
            columns[f"{system.name} (paper)"] = columns[system.name].index.to_series().map(figures)
    return pd.DataFrame(columns)


def _with_mean(frame: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([frame, frame.mean(skipna=False).to_frame("mean").T])
