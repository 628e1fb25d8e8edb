"""Affixes, from how the target's words for one lemma differ."""

import numpy as np
from numpy.typing import NDArray

from typoscope.text.alignment.bitext import Bitext, Links
from typoscope.text.alignment.projection import examples_at
from typoscope.text.analysis import Feature
from typoscope.text.evidence import RELATIONS, Examples
from typoscope.text.runs import Indices, interned, numbered

AFFIXATION = ("Strong prefixing", "Strongly suffixing", "Little affixation")
# Spelling does not tell a case prefix from a clitic, and WALS calls most of them clitics.
CASE = ("Prepositional clitics", "Case suffixes", "No case affixes or adpositional clitics")
_SURE = 0.5
_STEM = 3  # letters


def inflection(bitext: Bitext, links: Links) -> Examples:
    """For 26A: any two nouns, or two verbs, of one lemma."""
    trees = bitext.source.trees
    lexemes, words = bitext.lemmas * 2 + trees.tagged("VERB"), trees.tagged("NOUN", "VERB")
    return _contrasts(bitext, links, AFFIXATION, words, lexemes, np.arange(len(lexemes)))


def declension(bitext: Bitext, links: Links) -> Examples:
    """For 51A: two nouns of one lemma and number, whose relations or adpositions differ."""
    source, roles = bitext.source, bitext.relations.copy()
    markers = bitext.dependents[bitext.related("case")[bitext.dependents]]
    roles[source.trees.heads[markers]] = len(RELATIONS) + bitext.lemmas[markers]
    nouns = source.trees.tagged("NOUN", "PROPN") & bitext.related("nsubj", "obj", "obl", "nmod")
    lexemes = bitext.lemmas * 2 + source.has(Feature.PLURAL)
    return _contrasts(bitext, links, CASE, nouns, lexemes, roles)


def _contrasts(
    bitext: Bitext,
    links: Links,
    values: tuple[str, ...],
    among: NDArray[np.bool_],
    lexemes: Indices,
    roles: Indices,
) -> Examples:
    """Each word is compared with the last of its lexeme, if that had another role.

    The `values` are for a form that only ends alike, for one that only begins alike, and for the
    same form again. The arrays are [source words], and both parts of an example are the word.
    """
    sure = links.select((links.probability > _SURE) & among[links.source])
    sure = sure.select(np.lexsort((sure.target, lexemes[sure.source])))
    lexemes, types = lexemes[sure.source], bitext.target.types[sure.target]
    same, begin, end = (
        np.diff(interned([form[part] for form in bitext.target.vocabulary])[1][types]) == 0
        for part in (slice(None), slice(_STEM), slice(-_STEM, None))
    )
    comparable = (np.diff(lexemes) == 0) & (np.diff(roles[sure.source]) != 0)
    kept = np.flatnonzero(comparable & (same | (begin != end)))
    value, lexeme = np.where(same, 2, begin)[kept], numbered(lexemes[kept])
    parts = np.stack([sure.target[kept + 1]] * 2, axis=1)
    return examples_at(bitext, values, value, parts, np.bincount(lexeme)[lexeme] ** -0.5)
