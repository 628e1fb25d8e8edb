"""What a text job measured, always with the text's family held out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from typoscope.datasets.families import is_development
from typoscope.directionality.metrics import insensitive_errors
from typoscope.directionality.word_order import VALUES
from typoscope.prediction.job.tallying import WHOLE

FEWEST_TRANSLATIONS = 200  # for a treebank to count in the loss
_BANDS = (0, 0.5, 0.7, 0.8, 0.9, 0.95, 1)


@dataclass(frozen=True, eq=False)
class TextFindings:
    relations: pd.DataFrame  # a row for each relation of each treebank, whole and sampled
    labels: pd.DataFrame  # a row for each value that WALS has for a text's language

    @cached_property
    def treebanks(self) -> pd.DataFrame:
        """A row for each kind of evidence, treebank and sample."""
        rows = self.relations
        rows = rows[
            (rows["evidence"] != "translation") | (rows["sentences"] >= FEWEST_TRANSLATIONS)
        ]
        scores = pd.DataFrame(
            {
                "loss": insensitive_errors(rows["predicted"], rows["right"]),
                "constant": insensitive_errors(rows["baseline"], rows["right"]),
                "coverage": rows["right"].between(rows["low"], rows["high"]),
                "width": rows["high"] - rows["low"],
            }
        ).mul(rows["share"], axis=0)
        keys = [rows[key] for key in ("evidence", "sample", "family", "text")]
        return scores.groupby(keys).sum().reset_index()

    @cached_property
    def by_size(self) -> pd.DataFrame:
        """By evidence and sample."""
        table, keys = self.treebanks, ["evidence", "sample"]
        means = table.groupby(keys)[["loss", "constant", "coverage", "width"]].mean()
        families = table.groupby([*keys, "family"])["loss"].mean().groupby(keys).mean()
        unseen = table[~table["family"].map(is_development)].groupby(keys)["loss"].mean()
        means.insert(0, "treebanks", table.groupby(keys).size())
        means.insert(2, "over families", families)
        means.insert(3, "test families", unseen)
        return means

    @cached_property
    def by_family(self) -> pd.DataFrame:
        """The loss on whole treebanks, [families, evidence]."""
        whole = self.treebanks[self.treebanks["sample"] == WHOLE]
        return whole.pivot_table("loss", "family", "evidence")

    @cached_property
    def _hits(self) -> pd.DataFrame:
        rows = self.labels
        given, truth = rows["predicted"].notna(), rows["wals"]
        hits = {"accuracy": rows["predicted"] == truth, "most frequent": rows["baseline"] == truth}
        scores = pd.DataFrame({**hits, "left out": ~given}).fillna(False).astype(float)
        return pd.concat([rows, scores], axis=1)

    @cached_property
    def by_feature(self) -> pd.DataFrame:
        """By evidence, data set, sample and feature. A language counts once."""
        return _by_feature(self._hits)

    @cached_property
    def word_order(self) -> pd.DataFrame:
        """Means over the nine features, by evidence, data set and sample."""
        rows, keys = (
            self._hits[self._hits["feature"].isin(VALUES)],
            ["evidence", "data_set", "sample"],
        )
        table = _by_feature(rows).drop(columns="languages").groupby(keys).mean()
        families = rows.groupby([*keys, "family", "language"])["accuracy"].mean()
        unseen = _by_feature(rows[~rows["family"].map(is_development)])
        table.insert(0, "languages", rows.groupby(keys)["language"].nunique())
        table.insert(
            2, "over families", families.groupby([*keys, "family"]).mean().groupby(keys).mean()
        )
        table.insert(3, "test families", unseen["accuracy"].groupby(keys).mean())
        return table

    @cached_property
    def reliability(self) -> pd.DataFrame:
        """Labels' mean probability beside their accuracy, by evidence and band of probability."""
        given = self._hits.dropna(subset="probability")
        bands = pd.cut(given["probability"], _BANDS).map(lambda b: f"{b.left} to {b.right}")
        groups = given.groupby([given["evidence"], bands.astype(str).rename("band")])
        return groups[["probability", "accuracy"]].mean().assign(labels=groups.size())

    def metrics(self) -> dict[str, float]:
        metrics = {}
        for (evidence, sample), row in self.by_size.iterrows():
            suffix = "" if sample == WHOLE else f"/{sample}_sentences"
            metrics[f"{evidence}_loss{suffix}"] = row["loss"]
            metrics[f"{evidence}_loss_over_families{suffix}"] = row["over families"]
            metrics[f"{evidence}_coverage{suffix}"] = row["coverage"]
        for (evidence, data_set, sample), row in self.word_order.iterrows():
            if sample == WHOLE:
                metrics[f"{evidence}_wals_accuracy/{data_set}"] = row["accuracy"]
        for evidence, bands in self.reliability.groupby("evidence"):
            gaps = (bands["probability"] - bands["accuracy"]).abs()
            metrics[f"{evidence}_calibration_error"] = np.average(gaps, weights=bands["labels"])
        return {name: float(value) for name, value in metrics.items()}

    def details(self) -> dict[str, Any]:
        return {
            "loss_by_family": {
                kind: loss.dropna().to_dict() for kind, loss in self.by_family.items()
            }
        }


def _by_feature(hits: pd.DataFrame) -> pd.DataFrame:
    keys, scores = (
        ["evidence", "data_set", "sample", "feature"],
        ["accuracy", "most frequent", "left out"],
    )
    groups = hits.groupby([*keys, "language"])[scores].mean().groupby(keys)
    return groups.mean().assign(languages=groups.size())
