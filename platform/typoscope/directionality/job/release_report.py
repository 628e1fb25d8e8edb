"""A released model's tables and its card."""

from typoscope.directionality.assessment import WHOLE, WRONG_SHARE, WRONG_TAGS
from typoscope.directionality.job.release_findings import ReleaseFindings
from typoscope.directionality.models.predictor import Predictor
from typoscope.directionality.word_order import NAMES
from typoscope.reporting.tables import Table, frame_table
from typoscope.reporting.templates import render_card

_TITLES = {WHOLE: "whole treebank", WRONG_TAGS: f"{WRONG_SHARE:.0%} of tags wrong"}
_SYSTEMS = {"baseline": "most frequent", "measured": "from gold trees"}


def release_tables(findings: ReleaseFindings) -> list[Table]:
    scores = "Coverage and width are of the 90% intervals, weighted by each relation's share. "
    scores += "A relation of which the model finds no sign gets 0 to 1, and so is covered."
    headings = {
        "cv": ("With whole families held out", "Each fold's widths come from the other folds."),
        "unseen": (
            "The released model on the treebanks that it may not train on",
            "Most have relatives in training, and all served in validating the method.",
        ),
    }
    tables = []
    for name, table in findings.conditions.items():
        title, note = headings[name]
        tables.append(frame_table(title, "text", table.rename(_title), f"{scores} {note}"))
    if findings.word_order is not None:
        named = findings.word_order.rename(index=lambda f: f"{f} {NAMES.get(f, '')}".strip())
        title = "Word order that agrees with WALS, with whole families held out"
        note = "The most frequent value is that of these languages. A missing label is wrong."
        tables.append(frame_table(title, "feature", named.rename(columns=_SYSTEMS), note, 2))
    for kind, table in findings.labels.items():
        title = f"The labels' probabilities by {kind}, with whole families held out"
        note = "A label is right if it is WALS's value. That share and the mean probability "
        note += "weigh families equally. Each fold is calibrated on the other folds."
        counted = table.rename(_title).astype({"labels": int})
        tables.append(frame_table(title, kind, counted, note, 2))
    note = "The mean over the family's treebanks, by models that saw none of them; lower is better."
    tables.append(
        frame_table("Loss by family, when it is held out", "family", findings.by_family, note)
    )
    note = "A treebank that the released model may not train on also has that model's loss."
    title = "Loss by language, with its family held out"
    return [*tables, frame_table(title, "language", findings.languages, note)]


def model_card(
    job: str, description: str, model: Predictor, words: int, findings: ReleaseFindings
) -> str:
    return render_card(
        __package__,
        job=job,
        description=description.strip(),
        settings=model.settings,
        weights=sum(array.size for array in model.arrays.values()),
        words=words,
        findings=findings,
        tables=release_tables(findings),
        worst_languages=findings.languages["loss"].nlargest(5),
        worst_relations=findings.relation_costs.index[:5],
    )


def _title(condition: str) -> str:
    return _TITLES.get(condition, condition.replace("_", " "))
