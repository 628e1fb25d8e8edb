"""What an imputation job found."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from typoscope.imputation.shared_task import accuracy_by_group
from typoscope.imputation.validation import by_feature, main_gap, reliability, scores
from typoscope.reporting.tables import Table, frame_table, search_table


@dataclass(frozen=True, eq=False)
class ImputationFindings:
    trials: pd.DataFrame  # the best first
    guesses: pd.DataFrame  # the best trial's, on held-out languages
    answers: pd.DataFrame | None  # to a shared task's test

    def metrics(self) -> dict[str, float]:
        by_gap = {
            f"{metric}/{gap}": value
            for gap, found in list(self._by_gap.items())[1:]
            for metric, value in found.items()
        }
        return self._headline() | by_gap

    def tables(self) -> list[Table]:
        note = (
            f"Validation is on held-out languages, with gaps of {next(iter(self._by_gap))!r}. The "
            "ridge is a kernel ridge, and the baseline the most frequent value. Family scores "
            "weigh families equally. Calibration errors are the mean gap between probability and "
            "accuracy, over ten bands of probability and over features."
        )
        guesses = main_gap(self.guesses)
        tables = [Table("Results", ("metric", "value"), list(self._headline().items()), note)]
        if len(self._by_gap) > 1:
            tables.append(frame_table("By shape of gap", "metric", pd.DataFrame(self._by_gap)))
        tables.append(frame_table("Calibration", "band", reliability(guesses)))
        if len(self.trials) > 1:
            tables.append(search_table("Search", self.trials, list(scores(guesses))))
        return [*tables, frame_table("By feature", "feature", by_feature(guesses))]

    @cached_property
    def _by_gap(self) -> dict[str, dict[str, float]]:
        return {str(gap): scores(part) for gap, part in self.guesses.groupby("gap", sort=False)}

    def _headline(self) -> dict[str, float]:
        validation = next(iter(self._by_gap.values()))
        if self.answers is None:
            return validation
        groups = accuracy_by_group(self.answers, "group")
        return {
            "macro_accuracy": float(groups.mean()),
            "micro_accuracy": float(self.answers["correct"].mean()),
            **validation,
            **{f"accuracy/{name}": float(value) for name, value in groups.items()},
        }
