"""What a directionality job found, and the scores that follow from its predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any, Literal

import pandas as pd

from typoscope.core.significance import crossed_p_value
from typoscope.directionality.evaluation import binary_hits, language_losses, relation_losses
from typoscope.directionality.job.release_findings import ReleaseFindings
from typoscope.jobs.seeds import SeedScores, mean_table

BINARY_RELATIONS = 20  # §7.8 scores this many of the most frequent


@dataclass(frozen=True, eq=False)
class SystemResult:
    """A system with its best settings. Its scores are means over the seeds."""

    name: str
    settings: dict[str, Any]
    synthetic: bool
    is_baseline: bool
    trials: pd.DataFrame  # the best first
    by_seed: Mapping[int, Mapping[str, pd.DataFrame]]  # predictions, under the name of their loss
    model: str | None  # the MLflow address of the first seed's final model
    paper: Mapping[str, Any]
    scored_relations: Sequence[str]  # for binary accuracy; if none, the most frequent

    @property
    def predictions(self) -> Mapping[str, pd.DataFrame]:
        """The first seed's, under the name of their loss, such as cv_loss."""
        return next(iter(self.by_seed.values()))

    @cached_property
    def relations(self) -> pd.DataFrame:
        """Each relation's `share` and held-out `loss`, the most frequent first."""
        return mean_table([relation_losses(tables["cv_loss"]) for tables in self.by_seed.values()])

    @cached_property
    def hits(self) -> pd.DataFrame:
        """[languages, relations] Binary accuracy when held out."""
        return mean_table(list(self._hits_by_seed.values()))

    @cached_property
    def seed_scores(self) -> dict[str, pd.DataFrame]:
        """[languages, seeds] Every score, under the name of its mean."""
        scores = {
            name: {seed: language_losses(tables[name]) for seed, tables in self.by_seed.items()}
            for name in self.predictions
        }
        if "cv_loss" in scores:
            hits = self._hits_by_seed.items()
            scores["binary_accuracy"] = {seed: table.mean(axis=1) for seed, table in hits}
        return {name: pd.DataFrame(columns) for name, columns in scores.items()}

    @cached_property
    def scores(self) -> dict[str, pd.Series]:
        """Every score by language."""
        return {name: table.mean(axis=1, skipna=False) for name, table in self.seed_scores.items()}

    @property
    def losses(self) -> dict[str, pd.Series]:
        return {name: self.scores[name] for name in self.predictions}

    @cached_property
    def over_seeds(self) -> SeedScores:
        means = {
            seed: {name: float(table[seed].mean()) for name, table in self.seed_scores.items()}
            for seed in self.by_seed
        }
        return SeedScores(means, list(self.seed_scores))

    def accuracy_by(self, unit: Literal["relation", "language"]) -> pd.Series:
        return self.hits.mean(axis=0 if unit == "relation" else 1)

    def metrics(self) -> dict[str, float]:
        return self.over_seeds.metrics()

    def details(self) -> dict[str, Any]:
        details = {**self.metrics(), "model": self.model, "settings": self.settings}
        details |= {f"{name}_by_language": score.to_dict() for name, score in self.scores.items()}
        if "cv_loss" in self.predictions:
            details["binary_accuracy_by_relation"] = self.accuracy_by("relation").dropna().to_dict()
        return details | self.over_seeds.details()

    @cached_property
    def _hits_by_seed(self) -> dict[int, pd.DataFrame]:
        relations = list(self.scored_relations or self.relations.index[:BINARY_RELATIONS])
        return {
            seed: binary_hits(tables["cv_loss"], relations) for seed, tables in self.by_seed.items()
        }


@dataclass(frozen=True, eq=False)
class DirectionalityFindings:
    systems: Sequence[SystemResult]  # the main one last
    comparisons: Sequence[tuple[str, str]]
    tagger_accuracy: Mapping[str, float]
    release: ReleaseFindings | None = None

    def system(self, name: str) -> SystemResult:
        return {system.name: system for system in self.systems}[name]

    @cached_property
    def p_values(self) -> dict[tuple[str, str, str], float]:
        """Paired tests over languages and seeds, by the two systems and the score."""
        return {
            (first, second, score): crossed_p_value(ours, theirs)
            for first, second in self.comparisons
            for score, ours in self.system(first).seed_scores.items()
            if (theirs := self.system(second).seed_scores.get(score)) is not None
        }

    def loss_by_language(self, loss: str) -> pd.DataFrame:
        """[languages and their mean, systems] With a paper's figures, where the job has them."""
        ours = {
            system.name: system.losses[loss] for system in self.systems if loss in system.losses
        }
        table = self._beside_paper(ours, "loss" if loss in ("cv_loss", "test_loss") else "")
        if loss == "noisy_cv_loss":
            table["tagger's accuracy"] = pd.Series(self.tagger_accuracy)
        return _with_mean(table)

    def accuracy_by(self, unit: Literal["relation", "language"]) -> pd.DataFrame:
        """[units and their mean, systems] Binary accuracy, likewise."""
        ours = {system.name: system.accuracy_by(unit) for system in self.systems}
        return _with_mean(self._beside_paper(ours, f"accuracy_by_{unit}"))

    def metrics(self) -> dict[str, float]:
        """The main system's scores under plain names, and each system's under its own."""
        metrics = self.systems[-1].metrics()
        for system in self.systems[:-1]:
            metrics |= {f"{system.name}/{name}": value for name, value in system.metrics().items()}
        for (first, second, score), p_value in self.p_values.items():
            metrics[f"p_value/{first}-vs-{second}/{score}"] = p_value
        if self.tagger_accuracy:
            metrics["tagger_accuracy"] = fmean(self.tagger_accuracy.values())
        return metrics | (self.release.metrics() if self.release else {})

    def details(self) -> dict[str, Any]:
        systems = {system.name: system.details() for system in self.systems}
        return {"systems": systems, **(self.release.details() if self.release else {})}

    def _beside_paper(self, ours: Mapping[str, pd.Series], published: str) -> pd.DataFrame:
        columns = {}
        for name, scores in ours.items():
            columns[name] = scores
            figures: Mapping[str, float] = self.system(name).paper.get(published, {})
            if any(key in figures for key in scores.index):
                columns[f"{name} (paper)"] = scores.index.to_series().map(figures)
        return pd.DataFrame(columns)


def _with_mean(table: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([table, table.mean(skipna=False).to_frame("mean").T])
