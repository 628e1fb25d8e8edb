"""The source's arcs, carried along the links into the target's order."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from typoscope.core.tags import TAG_INDEX
from typoscope.directionality.word_order import CLAUSE_ORDERS, PATTERNS, VALUES, roles_of
from typoscope.text.alignment.bitext import Bitext, Links
from typoscope.text.evidence import RELATIONS, Arcs, Examples
from typoscope.text.runs import Floats, Indices, best_of, group_starts, members, numbered, sums

_LEAST_LINK = 0.05
_LEAST_WEIGHT = 0.01
# The gap in words at which two linked words are as likely to be unrelated as to form the arc.
_REACH = dict.fromkeys(RELATIONS, 15.0)
_REACH |= dict.fromkeys(("acl", "appos", "iobj", "mark", "obj", "xcomp"), 9.0)
_REACH |= dict.fromkeys(("advmod", "aux", "case", "cc", "cop", "nmod"), 6.0)
_REACH |= dict.fromkeys(("amod", "compound", "det", "fixed", "flat", "nummod"), 4.0)
# Dependents that may stand in for their head, and those that lie outside all of the others.
_INNER = (
    "advmod", "amod", "compound", "det", "flat", "nmod", "nsubj", "nummod", "obj", "obl", "xcomp",
)  # fmt: skip
_OUTER = ("case", "cc", "mark")
_STAND_IN = 0.5
_ESTABLISHED = 0.5
_UNTRANSLATED = 0.2
_POSSESSION, _OF_POSSESSION = "have", 0.2  # Many languages say `to me is`, or `I am with`.
_NOUN_PHRASES = ("everybody", "everyone", "everything")  # mostly `each person`, `all things`


@dataclass(frozen=True, eq=False)
class Projection:
    """Every way in which a source arc may lie in the target. Arrays are [placements]."""

    bitext: Bitext
    words: Indices  # the arc's dependent in the source
    dependents: Indices  # in the target
    heads: Indices
    weights: Floats

    @classmethod
    def of(cls, bitext: Bitext, links: Links) -> "Projection":
        links = links.select(links.probability >= _LEAST_LINK)
        trust = links.probability * _as_a_word(bitext, links)
        starts = group_starts(links.source, len(bitext.lemmas))
        arcs, ours, theirs, shares = _witnesses(bitext, sums(links.source, trust, len(starts) - 1))
        ways, lower = members(starts, ours)
        repeats, upper = members(starts, theirs[ways])
        lower, ways = lower[repeats], ways[repeats]
        words, dependents, heads = arcs[ways], links.target[lower], links.target[upper]
        weights = trust[lower] * trust[upper] * shares[ways] * _reliability(bitext)[words]
        reach = np.array([_REACH[name] for name in RELATIONS])[bitext.relations[words]]
        weights *= (dependents != heads) / (1 + ((abs(dependents - heads) - 1) / reach) ** 4)
        copied = _untranslated(bitext, links)
        weights[copied[lower] & copied[upper]] *= _UNTRANSLATED
        kept = weights >= _LEAST_WEIGHT
        return cls(bitext, words[kept], dependents[kept], heads[kept], weights[kept])

    def arcs(self) -> Arcs:
        best, right, weights = self.votes(np.arange(len(self.words)))
        return Arcs(
            self.bitext.target.segments[self.heads[best]].astype(np.int32),
            self.bitext.relations[self.words[best]].astype(np.uint8),
            right.astype(np.float32),
            weights.astype(np.float32),
        )

    def examples(self) -> dict[str, Examples]:
        """For each of WALS's features of word order. The parts are the dependent and its head."""
        trees, phrases = self.bitext.source.trees, self.bitext.with_lemma(*_NOUN_PHRASES)
        trees = replace(trees, tags=np.where(phrases, TAG_INDEX["NOUN"], trees.tags))
        roles = roles_of(trees)[self.words]
        placed = {
            feature: np.flatnonzero(roles == PATTERNS.index((feature, values[0])))
            for feature, values in VALUES.items()
            if len(values) == 2
        }
        examples = {"81A": self._clauses(placed["82A"], placed["83A"])}
        for feature, placements in placed.items():
            best, right, weights = self.votes(placements)
            parts = np.stack([self.dependents[best], self.heads[best]], axis=1)
            examples[feature] = examples_at(
                self.bitext, VALUES[feature], right > 0.5, parts, weights
            )
        return examples

    def votes(self, placements: Indices) -> tuple[Indices, Floats, Floats]:
        """For each arc: its best placement on its likelier side, p(right), and its weight."""
        arcs, weights = numbered(self.words[placements]), self.weights[placements]
        after = self.dependents[placements] > self.heads[placements]
        total = sums(arcs, weights)
        right = sums(arcs, weights * after) / total
        best = placements[best_of(arcs, weights * (after == (right > 0.5)[arcs]))]
        # Two words that always come together may be linked either way round, and show nothing.
        weights = total.clip(max=1) * (2 * right - 1) ** 2
        weights = discounted(self.bitext, self.words[best], weights)
        kept = weights >= _LEAST_WEIGHT
        return best[kept], right[kept], weights[kept]

    def _clauses(self, subjects: Indices, objects: Indices) -> Examples:
        """The parts are the subject, the object and the verb."""
        verbs = self.bitext.source.trees.heads[self.words]
        objects = objects[np.argsort(verbs[objects], kind="stable")]
        starts = group_starts(verbs[objects], len(self.bitext.lemmas))
        repeats, found = members(starts, verbs[subjects])
        subjects, objects = subjects[repeats], objects[found]
        kept = self.heads[subjects] == self.heads[objects]
        kept &= self.dependents[subjects] != self.dependents[objects]
        subjects, objects = subjects[kept], objects[kept]
        weaker, stronger = np.sort([self.weights[subjects], self.weights[objects]], axis=0)
        weights = weaker * np.sqrt(stronger)  # The verb's link is a factor of both.
        best = best_of(verbs[subjects], weights)
        subjects, objects = subjects[best], objects[best]
        parts = np.stack(
            [self.dependents[subjects], self.dependents[objects], self.heads[objects]]
        ).T
        orders = ["".join("SOV"[part] for part in order) for order in np.argsort(parts).tolist()]
        value = np.array([CLAUSE_ORDERS.index(order) for order in orders])
        weights = discounted(self.bitext, self.words[objects], weights[best])
        return examples_at(self.bitext, CLAUSE_ORDERS, value, parts, weights)


