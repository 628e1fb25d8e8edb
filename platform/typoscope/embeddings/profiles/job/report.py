"""What the probes of the vectors learnt from profiles found."""

import json
from dataclasses import dataclass
from typing import Any

import pandas as pd

from typoscope.reporting.tables import Row, Table, frame_table

_SCORES = "Accuracy, or under `strict` macro-F1, in per cent."
_SIGNIFICANT = 0.05


@dataclass(frozen=True, eq=False)
class ProfileFindings:
    own: pd.DataFrame  # by area, protocol, classifier and half
    common: pd.DataFrame  # by area, protocol and set of vectors

    def metrics(self, area: str) -> dict[str, float]:
        metrics: dict[str, float] = {}
        for row in self.own[self.own["area"] == area].itertuples():
            half = "" if row.half == "all" else "/" + row.half.replace(" ", "_")
            name = f"{row.classifier}/{row.protocol}{half}"
            metrics |= {f"score/{name}": row.score, f"gain/{name}": row.gain}
        return metrics

    def details(self) -> dict[str, Any]:
        tables = {"probes": self.own, "comparison": self.common}
        return {name: json.loads(each.to_json(orient="records")) for name, each in tables.items()}

    def tables(self) -> list[Table]:
        return [self._gains("logistic"), self._gains("1nn"), self._comparison()]

    def _gains(self, classifier: str) -> Table:
        rows: list[Row] = []
        chosen = self.own[self.own["classifier"] == classifier]
        for (area, protocol), each in chosen.groupby(["area", "protocol"]):
            whole, gains = each.iloc[0], each.set_index("half")["gain"] * 100
            rows.append(
                (
                    *(area, protocol, int(whole["languages"])),
                    *(100 * (whole["score"] - whole["gain"]), 100 * whole["score"], gains["all"]),
                    f"{100 * whole['low']:.1f} to {100 * whole['high']:.1f}",
                    *(gains.get(half) for half in ("choosing half", "other half")),
                )
            )
        columns = ("area", "protocol", "languages", "baseline", "ours", "gain", "95%")
        note = (
            f"{_SCORES} The baseline is the most frequent value, or under `strict` the control. "
            "Each half is scored within the same folds. What is left out is not estimable."
        )
        title = f"Our vectors under the {classifier} probe"
        return Table(title, (*columns, "choosing half", "other half"), rows, note, decimals=1)

    def _comparison(self) -> Table:
        columns = {}
        for (area, protocol), each in self.common.groupby(["area", "protocol"]):
            cells = {"languages": str(each["languages"].iloc[0])}
            if each["score"].isna().all():
                cells["most frequent"] = "not estimable"
            else:
                cells["most frequent"] = f"{100 * each['baseline'].iloc[0]:.1f}"
                for row in each.itertuples():
                    differs = pd.notna(row.p_value) and row.p_value < _SIGNIFICANT
                    cells[row.vectors] = f"{100 * row.score:.1f}" + "†" * bool(differs)
            columns[f"{area}, {protocol}"] = cells
        note = f"{_SCORES} Logistic probe. † differs from ours, p < {_SIGNIFICANT} by family."
        title = "Ours beside published vectors, on the languages that all of them have"
        return frame_table(title, "vectors", pd.DataFrame(columns).fillna(""), note)
