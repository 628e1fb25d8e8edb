"""A probe's answers, and the scores and intervals that follow from them.

Languages of a family are not independent, so the family is the unit that is resampled. Only
where one family is tested alone are its languages resampled.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from typoscope.core.typology import Feature

Metric = Literal["accuracy", "f1"]
System = Literal["accuracy", "baseline", "control"]  # the probe itself, and what it should beat

_RESAMPLES = 1000


@dataclass(frozen=True, eq=False)
class Tally:
    """Weighted counts [3, repeats, families, classes] of right answers, answers and truths."""

    counts: NDArray[np.float64]
    firsts: NDArray[np.int64]  # [features], each one's first class

    def by_feature(self, metric: Metric, sums: NDArray[np.float64] | None = None) -> NDArray:
        """[..., features] Scores from counts that were summed over families; NaN if untested."""
        right, said, true = self.counts.sum(axis=2) if sums is None else sums
        with np.errstate(invalid="ignore"):
            if metric == "f1":  # macro-averaged over the classes that occur
                right, true = np.where(true > 0, 2 * right / (said + true), 0), 1.0 * (true > 0)
            won, possible = (np.add.reduceat(counts, self.firsts, -1) for counts in (right, true))
            return (won / possible).mean(axis=0)

    def mean(self, metric: Metric, sums: NDArray[np.float64] | None = None) -> NDArray:
        return np.nanmean(self.by_feature(metric, sums), axis=-1)

    def resampled(self, metric: Metric) -> NDArray[np.float64]:
        """The score on bootstrap samples of the families, the same for every system."""
        size = self.counts.shape[2]
        draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), _RESAMPLES)
        return self.mean(metric, draws @ self.counts)


@dataclass(frozen=True)
class Difference:
    gain: float
    low: float  # a 95% interval, by bootstrap over families
    high: float
    p_value: float  # two-sided, from swapping whole families between the two

    @classmethod
    def between(cls, first: Tally, second: Tally, metric: Metric) -> Self:
        gain = float(first.mean(metric) - second.mean(metric))
        low, high = interval(first.resampled(metric) - second.resampled(metric))
        swaps = np.random.default_rng(0).integers(2, size=(_RESAMPLES - 1, first.counts.shape[2]))
        ours, theirs = (
            swaps @ one.counts + (1 - swaps) @ other.counts
            for one, other in ((first, second), (second, first))
        )
        null_gains = abs(first.mean(metric, ours) - first.mean(metric, theirs))
        return cls(gain, low, high, float(1 + (null_gains >= abs(gain) - 1e-12).sum()) / _RESAMPLES)


def interval(resampled: NDArray[np.float64]) -> tuple[float, float]:
    low, high = np.quantile(resampled, [0.025, 0.975]).tolist()
    return low, high


@dataclass(frozen=True, eq=False)
class ProbeScores:
    known_features: Sequence[Feature]
    questions: pd.DataFrame  # feature, seed, language, family, weight, truth, classes
    answers: Mapping[str, NDArray[np.integer]]  # by System, [repeats, questions]

    def within(self, families: Collection[str]) -> Self:
        """The answers about these families' languages."""
        return self.where(self.questions["family"].isin(families).to_numpy())

    def where(self, kept: NDArray[np.bool_]) -> Self:
        """The answers to these [questions]."""
        answers = {system: said[:, kept] for system, said in self.answers.items()}
        return replace(self, questions=self.questions[kept], answers=answers)

    def tally(self, system: System = "accuracy") -> Tally:
        asked, answers = self.questions, self.answers[system]
        unit = "family" if asked["family"].nunique() > 1 else "language"
        features, families, seeds = (
            pd.factorize(asked[key], sort=True)[0] for key in ("feature", unit, "seed")
        )
        truth, widths = asked["truth"].to_numpy(), np.ones(features.max() + 1, np.int64)
        widths[features] = asked["classes"]
        firsts, shape = (
            np.cumsum(widths) - widths,
            (seeds.max() + 1, families.max() + 1, widths.sum()),
        )
        cells = np.ravel_multi_index((seeds, families, firsts[features]), shape)
        weights, counts = asked["weight"].to_numpy(), np.empty((3, len(answers), np.prod(shape)))
        for repeat, said in enumerate(answers):
            parts = (truth, weights * (said == truth)), (said, weights), (truth, weights)
            counts[:, repeat] = [np.bincount(cells + v, w, counts.shape[2]) for v, w in parts]
        return Tally(counts.reshape(3, -1, *shape[1:]), firsts)

    @cached_property
    def features(self) -> pd.DataFrame:
        """A row for each feature and seed, with `accuracy` and `baseline`."""
        keys, weights = [self.questions[k] for k in ("feature", "seed")], self.questions["weight"]
        totals = self._hits.mul(weights, axis=0).groupby(keys).sum()
        table = totals.div(weights.groupby(keys).sum(), axis=0)
        table.insert(0, "languages", weights.groupby(keys).size())
        about = [self.known_features[column] for column, _ in table.index]
        names = pd.DataFrame(
            [(f.id, f.name, f.area) for f in about], None, ["feature", "name", "area"]
        )
        return names.join(table.reset_index().drop(columns="feature"))

    @cached_property
    def families(self) -> pd.DataFrame:
        """The same for each family, over all its languages' values."""
        family = self.questions["family"].astype(str)
        sizes = self.questions["language"].groupby(family).nunique()
        table = self._hits.groupby(family).mean().assign(languages=sizes)
        return table.sort_values("languages", ascending=False, kind="stable")

    def by_feature(self) -> pd.DataFrame:
        """Means over the seeds."""
        keys = ["feature", "name", "area", "languages"]
        means = self.features.groupby(keys, sort=False)[["accuracy", "baseline"]].mean()
        return means.reset_index(keys[1:])

    def by_seed(self) -> pd.DataFrame:
        """Means over the features."""
        return self.features.groupby("seed")[["accuracy", "baseline"]].mean()

    @cached_property
    def _hits(self) -> pd.DataFrame:
        truth = self.questions["truth"]
        hits = {name: truth == self.answers[name][0] for name in ("accuracy", "baseline")}
        return pd.DataFrame(hits, dtype=float)
