"""What the probes of the vectors learnt from profiles found."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from typoscope.jobs.seeds import SeedScores


@dataclass(frozen=True, eq=False)
class Probed:
    """One seed's vectors under the probes."""

    own: pd.DataFrame  # by area, protocol, classifier and half
    common: pd.DataFrame  # by area, protocol and set of vectors

    def metrics(self, area: str) -> dict[str, float]:
        metrics: dict[str, float] = {}
        for row in self.own[self.own["area"] == area].itertuples():
            half = "" if row.half == "all" else "/" + row.half.replace(" ", "_")
            name = f"{row.classifier}/{row.protocol}{half}"
            metrics |= {f"score/{name}": row.score, f"gain/{name}": row.gain}
        return metrics


@dataclass(frozen=True, eq=False)
class ProfileFindings:
    by_seed: Mapping[int, Probed]  # The first is that of the vectors that the job keeps.

    @property
    def own(self) -> pd.DataFrame:
        return next(iter(self.by_seed.values())).own

    @property
    def common(self) -> pd.DataFrame:
        return next(iter(self.by_seed.values())).common

    def probed_by(self, classifier: str) -> pd.DataFrame:
        rows = self.own[self.own["classifier"] == classifier]
        return rows.assign(baseline=rows["score"] - rows["gain"])

    @cached_property
    def over_seeds(self) -> SeedScores:
        scores = {
            seed: {
                f"{area}/{name}": score
                for area in probed.own["area"].unique()
                for name, score in probed.metrics(area).items()
            }
            for seed, probed in self.by_seed.items()
        }
        whole = self.probed_by("logistic").query("half == 'all'").itertuples()
        return SeedScores(scores, [f"{row.area}/score/logistic/{row.protocol}" for row in whole])

    def metrics(self) -> dict[str, float]:
        return self.over_seeds.metrics()

    def details(self) -> dict[str, Any]:
        tables = {"probes": self.own, "comparison": self.common}
        rows = {name: json.loads(table.to_json(orient="records")) for name, table in tables.items()}
        return rows | self.over_seeds.details()
