"""WALS's features 143A, 26A and 51A, from the places of glossed affixes and clitics."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from typoscope.text.glosses.abbreviations import Category
from typoscope.text.glosses.arcs import NOUNS, TaggedSentence

# The values that a single word can be an example of.
VALUES = {
    "143A": ("NegV", "VNeg", "[Neg-V]", "[V-Neg]"),
    "26A": ("Strong prefixing", "Strongly suffixing"),
    "51A": ("Case prefixes", "Case suffixes", "Prepositional clitics", "Postpositional clitics"),
}
# By the share of suffixes, in fifths.
_AFFIXATION = (
    "Strong prefixing", "Weakly prefixing", "Equal prefixing and suffixing", "Weakly suffixing",
    "Strongly suffixing",
)  # fmt: skip
# What Dryer counts as inflection for 26A, on verbs and on nouns.
_ON_VERBS = Category.PERSON | Category.TENSE | Category.NEGATIVE | Category.SUBORDINATOR
_ON_NOUNS = Category.CASE | Category.NUMBER | Category.PERSON | Category.POSSESSED
_ON_NOUNS |= Category.ARTICLE
_NEGATION_REACH = 4  # words
_FEWEST_MARKED = 0.05  # of the nouns, or nouns and verbs: fewer are strays, or the text is uncut

Sighting = tuple[int, int, tuple[int, ...]]  # the value, the sentence, and the places in it


def sightings(sentences: Sequence[TaggedSentence]) -> dict[str, list[Sighting]]:
    """By feature. The places are the negative and its verb for 143A, and otherwise the word."""
    found = {
        feature: [
            (value, number, places)
            for number, sentence in enumerate(sentences)
            for place in range(len(sentence.tags))
            for value, places in rule(sentence, place)
        ]
        for feature, rule in (("143A", _negation), ("26A", _inflection), ("51A", _case))
    }
    tags = [tag for sentence in sentences for tag in sentence.tags]
    nouns = sum(tag in NOUNS for tag in tags)
    for feature, hosts in (("26A", nouns + tags.count("VERB")), ("51A", nouns)):
        if len(found[feature]) < _FEWEST_MARKED * hosts:
            found[feature] = []
    return found


def value_of(feature: str, counts: NDArray[np.number]) -> str:
    """WALS's value, from the counts of a feature's VALUES, which are not all zero."""
    if feature == "26A":
        return _AFFIXATION[min(int(len(_AFFIXATION) * counts[1] / counts.sum()), 4)]
    second, first = np.argsort(counts)[-2:].tolist()
    if feature == "143A" and counts[first] <= 2 * counts[second]:
        return " / ".join(f"Type {value + 1}" for value in sorted((first, second)))
    return VALUES[feature][first]


def _affixes(sentence: TaggedSentence, place: int, wanted: Category) -> Iterator[int]:
    """0 for each prefix that names one of the categories, and 1 for each suffix."""
    word = sentence.tokens[place].word
    for side, affixes in enumerate((word.prefixes, word.suffixes)):
        yield from (side for affix in affixes if affix & wanted)


def _negation(sentence: TaggedSentence, place: int) -> Iterator[tuple[int, tuple[int, ...]]]:
    if sentence.tags[place] == "VERB":
        for side in set(_affixes(sentence, place, Category.NEGATIVE)):
            yield 2 + side, (place, place)
    elif sentence.own[place] & Category.NEGATIVE and sentence.tags[place] != "INTJ":
        clause = sentence.clause(place)
        for distance in range(1, _NEGATION_REACH + 1):
            beside = (place - distance, place + distance)
            if verbs := [x for x in beside if x in clause and sentence.tags[x] == "VERB"]:
                yield from [(int(place > verbs[0]), (place, verbs[0]))] * (len(verbs) == 1)
                return


def _inflection(sentence: TaggedSentence, place: int) -> Iterator[tuple[int, tuple[int, ...]]]:
    if (tag := sentence.tags[place]) in (*NOUNS, "VERB"):
        wanted = _ON_VERBS if tag == "VERB" else _ON_NOUNS
        yield from ((side, (place,)) for side in _affixes(sentence, place, wanted))


def _case(sentence: TaggedSentence, place: int) -> Iterator[tuple[int, tuple[int, ...]]]:
    word = sentence.tokens[place].word
    if sentence.tags[place] in NOUNS:
        affixes = (word.prefixes, word.suffixes)
        for side in (0, 1):  # An affix of person, such as 3.ERG, marks a possessor and no case.
            if any(
                affix & Category.CASE and not affix & Category.PERSON for affix in affixes[side]
            ):
                yield side, (place,)
    elif sentence.tags[place] == "ADP" and word.clitic:
        yield 2 + (word.clitic == "enclitic"), (place,)
