"""What a transfer job found."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from typoscope.core.significance import mean_interval
from typoscope.datasets.families import is_development
from typoscope.transfer.ranking.job.validation import AVERAGE, RANK, USES

_KEYS = ["table", "use", "system"]


@dataclass(frozen=True, eq=False)
class TransferFindings:
    choices: pd.DataFrame  # a row for each table, use, system and held-out target

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The means over targets, by table, use and system."""
        return self._grouped(self.choices, _KEYS)[["ndcg", "regret"]].mean()

    @cached_property
    def results(self) -> pd.DataFrame:
        """By table and use, `rank`'s scores and its gain over the best source on average."""
        rows: dict[tuple[str, str], dict[str, float]] = {}
        for key, own in self._grouped(self._paired, ["table", "use"]):
            rows[key] = {"targets": len(own)}
            for name in ("ndcg", "regret", "gain"):
                low, high = mean_interval(own[name])
                rows[key] |= {name: own[name].mean(), f"{name}_low": low, f"{name}_high": high}
        return pd.DataFrame.from_dict(rows, "index").rename_axis(["table", "use"])

    def by_family(self) -> pd.DataFrame:
        """Regrets with families weighted equally, and in the two halves of the families."""
        rows = {}
        for key, own in self._grouped(self._paired, ["table", "use"]):
            regrets, design = own[["regret", "baseline"]], own["family"].map(is_development)
            means = {
                "families equal": regrets.groupby(own["family"]).mean().mean(),
                "development": regrets[design].mean(),
                "other families": regrets[~design].mean(),
            }
            rows[key] = {(part, s): n for part, pair in means.items() for s, n in pair.items()}
        return pd.DataFrame.from_dict(rows, "index").rename_axis(["table", "use"])

    def worst(self, table: str, use: str, count: int = 5) -> pd.DataFrame:
        own = self._paired[(self._paired["table"] == table) & (self._paired["use"] == use)]
        return own.nlargest(count, "regret")

    def recognition(self) -> pd.DataFrame:
        """Each target's plain text, and the language that it was taken for, if any."""
        plain = self._paired[self._paired["use"] == "plain text"]
        return plain[["target", "taken for"]].drop_duplicates()

    def metrics(self) -> dict[str, float]:
        return {
            f"{table}/{metric_label(use)}/{name}": float(value)
            for (table, use), row in self.results.iterrows()
            for name, value in row.drop("targets").items()
        }

    def details(self) -> dict[str, Any]:
        return {"baselines": self.scores.reset_index().to_dict("records")}

    @cached_property
    def _paired(self) -> pd.DataFrame:
        """`rank`'s choices, each with the regret of the source that is best on average."""
        own, average = (self.choices[self.choices["system"] == name] for name in (RANK, AVERAGE))
        baseline = average["regret"].to_numpy()
        return own.assign(baseline=baseline, gain=baseline - own["regret"])

    @staticmethod
    def _grouped(rows: pd.DataFrame, keys: list[str]) -> Any:
        """In the order of the tables, and then of USES."""
        tables = list(dict.fromkeys(rows["table"]))
        order = rows["table"].map(tables.index) * len(USES) + rows["use"].map([*USES].index)
        return rows.iloc[order.argsort(kind="stable")].groupby(keys, sort=False)


def metric_label(use: str) -> str:
    """As MLflow allows in the name of a metric."""
    return re.sub(r"\W+", "_", use)
