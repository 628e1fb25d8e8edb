"""What an embedding job found, and the scores that follow from its snapshots."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import pandas as pd

from typoscope.core.significance import crossed_p_value, mean_interval
from typoscope.core.vectors import LanguageVectors
from typoscope.embeddings.job.trends import TRENDS, trends
from typoscope.embeddings.record import Iteration, best_iteration
from typoscope.jobs.seeds import SeedScores, mean_table
from typoscope.probing.cross_validation import Probe
from typoscope.probing.kinship import KINSHIP
from typoscope.probing.scores import ProbeScores
from typoscope.probing.similarity import cosine_similarity, triplet_distance

SYSTEMS = ("baseline", "start", "fine_tuned")


@dataclass(frozen=True, eq=False)
class FineTuning:
    """What came of training with one seed."""

    history: Sequence[Iteration]
    snapshots: Sequence[LanguageVectors]  # by iteration, of the languages with a starting vector
    fine_tuned: LanguageVectors  # of all the languages, at the best iteration
    probes: Sequence[Mapping[str, ProbeScores]]  # by iteration and setting
    accuracies: pd.DataFrame  # [languages, task_accuracy | task_accuracy_shuffled]

    @property
    def best(self) -> int:
        return best_iteration(self.history)

    def compared(self, setting: str, unit: str = "by_feature") -> pd.DataFrame:
        """[features, or the probe's seeds; SYSTEMS] Probe accuracies."""
        start, tuned = (getattr(self.probes[step][setting], unit)() for step in (0, self.best))
        return _systems(start, tuned)

    def by_family(self) -> pd.DataFrame:
        return _systems(*(self.probes[step]["family"].families for step in (0, self.best)))

    def one_family(self, probe: Probe) -> pd.DataFrame:
        """[families, languages and SYSTEMS] Means over features, with that family held out."""
        rows = {}
        if probe.folds:
            start, tuned = (probe.score(self.snapshots[step]) for step in (0, self.best))
            for family, size in start.families["languages"].items():
                features = (scores.within([str(family)]).by_feature() for scores in (start, tuned))
                rows[family] = [size, *_systems(*features).mean()]
        return pd.DataFrame.from_dict(rows, "index", columns=["languages", *SYSTEMS])

    def trend_counts(self, setting: str) -> dict[str, int]:
        """How many features follow each of the TRENDS over the iterations."""
        tables = [scores[setting].by_feature() for scores in self.probes]
        accuracies = pd.DataFrame({step: table["accuracy"] for step, table in enumerate(tables)})
        found = trends(accuracies, tables[0]["languages"])
        return {trend: int((found == trend).sum()) for trend in TRENDS}

    def stages(self, languages: Sequence[str]) -> dict[str, LanguageVectors]:
        """The vectors of those of the languages that have one, if three do, before and after."""
        known = [code for code in languages if code in self.snapshots[0].languages]
        stages = {"start": 0, "fine_tuned": self.best} if len(known) > 2 else {}
        return {stage: self.snapshots[step].select(known) for stage, step in stages.items()}


@dataclass(frozen=True, eq=False)
class EmbeddingFindings:
    """Scores are means over the seeds. Vectors, and whatever is by iteration, are the first's."""

    by_seed: Mapping[int, FineTuning]
    chosen: dict[str, Any]  # the model's settings
    model: str  # its MLflow address
    measure: str
    area: str
    start_size: int
    lineages: Mapping[str, Sequence[str]]
    similarities: Sequence[tuple[str, str]]
    tree: Sequence[str]
    trials: pd.DataFrame
    paper: Mapping[str, Sequence[float]]
    kinship: Mapping[str, ProbeScores]  # by setting, of the kinship-and-place control
    one_family: pd.DataFrame  # [families, languages and SYSTEMS]

    @property
    def kept(self) -> FineTuning:
        return next(iter(self.by_seed.values()))

    @property
    def history(self) -> Sequence[Iteration]:
        return self.kept.history

    @property
    def snapshots(self) -> Sequence[LanguageVectors]:
        return self.kept.snapshots

    @property
    def fine_tuned(self) -> LanguageVectors:
        return self.kept.fine_tuned

    @property
    def best(self) -> int:
        return self.kept.best

    @property
    def settings(self) -> list[str]:
        """The probe's."""
        return list(self.kept.probes[0])

    @cached_property
    def accuracies(self) -> pd.DataFrame:
        return mean_table([tuning.accuracies for tuning in self.by_seed.values()])

    def compared(self, setting: str) -> pd.DataFrame:
        """[features, SYSTEMS] Probe accuracies."""
        return mean_table([tuning.compared(setting) for tuning in self.by_seed.values()])

    def features(self, setting: str) -> pd.DataFrame:
        """Each feature's name, languages and baseline, with the fine-tuned vectors' accuracy."""
        described = self.kept.probes[self.best][setting].by_feature()
        return described.assign(accuracy=self.compared(setting)["fine_tuned"])

    def by_family(self) -> pd.DataFrame:
        sizes = self.kept.probes[0]["family"].families[["languages"]]
        return sizes.join(mean_table([tuning.by_family() for tuning in self.by_seed.values()]))

    def probe_curves(self, setting: str) -> pd.DataFrame:
        """[iterations, accuracy | baseline]"""
        return pd.DataFrame([scores[setting].by_seed().mean() for scores in self.kept.probes])

    def feature_gains(self, setting: str) -> pd.DataFrame:
        """[features, iterations] Accuracy minus the baseline."""
        tables = enumerate(scores[setting].by_feature() for scores in self.kept.probes)
        return pd.DataFrame({step: table["accuracy"] - table["baseline"] for step, table in tables})

    def similarity_curves(self) -> pd.DataFrame:
        """[iterations, pairs] Cosine similarities of the pairs that have vectors."""
        known = set(self.snapshots[0].languages)
        return pd.DataFrame(
            {
                f"{first}–{second}": [
                    cosine_similarity(vectors, first, second) for vectors in self.snapshots
                ]
                for first, second in self.similarities
                if {first, second} <= known
            }
        )

    def tree_vectors(self) -> dict[str, LanguageVectors]:
        return self.kept.stages(self.tree)

    @cached_property
    def over_seeds(self) -> SeedScores:
        probed = (f"probe/{setting}/fine_tuned" for setting in self.settings)
        scores = {seed: self._scores(tuning) for seed, tuning in self.by_seed.items()}
        return SeedScores(scores, ["task_accuracy", "validation_loss", *probed])

    def metrics(self) -> dict[str, float]:
        return self.over_seeds.metrics() | self._tests

    def details(self) -> dict[str, Any]:
        by_family = self.by_family().to_dict("index") if "family" in self.settings else {}
        return {
            "model": self.model,
            "settings": self.chosen,
            "best_iteration": self.best,
            "languages": {
                "task": len(self.accuracies),
                "start": self.start_size,
                "both": len(self.snapshots[0].languages),
            },
            "task_accuracy_by_language": self.accuracies["task_accuracy"].to_dict(),
            "similarities": self.similarity_curves().to_dict("list"),
            "probe_by_feature": {s: self.compared(s).to_dict("index") for s in self.settings},
            "probe_by_family": by_family,
            "probe_one_family": self.one_family.to_dict("index"),
            **self.over_seeds.details(),
        }

    def _scores(self, tuning: FineTuning) -> dict[str, float]:
        scores = {name: float(mean) for name, mean in tuning.accuracies.mean().items()}
        scores["task_accuracy_median"] = float(tuning.accuracies["task_accuracy"].median())
        scores["validation_loss"] = tuning.history[tuning.best].validation_loss
        for setting in self.settings:
            features, folds = tuning.compared(setting), tuning.compared(setting, "by_seed")
            control = self.kinship[setting].by_feature()["accuracy"].mean()
            scores[f"probe/{setting}/{KINSHIP}"] = float(control)
            for trend, count in tuning.trend_counts(setting).items():
                scores[f"trend/{setting}/{trend}"] = count / len(features)
            for system in SYSTEMS:
                scores[f"probe/{setting}/{system}"] = float(features[system].mean())
                scores[f"probe_spread/{setting}/{system}"] = float(folds[system].std(ddof=0))
        everything = {"start": tuning.snapshots[0], "fine_tuned": tuning.snapshots[tuning.best]}
        for scope, stages in (("all", everything), ("drawn", tuning.stages(self.tree))):
            for stage, vectors in stages.items():
                if (distance := triplet_distance(vectors, self.lineages)) is not None:
                    scores[f"tree_distance/{scope}/{stage}"] = distance
        return scores

    @cached_property
    def _tests(self) -> dict[str, float]:
        tests: dict[str, float] = {}
        for setting in self.settings:
            means = self.compared(setting)
            low, high = mean_interval(means["fine_tuned"] - means["baseline"])
            tests |= {f"gain_low/{setting}": low, f"gain_high/{setting}": high}
            tables = pd.concat([run.compared(setting) for run in self.by_seed.values()], axis=1)
            for first, second in combinations(SYSTEMS, 2):
                tests[f"p_value/{setting}/{second}-vs-{first}"] = crossed_p_value(
                    tables[[second]], tables[[first]], resamples=9999
                )
        return tests


def _systems(start: pd.DataFrame, tuned: pd.DataFrame) -> pd.DataFrame:
    columns = start["baseline"], start["accuracy"], tuned["accuracy"]
    return pd.DataFrame(dict(zip(SYSTEMS, columns, strict=True)))
