"""Score an imputer on held-out languages, with some of each language's values hidden."""

from dataclasses import replace

import numpy as np
import pandas as pd

from typoscope.core.typology import MISSING, Typology
from typoscope.imputation.baselines import BASELINES
from typoscope.imputation.gaps import Gap, Protocol, family_of, held_out
from typoscope.imputation.imputer import Imputer, one_thread
from typoscope.imputation.settings import ImputerSettings

_BINS = np.linspace(0, 1, 11)
_LEAST_LIKELIHOOD = 1e-4  # for a value that training never showed


def held_out_guesses(
    table: Typology, settings: ImputerSettings, protocol: Protocol, fold: int, seed: int
) -> pd.DataFrame:
    """A row for each hidden value of a fold, with its shape of `gap`, the guess and baselines."""
    tables = dict[str, pd.DataFrame]()
    for training, gaps in held_out(table, protocol, fold, seed):
        imputer = Imputer.fit(training, settings, targets=[protocol.source])
        with one_thread():
            tables |= {gap.shape: _beside_truth(imputer, gap, protocol) for gap in gaps}
    return pd.concat([tables[key].assign(gap=key) for key in protocol.shapes], ignore_index=True)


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
    baselines = [name for name in guesses.columns if name in BASELINES]
    families = guesses.groupby("family")[["correct", *baselines]].mean().mean()
    return {
        "validation_loss": float(-np.log(guesses["likelihood"].clip(_LEAST_LIKELIHOOD)).mean()),
        "validation_accuracy": float(guesses["correct"].mean()),
        "mean_probability": float(guesses["probability"].mean()),
        **{f"validation_{name}": float(guesses[name].mean()) for name in baselines},
        "family_accuracy": float(families["correct"]),
        **{f"family_{name}": float(families[name]) for name in baselines},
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


def _beside_truth(imputer: Imputer, gap: Gap, protocol: Protocol) -> pd.DataFrame:
    whole, features = gap.asked, gap.asked.sources[protocol.source]
    asked = replace(whole, values=np.where(gap.hidden, MISSING, whole.values))
    scored, wanted = gap.scored & (whole.values != MISSING), np.zeros_like(gap.hidden)
    # All that is hidden is guessed, so that the imputer cannot tell which values were attested.
    wanted[:, features] = gap.hidden[:, features]
    table, shown = (_alone(part, protocol.source) for part in (imputer.table, asked))
    table = table.select(np.flatnonzero((table.values != MISSING).any(axis=1)))
    baselines = {
        name: BASELINES[name](table, shown, scored[:, features])
        for name in (*protocol.baselines, "baseline")
    }
    lects = pd.DataFrame(
        [
            (lect.id.removeprefix(f"{protocol.source}:"), lect.genus, family_of(lect))
            for lect in shown.lects
        ],
        columns=["language", "genus", "family"],
    )
    tables = [pd.DataFrame()]
    for guesses in imputer.answer(asked, wanted):
        kept, feature = scored[guesses.rows, guesses.feature], guesses.feature
        rows, probabilities = guesses.rows[kept], guesses.probabilities[kept]
        right = whole.values[rows, feature]
        columns = {
            "feature": asked.features[feature].id,
            "probability": probabilities.max(axis=1),
            "correct": guesses.best[kept] == right,
            **{
                name: said[rows, feature - features.start] == right
                for name, said in baselines.items()
            },
            "likelihood": (probabilities * (guesses.numbers == right[:, None])).sum(axis=1),
        }
        tables += [lects.iloc[rows].assign(**columns)] * bool(len(rows))
    return pd.concat(tables, ignore_index=True)


def _alone(table: Typology, source: str) -> Typology:
    """What a baseline sees: one source, and for WALS its own families and genera."""
    lects, features = table.lects, table.sources[source]
    if source == "wals":
        lects = tuple(replace(lect, lineage=()) for lect in lects)
    return Typology(lects, table.features[features], table.values[:, features])