def examples_at(
    bitext: Bitext,
    values: tuple[str, ...],
    value: NDArray[np.bool_] | Indices,
    parts: Indices,
    weights: Floats,
) -> Examples:
    """`parts` [examples, parts] are words of the target."""
    return Examples(
        values,
        value.astype(np.uint8),
        bitext.target.segments[parts[:, 0]].astype(np.int32),
        bitext.target.spans[parts],
        weights.astype(np.float32),
    )


def discounted(bitext: Bitext, dependents: Indices, weights: Floats) -> Floats:
    """The weights of these source arcs, so that a phrase counts by the root of its frequency."""
    lemmas, heads = bitext.lemmas, bitext.source.trees.heads[dependents]
    kinds = lemmas[dependents] * len(RELATIONS) + bitext.relations[dependents]
    phrases = numbered(kinds * len(lemmas) + lemmas[heads])
    return weights / np.sqrt(sums(phrases, weights)[phrases].clip(1))


def _witnesses(bitext: Bitext, linked: Floats) -> tuple[Indices, Indices, Indices, Floats]:
    """Arcs, two source words whose order in the target would show each one's side, and a weight.

    A phrase lies on one side of its head, so its other words may stand in for an unlinked one.
    """
    arcs, heads = bitext.dependents, bitext.source.trees.heads
    inner = arcs[bitext.related(*_INNER)[arcs] & (linked[arcs] > 0)]
    inner = inner[np.argsort(heads[inner], kind="stable")]
    starts = group_starts(heads[inner], len(linked))
    spare = (
        _STAND_IN * (1 - linked).clip(0) / sums(heads[inner], linked[inner], len(linked)).clip(1)
    )
    owners, found = members(starts, arcs)
    phrases, for_dependents = arcs[owners], inner[found]
    markers = arcs[bitext.related(*_OUTER)[arcs]]
    owners, found = members(starts, heads[markers])
    markers, for_heads = markers[owners], inner[found]
    return (
        np.concatenate([arcs, phrases, markers]),
        np.concatenate([arcs, for_dependents, markers]),
        np.concatenate([heads[arcs], heads[phrases], for_heads]),
        np.concatenate([np.ones(len(arcs)), spare[phrases], spare[heads[markers]]]),
    )


def _reliability(bitext: Bitext) -> Floats:
    """[source words] How far each one's arc is right, and likely to be kept in translation."""
    source = bitext.source
    weights = np.where(bitext.with_lemma(_POSSESSION)[source.trees.heads], _OF_POSSESSION, 1.0)
    return weights if source.confidence is None else weights * source.confidence


def _as_a_word(bitext: Bitext, links: Links) -> Floats:
    """[links] A function word counts once it has met the same whole word elsewhere.

    Finnish marks `in` on an adjective as well as on its noun, and that is no preposition.
    """
    types = bitext.target.types[links.target]
    pairs = numbered(bitext.lemmas[links.source] * len(bitext.target) + types)
    others = (sums(pairs, links.probability)[pairs] - links.probability).clip(0)
    return np.where(bitext.content[links.source], 1, others / (others + _ESTABLISHED))


def _untranslated(bitext: Bitext, links: Links) -> NDArray[np.bool_]:
    """[links] Names and titles left as they are, which keep the source's order."""
    index = {form: number for number, form in enumerate(bitext.target.vocabulary)}
    types = np.array([index.get(form.lower(), -1) for form in bitext.source.forms])
    content = bitext.content[links.source]
    same = content & (types[links.source] == bitext.target.types[links.target])
    # Where most words are the same, the languages share them.
    return np.asarray(same & (2 * links.probability[same].sum() < links.probability[content].sum()))
