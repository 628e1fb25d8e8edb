"""The tables of an imputation job."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from typoscope.imputation.job.findings import ImputationFindings
from typoscope.imputation.job.schema import ImputationJob
from typoscope.jobs.seeds import seed_tables
from typoscope.reporting.tables import Table, frame_table, search_table
from typoscope.reporting.templates import render_card

_CREDITS = {
    "wals": "WALS (Dryer & Haspelmath 2013, CC BY 4.0).",
    "grambank": "Grambank (Skirgård et al. 2023, CC BY 4.0), and its coders.",
    "atlas": "The directionalities of typoscope's atlas, which were found in SIB-200 (Adelani et "
    "al. 2024,\n  CC BY-SA 4.0) and in the Universal Declaration of Human Rights.",
}
_GLOTTOLOG = "Glottolog's family trees (Hammarström et al. 2024, CC BY 4.0)."
_WELL_MEASURED = 100  # values of a feature


def summary_table(findings: ImputationFindings) -> Table:
    note = (
        f"Validation is on held-out languages, with gaps of {next(iter(findings.by_gap))!r}. The "
        "ridge is a kernel ridge, and the baseline the most frequent value. Family scores "
        "weigh families equally. Calibration errors are the mean gap between probability and "
        "accuracy, over ten bands of probability and over features."
    )
    return Table("Results", ("metric", "value"), list(findings.headline().items()), note)


def report_sections(findings: ImputationFindings) -> Iterator[Table]:
    note = "A seed deals the languages into folds and hides their values."
    yield from seed_tables({"": findings.over_seeds}, note)
    if len(findings.by_gap) > 1:
        yield _gap_table(findings)
    yield frame_table("Calibration", "band", findings.calibration())
    if len(findings.trials) > 1:
        yield search_table("Search", findings.trials, list(findings.over_seeds.means))
    yield frame_table("By feature", "feature", findings.by_feature())


def model_card(job: ImputationJob, findings: ImputationFindings, sources: Sequence[str]) -> str:
    features = findings.by_feature()
    return render_card(
        __package__,
        job=job,
        credits=[*(_CREDITS.get(name, f"`{job.impute}`.") for name in sources), _GLOTTOLOG],
        hardest=features[features["values"] >= _WELL_MEASURED]["right"].nsmallest(5),
        tables=[
            replace(_gap_table(findings), note=summary_table(findings).note.partition(". ")[2]),
            frame_table("Calibration", "band", findings.calibration()),
        ],
    )


def _gap_table(findings: ImputationFindings) -> Table:
    by_gap = pd.DataFrame({gap: scores.means for gap, scores in findings.by_gap.items()})
    return frame_table("By shape of gap", "metric", by_gap)
