"""Scores over a job's seeds: their means, and intervals for the means."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import pandas as pd

from typoscope.core.significance import seed_interval
from typoscope.reporting.tables import Row, Table

INTERVAL_NOTE = (
    "Low and high are Student's 95% interval for the mean over seeds. It shows the luck of "
    "training, and not how scores would differ on other languages."
)


@dataclass(frozen=True, eq=False)
class SeedScores:
    by_seed: Mapping[int, Mapping[str, float]]
    headline: Sequence[str]  # the scores that get intervals

    @cached_property
    def means(self) -> dict[str, float]:
        """Of the scores that every seed has."""
        first, *_ = runs = list(self.by_seed.values())
        names = [name for name in first if all(name in scores for scores in runs)]
        return {name: fmean(scores[name] for scores in runs) for name in names}

    @cached_property
    def values(self) -> dict[str, dict[int, float]]:
        """Each headline score by seed, if there are several seeds."""
        names = [name for name in self.headline if name in self.means and len(self.by_seed) > 1]
        return {name: {seed: s[name] for seed, s in self.by_seed.items()} for name in names}

    @cached_property
    def intervals(self) -> dict[str, tuple[float, float]]:
        return {name: seed_interval(list(values.values())) for name, values in self.values.items()}

    def metrics(self) -> dict[str, float]:
        metrics = dict(self.means)
        for name, (low, high) in self.intervals.items():
            metrics |= {f"{name}_low": low, f"{name}_high": high}
        return metrics

    def details(self) -> dict[str, dict[str, float]]:
        """Entries of results.json."""
        return {
            f"{name}_by_seed": {str(seed): score for seed, score in values.items()}
            for name, values in self.values.items()
        }


def mean_table(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The mean of each seed's table, cell by cell."""
    return sum(tables[1:], tables[0]) / len(tables)


def seed_tables(scores: Mapping[str, SeedScores], note: str = "") -> list[Table]:
    """One table of the scores, each named after its key; or none, if there is one seed."""
    rows: list[Row] = [
        (f"{key} {name}".strip(), part.means[name], *part.intervals[name], *values.values())
        for key, part in scores.items()
        for name, values in part.values.items()
    ]
    seeds = next(iter(scores.values())).by_seed
    columns = ("score", "mean", "low", "high", *(f"seed {seed}" for seed in seeds))
    return [Table("Seeds", columns, rows, f"{INTERVAL_NOTE} {note}".strip(), 4)] if rows else []
