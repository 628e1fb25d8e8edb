"""The tables of a job that learns vectors from profiles."""

import pandas as pd

from typoscope.embeddings.profiles.job.findings import ProfileFindings
from typoscope.embeddings.profiles.job.probes import SPLITS
from typoscope.jobs.seeds import seed_tables
from typoscope.reporting.tables import Row, Table, frame_table

_SCORES = "Accuracy, or under `strict` macro-F1, in per cent."
_SIGNIFICANT = 0.05


def summary_tables(findings: ProfileFindings) -> list[Table]:
    note = "The other tables and the vectors are the first seed's."
    return [_gains(findings, "logistic"), *seed_tables({"": findings.over_seeds}, note)]


def report_sections(findings: ProfileFindings) -> list[Table]:
    return [_gains(findings, "1nn"), _comparison(findings)]


def _gains(findings: ProfileFindings, classifier: str) -> Table:
    rows: list[Row] = []
    chosen = findings.probed_by(classifier)
    for (area, protocol), part in chosen.groupby(["area", "protocol"]):
        whole, gains = part.iloc[0], part.set_index("half")["gain"] * 100
        rows.append(
            (
                *(area, protocol, int(whole["languages"])),
                *(100 * whole["baseline"], 100 * whole["score"], gains["all"]),
                f"{100 * whole['low']:.1f} to {100 * whole['high']:.1f}",
                *(gains.get(half) for half in SPLITS),
            )
        )
    columns = ("area", "protocol", "languages", "baseline", "ours", "gain", "95%")
    note = (
        f"{_SCORES} The baseline is the most frequent value, or under `strict` the control. "
        "Each split is scored within the same folds. What is left out is not estimable."
    )
    title = f"Our vectors under the {classifier} probe"
    return Table(title, (*columns, *SPLITS), rows, note, decimals=1)


def _comparison(findings: ProfileFindings) -> Table:
    columns = {}
    for (area, protocol), part in findings.common.groupby(["area", "protocol"]):
        cells = {"languages": str(part["languages"].iloc[0])}
        if part["score"].isna().all():
            cells["most frequent"] = "not estimable"
        else:
            cells["most frequent"] = f"{100 * part['baseline'].iloc[0]:.1f}"
            for row in part.itertuples():
                differs = pd.notna(row.p_value) and row.p_value < _SIGNIFICANT
                cells[row.vectors] = f"{100 * row.score:.1f}" + "†" * bool(differs)
        columns[f"{area}, {protocol}"] = cells
    note = f"{_SCORES} Logistic probe. † differs from ours, p < {_SIGNIFICANT} by family."
    title = "Ours beside published vectors, on the languages that all of them have"
    return frame_table(title, "vectors", pd.DataFrame(columns).fillna(""), note)
