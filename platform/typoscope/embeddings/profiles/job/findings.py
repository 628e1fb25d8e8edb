"""What the probes of each area's vectors found."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from typoscope.datasets.wals import Area
from typoscope.embeddings.job.findings import FineTuning
from typoscope.embeddings.profiles.job.probes import BASELINE, ORACLE, OURS, WALS
from typoscope.jobs.seeds import SeedScores
from typoscope.probing.kinship import KINSHIP

_TRIAL = ["area", "database", "protocol", "classifier", "half"]


@dataclass(frozen=True, eq=False)
class Probed:
    """One seed's vectors under the probes."""

    rows: pd.DataFrame  # from `run_probes`

    def own(self, rival: str = BASELINE, database: str = WALS) -> pd.DataFrame:
        """On all the languages that have one of our vectors."""
        return self.rows.query("shared == False and rival == @rival and database == @database")

    @property
    def shared(self) -> pd.DataFrame:
        """On the languages that every published set has too."""
        return self.rows.query("shared == True")

    @cached_property
    def margins(self) -> pd.DataFrame:
        """With folds by family, our gain over the control, and over the best published set.

        That set is the best on the very answers that are scored, which favours it.
        """
        rows = self.shared.query("protocol == 'family'")
        published = rows[~rows["rival"].isin([BASELINE, KINSHIP, ORACLE])]
        best = published.sort_values("gain", kind="stable").drop_duplicates(_TRIAL)
        return pd.concat([rows[rows["rival"] == KINSHIP], best]).sort_index()

    @cached_property
    def comparison(self) -> pd.DataFrame:
        """Each set's score on WALS under the logistic probe, over all the shared languages."""
        rows = self.shared[self.shared["database"] == WALS]
        rows = rows.query("classifier == 'logistic' and half == 'all'")
        keys, ours = ["area", "protocol"], rows[rows["rival"] == BASELINE]
        theirs = rows[rows["rival"] != BASELINE]
        sets = pd.concat(
            [
                ours.assign(vectors=OURS, p_value=None)[[*keys, "vectors", "languages", "score"]],
                theirs.assign(vectors=theirs["rival"], score=theirs["rival_score"]),
            ]
        )[[*keys, "vectors", "languages", "score", "p_value"]]
        return sets.merge(ours.assign(baseline=ours["rival_score"])[[*keys, "baseline"]])

    def metrics(self, area: str) -> dict[str, float]:
        metrics: dict[str, float] = {}
        for row in self.rows.query("area == @area and shared == False").to_dict("records"):
            if row["rival"] == BASELINE:
                metrics |= {_name("score", row): row["score"], _name("gain", row): row["gain"]}
            else:
                metrics[_name("gain_over_kinship", row)] = row["gain"]
        for row in self.margins.query("area == @area").to_dict("records"):
            rival = "kinship" if row["rival"] == KINSHIP else "published"
            metrics[_name(f"shared_gain_over_{rival}", row)] = row["gain"]
        return metrics


@dataclass(frozen=True, eq=False)
class ProfileFindings:
    by_seed: Mapping[int, Probed]  # The first is that of the vectors that the job keeps.
    tasks: Mapping[Area, FineTuning]  # of that seed; none if the method is supervised

    @property
    def kept(self) -> Probed:
        return next(iter(self.by_seed.values()))

    @cached_property
    def over_seeds(self) -> SeedScores:
        scores = {
            seed: {
                f"{area}/{name}": score
                for area in probed.rows["area"].unique()
                for name, score in probed.metrics(area).items()
            }
            for seed, probed in self.by_seed.items()
        }
        whole = self.kept.own().query("classifier == 'logistic' and half == 'all'").itertuples()
        return SeedScores(scores, [f"{row.area}/score/logistic/{row.protocol}" for row in whole])

    def metrics(self) -> dict[str, float]:
        return self.over_seeds.metrics() | {
            f"{area}/{name}": float(mean)
            for area, tuning in self.tasks.items()
            for name, mean in tuning.accuracies.mean().items()
        }

    def details(self) -> dict[str, Any]:
        kept = self.kept
        tables = {"probes": kept.own(), "comparison": kept.comparison, "gains": kept.rows}
        rows = {name: json.loads(table.to_json(orient="records")) for name, table in tables.items()}
        return rows | {"supervised": not self.tasks} | self.over_seeds.details()


def _name(measure: str, row: Mapping[Any, Any]) -> str:
    database = "" if row["database"] == WALS else f"{row['database'].lower()}/"
    half = "" if row["half"] == "all" else "/" + row["half"].replace(" ", "_")
    return f"{database}{measure}/{row['classifier']}/{row['protocol']}{half}"
