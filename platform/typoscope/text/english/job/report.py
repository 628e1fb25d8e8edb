"""The tables of a job that trained the English analyser."""

import pandas as pd

from typoscope.jobs.seeds import seed_tables
from typoscope.reporting.tables import Table, frame_table, search_table
from typoscope.text.english.evaluation import CONFIDENT
from typoscope.text.english.job.findings import EnglishFindings


def finding(findings: EnglishFindings) -> str:
    scores = ", ".join(f"{las:.1%} in {name}" for name, las in findings.scores().loc["las"].items())
    return f"The English analyser gives a word the right head and relation for {scores}."


def report_tables(findings: EnglishFindings) -> list[Table]:
    note = (
        "UAS is the share of words with the right head, and LAS with the right relation too. "
        "Tags are predicted, and punctuation counts. The last two rows start from plain text, "
        "and the others from the treebank's words."
    )
    tables = [frame_table("Results", "metric", findings.scores(), note)]
    tables += seed_tables({"": findings.over_seeds}, "Scores by relation are the first seed's.")
    if len(findings.trials) > 1:
        tables.append(search_table("Search", findings.trials, ["validation_loss"]))
    note = f"An arc needs the right head. Confident ones have {CONFIDENT} or more."
    for name, evaluation in findings.evaluations.items():
        relations = pd.DataFrame(evaluation.relations).T
        tables.append(frame_table(f"By relation: {name}", "relation", relations, note))
    return tables
