"""The predictions for some corpora, side by side."""

import math
import posixpath
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from typoscope.core.relations import plain_name
from typoscope.directionality.word_order import NAMES
from typoscope.prediction.quoting import Example
from typoscope.prediction.results import FEATURES, PredictedRelation, Prediction, Relations
from typoscope.reporting.tables import Row, Table

RIGHT = "right: the share of dependents that follow their head"
_CONTEXT = 25  # characters on each side of an example's words
_PROBABILITY = "with the probability that this is the language's basic order"


def short_names(predictions: Sequence[Prediction]) -> list[str]:
    """Several corpora's names without their folders and suffixes, if that tells them apart."""
    names = [prediction.corpus for prediction in predictions]
    short = [posixpath.basename(name.rstrip("/")).partition(".")[0] for name in names]
    return short if 1 < len(names) == len(set(short) - {""}) else names


def shown_relations(corpora: Sequence[Relations]) -> list[str]:
    """Those of which some corpus gives a sign, the most frequent first."""
    ranks, shown = Counter[str](), set[str]()
    for relations in corpora:
        ranks.update({name: rank for rank, name in enumerate(relations)})
        shown |= {name for name, found in relations.items() if found.attested is not False}
    return [name for name in sorted(ranks, key=ranks.__getitem__) if name in shown]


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
    return [*tables, _directionalities(predictions, corpora)]


def _directionalities(predictions: Sequence[Prediction], corpora: Sequence[str]) -> Table:
    shown, note = shown_relations([found.relations for found in predictions]), RIGHT
    rows: list[Row] = [
        (name, plain_name(name), *(_estimate(found.relations.get(name)) for found in predictions))
        for name in shown
    ]
    if any(r.low is not None for found in predictions for r in found.relations.values()):
        note += ", with a 90% interval"
    if unseen := sorted({name for found in predictions for name in found.relations} - {*shown}):
        note += f"\nno sign of: {', '.join(unseen)}"
    sizes = ", ".join(f"{prediction.sentences:,}" for prediction in predictions)
    columns = "relation", "dependent", *corpora
    return Table(f"Directionalities, from {sizes} sentences", columns, rows, note)


def _examples(prediction: Prediction) -> Table:
    rows: list[Row] = []
    for name, feature in prediction.features.items():
        ranked = sorted(feature.counts.items(), key=lambda item: -item[1])[:2]
        counts = "\n".join(f"{count:,.0f} {value}" for value, count in ranked if count >= 0.5)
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
    return with_probability(
        prediction.word_order[feature], prediction.features[feature].probability
    )


def with_probability(value: str, probability: float | None) -> str:
    """Nothing is certain, so no probability is rounded up to 1."""
    return value if probability is None else f"{value} ({min(probability, 0.99):.2f})"


def _estimate(relation: PredictedRelation | None) -> str:
    if relation is None or relation.attested is False:
        return "(no sign)"
    if relation.low is None or relation.high is None:
        return f"{relation.right:.2f}"
    low, high = math.floor(100 * relation.low) / 100, math.ceil(100 * relation.high) / 100
    return f"{relation.right:.2f} ({low:.2f}-{high:.2f})"
