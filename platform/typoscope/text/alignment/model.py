"""The aligner: expectation maximisation over links that compete for words."""

from dataclasses import dataclass

import numpy as np

from typoscope.text.alignment.bitext import Bitext, Links
from typoscope.text.alignment.lexicon import Lexicon, find_lexicon
from typoscope.text.alignment.locality import Locality
from typoscope.text.alignment.spelling import spelt_alike
from typoscope.text.runs import Floats, Indices, maxima, sums

_LEXICAL_ROUNDS = 3
_LOCAL_ROUNDS = 4
_UNSEEN = 2.0  # added to a lemma's count, for translations that it has not shown yet
_DISCOUNT = 0.1
_SELECTION = 1.0  # a word has many substrings, and the best of them flatters it
_LEAST = 0.01
_LEAST_UNLINKED = 0.1
_MATCHING = 2


@dataclass(frozen=True, eq=False)
class Alignment:
    links: Links
    # From before any position was looked at, and so the same whatever the order of the words.
    lexical: Links


def align(bitext: Bitext) -> Alignment:
    model = _Model(bitext, find_lexicon(bitext))
    for _ in range(_LEXICAL_ROUNDS):
        model.compete(1.0)
        model.prune()
        model.reestimate()
    lexical = model.links
    locality = Locality(bitext, lexical)
    for _ in range(_LOCAL_ROUNDS):
        model.compete(locality.support(model.links.probability))
        model.reestimate()
    return Alignment(model.links, lexical)


class _Model:
    """A source word gives one target word or none. All other target words are drawn at random."""

    def __init__(self, bitext: Bitext, lexicon: Lexicon) -> None:
        self._bitext, self._lexicon = bitext, lexicon
        source, target, alike = spelt_alike(bitext)
        words = len(bitext.target)
        keys = np.concatenate([lexicon.source * words + lexicon.target, source * words + target])
        keys, numbers = np.unique(keys, return_inverse=True)
        self.links = Links(*np.divmod(keys, words), np.zeros(len(keys)))
        self._matched: Indices = numbers[: len(lexicon.source)]  # [matches], each one's link
        self._meetings = lexicon.meetings
        self._spelling = sums(numbers[len(lexicon.source) :], alike, len(keys))
        self._occurrences = np.bincount(bitext.lemmas, bitext.usable[bitext.source_passages])
        self._unlinked = np.full(len(self._occurrences), 0.5)
        self._free = np.ones(len(keys))  # [links], the chance that no other link takes the target
        seen = self._occurrences[lexicon.lemmas]
        self._set_rates((lexicon.rates * (seen - 1) / (seen - 1 + _UNSEEN))[lexicon.entries])

    def compete(self, support: Floats | float) -> None:
        """Belief propagation for a matching, in which no word has two links."""
        source, target = self.links.source, self.links.target
        lengths = np.diff(self._bitext.target_starts)[self._bitext.source_passages[source]]
        weights = support * self._ratios / lengths / self._unlinked[self._bitext.lemmas[source]]
        for _ in range(_MATCHING):
            odds = weights * self._free
            claims = weights / (1 + (sums(source, odds)[source] - odds).clip(0))
            self._free = 1 / (1 + (sums(target, claims)[target] - claims).clip(0))
        odds = weights * self._free
        self.links = Links(source, target, odds / (1 + sums(source, odds)[source]))

    def prune(self) -> None:
        kept = self.links.probability >= _LEAST
        self.links = self.links.select(kept)
        self._spelling, self._free = self._spelling[kept], self._free[kept]
        matches = kept[self._matched]
        self._matched = (np.cumsum(kept) - 1)[self._matched[matches]]
        self._meetings = self._meetings[matches]

    def reestimate(self) -> None:
        """A passage is judged by the others alone, or else a rare word would explain anything."""
        lexicon, links = self._lexicon, self.links
        here = sums(self._meetings, links.probability[self._matched], len(lexicon.entries))
        elsewhere = sums(lexicon.entries, here)[lexicon.entries] - here
        seen = self._occurrences[lexicon.lemmas][lexicon.entries]
        self._set_rates((elsewhere - _DISCOUNT).clip(0) / (seen - 1 + _UNSEEN))
        linked = sums(self._bitext.lemmas[links.source], links.probability, len(self._unlinked))
        self._unlinked = (1 - linked / (self._occurrences + _UNSEEN)).clip(_LEAST_UNLINKED)

    def _set_rates(self, rates: Floats) -> None:
        """From p(substring | lemma) [meetings], each link's likelihood ratio."""
        ratios = (rates / self._lexicon.shares[self._lexicon.entries])[self._meetings]
        self._ratios = (
            _SELECTION * maxima(self._matched, ratios, len(self._spelling)) + self._spelling
        )
