"""Affixes, from how the target's words for one lemma differ."""

import numpy as np
from numpy.typing import NDArray

from typoscope.text.alignment.affixes import NEGATION, negating
from typoscope.text.alignment.bitext import Bitext, Links
from typoscope.text.alignment.projection import examples_at
from typoscope.text.analysis import Feature
from typoscope.text.evidence import RELATIONS, Examples
from typoscope.text.runs import Floats, Indices, interned, numbered, sums

AFFIXATION = ("Strong prefixing", "Strongly suffixing", "Little affixation")
# Spelling does not tell a case prefix from a clitic, and WALS calls most of them clitics.
CASE = ("Prepositional clitics", "Case suffixes", "No case affixes or adpositional clitics")
_SURE = 0.5
_STEM = 3  # letters
_SAME = 2
_NEGATIVE = 0.5  # Two forms of a verb differ for other reasons too.


def inflection(bitext: Bitext, links: Links) -> Examples:
    """For 26A: any two nouns, or two verbs, of one lemma."""
    trees = bitext.source.trees
    lexemes, words = bitext.lemmas * 2 + trees.tagged("VERB"), trees.tagged("NOUN", "VERB")
    places = np.arange(len(lexemes))
    return examples_at(bitext, AFFIXATION, *_contrasts(bitext, links, words, lexemes, places))


def declension(bitext: Bitext, links: Links) -> Examples:
    """For 51A: two nouns of one lemma and number, whose relations or adpositions differ."""
    source, roles = bitext.source, bitext.relations.copy()
    markers = bitext.dependents[bitext.related("case")[bitext.dependents]]
    roles[source.trees.heads[markers]] = len(RELATIONS) + bitext.lemmas[markers]
    nouns = source.trees.tagged("NOUN", "PROPN") & bitext.related("nsubj", "obj", "obl", "nmod")
    lexemes = bitext.lemmas * 2 + source.has(Feature.PLURAL)
    return examples_at(bitext, CASE, *_contrasts(bitext, links, nouns, lexemes, roles))


def negative_forms(bitext: Bitext, links: Links) -> Examples:
    """For 143A: a verb whose negator has no link, beside the same verb where it is not negated.

    This finds an affix that lies inside others, as in Turkish.
    """
    trees, words = bitext.source.trees, len(bitext.lemmas)
    negators = bitext.dependents[negating(bitext)[bitext.dependents]]
    free = sums(links.source, links.probability, words)[negators] > _SURE
    verbs, negated = trees.tagged("VERB").copy(), np.zeros(words, np.int64)
    verbs[trees.heads[negators[free]]], negated[trees.heads[negators]] = False, 1
    value, parts, weights = _contrasts(bitext, links, verbs, bitext.lemmas, negated)
    kept = value != _SAME
    return examples_at(bitext, NEGATION, 2 + value[kept], parts[kept], _NEGATIVE * weights[kept])


def _contrasts(
    bitext: Bitext,
    links: Links,
    among: NDArray[np.bool_],
    lexemes: Indices,
    roles: Indices,
) -> tuple[Indices, Indices, Floats]:
    """Each word is compared with the last of its lexeme, if that had another role.

    The arguments are [source words]. The results are the examples' values, parts and weights.
    A value is 0 for forms that only end alike, 1 for those that only begin alike, or _SAME. Both
    parts are the word with the greater role.
    """
    sure = links.select((links.probability > _SURE) & among[links.source])
    sure = sure.select(np.lexsort((sure.target, lexemes[sure.source])))
    lexemes, types = lexemes[sure.source], bitext.target.types[sure.target]
    same, begin, end = (
        np.diff(interned([form[part] for form in bitext.target.vocabulary])[1][types]) == 0
        for part in (slice(None), slice(_STEM), slice(-_STEM, None))
    )
    change = np.diff(roles[sure.source])
    kept = np.flatnonzero((np.diff(lexemes) == 0) & (change != 0) & (same | (begin != end)))
    value, lexeme = np.where(same, _SAME, begin)[kept], numbered(lexemes[kept])
    parts = np.stack([sure.target[kept + (change[kept] > 0)]] * 2, axis=1)
    return value, parts, np.bincount(lexeme)[lexeme].astype(np.float64) ** -0.5
