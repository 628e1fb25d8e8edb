"""The source's arcs, carried along the links into the target's order."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from typoscope.directionality.word_order import CLAUSE_ORDERS, PATTERNS, VALUES, roles_of
from typoscope.text.alignment.bitext import Bitext, Links
from typoscope.text.evidence import RELATIONS, Arcs, Examples
from typoscope.text.runs import Floats, Indices, best_of, group_starts, members, numbered, sums

_LEAST_LINK = 0.05
_LEAST_WEIGHT = 0.01
# The distance in words at which two linked words are as likely to be unrelated as to form the arc.
_REACH = dict.fromkeys(("amod", "compound", "det", "fixed", "flat", "nummod"), 2.5)
_REACH |= dict.fromkeys(("aux", "case", "cop", "nmod", "advmod", "cc"), 4.0)
_REACH |= dict.fromkeys(("obj", "iobj", "xcomp", "mark", "acl", "appos"), 6.0)
_OTHER_REACH = 10.0
_REACH_SCALE = 1.0
_PAIR_DISCOUNT = 0.5
_LEMMA_DISCOUNT = 0.0
_MARGIN = 1.0
_ESTABLISHED = 2.0
_COPIED = 0.2
_SHARP = 1.0
_CONFIDENCE = 1.0


@dataclass(frozen=True, eq=False)
class Projection:
    """Every way in which a source arc may lie in the target. Arrays are [placements], by arc."""

    bitext: Bitext
    words: Indices  # the arc's dependent in the source
    dependents: Indices  # in the target
    heads: Indices
    weights: Floats

    @classmethod
    def of(cls, bitext: Bitext, links: Links) -> "Projection":
        links = links.select(links.probability >= _LEAST_LINK)
        trust = links.probability**_SHARP * _as_a_word(bitext, links)
        starts = group_starts(links.source, len(bitext.lemmas))
        _, lower = members(starts, bitext.dependents)
        repeats, upper = members(starts, bitext.source.trees.heads[links.source[lower]])
        lower = lower[repeats]
        words, dependents, heads = links.source[lower], links.target[lower], links.target[upper]
        reach = np.array([_REACH.get(name, _OTHER_REACH) for name in RELATIONS]) * _REACH_SCALE
        distances = abs(dependents - heads)
        weights = trust[lower] * trust[upper] * (distances > 0)
        weights /= 1 + ((distances - 1) / reach[bitext.relations[words]]) ** 4
        copied = _copied(bitext, links)
        weights[copied[lower] & copied[upper]] *= _COPIED
        if bitext.source.confidence is not None:
            weights *= bitext.source.confidence[words] ** _CONFIDENCE
        kept = weights >= _LEAST_WEIGHT
        return cls(bitext, words[kept], dependents[kept], heads[kept], weights[kept])

    def arcs(self) -> Arcs:
        best, right, weights = self._votes(np.arange(len(self.words)))
        return Arcs(
            self.bitext.target.segments[self.heads[best]].astype(np.int32),
            self.bitext.relations[self.words[best]].astype(np.uint8),
            right.astype(np.float32),
            weights.astype(np.float32),
        )

    def examples(self) -> dict[str, Examples]:
        """For each of WALS's features of word order. The parts are the dependent, then its head."""
        roles = roles_of(self.bitext.source.trees)[self.words]
        placed = {
            feature: np.flatnonzero(roles == PATTERNS.index((feature, values[0])))
            for feature, values in VALUES.items()
        }
        examples = {"81A": self._clauses(placed["82A"], placed["83A"])}
        for feature in list(VALUES)[1:]:
            best, right, weights = self._votes(placed[feature])
            parts = np.stack([self.dependents[best], self.heads[best]], axis=1)
            examples[feature] = self._examples(feature, right > 0.5, parts, weights)
        return examples

    def _votes(self, placements: Indices) -> tuple[Indices, Floats, Floats]:
        """For each arc: its best placement on its likelier side, p(right), and its weight."""
        arcs, weights = numbered(self.words[placements]), self.weights[placements]
        after = self.dependents[placements] > self.heads[placements]
        total = sums(arcs, weights)
        right = sums(arcs, weights * after) / total
        best = placements[best_of(arcs, weights * (after == (right > 0.5)[arcs]))]
        # Two words that always come together may be linked either way round, and show nothing.
        weights = total.clip(max=1) * abs(2 * right - 1) ** _MARGIN
        words = self.words[best]
        weights = self._discounted(weights, words, self.bitext.source.trees.heads[words])
        kept = weights >= _LEAST_WEIGHT
        return best[kept], right[kept], weights[kept]

    def _clauses(self, subjects: Indices, objects: Indices) -> Examples:
        """The parts are the subject, the object and the verb."""
        verbs = self.bitext.source.trees.heads[self.words]
        objects = objects[np.argsort(verbs[objects], kind="stable")]
        repeats, found = members(
            group_starts(verbs[objects], len(self.bitext.lemmas)), verbs[subjects]
        )
        subjects, objects = subjects[repeats], objects[found]
        kept = self.heads[subjects] == self.heads[objects]
        kept &= self.dependents[subjects] != self.dependents[objects]
        subjects, objects = subjects[kept], objects[kept]
        weights = (
            np.sqrt(self.weights[subjects] * self.weights[objects])
            * np.minimum(self.weights[subjects], self.weights[objects]) ** 0.5
        )
        best = best_of(verbs[subjects], weights)
        subjects, objects = subjects[best], objects[best]
        parts = np.stack(
            [self.dependents[subjects], self.dependents[objects], self.heads[objects]], 1
        )
        orders = ["".join("SOV"[part] for part in order) for order in np.argsort(parts).tolist()]
        values = np.array([CLAUSE_ORDERS.index(order) for order in orders], np.uint8)
        weights = self._discounted(weights[best], self.words[objects], verbs[objects])
        return self._examples("81A", values, parts, weights)

    def _discounted(self, weights: Floats, dependents: Indices, heads: Indices) -> Floats:
        """A phrase that recurs counts by the square root of its count."""
        lemmas = self.bitext.lemmas
        kinds = lemmas[dependents] * len(RELATIONS) + self.bitext.relations[dependents]
        pairs = numbered(kinds * len(lemmas) + lemmas[heads])
        weights = weights / sums(pairs, weights)[pairs].clip(1) ** _PAIR_DISCOUNT
        for ends in (dependents, heads):
            kinds = numbered(lemmas[ends] * len(RELATIONS) + self.bitext.relations[dependents])
            weights = weights / np.where(
                self.bitext.content[ends], sums(kinds, weights)[kinds].clip(1) ** _LEMMA_DISCOUNT, 1
            )
        return weights

    def _examples(
        self, feature: str, values: np.ndarray, parts: Indices, weights: Floats
    ) -> Examples:
        target = self.bitext.target
        return Examples(
            VALUES[feature],
            values.astype(np.uint8),
            target.segments[parts[:, 0]].astype(np.int32),
            target.spans[parts],
            weights.astype(np.float32),
        )


def _as_a_word(bitext: Bitext, links: Links) -> Floats:
    """[links] How sure it is that a function word is linked to a word, and not to its ending.

    Finnish marks `in` on an adjective as well as on its noun, and that is no preposition.
    """
    types = bitext.target.types[links.target]
    pairs = numbered(bitext.lemmas[links.source] * len(bitext.target) + types)
    others = sums(pairs, links.probability)[pairs] - links.probability
    return np.where(
        bitext.content[links.source], 1, (others + 1e-9) / (others + _ESTABLISHED + 1e-9)
    )


def _copied(bitext: Bitext, links: Links) -> NDArray[np.bool_]:
    """[links] Words left as they are. A name or title left untranslated has the source's order."""
    index = {form: number for number, form in enumerate(bitext.target.vocabulary)}
    types = np.array([index.get(form.lower(), -1) for form in bitext.source.forms])
    return np.asarray(
        bitext.content[links.source] & (types[links.source] == bitext.target.types[links.target])
    )
