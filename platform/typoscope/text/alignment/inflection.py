"""Prefixing and suffixing (26A), from how the target's words for one lemma differ."""

import numpy as np

from typoscope.text.alignment.bitext import Bitext, Links
from typoscope.text.alignment.projection import examples_at
from typoscope.text.evidence import Examples
from typoscope.text.runs import interned, numbered

AFFIXATION = ("Strong prefixing", "Strongly suffixing", "Little affixation")
_SURE = 0.5
_STEM = 3  # letters


def inflection(bitext: Bitext, links: Links) -> Examples:
    """Each noun or verb is compared with the one that was last linked to the same lemma.

    Two forms that only end alike show a prefix, and two that only begin alike a suffix. The same
    form again shows no affix. Both parts of an example are the word.
    """
    trees, forms = bitext.source.trees, bitext.target.vocabulary
    sure = links.select((links.probability > _SURE) & trees.tagged("NOUN", "VERB")[links.source])
    lemmas = (bitext.lemmas * 2 + trees.tagged("VERB"))[sure.source]
    order = np.lexsort((bitext.source_passages[sure.source], lemmas))
    lemmas, words = lemmas[order], sure.target[order]
    types = bitext.target.types[words]
    same, begin, end = (
        np.diff(interned([form[part] for form in forms])[1][types]) == 0
        for part in (slice(None), slice(_STEM), slice(-_STEM, None))
    )
    kept = np.flatnonzero((np.diff(lemmas) == 0) & (same | (begin != end)))
    value, lemma = np.where(same, 2, begin)[kept], numbered(lemmas[kept])
    parts = np.stack([words[kept + 1]] * 2, axis=1)
    return examples_at(bitext, AFFIXATION, value, parts, np.bincount(lemma)[lemma] ** -0.5)
