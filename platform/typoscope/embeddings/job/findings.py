"""What an embedding job found, and the scores that follow from its snapshots."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import pandas as pd

from typoscope.core.significance import mean_interval, paired_p_value
from typoscope.core.vectors import LanguageVectors
from typoscope.embeddings.record import Iteration, best_iteration
from typoscope.probing.scores import ProbeScores
from typoscope.probing.similarity import cosine_similarity, triplet_distance

SYSTEMS = ("baseline", "start", "fine_tuned")


@dataclass(frozen=True, eq=False)
class EmbeddingFindings:
    measure: str
    area: str
    history: Sequence[Iteration]
    snapshots: Sequence[LanguageVectors]  # by iteration, of the languages with a starting vector
    fine_tuned: LanguageVectors  # of all the languages, at the best iteration
    probes: Sequence[Mapping[str, ProbeScores]]  # by iteration and setting
    accuracies: pd.DataFrame  # [languages, task_accuracy | task_accuracy_shuffled]
    start_size: int
    lineages: Mapping[str, Sequence[str]]
    similarities: Sequence[tuple[str, str]]
    tree: Sequence[str]
    trials: pd.DataFrame
    paper: Mapping[str, Sequence[float]]

    @property
    def best(self) -> int:
        return best_iteration(self.history)

    @property
    def settings(self) -> list[str]:
        return list(self.probes[0])

    def compared(self, setting: str, unit: str = "by_feature") -> pd.DataFrame:
        """[features or seeds, SYSTEMS] Probe accuracies."""
        start, tuned = (getattr(self.probes[step][setting], unit)() for step in (0, self.best))
        columns = start["baseline"], start["accuracy"], tuned["accuracy"]
        return pd.DataFrame(dict(zip(SYSTEMS, columns, strict=True)))

    def by_family(self) -> pd.DataFrame:
        start, tuned = (self.probes[step]["family"].families for step in (0, self.best))
        columns = start["baseline"], start["accuracy"], tuned["accuracy"]
        return pd.DataFrame(
            {"languages": start["languages"], **dict(zip(SYSTEMS, columns, strict=True))}
        )

    def similarity_curves(self) -> pd.DataFrame:
        """[iterations, pairs] Cosine similarities of the pairs that have vectors."""
        known = set(self.snapshots[0].languages)
        return pd.DataFrame(
            {
                f"{first}–{second}": [
                    cosine_similarity(each, first, second) for each in self.snapshots
                ]
                for first, second in self.similarities
                if {first, second} <= known
            }
        )

    def tree_vectors(self) -> dict[str, LanguageVectors]:
        """The vectors of the languages to draw, if there are three, before and after."""
        drawn = [code for code in self.tree if code in self.snapshots[0].languages]
        stages = {"start": 0, "fine_tuned": self.best} if len(drawn) > 2 else {}
        return {stage: self.snapshots[step].select(drawn) for stage, step in stages.items()}

    @cached_property
    def metrics(self) -> dict[str, float]:
        metrics = {name: float(mean) for name, mean in self.accuracies.mean().items()}
        metrics["task_accuracy_median"] = float(self.accuracies["task_accuracy"].median())
        metrics["validation_loss"] = self.history[self.best].validation_loss
        for setting in self.settings:
            features, seeds = self.compared(setting), self.compared(setting, "by_seed")
            for system in SYSTEMS:
                metrics[f"probe/{setting}/{system}"] = float(features[system].mean())
                metrics[f"probe_spread/{setting}/{system}"] = float(seeds[system].std(ddof=0))
            low, high = mean_interval(features["fine_tuned"] - features["baseline"])
            metrics |= {f"gain_low/{setting}": low, f"gain_high/{setting}": high}
            for first, second in combinations(SYSTEMS, 2):
                metrics[f"p_value/{setting}/{second}-vs-{first}"] = paired_p_value(
                    features[second], features[first], resamples=9999
                )
        everything = {"start": self.snapshots[0], "fine_tuned": self.snapshots[self.best]}
        for scope, stages in (("all", everything), ("drawn", self.tree_vectors())):
            for stage, vectors in stages.items():
                if (distance := triplet_distance(vectors, self.lineages)) is not None:
                    metrics[f"tree_distance/{scope}/{stage}"] = distance
        return metrics

    def details(self) -> dict[str, Any]:
        return {
            "best_iteration": self.best,
            "languages": {
                "task": len(self.accuracies),
                "start": self.start_size,
                "both": len(self.snapshots[0].languages),
            },
            "task_accuracy_by_language": self.accuracies["task_accuracy"].to_dict(),
            "similarities": self.similarity_curves().to_dict("list"),
            "probe_by_feature": {s: self.compared(s).to_dict("index") for s in self.settings},
            "probe_by_family": self.by_family().to_dict("index")
            if "family" in self.settings
            else {},
        }
