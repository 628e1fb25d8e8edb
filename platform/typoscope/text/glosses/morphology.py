"""WALS's features 143A, 26A and 51A, from the places of glossed affixes and clitics."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from typoscope.text.glosses.abbreviations import Category
from typoscope.text.glosses.sentences import NOUNS, TaggedSentence, nearest
from typoscope.text.glosses.tokens import Word

# The values that a single word can be an example of.
VALUES = {
    "143A": ("NegV", "VNeg", "[Neg-V]", "[V-Neg]"),
    "26A": ("Strong prefixing", "Strongly suffixing"),
    "51A": ("Case prefixes", "Case suffixes", "Prepositional clitics", "Postpositional clitics"),
}
SHOWN = VALUES | {"51A": (*VALUES["51A"], "No case affixes or adpositional clitics")}
# By the share of suffixes, in fifths.
_AFFIXATION = (
    "Strong prefixing", "Weakly prefixing", "Equal prefixing and suffixing", "Weakly suffixing",
    "Strongly suffixing",
)  # fmt: skip
# The kinds of inflection that Dryer counts for 26A: their hosts, categories and points.
_VERBS = ("VERB", "AUX")
_INFLECTIONS = (
    (NOUNS, Category.CASE, 2), (NOUNS, Category.NUMBER | Category.CLASS, 1),
    (NOUNS, Category.POSSESSED | Category.PERSON, 1), (NOUNS, Category.ARTICLE, 1),
    (_VERBS, Category.PERSON, 3), (_VERBS, Category.TENSE, 2), (_VERBS, Category.NEGATIVE, 1),
    (_VERBS, Category.SUBORDINATOR, 1),
)  # fmt: skip
_EXAMPLES_A_POINT = 10
_NEGATION_REACH = 4  # words
_FEWEST_MARKED = 0.05  # of the nouns, or nouns and verbs: fewer are strays, or the text is uncut
_FINELY_GLOSSED = 0.25  # of the nouns and verbs have affixes, so case would have been glossed too

Sighting = tuple[int, int, tuple[int, ...], float]  # value, sentence, places in it, weight
_Found = Iterator[tuple[int, tuple[int, ...]]]
_Rule = Callable[[TaggedSentence, int], _Found]


def sightings(sentences: Sequence[TaggedSentence]) -> dict[str, list[Sighting]]:
    """By feature. The places are the negative and its verb for 143A, and otherwise the word."""
    places = defaultdict(list)
    for number, sentence in enumerate(sentences):
        for place, tag in enumerate(sentence.tags):
            places[tag].append((number, place))

    def seen(rule: _Rule, tags: Iterable[str]) -> list[Sighting]:
        return [
            (value, number, parts, 1.0)
            for tag in tags
            for number, place in places[tag]
            for value, parts in rule(sentences[number], place)
        ]

    nouns, verbs = (sum(len(places[tag]) for tag in tags) for tags in (NOUNS, ["VERB"]))
    kinds = [
        (seen(partial(_inflection, wanted), hosts), points)
        for hosts, wanted, points in _INFLECTIONS
    ]
    inflected = len({sighting[1:3] for kind, _ in kinds for sighting in kind}) / (nouns + verbs + 1)
    # WALS counts kinds of affix, so a frequent kind is worth no more than its points.
    affixes = [
        (value, number, parts, min(1, points * _EXAMPLES_A_POINT / len(kind)))
        for kind, points in kinds
        for value, number, parts, _ in kind
    ]
    # Without an ergative, an absolutive is no case: in Nahuatl it marks a noun that has no owner.
    words = {token.word for sentence in sentences for token in sentence.tokens}
    ergative = any(word.categories & Category.ERGATIVE for word in words)
    case = Category.CASE if ergative else Category.CASE & ~Category.ABSOLUTIVE
    cases = seen(partial(_inflection, case), NOUNS)
    if len(cases) < _FEWEST_MARKED * nouns:  # WALS gives clitics only where there are no affixes.
        cases = seen(_case_clitic, ["ADP"])
    if len(cases) < _FEWEST_MARKED * nouns:
        cases = seen(partial(_caseless, case), NOUNS) if inflected >= _FINELY_GLOSSED else []
    return {
        "143A": seen(_negation, [tag for tag in places if tag != "INTJ"]),
        "26A": affixes if inflected >= _FEWEST_MARKED else [],
        "51A": cases,
    }


def value_of(feature: str, counts: NDArray[np.number]) -> str:
    """WALS's value, from the counts of a feature's VALUES, which are not all zero."""
    if feature == "26A":
        return _AFFIXATION[min(int(len(_AFFIXATION) * counts[1] / counts.sum()), 4)]
    second, first = np.argsort(counts)[-2:].tolist()
    if feature == "143A" and counts[first] <= 2 * counts[second]:
        return " / ".join(f"Type {value + 1}" for value in sorted((first, second)))
    return VALUES[feature][first]


def _sides(word: Word, wanted: Category) -> list[int]:
    """0 if a prefix names one of the categories, and 1 if a suffix does."""
    if not word.prefixes and not word.suffixes:
        return []
    # An affix of person, such as 3SG.ERG, marks neither its host's number nor its case.
    unwanted = Category.PERSON if wanted & (Category.CASE | Category.NUMBER) else Category.NONE
    return [
        side
        for side, affixes in enumerate((word.prefixes, word.suffixes))
        if any(affix & wanted and not affix & unwanted for affix in affixes)
    ]


def _negation(sentence: TaggedSentence, place: int) -> _Found:
    sides = _sides(sentence.tokens[place].word, Category.NEGATIVE)
    if sentence.tags[place] == "VERB" or (sides and sentence.tags[place] == "AUX"):
        yield from ((2 + side, (place, place)) for side in sides)
    elif sentence.own[place] & Category.NEGATIVE:
        clause = sentence.clause(place)
        near = range(place - _NEGATION_REACH, place + _NEGATION_REACH + 1)
        verbs = [x for x in near if x in clause and x != place and sentence.tags[x] == "VERB"]
        if (verb := nearest(verbs, place)) is not None:
            yield int(place > verb), (place, verb)


def _inflection(wanted: Category, sentence: TaggedSentence, place: int) -> _Found:
    return ((side, (place,)) for side in _sides(sentence.tokens[place].word, wanted))


def _case_clitic(sentence: TaggedSentence, place: int) -> _Found:
    if (lean := sentence.tokens[place].word.lean) and sentence.tag(place + lean) != "VERB":
        yield 2 + (lean < 0), (place,)


def _caseless(case: Category, sentence: TaggedSentence, place: int) -> _Found:
    if not sentence.categories(place) & case:
        yield len(VALUES["51A"]), (place,)
