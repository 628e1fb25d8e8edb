"""What a job that trained the English analyser found."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from typoscope.jobs.seeds import SeedScores, mean_table
from typoscope.runtime.tracking import metric_name
from typoscope.text.english.evaluation import Evaluation

DEV = "dev"


@dataclass(frozen=True, eq=False)
class EnglishFindings:
    trials: pd.DataFrame  # `validation_loss`, which is 1 - LAS on the dev file, and the settings
    settings: dict[str, Any]  # the best trial's
    by_seed: dict[int, dict[str, Evaluation]]  # of those: on DEV, then on each test treebank

    @property
    def evaluations(self) -> dict[str, Evaluation]:
        """Of the first seed's model, which the job keeps."""
        return next(iter(self.by_seed.values()))

    @cached_property
    def over_seeds(self) -> SeedScores:
        scores = {
            seed: {
                metric_name(metric, name): score
                for name, evaluation in evaluations.items()
                for metric, score in evaluation.scores.items()
            }
            for seed, evaluations in self.by_seed.items()
        }
        return SeedScores(scores, [metric_name("las", name) for name in self.evaluations])

    def metrics(self) -> dict[str, float]:
        return self.over_seeds.metrics()

    def details(self) -> dict[str, Any]:
        return {"settings": self.settings, **self.over_seeds.details()}

    def scores(self) -> pd.DataFrame:
        """[metrics, treebanks], the mean over seeds."""
        return mean_table(
            [
                pd.DataFrame({name: found.scores for name, found in evaluations.items()})
                for evaluations in self.by_seed.values()
            ]
        )
