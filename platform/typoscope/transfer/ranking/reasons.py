"""The parts of a source's score, in words."""

from collections.abc import Mapping

import numpy as np

from typoscope.transfer.ranking.languages import kilometres
from typoscope.transfer.ranking.ranker import FEW_SENTENCES, PROPERTIES, RECORD, Comparison, Ranker
from typoscope.transfer.ranking.results import Reason
from typoscope.transfer.ranking.similarities import SIMILARITIES
from typoscope.transfer.ranking.summaries import Floats, Summary
from typoscope.transfer.text import RELATIONS

_NOTABLE_SIDE = 0.4  # the difference in a directionality that is worth naming


def details(
    target: Summary, source: Summary, ranker: Ranker, comparison: Comparison, column: int
) -> dict[str, str]:
    """By factor, for the source in this column of the comparison."""
    found = dict(zip(SIMILARITIES, comparison.similarities[0, column], strict=True))
    has = dict(zip(PROPERTIES, comparison.properties[column] > 0.5, strict=True))
    texts = {
        "word order": _word_order(found["same side"], target.right, source.right),
        "tags": f"tag trigrams diverge by {max(-found['tag likelihood'], 0) / np.log(2):.2f} bits",
        "spelling": f"letter trigrams {found['spelling']:.0%} alike",
        "size": _size(source.sentences),
        "pretraining": f"{'like' if has['pretraining'] else 'unlike'} XLM-R's pretraining text",
        "period": "a living language" if has["period"] else "a historical language",
        RECORD: "its published results on similar targets"
        if comparison.keys[column] in ranker.records
        else "no published results",
    }
    for view in {"tags", "spelling"} & (source.estimated | target.estimated):
        texts[view] += " (estimated)"
    if target.language and source.language:
        shared = [clade for clade in target.language.clades if clade in source.language.clades]
        texts["family"] = f"both are {shared[-1].name}" if shared else "unrelated"
        distance = kilometres([target.language], [source.language]).item()
        texts["geography"] = f"about {max(round(distance, -2), 100):,.0f} km away"
    return texts


def reasons(points: Mapping[str, float], texts: Mapping[str, str]) -> list[Reason]:
    ordered = sorted(points, key=lambda factor: -points[factor])
    return [Reason(factor, round(points[factor], 2) + 0.0, texts[factor]) for factor in ordered]


def _word_order(same: float, own: Floats, other: Floats) -> str:
    gaps = abs(own - other)
    differing = [list(RELATIONS)[row] for row in np.argsort(-gaps)[:3] if gaps[row] > _NOTABLE_SIDE]
    exceptions = f", but not {', '.join(differing)}" if differing else ""
    return f"{same:.0%} of arcs point the same way{exceptions}"


def _size(sentences: int | None) -> str:
    if sentences is None:
        return "size unknown"
    warning = ", which are few to train on" * (sentences < FEW_SENTENCES)
    return f"{sentences:,} sentences{warning}"
