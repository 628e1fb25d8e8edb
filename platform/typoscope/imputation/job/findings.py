"""What an imputation job found."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from typoscope.imputation.shared_task import accuracy_by_group
from typoscope.imputation.validation import by_feature, main_gap, reliability, scores
from typoscope.jobs.seeds import SeedScores

_WITH_INTERVALS = ("validation_loss", "validation_accuracy", "family_accuracy")


@dataclass(frozen=True, eq=False)
class ImputationFindings:
    settings: dict[str, Any]  # the best trial's
    trials: pd.DataFrame  # the best first
    by_seed: Mapping[int, pd.DataFrame]  # the guesses of those settings, on held-out languages
    answers: pd.DataFrame | None  # to a shared task's test, which no seed affects

    @cached_property
    def guesses(self) -> pd.DataFrame:
        """Those of all the seeds."""
        return pd.concat(self.by_seed.values(), ignore_index=True)

    @cached_property
    def by_gap(self) -> dict[str, SeedScores]:
        """By shape of gap. The first gives the job's headline scores."""
        found: dict[str, dict[int, dict[str, float]]] = {}
        for seed, guesses in self.by_seed.items():
            for gap, part in guesses.groupby("gap", sort=False):
                found.setdefault(str(gap), {})[seed] = scores(part)
        return {gap: SeedScores(by_seed, _WITH_INTERVALS) for gap, by_seed in found.items()}

    @property
    def over_seeds(self) -> SeedScores:
        return next(iter(self.by_gap.values()))

    def calibration(self) -> pd.DataFrame:
        return reliability(main_gap(self.guesses))

    def by_feature(self) -> pd.DataFrame:
        return by_feature(main_gap(self.guesses))

    def headline(self) -> dict[str, float]:
        validation = self.over_seeds.metrics()
        if self.answers is None:
            return validation
        groups = accuracy_by_group(self.answers, "group")
        return {
            "macro_accuracy": float(groups.mean()),
            "micro_accuracy": float(self.answers["correct"].mean()),
            **validation,
            **{f"accuracy/{name}": float(value) for name, value in groups.items()},
        }

    def metrics(self) -> dict[str, float]:
        return self.headline() | {
            f"{metric}/{gap}": value
            for gap, found in list(self.by_gap.items())[1:]
            for metric, value in found.means.items()
        }

    def details(self) -> dict[str, Any]:
        return {"settings": self.settings, **self.over_seeds.details()}
