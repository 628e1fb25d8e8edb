"""The report of a job that learns vectors for each area of grammar."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from typoscope.embeddings.job.report import PAPER
from typoscope.embeddings.profiles.job.findings import ProfileFindings
from typoscope.embeddings.profiles.job.probes import (
    GRAMBANK,
    ORACLE_FEATURES,
    SPLITS,
    TEST,
    WALS,
)
from typoscope.jobs.seeds import seed_tables
from typoscope.probing.kinship import KINSHIP
from typoscope.reporting.tables import Row, Table, frame_table

_SCORES = "Scores are accuracy, or under `strict` macro-F1, in per cent, as means over features."
_SIGNIFICANT = 0.05


def finding(findings: ProfileFindings) -> str:
    """The margins on the test split, and what the vectors were given."""
    margins = findings.kept.margins
    margins = margins[(margins["database"] == WALS) & (margins["half"] == TEST)]
    clauses = [
        f"in {area}, "
        + " and ".join(
            f"{_points(row)} over {_rival(row['rival'])}" for row in rows.to_dict("records")
        )
        for area, rows in margins.query("classifier == 'logistic'").groupby("area", sort=False)
    ]
    text = (
        "In predicting WALS for unseen families that shaped no choice of method, our vectors gain "
        f"these points of accuracy, with 95% intervals: {'; '.join(clauses)}."
        if clauses
        else "Too few languages are shared with the published vectors for a comparison."
    )
    given = (
        "No typological label was an input or a target."
        if findings.tasks
        else "Those for morphology and word order are supervised, by treebanks and paradigms."
    )
    return f"{text} {given} The probe is after {PAPER}, “From Phonology to Syntax”."


def summary_tables(findings: ProfileFindings) -> list[Table]:
    note = "The other tables and the vectors are the first seed's."
    return [
        _gains(findings, "logistic"),
        _margins(findings, "logistic"),
        *seed_tables({"": findings.over_seeds}, note),
    ]


def report_sections(findings: ProfileFindings) -> Iterator[Table]:
    yield from (_gains(findings, "1nn"), _margins(findings, "1nn"), _comparison(findings))
    if findings.tasks:
        yield _tasks(findings)


def _rival(name: object) -> str:
    return "kinship and place" if name == KINSHIP else str(name)


def _points(row: Any) -> str:
    return f"{100 * row['gain']:+.1f} ({100 * row['low']:+.1f} to {100 * row['high']:+.1f})"


def _gains(findings: ProfileFindings, classifier: str) -> Table:
    rows: list[Row] = []
    for database in (WALS, GRAMBANK):
        own, control = findings.kept.own(database=database), findings.kept.own(KINSHIP, database)
        control = control.set_index(["area", "protocol", "classifier", "half"])
        for (area, protocol), part in own[own["classifier"] == classifier].groupby(
            ["area", "protocol"]
        ):
            whole, gains = part.iloc[0], part.set_index("half")["gain"] * 100
            rows.append(
                (
                    *(area, database, protocol, int(whole["languages"])),
                    *(100 * whole["rival_score"], 100 * whole["score"], gains["all"]),
                    f"{100 * whole['low']:.1f} to {100 * whole['high']:.1f}",
                    *(gains.get(half) for half in SPLITS),
                    _points(control.loc[area, protocol, classifier, "all"]),
                )
            )
    columns = ("area", "database", "protocol", "languages", "baseline", "ours", "gain", "95%")
    note = (
        "How well a classifier predicts held-out languages' features from our vectors. Folds are "
        "by `family`, at `random`, or `strict`: by family and macroarea. "
        f"{_SCORES} A gain above 0 beats the baseline, which is the most frequent value, or under "
        "`strict` the same probe with shuffled labels. Methods were chosen on the development "
        "split of the families. The last column is the gain over vectors that know only kinship "
        "and place. What is left out is not estimable."
    )
    title = f"Our vectors under the {classifier} probe"
    return Table(title, (*columns, *SPLITS, "over kinship and place"), rows, note, decimals=1)


def _margins(findings: ProfileFindings, classifier: str) -> Table:
    margins = findings.kept.margins
    rows: list[Row] = [
        (
            *(row[key] for key in ("area", "database", "half", "languages")),
            *(_rival(row["rival"]), 100 * row["rival_score"], 100 * row["score"], _points(row)),
        )
        for row in margins[margins["classifier"] == classifier].to_dict("records")
    ]
    columns = ("area", "database", "families", "languages", "rival", "its accuracy", "ours")
    note = (
        "Our vectors against the kinship-and-place control, and against the published set that "
        "does best on the same answers, with folds by family, on the languages that every set "
        "has. A gain is in points, and is clear if its 95% interval, by bootstrap over families, "
        "is above 0. The test split is the fair one, since no method was chosen on it."
    )
    title = f"Margins for unseen families: {classifier}"
    return Table(title, (*columns, "gain (95%)"), rows, note, decimals=1)


def _comparison(findings: ProfileFindings) -> Table:
    columns = {}
    for (area, protocol), part in findings.kept.comparison.groupby(["area", "protocol"]):
        cells = {"languages": str(part["languages"].iloc[0])}
        cells["baseline"] = f"{100 * part['baseline'].iloc[0]:.1f}"
        for row in part.itertuples():
            differs = pd.notna(row.p_value) and row.p_value < _SIGNIFICANT
            cells[_rival(row.vectors)] = f"{100 * row.score:.1f}" + "†" * bool(differs)
        columns[f"{area}, {protocol}"] = cells
    note = (
        f"Every set under the logistic probe, on WALS. {_SCORES} Compare within a column: † "
        f"differs from ours, with p < {_SIGNIFICANT} by family. The oracle's vectors are WALS's "
        f"own values for {', '.join(ORACLE_FEATURES)}. What is left out is not estimable."
    )
    title = "Ours beside published vectors, on the languages that all of them have"
    return frame_table(title, "vectors", pd.DataFrame(columns).fillna(""), note)


def _tasks(findings: ProfileFindings) -> Table:
    rows: list[Row] = [
        (area, len(tuning.accuracies), *tuning.accuracies.mean().tolist())
        for area, tuning in findings.tasks.items()
    ]
    note = (
        "The share of questions about held-out sentences that each network answers right. The "
        "lower it is with shuffled embeddings, where each language has another's, the more the "
        "task depends on them."
    )
    columns = ("area", "languages", "task_accuracy", "with shuffled embeddings")
    return Table("The tasks", columns, rows, note)
