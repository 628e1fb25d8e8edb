"""What a job that trained the English analyser found."""

from dataclasses import dataclass

import pandas as pd

from typoscope.reporting.tables import Table, frame_table, search_table
from typoscope.runtime.tracking import metric_name
from typoscope.text.english.evaluation import CONFIDENT, Evaluation

DEV = "dev"


@dataclass(frozen=True, eq=False)
class EnglishFindings:
    trials: pd.DataFrame  # `validation_loss`, which is 1 - LAS on the dev file, and the settings
    evaluations: dict[str, Evaluation]  # of the best trial: on DEV, then on each test treebank

    def metrics(self) -> dict[str, float]:
        return {
            metric_name(metric, name): score
            for name, evaluation in self.evaluations.items()
            for metric, score in evaluation.scores.items()
        }

    def tables(self) -> list[Table]:
        scores = pd.DataFrame({name: found.scores for name, found in self.evaluations.items()})
        note = (
            "UAS is the share of words with the right head, and LAS with the right relation too. "
            "Tags are predicted, and punctuation counts. The last two rows start from plain text, "
            "and the others from the treebank's words."
        )
        tables = [frame_table("Results", "metric", scores, note)]
        if len(self.trials) > 1:
            tables.append(search_table("Search", self.trials, ["validation_loss"]))
        note = f"An arc needs the right head. Confident ones have {CONFIDENT} or more."
        for name, evaluation in self.evaluations.items():
            relations = pd.DataFrame(evaluation.relations).T
            tables.append(frame_table(f"By relation: {name}", "relation", relations, note))
        return tables
