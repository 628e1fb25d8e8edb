"""Which nouns of a treebank are genitives, as WALS's feature 86A means the word.

UD has no one label for them: `nmod` covers both *the roof of the house* and *the house on the
hill*, and treebanks differ in which possessors get a subtype.
"""

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import NO_HEAD, Treebank

_POSSESSORS = (
    *("nmod:poss", "nmod:gen", "nmod:att", "nmod:gobj", "nmod:gsubj"),
    *("nmod:smixut", "compound:smixut"),  # the Hebrew construct state
)
_GENERAL = 1 / 3  # of a noun's adpositional modifiers: English `of` marks more, Swedish `av` fewer


def genitives(trees: Treebank) -> NDArray[np.bool_]:
    """[words] Nouns that modify a noun as its possessor, or through the genitive adposition."""
    nouns = trees.tagged("NOUN", "PROPN") & (trees.heads != NO_HEAD)
    modifiers = nouns & trees.tagged("NOUN")[trees.heads]
    labelled = modifiers & trees.labelled(*_POSSESSORS)
    plain = modifiers & (np.array(trees.relation_names) == "nmod")[trees.relations]
    markers = _markers(trees)
    bare, marked = plain & (markers < 0), plain & (markers >= 0)
    of_verbs = nouns & trees.tagged("VERB")[trees.heads]
    adpositional = marked & (markers == _genitive_marker(markers[marked], markers[of_verbs]))
    if labelled.sum() <= bare.sum():
        return labelled | bare | adpositional
    # The treebank has set its possessors apart, and only a very general adposition adds to them.
    return labelled | adpositional if adpositional.sum() > _GENERAL * marked.sum() else labelled


def _genitive_marker(under_nouns: NDArray[np.int64], under_verbs: NDArray[np.int64]) -> int:
    """The commonest marker of those that serve nouns more often than verbs, or -1."""
    kinds, counts = np.unique(under_nouns, return_counts=True)
    adverbial = np.bincount(
        np.searchsorted(kinds, under_verbs[np.isin(under_verbs, kinds)]), minlength=len(kinds)
    )
    adnominal = counts * (counts > adverbial)
    return int(kinds[adnominal.argmax()]) if adnominal.any() else -1


def _markers(trees: Treebank) -> NDArray[np.int64]:
    """[words] The case marker that each governs, or -1 if it has none."""
    words = np.flatnonzero(trees.labelled("case") & (trees.heads != NO_HEAD))
    markers = np.full(trees.words, -1)
    markers[trees.heads[words]] = 0 if trees.case_markers is None else trees.case_markers[words]
    return markers
