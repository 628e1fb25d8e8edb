"""The aligner: candidate links compete for words, and support their neighbours in the tree."""

from dataclasses import dataclass

import numpy as np

from typoscope.text.alignment.bitext import Bitext, Links
from typoscope.text.alignment.lexicon import UNSEEN, by_association
from typoscope.text.alignment.locality import Locality
from typoscope.text.alignment.spelling import by_spelling
from typoscope.text.runs import Floats, group_starts, maxima, members, sums

_LEXICAL_ROUNDS = 2
_LOCAL_ROUNDS = 4
_MATCHING_ROUNDS = 2
_TEMPER = 0.7  # The kinds of evidence are not independent, so their product is too sure.
_LEAST_LINK = 0.01
_LEAST_UNLINKED = 0.1
_SHORT = 8000  # words; a longer text has links enough without its leftovers
_RARE = 3  # occurrences
_MOST_LEFTOVERS = 15  # in a passage


@dataclass(frozen=True, eq=False)
class Alignment:
    links: Links
    # From before any position was looked at, and so the same whatever the order of the words.
    lexical: Links


def align(bitext: Bitext) -> Alignment:
    """A source word gives one target word or none, and other target words come by chance."""
    links, odds = _candidates(bitext)
    unlinked = np.full(len(bitext.occurrences), 0.5)  # [lemmas], how often each gives no word
    for _ in range(_LEXICAL_ROUNDS):
        links = _matched(links, odds / unlinked[bitext.lemmas[links.source]])
        kept = links.probability >= _LEAST_LINK
        links, odds, unlinked = links.select(kept), odds[kept], _unlinked(bitext, links)
    lexical = links
    if len(bitext.target) < _SHORT:
        links, odds = _with_leftovers(bitext, links, odds)
        links = _matched(links, odds / unlinked[bitext.lemmas[links.source]])
    locality = Locality(bitext, links)
    for _ in range(_LOCAL_ROUNDS):
        support = locality.support(links.probability)
        links = _matched(links, support * odds / unlinked[bitext.lemmas[links.source]])
        unlinked = _unlinked(bitext, links)
    return Alignment(links, lexical)


def _candidates(bitext: Bitext) -> tuple[Links, Floats]:
    """Each pair of words once, and how much likelier the text is with that link than without."""
    found, words = (by_association(bitext), by_spelling(bitext)), len(bitext.target)
    keys = [candidates.source * words + candidates.target for candidates in found]
    pairs, numbers = np.unique(np.concatenate(keys), return_inverse=True)
    ratios = np.zeros(len(pairs))
    for candidates, places in zip(found, np.split(numbers, [len(keys[0])]), strict=True):
        ratios += maxima(places, candidates.ratios, len(pairs))
    source, target = np.divmod(pairs, words)
    ratios *= (
        bitext.source.trees.tagged("PUNCT", "SYM")[source] == bitext.target.punctuation[target]
    )
    places = np.diff(bitext.target_starts)[bitext.source_passages[source]]
    return Links(source, target, np.zeros(len(pairs))), ratios / places


def _with_leftovers(bitext: Bitext, links: Links, odds: Floats) -> tuple[Links, Floats]:
    """Any unlinked content word may be any rare unlinked word of its passage. Locality chooses."""
    target = bitext.target
    unlinked = bitext.content & (sums(links.source, links.probability, len(bitext.lemmas)) < 0.5)
    free = ~target.punctuation & (sums(links.target, links.probability, len(target)) < 0.5)
    theirs = np.flatnonzero(free & (np.bincount(target.types)[target.types] <= _RARE))
    starts = group_starts(bitext.target_passages[theirs], bitext.passages)
    choices, few = np.diff(starts), bitext.usable & (np.diff(starts) <= _MOST_LEFTOVERS)
    ours = np.flatnonzero(unlinked & few[bitext.source_passages])
    owners, found = members(starts, bitext.source_passages[ours])
    source, words = ours[owners], len(target)
    keys = np.append(links.source * words + links.target, source * words + theirs[found])
    pairs, numbers = np.unique(keys, return_inverse=True)
    odds = sums(numbers, np.append(odds, 1 / choices[bitext.source_passages[source]]))
    return Links(pairs // words, pairs % words, np.zeros(len(pairs))), odds


def _matched(links: Links, odds: Floats) -> Links:
    """Belief propagation for a matching, in which no word has two links."""
    source, target, odds = links.source, links.target, odds**_TEMPER
    offers = odds  # less what rivals for the target word take away
    for _ in range(_MATCHING_ROUNDS):
        claims = odds / (1 + (sums(source, offers)[source] - offers).clip(0))
        offers = odds / (1 + (sums(target, claims)[target] - claims).clip(0))
    return Links(source, target, offers / (1 + sums(source, offers)[source]))


def _unlinked(bitext: Bitext, links: Links) -> Floats:
    linked = sums(bitext.lemmas[links.source], links.probability, len(bitext.occurrences))
    return (1 - linked / (bitext.occurrences + UNSEEN)).clip(_LEAST_UNLINKED)
