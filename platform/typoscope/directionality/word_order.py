"""Word order in the terms of WALS, counted from gold trees.

As in WALS, arguments and possessors are nouns and not pronouns, and an order is dominant when it
is more than twice as frequent as the next.
"""

from collections.abc import Mapping
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import NO_HEAD, Treebank
from typoscope.directionality.genitives import genitives

NO_DOMINANT_ORDER = "No dominant order"
MIN_EXAMPLES = 10

CLAUSE_ORDERS = tuple("".join(order) for order in permutations("SOV"))
# Where a feature has two values, the first has the dependent before its head.
VALUES = {
    "81A": CLAUSE_ORDERS,
    "82A": ("SV", "VS"),
    "83A": ("OV", "VO"),
    "85A": ("Prepositions", "Postpositions"),
    "86A": ("Genitive-Noun", "Noun-Genitive"),
    "87A": ("Adjective-Noun", "Noun-Adjective"),
    "88A": ("Demonstrative-Noun", "Noun-Demonstrative"),
    "89A": ("Numeral-Noun", "Noun-Numeral"),
    "90A": ("Relative clause-Noun", "Noun-Relative clause"),
}
NAMES = {
    "81A": "Subject, object and verb",
    "82A": "Subject and verb",
    "83A": "Object and verb",
    "85A": "Adposition and noun phrase",
    "86A": "Genitive and noun",
    "87A": "Adjective and noun",
    "88A": "Demonstrative and noun",
    "89A": "Numeral and noun",
    "90A": "Relative clause and noun",
}
# Features that only words and their parts can show, and never tags or trees alone.
MORPHOLOGY = {
    "143A": "Negative morpheme and verb",
    "26A": "Prefixing or suffixing",
    "51A": "Position of case affixes",
}
# WALS's value for a language in which no order is dominant.
UNDOMINATED = dict.fromkeys(VALUES, NO_DOMINANT_ORDER) | {"88A": "Mixed", "90A": "Mixed"}
# What a word may be an example of. A verb stands for its clause. Stored models number their outputs
# by this list, so it grows only at its end.
PATTERNS = tuple((feature, value) for feature, values in VALUES.items() for value in values)
_FIRSTS = {feature: PATTERNS.index((feature, values[0])) for feature, values in VALUES.items()}
_NONE = len(PATTERNS)
_SET_APART = (
    0.1  # of a treebank's `acl`: with fewer `acl:relcl`, the subtype is not used throughout
)


def word_order(counts: NDArray[np.number], *, fewest: float = MIN_EXAMPLES) -> dict[str, str]:
    """Each feature's value, from counts of the PATTERNS. One with too few examples is left out."""
    return {
        feature: dominant_order(feature, examples)
        for feature, examples in by_feature(counts).items()
        if examples.sum() >= fewest
    }


def dominant_order(feature: str, frequencies: NDArray[np.number]) -> str:
    second, first = np.argsort(frequencies)[-2:]
    dominant = frequencies[first] > 2 * frequencies[second]
    return VALUES[feature][first] if dominant else UNDOMINATED[feature]


def by_feature(counts: NDArray[np.number]) -> Mapping[str, NDArray[np.number]]:
    """The counts of the PATTERNS, as those of each feature's VALUES."""
    return {name: counts[first : first + len(VALUES[name])] for name, first in _FIRSTS.items()}


def count_patterns(treebank: Treebank) -> NDArray[np.int64]:
    patterns = patterns_of(roles_of(treebank), treebank.heads)
    return np.bincount(patterns, minlength=_NONE + 1)[:_NONE]


def roles_of(trees: Treebank) -> NDArray[np.uint8]:
    """[words] The pattern that each would show if it came before its head."""
    noun, heads = trees.tagged("NOUN", "PROPN"), trees.heads
    argument, noun_head = noun & trees.tagged("VERB")[heads], trees.tagged("NOUN")[heads]
    examples = {
        "82A": argument & trees.labelled("nsubj") & ~trees.labelled("nsubj:pass", "nsubj:outer"),
        "83A": argument & trees.labelled("obj", "dobj"),
        "85A": trees.tagged("ADP") & trees.labelled("case"),
        "86A": genitives(trees),
        "87A": trees.tagged("ADJ") & noun_head & trees.labelled("amod"),
        "88A": _demonstratives(trees) & noun_head & trees.labelled("det", "nmod", "amod"),
        "89A": trees.tagged("NUM") & noun_head & trees.labelled("nummod"),
        "90A": _relative_clauses(trees) & noun_head,
    }
    roles = np.full(trees.words, _NONE, np.uint8)
    for feature, words in examples.items():
        roles[words & (heads != NO_HEAD)] = _FIRSTS[feature]
    return roles


def _demonstratives(trees: Treebank) -> NDArray[np.bool_]:
    """Those that stand bare: `the price of this` has none."""
    if trees.demonstratives is None:
        return np.zeros(trees.words, bool)
    bare = ~np.isin(np.arange(trees.words), trees.heads[trees.labelled("case")])
    attributive = trees.tagged("DET", "ADJ") | trees.labelled("det")
    return trees.demonstratives & attributive & bare


def _relative_clauses(trees: Treebank) -> NDArray[np.bool_]:
    """Many treebanks do not set them apart from the other clauses that modify a noun."""
    clauses, relative = trees.labelled("acl"), trees.labelled("acl:relcl")
    return relative if relative.sum() > _SET_APART * clauses.sum() else clauses


def patterns_of(roles: NDArray[np.uint8], heads: NDArray[np.integer]) -> NDArray[np.uint8]:
    """[words] Each one's index in PATTERNS, or their number if it shows none."""
    patterns = roles + ((roles != _NONE) & (np.arange(len(roles)) > heads))
    subjects, objects = (np.flatnonzero(roles == _FIRSTS[feature]) for feature in ("82A", "83A"))
    verbs, which_subject, which_object = np.intersect1d(
        heads[subjects], heads[objects], return_indices=True
    )
    places = {"S": subjects[which_subject], "O": objects[which_object], "V": verbs}
    for number, (a, b, c) in enumerate(map(tuple, CLAUSE_ORDERS), start=_FIRSTS["81A"]):
        patterns[verbs[(places[a] < places[b]) & (places[b] < places[c])]] = number
    return patterns
