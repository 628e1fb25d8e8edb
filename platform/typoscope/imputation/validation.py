"""Score an imputer on held-out languages, with some of each language's values hidden."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from typoscope.core.typology import MISSING, Typology
from typoscope.datasets.wals import chapters, siblings
from typoscope.imputation.baselines import kernel_ridge, most_frequent
from typoscope.imputation.counts import Indices, Mask
from typoscope.imputation.imputer import Imputer, one_thread
from typoscope.imputation.settings import ImputerSettings

_BINS = np.linspace(0, 1, 11)
_LEAST_LIKELIHOOD = 1e-4  # for a value that training never showed


def held_out_guesses(
    table: Typology, settings: ImputerSettings, fold: int, folds: int, seed: int, *, task: bool
) -> pd.DataFrame:
    """A row for each hidden value of a fold, with its shape of `gap`, the guess and the baselines.

    A fold is of languages, whose gaps are shaped like real ones. For the shared `task` it is of
    genera, which hide scattered values, and the imputer also learns from what they still show.
    """
    random = np.random.default_rng(seed)
    numbers = np.unique(fold_units(table, task=task), return_inverse=True)[1]
    held_out = (random.permutation(numbers.max() + 1) % folds)[numbers] == fold
    asked = table.select(np.flatnonzero(held_out))
    if task:
        # Each language hides its own share, from 5% to 95%.
        shares = random.uniform(0.05, 0.95, (len(numbers), 1))
        hidden = (random.random(table.values.shape) < shares) & held_out[:, None]
        training = replace(table, values=np.where(hidden, MISSING, table.values))
        gaps = [("scattered", np.arange(len(asked.lects)), hidden[held_out], hidden[held_out])]
    else:
        training = table.select(np.flatnonzero(~held_out))
        gaps = list(_real_gaps(training, asked, np.random.default_rng([seed, fold])))
    imputer = Imputer.fit(training, settings)
    with one_thread():
        tables = [
            _beside_truth(imputer, asked.select(rows), hidden, scored).assign(gap=name)
            for name, rows, hidden, scored in gaps
        ]
    return pd.concat(tables, ignore_index=True)


def fold_units(table: Typology, *, task: bool) -> list[str]:
    return [(lect.genus or lect.id) if task else lect.id for lect in table.lects]


def main_gap(guesses: pd.DataFrame) -> pd.DataFrame:
    """The guesses for the first shape of gap, which gives a job's headline figures."""
    return guesses[guesses["gap"] == guesses["gap"].iloc[0]]


def reliability(guesses: pd.DataFrame) -> pd.DataFrame:
    """How often the guesses in each band of probability are right."""
    table = _calibration(guesses, pd.cut(guesses["probability"], _BINS))
    return table.set_axis([f"{band.left:.1f} to {band.right:.1f}" for band in table.index])


def by_feature(guesses: pd.DataFrame) -> pd.DataFrame:
    return _calibration(guesses, guesses["feature"])


def scores(guesses: pd.DataFrame) -> dict[str, float]:
    """Of the guesses for one shape of gap."""
    bands, features = reliability(guesses), by_feature(guesses)
    errors = (bands["probability"] - bands["right"]).abs()
    families = guesses.groupby("family")[["correct", "ridge"]].mean().mean()
    return {
        "validation_loss": float(-np.log(guesses["likelihood"].clip(_LEAST_LIKELIHOOD)).mean()),
        "validation_accuracy": float(guesses["correct"].mean()),
        "validation_ridge": float(guesses["ridge"].mean()),
        "validation_baseline": float(guesses["baseline"].mean()),
        "family_accuracy": float(families["correct"]),
        "family_ridge": float(families["ridge"]),
        "calibration_error": float(np.average(errors, weights=bands["values"])),
        "feature_calibration_error": float(
            (features["probability"] - features["right"]).abs().mean()
        ),
    }


def validation_metrics(guesses: pd.DataFrame) -> dict[str, float]:
    return scores(main_gap(guesses))


def _calibration(guesses: pd.DataFrame, keys: pd.Series) -> pd.DataFrame:
    return guesses.groupby(keys, observed=True).agg(
        values=("correct", "size"), probability=("probability", "mean"), right=("correct", "mean")
    )


def _real_gaps(
    training: Typology, asked: Typology, random: np.random.Generator
) -> Iterator[tuple[str, Indices, Mask, Mask]]:
    """Each shape's name, rows of `asked` with repeats, and those rows' hidden and scored cells."""
    known, chapter = asked.values != MISSING, chapters(asked.features)
    shapes = {
        "sibling chapters": siblings(asked.features),
        "one chapter": chapter[:, None] == chapter,
    }
    for name, hides in shapes.items():
        # Each language is asked once for each group in which it has a value.
        groups, group_of = np.unique(hides, axis=0, return_inverse=True)
        members = group_of == np.arange(len(groups))[:, None]
        rows, group = np.nonzero(known @ members.T)
        yield name, rows, groups[group], members[group]
    lacking = training.values[random.integers(len(training.lects), size=len(known))] == MISSING
    yield "borrowed", np.arange(len(known)), lacking, lacking


def _beside_truth(imputer: Imputer, whole: Typology, hidden: Mask, scored: Mask) -> pd.DataFrame:
    asked = replace(whole, values=np.where(hidden, MISSING, whole.values))
    scored = scored & (whole.values != MISSING)
    frequent, ridge = (
        most_frequent(imputer.table, scored),
        kernel_ridge(imputer.table, asked, scored),
    )
    tables = [pd.DataFrame()]
    # All that is hidden is guessed, so that the imputer cannot tell which values were attested.
    for guesses in imputer.answer(asked, hidden):
        cells = guesses.rows, guesses.feature
        right, lects = whole.values[cells], [asked.lects[row] for row in guesses.rows]
        columns = {
            "language": [lect.id for lect in lects],
            "genus": [lect.genus for lect in lects],
            "family": [lect.family or lect.id for lect in lects],
            "feature": asked.features[guesses.feature].id,
            "probability": guesses.probabilities.max(axis=1),
            "correct": guesses.best == right,
            "ridge": ridge[cells] == right,
            "baseline": frequent[cells] == right,
            "likelihood": (guesses.probabilities * (guesses.numbers == right[:, None])).sum(axis=1),
        }
        tables.append(pd.DataFrame(columns)[scored[cells]])
    return pd.concat(tables, ignore_index=True)
