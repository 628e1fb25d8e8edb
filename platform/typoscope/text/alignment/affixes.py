"""Where the target says with the edge of a word what the source says with a word of its own."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from typoscope.text.alignment.bitext import Bitext, Links
from typoscope.text.alignment.lexicon import divergence
from typoscope.text.alignment.projection import Projection, discounted, examples_at
from typoscope.text.analysis import Feature
from typoscope.text.evidence import Arcs, Examples
from typoscope.text.runs import Floats, Indices, interned, numbered

NEGATION = ("NegV", "VNeg", "[Neg-V]", "[V-Neg]")
_MARKERS = ("aux", "case", "cc", "det", "mark")
_SURE = 0.5
_LONGEST = 4  # letters
_LEAST_STEM = 2
_LEAST_STEMS = 3
_LEAST_SCORE = 7.0  # a log-likelihood ratio
_LEAST_ODDS = 3.5
_SUFFIX = 0.3  # as a sign of postpositions


@dataclass(frozen=True, eq=False)
class Affixes:
    """Unlinked function words that show as a prefix or a suffix. Arrays are [affixes]."""

    projection: Projection
    markers: Indices  # in the source
    hosts: Indices  # in the target
    suffix: NDArray[np.bool_]
    weights: Floats

    @classmethod
    def of(cls, projection: Projection, links: Links) -> "Affixes":
        bitext, sure = projection.bitext, links.select(links.probability > _SURE)
        trees, linked = bitext.source.trees, np.full(len(bitext.lemmas), -1)
        linked[sure.source] = sure.target
        marking = (bitext.related(*_MARKERS) | negating(bitext)) & (linked < 0)
        marking_words, found = bitext.dependents[marking[bitext.dependents]], []
        for tags in (("NOUN", "PROPN"), ("VERB",)):
            hosts = trees.tagged(*tags) & (linked >= 0)
            forms, types = np.unique(bitext.target.types[linked[hosts]], return_inverse=True)
            markers = marking_words[hosts[trees.heads[marking_words]]]
            heads = trees.heads[markers]
            scores = _edge_scores(
                [bitext.target.vocabulary[form] for form in forms],
                bitext.lemmas[markers],
                bitext.lemmas[heads],
                types[np.cumsum(hosts)[heads] - 1],
            )
            kept = scores.max(axis=0) > 0
            found.append((markers[kept], linked[heads[kept]], (scores[1] > scores[0])[kept]))
        markers, words, suffix = map(np.concatenate, zip(*found, strict=True))
        weights = discounted(bitext, markers, np.ones(len(markers)))
        return cls(projection, markers, words, suffix, weights)

    def arcs(self) -> Arcs:
        """Treebanks split off proclitics, as in Arabic, but leave suffixes on their words."""
        bitext = self.projection.bitext
        weights = np.where(self.suffix, self._as_adpositions(), self.weights)
        kept = weights > 0
        return Arcs(
            bitext.target.segments[self.hosts[kept]].astype(np.int32),
            bitext.relations[self.markers[kept]].astype(np.uint8),
            self.suffix[kept].astype(np.float32),
            weights[kept].astype(np.float32),
        )

    def adpositions(self, values: tuple[str, ...]) -> Examples:
        """For 85A. Both parts are the noun."""
        return self._examples(values, self.suffix, self._as_adpositions())

    def negation(self) -> Examples:
        """For 143A."""
        projection, negators = self.projection, negating(self.projection.bitext)
        bound = self._examples(NEGATION, 2 + self.suffix, self.weights * negators[self.markers])
        best, right, weights = projection.votes(np.flatnonzero(negators[projection.words]))
        parts = np.stack([projection.dependents[best], projection.heads[best]], axis=1)
        return examples_at(projection.bitext, NEGATION, right > 0.5, parts, weights).joined(bound)

    def _as_adpositions(self) -> Floats:
        """Only on a verb's obliques: a genitive suffix is common beside prepositions."""
        bitext = self.projection.bitext
        oblique = bitext.related("case") & bitext.related("obl")[bitext.source.trees.heads]
        return self.weights * oblique[self.markers] * np.where(self.suffix, _SUFFIX, 1)

    def _examples(self, values: tuple[str, ...], value: NDArray[Any], weights: Floats) -> Examples:
        kept = weights > 0
        parts = np.stack([self.hosts[kept]] * 2, axis=1)
        return examples_at(self.projection.bitext, values, value[kept], parts, weights[kept])


def negating(bitext: Bitext) -> NDArray[np.bool_]:
    """[source words] Those that negate a verb."""
    source = bitext.source
    of_verbs = bitext.related("advmod") & source.trees.tagged("VERB")[source.trees.heads]
    return of_verbs & source.has(Feature.NEGATIVE)


def _edge_scores(forms: list[str], markers: Indices, stems: Indices, types: Indices) -> Floats:
    """[prefix | suffix, markers] How strongly an edge of each one's host goes with it, or 0.

    `forms` are all the possible hosts. The arrays give each marker's lemma, and its host's lemma
    and form. Forms are counted and not tokens, since an affix is what many words share.
    """
    _, first, pair = np.unique(markers * len(forms) + types, return_index=True, return_inverse=True)
    markers, stems, types = markers[first], numbered(stems[first]), types[first]
    best = np.zeros((2, len(first)))
    for length in range(1, _LONGEST + 1 if len(first) else 0):
        long = np.array([len(form) >= length + _LEAST_STEM for form in forms])
        for scores, edge in zip(best, (slice(length), slice(-length, None)), strict=True):
            edges = interned([form[edge] for form in forms])[1]
            chance = (np.bincount(edges) / (len(forms) + 1))[edges[types]]
            kinds = numbered(markers * len(forms) + edges[types])
            observed = np.bincount(kinds)[kinds] / np.bincount(markers)[markers]
            # The forms of one stem begin alike, whatever marks them.
            distinct = np.bincount(np.unique(kinds * len(first) + stems) // len(first))[kinds]
            score = distinct / observed * divergence(observed, chance)
            clear = observed * (1 - chance) > _LEAST_ODDS * chance * (1 - observed)
            clear &= score > _LEAST_SCORE
            clear &= long[types] & (distinct >= _LEAST_STEMS)
            np.maximum(scores, clear * score * (1 - chance / observed), out=scores)
    return best[:, pair]
