"""The tables of a text job, and its model card."""

from collections.abc import Sequence

import pandas as pd

from typoscope.prediction.job.findings import FEWEST_TRANSLATIONS, TextFindings
from typoscope.prediction.job.schema import TextJob
from typoscope.prediction.job.tallying import WHOLE
from typoscope.reporting.tables import Table, frame_table
from typoscope.reporting.templates import render_card

_SOURCES = {"translation": "a translation", "glosses": "glosses", "raw": "plain text"}
_TEST_FAMILIES = (
    "Settings were chosen on half of the families, and `test families` are the other half. That "
    "test is not blind: its scores and worst cases were seen, most of all for glosses."
)


def finding(findings: TextFindings) -> str:
    whole = findings.by_size.xs(WHOLE, level="sample")
    losses = "; ".join(
        f"{row.loss:.3f} from {_SOURCES[kind]}, against {row.constant:.3f} for a constant"
        for kind, row in whole.iterrows()
    )
    return f"For a language whose family it has not seen, the model's loss is {losses}."


def tables(findings: TextFindings) -> list[Table]:
    accuracy = findings.by_feature.xs(WHOLE, level="sample")["accuracy"].unstack("feature")
    features = sorted(
        accuracy.columns,
        key=lambda feature: (len(feature) > 3, not "81" <= feature < "91", feature),
    )
    return [
        _table(
            "Directionalities against the trees, by size of text",
            findings.by_size,
            "The loss is the error in each directionality beyond 0.1, weighted by the relation's "
            "share of the arcs; lower is better. `constant` gives every language the mean of the "
            "other folds. Coverage and width are of the 90% intervals. With a translation, only "
            f"treebanks with {FEWEST_TRANSLATIONS} or more count. {_TEST_FAMILIES}",
        ),
        _table(
            "Word order against WALS",
            findings.word_order,
            "The share of languages that get WALS's value, averaged over the nine features; higher "
            "is better. A label that is left out is wrong. `most frequent` always gives the "
            f"commonest value in the other folds. {_TEST_FAMILIES}",
        ),
        _table(
            "Accuracy on each feature of WALS",
            accuracy[features],
            "From whole texts. A label that is left out is wrong.",
            decimals=2,
        ),
        _table(
            "Labels' probabilities beside their accuracy",
            findings.reliability,
            "Over all texts and samples. The two agree if the probabilities can be trusted.",
        ),
        frame_table(
            "Loss by family",
            "family",
            findings.by_family,
            "The mean over a family's whole treebanks that have the evidence.",
        ),
    ]


def model_card(job: TextJob, findings: TextFindings, measured: Sequence[Table]) -> str:
    whole = findings.treebanks[findings.treebanks["sample"] == WHOLE].set_index("text")
    worst = {kind: rows["loss"].nlargest(4) for kind, rows in whole.groupby("evidence")}
    return render_card(__package__, job=job, tables=measured, worst=worst)


def _table(title: str, frame: pd.DataFrame, note: str, decimals: int = 3) -> Table:
    flat = frame.reset_index().rename(columns={"data_set": "texts", "sample": "sentences"})
    if "sentences" in flat:
        flat["sentences"] = ["all" if size == WHOLE else str(size) for size in flat["sentences"]]
    rows = list(flat.itertuples(index=False, name=None))
    return Table(title, tuple(flat.columns), rows, note, decimals)
