"""Choose the sentences of the user's text that best show each label."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from typoscope.core.corpus import Corpus
from typoscope.directionality.models.labeller.output import LabellerOutput
from typoscope.directionality.word_order import PATTERNS, VALUES
from typoscope.text.evidence import Examples

_FOR_THE_LABEL, _FOR_THE_RUNNER_UP = 3, 1
_CANDIDATES, _SIGHTINGS = 200, 5  # of each value: of the evidence's examples, and the labeller's
_LENGTH_COST = 0.005  # in probability, for each word of a sentence
_COMFORTABLE, _CONTEXT = 60, 90  # characters: of a whole sentence, and on each side of the words


@dataclass(frozen=True)
class Example:
    """A place in the user's text that shows a value of a feature."""

    value: str
    text: str  # the sentence, cut to the words' neighbourhood if it is long
    words: list[str]  # the ones that show it, in the text's order
    spans: list[tuple[int, int]]  # where each of them starts and ends in `text`
    translation: str | None = None


def quote(
    examples: Examples,
    label: str,
    sentence: Callable[[int], str],
    translations: Sequence[str] | None = None,
) -> list[Example]:
    """A few examples of the label's value, and one of the commonest other value."""
    counts = dict(zip(examples.values, examples.counts, strict=True))
    ranked = sorted(counts, key=lambda value: (value != label, -counts[value]))
    first = _FOR_THE_LABEL if label in counts else _FOR_THE_LABEL - 1  # No order is dominant.
    sizes = first, _FOR_THE_LABEL + _FOR_THE_RUNNER_UP - first
    return [
        example
        for value, most in zip(ranked, sizes, strict=False)
        for example in _best(examples, value, sentence, translations)[:most]
    ]


def sighted(
    output: LabellerOutput, feature: str, tags: Corpus, place: Callable[[int, int], Sequence[int]]
) -> Examples:
    """The labeller's best examples. It marks one word of each: the dependent, or a clause's verb.

    `place` gives the sentence, start and end in the text of a word in a sentence of `tags`.
    """
    values, seen, chosen = VALUES[feature], output.sightings, list[int]()
    first = PATTERNS.index((feature, values[0]))
    merit = seen["probability"] - _LENGTH_COST * tags.lengths[seen["sentence"]]
    for pattern in range(first, first + len(values)):
        rows = np.flatnonzero(seen["pattern"] == pattern)
        chosen += rows[np.argsort(-merit[rows], kind="stable")[:_SIGHTINGS]].tolist()
    best = seen[chosen]
    places = [place(*word) for word in best[["sentence", "word"]].tolist()]
    table = np.array(places, np.int32).reshape(-1, 3)
    value = (best["pattern"] - first).astype(np.uint8)
    return Examples(values, value, table[:, 0], table[:, None, 1:], best["probability"])


def _best(
    examples: Examples,
    value: str,
    sentence: Callable[[int], str],
    translations: Sequence[str] | None,
) -> list[Example]:
    """The surest first, but short before long, and no words or sentence twice."""
    rows = np.flatnonzero(examples.value == examples.values.index(value))
    rows = rows[np.argsort(-examples.weights[rows], kind="stable")[:_CANDIDATES]]
    texts = {row: sentence(int(examples.sentences[row])) for row in rows.tolist()}
    found, seen = [], set[object]()
    for row in sorted(
        texts, key=lambda row: -examples.weights[row] / max(len(texts[row]), _COMFORTABLE) ** 0.25
    ):
        # An affix or a clitic has the span of its word, which is marked once.
        text, spans = texts[row], sorted(set(map(tuple, examples.spans[row].tolist())))
        words = [text[start:end] for start, end in spans]
        if seen.isdisjoint(keys := (text, tuple(words))):
            seen.update(keys)
            start, end = max(spans[0][0] - _CONTEXT, 0), spans[-1][1] + _CONTEXT
            cut = "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
            translation = translations[examples.sentences[row]] if translations else None
            shift = (start > 0) - start
            moved = [(first + shift, last + shift) for first, last in spans]
            found.append(Example(value, cut, words, moved, translation or None))
    return found
