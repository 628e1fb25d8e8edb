"""What a directionality job found, and the scores that follow from its predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

import pandas as pd

from typoscope.core.significance import paired_p_value
from typoscope.directionality.evaluation import (
    binary_hits,
    language_losses,
    relation_losses,
)
from typoscope.directionality.job.release_report import ReleaseFindings

BINARY_RELATIONS = 20  # §7.8 scores this many of the most frequent


@dataclass(frozen=True)
class SystemResult:
    name: str
    settings: dict[str, Any]  # the best that the search found
    synthetic: bool
    trials: pd.DataFrame  # the best first
    predictions: Mapping[str, pd.DataFrame]  # under the name of their loss, such as cv_loss
    model: str | None  # the final model's MLflow address
    paper: Mapping[str, Any]
    scored_relations: Sequence[str]  # for binary accuracy; if none, the most frequent

    @cached_property
    def losses(self) -> dict[str, pd.Series]:
        return {name: language_losses(table) for name, table in self.predictions.items()}

    @cached_property
    def hits(self) -> pd.DataFrame:
        """[languages, relations] Binary accuracy when held out."""
        folds = self.predictions["cv_loss"]
        frequent = relation_losses(folds).index[:BINARY_RELATIONS]
        return binary_hits(folds, list(self.scored_relations or frequent))

    @property
    def scores(self) -> dict[str, pd.Series]:
        """Every score by language, under the name of its mean."""
        accuracy = {"binary_accuracy": self.hits.mean(axis=1)} if "cv_loss" in self.losses else {}
        return self.losses | accuracy

    def metrics(self) -> dict[str, float]:
        return {name: float(each.mean()) for name, each in self.scores.items()}

    def summary(self) -> dict[str, Any]:
        summary = {**self.metrics(), "model": self.model, "settings": self.settings}
        summary |= {f"{name}_by_language": each.to_dict() for name, each in self.scores.items()}
        if "cv_loss" in self.losses:
            summary["binary_accuracy_by_relation"] = self.hits.mean().dropna().to_dict()
        return summary


@dataclass(frozen=True)
class Findings:
    systems: Sequence[SystemResult]  # the main one last
    comparisons: Sequence[tuple[str, str]]
    tagger_accuracy: Mapping[str, float]
    release: ReleaseFindings | None = None

    def system(self, name: str) -> SystemResult:
        return next(each for each in self.systems if each.name == name)

    @cached_property
    def p_values(self) -> dict[tuple[str, str, str], float]:
        """Paired permutation tests, by the two systems and the score."""
        return {
            (first, second, loss): paired_p_value(ours, theirs)
            for first, second in self.comparisons
            for loss, ours in self.system(first).scores.items()
            if (theirs := self.system(second).scores.get(loss)) is not None
        }

    def metrics(self) -> dict[str, float]:
        """The main system's scores under plain names, and each system's under its own."""
        metrics = self.systems[-1].metrics()
        for system in self.systems[:-1]:
            metrics |= {f"{system.name}/{name}": value for name, value in system.metrics().items()}
        for (first, second, loss), p_value in self.p_values.items():
            metrics[f"p_value/{first}-vs-{second}/{loss}"] = p_value
        if self.tagger_accuracy:
            metrics["tagger_accuracy"] = fmean(self.tagger_accuracy.values())
        return metrics | (self.release.metrics() if self.release else {})
