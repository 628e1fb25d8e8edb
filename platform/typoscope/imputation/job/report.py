"""The tables of an imputation job."""

from collections.abc import Iterator

import pandas as pd

from typoscope.imputation.job.findings import ImputationFindings
from typoscope.jobs.seeds import seed_tables
from typoscope.reporting.tables import Table, frame_table, search_table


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
        by_gap = pd.DataFrame({gap: scores.means for gap, scores in findings.by_gap.items()})
        yield frame_table("By shape of gap", "metric", by_gap)
    yield frame_table("Calibration", "band", findings.calibration())
    if len(findings.trials) > 1:
        yield search_table("Search", findings.trials, list(findings.over_seeds.means))
    yield frame_table("By feature", "feature", findings.by_feature())
