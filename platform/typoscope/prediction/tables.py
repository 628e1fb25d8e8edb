"""The predictions for some corpora, side by side."""

import math
import posixpath
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from typoscope.directionality.word_order import NAMES
from typoscope.reporting.tables import Row, Table

RIGHT = "right: the share of dependents that follow their head"
_PROBABILITY = "with the probability that this is the language's basic order"


def short_names(predictions: Sequence[Any]) -> list[str]:
    """Several corpora's names without their folders and suffixes, if that tells them apart."""
    names = [each.corpus for each in predictions]
    short = [posixpath.basename(name.rstrip("/")).partition(".")[0] for name in names]
    return short if 1 < len(names) == len(set(short) - {""}) else names


def relation_order(predictions: Sequence[Any]) -> list[str]:
    """The most frequent first."""
    ranks = Counter[str]()
    for each in predictions:
        ranks.update({name: rank for rank, name in enumerate(each.relations)})
    return sorted(ranks, key=ranks.__getitem__)


def prediction_tables(predictions: Sequence[Any]) -> list[Table]:
    corpora, tables = short_names(predictions), []
    if any(each.word_order for each in predictions):
        orders: list[Row] = [
            (feature, name, *(_label(each, feature) for each in predictions))
            for feature, name in NAMES.items()
        ]
        rated = any(f.probability is not None for p in predictions for f in p.features.values())
        tables.append(
            Table("Word order", ("WALS", "order of", *corpora), orders, _PROBABILITY * rated)
        )
    nearest = [[f"{n.distance:.2f} {n.language}" for n in each.nearest] for each in predictions]
    if any(nearest):
        note = "by the share of arcs that differ in relation or side"
        tables.append(Table("Nearest known languages", corpora, list(zip_longest(*nearest)), note))
    rows: list[Row] = [
        (name, *(_estimate(each.relations[name]) for each in predictions))
        for name in relation_order(predictions)
    ]
    note = RIGHT
    if any(r.low is not None for r in predictions[0].relations.values()):
        note += ", with a 90% interval\n?: the model finds no sign of this relation"
    sizes = ", ".join(f"{each.sentences:,}" for each in predictions)
    return [
        *tables,
        Table(f"Directionalities, from {sizes} sentences", ("relation", *corpora), rows, note),
    ]


def prediction_records(predictions: Sequence[Any]) -> Table:
    """A row for each relation of each corpus, which repeats what is known of the whole corpus."""
    rows: list[Row] = [
        (
            *(each.corpus, name, found.right, found.low, found.high, found.attested),
            *(each.word_order.get(feature) for feature in NAMES),
            "; ".join(neighbour.language for neighbour in each.nearest),
            *(getattr(each.features.get(feature), "probability", None) for feature in NAMES),
        )
        for each in predictions
        for name, found in each.relations.items()
    ]
    columns = ("corpus", "relation", "right", "low", "high", "attested", *NAMES, "nearest")
    return Table("", (*columns, *(f"{feature}_probability" for feature in NAMES)), rows)


def _label(prediction: Any, feature: str) -> str:
    if feature not in prediction.word_order:
        return "(parts disagree)" if prediction.disagreeing_parts else "(no sign)"
    value, probability = prediction.word_order[feature], prediction.features[feature].probability
    return value if probability is None else f"{value} ({min(probability, 0.99):.2f})"


def _estimate(relation: Any) -> str:
    if relation.low is None:
        return f"{relation.right:.2f}"
    mark = "" if relation.attested else " ?"
    low, high = math.floor(100 * relation.low) / 100, math.ceil(100 * relation.high) / 100
    return f"{relation.right:.2f} ({low:.2f}-{high:.2f}){mark}"
