"""What was measured of a released model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from typoscope.directionality.assessment import CONDITIONS, WHOLE
from typoscope.directionality.evaluation import language_losses, relation_losses

_BANDS = (0, 0.5, 0.7, 0.8, 0.9, 0.95, 1)
_SYSTEMS = ["predicted", "baseline", "measured"]


@dataclass(frozen=True, eq=False)
class ReleaseFindings:
    held_out: pd.DataFrame  # assessed by the folds' models, with `low` and `high`
    unseen: pd.DataFrame | None  # by the final model, on the treebanks that it may not train on
    orders: pd.DataFrame | None  # held-out labels and their `probability`, beside `wals`
    names: Mapping[str, str]
    families: Mapping[str, str]
    licences: Mapping[Any, Sequence[str]]

    @cached_property
    def conditions(self) -> dict[str, pd.DataFrame]:
        tables = {"cv": self.held_out, "unseen": self.unseen}
        return {name: _by_condition(table) for name, table in tables.items() if table is not None}

    @cached_property
    def languages(self) -> pd.DataFrame:
        losses = language_losses(_whole(self.held_out))
        table = pd.DataFrame({"family": losses.index.map(self.families), "loss": losses})
        if self.unseen is not None:
            table["released model"] = language_losses(_whole(self.unseen))
        return table.rename(index=self.names).sort_index().sort_values("family", kind="stable")

    @cached_property
    def by_family(self) -> pd.DataFrame:
        table = self.languages.groupby("family")["loss"].agg(treebanks="size", loss="mean")
        return table.sort_values("treebanks", ascending=False, kind="stable")

    @cached_property
    def relation_costs(self) -> pd.Series:
        """Each relation's part of the loss, the largest first."""
        relations = relation_losses(_whole(self.held_out))
        return (relations["share"] * relations["loss"]).sort_values(ascending=False, kind="stable")

    @cached_property
    def word_order(self) -> pd.DataFrame | None:
        if self.orders is None or self.orders.empty:
            return None
        whole = _whole(self.orders)
        hits = whole[_SYSTEMS].eq(whole["wals"], axis=0).fillna(False)
        by_feature = hits.astype(float).groupby(whole["feature"])
        table = by_feature.mean().assign(languages=by_feature.size())
        table.loc["mean"] = table.mean()
        return table.round({"languages": 0}).astype({"languages": int})

    @cached_property
    def labels(self) -> dict[str, pd.DataFrame]:
        """Probability beside accuracy, by the kind of text and by band of probability."""
        if self.orders is None or (given := self.orders.dropna(subset="predicted")).empty:
            return {}
        by_text = _reliability(given, given["condition"]).reindex(CONDITIONS)
        by_text["left out"] = 1 - by_text["labels"] / self.orders["condition"].value_counts()
        by_band = _reliability(given, pd.cut(given["probability"], _BANDS))
        by_band.index = [f"{band.left} to {band.right}" for band in by_band.index]
        return {"text": by_text.dropna(), "probability": by_band}

    def metrics(self) -> dict[str, float]:
        metrics = {"cv_loss_over_families": self.by_family["loss"].mean()}
        for name, table in self.conditions.items():
            for (condition, score), value in table.stack().items():
                metrics[f"{name}_{score}" + f"/{condition}" * (condition != WHOLE)] = value
        del metrics["cv_loss"]  # Every job reports it already.
        if self.word_order is not None:
            for column, name in (("predicted", "wals_accuracy"), ("baseline", "wals_baseline")):
                for feature, value in self.word_order[column].items():
                    metrics[name + f"/{feature}" * (feature != "mean")] = value
        if (bands := self.labels.get("probability")) is not None:
            gaps = (bands["mean probability"] - bands["right"]).abs()
            metrics["label_calibration_error"] = np.average(gaps, weights=bands["labels"])
        return {name: float(value) for name, value in metrics.items()}

    def details(self) -> dict[str, dict[str, float]]:
        return {"cv_loss_by_family": self.by_family["loss"].to_dict()}


def _reliability(labels: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    scores = pd.DataFrame(
        {"mean probability": labels["probability"], "right": labels["predicted"] == labels["wals"]}
    )
    by_family = scores.astype(float).groupby([groups, labels["family"]], observed=True).mean()
    table = by_family.groupby(level=0, observed=True).mean()
    table.insert(0, "labels", groups.value_counts())
    return table


def _whole(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["condition"] == WHOLE]


def _by_condition(table: pd.DataFrame) -> pd.DataFrame:
    rows = {}
    for condition, part in table.groupby("condition"):
        covered = part["right"].between(part["low"], part["high"])
        rows[condition] = {
            "loss": language_losses(part).mean(),
            "coverage": np.average(covered, weights=part["share"]),
            "width": np.average(part["high"] - part["low"], weights=part["share"]),
        }
    return pd.DataFrame(rows).T.reindex(CONDITIONS)
