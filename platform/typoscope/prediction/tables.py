"""The predictions for some corpora, side by side."""

import math
import posixpath
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from typoscope.core.results import Results
from typoscope.directionality.word_order import NAMES
from typoscope.prediction.quoting import Example
from typoscope.prediction.results import FEATURES, PredictedRelation, Prediction
from typoscope.reporting.tables import Row, Table

RIGHT = "right: the share of dependents that follow their head"
_CONTEXT = 25  # characters on each side of an example's words
_PROBABILITY = "with the probability that this is the language's basic order"


def short_names(predictions: Sequence[Prediction]) -> list[str]:
    """Several corpora's names without their folders and suffixes, if that tells them apart."""
    names = [prediction.corpus for prediction in predictions]
    short = [posixpath.basename(name.rstrip("/")).partition(".")[0] for name in names]
    return short if 1 < len(names) == len(set(short) - {""}) else names


def relation_order(predictions: Sequence[Prediction]) -> list[str]:
    """The most frequent first."""
    ranks = Counter[str]()
    for prediction in predictions:
        ranks.update({name: rank for rank, name in enumerate(prediction.relations)})
    return sorted(ranks, key=ranks.__getitem__)


def prediction_tables(predictions: Sequence[Prediction]) -> list[Table]:
    corpora, tables = short_names(predictions), []
    if any(prediction.word_order for prediction in predictions):
        orders: list[Row] = [
            (feature, name, *(_label(prediction, feature) for prediction in predictions))
            for feature, name in FEATURES.items()
            if feature in NAMES or any(feature in found.word_order for found in predictions)
        ]
        rated = any(f.probability is not None for p in predictions for f in p.features.values())
        tables.append(
            Table("Word order", ("WALS", "feature", *corpora), orders, _PROBABILITY * rated)
        )
    tables += [_examples(prediction) for prediction in predictions if prediction.features]
    nearest = [
        [f"{n.distance:.2f} {n.language}" for n in prediction.nearest] for prediction in predictions
    ]
    if any(nearest):
        note = "by the share of arcs that differ in relation or side"
        tables.append(Table("Nearest known languages", corpora, list(zip_longest(*nearest)), note))
    rows: list[Row] = [
        (name, *(_estimate(prediction.relations[name]) for prediction in predictions))
        for name in relation_order(predictions)
    ]
    note = RIGHT
    if any(r.low is not None for r in predictions[0].relations.values()):
        note += ", with a 90% interval\n?: the model finds no sign of this relation"
    sizes = ", ".join(f"{prediction.sentences:,}" for prediction in predictions)
    return [
        *tables,
        Table(f"Directionalities, from {sizes} sentences", ("relation", *corpora), rows, note),
    ]


def prediction_records(predictions: Results[Prediction]) -> Table:
    records = predictions.records()
    return Table("", tuple(records[0]), [tuple(record.values()) for record in records])


def _examples(prediction: Prediction) -> Table:
    rows: list[Row] = []
    for name, feature in prediction.features.items():
        ranked = sorted(feature.counts.items(), key=lambda item: -item[1])[:2]
        counts = "\n".join(f"{count:,.0f} {value}" for value, count in ranked)
        rows.append((name, counts, _quoted(feature.examples[0]) if feature.examples else ""))
    note = "the two commonest values, and an example of the label; --json has more"
    return Table(f"Evidence in {prediction.corpus}", ("WALS", "examples", "such as"), rows, note)


def _quoted(example: Example) -> str:
    """With its words in brackets, and little of the rest."""
    text, pieces = example.text, []
    for start, end in reversed(example.spans):
        if end <= len(text):  # Two parts may be one word.
            pieces += [text[end:], f"[{text[start:end]}]"]
            text = text[:start]
    after, *middle = pieces
    before = "…" + text[-_CONTEXT:].split(" ", 1)[-1] if len(text) > _CONTEXT else text
    after = after[:_CONTEXT].rsplit(" ", 1)[0] + "…" if len(after) > _CONTEXT else after
    return before + "".join(reversed(middle)) + after


def _label(prediction: Prediction, feature: str) -> str:
    if feature not in prediction.word_order:
        return "(parts disagree)" if prediction.disagreeing_parts else "(no sign)"
    value, probability = prediction.word_order[feature], prediction.features[feature].probability
    return value if probability is None else f"{value} ({min(probability, 0.99):.2f})"


def _estimate(relation: PredictedRelation) -> str:
    if relation.low is None or relation.high is None:
        return f"{relation.right:.2f}"
    mark = "" if relation.attested else " ?"
    low, high = math.floor(100 * relation.low) / 100, math.ceil(100 * relation.high) / 100
    return f"{relation.right:.2f} ({low:.2f}-{high:.2f}){mark}"
