"""The dependents that are ordered alike.

A group is, roughly, a relation. A class is a group in one context: a tag, a kind of head, and
whether the dependent has an adposition or subordinator.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.tags import TAGS, universal_relation
from typoscope.galactic.variants.projectivized import ProjectivizedTrees

_EXTRAPOSED = "(extraposed)"
# Annotation guidelines, not grammar, decide which way these point. They keep their real order.
FIXED = (
    "appos", "conj", "fixed", "flat", "foreign", "goeswith", "list", "mwe", "name", "orphan",
    "parataxis", "punct", "remnant", "reparandum", "root", _EXTRAPOSED,
)  # fmt: skip
_IN_NOUN_PHRASES = ("acl", "amod", "case", "clf", "det", "nummod")
_UNDER_ANY_HEAD = ("advmod", "compound", "nmod")  # grouped apart when their head is a noun
_OWN_GROUPS = ("nmod:poss", "acl:relcl")
_PASSIVES = {"nsubjpass": "nsubj", "csubjpass": "csubj", "auxpass": "aux"}
_MAIN_VERB, _SUBORDINATE_VERB, _NOUN, _OTHER = np.arange(4, dtype=np.uint8)
_PER_TAG = 8
CONTEXTS = len(TAGS) * _PER_TAG


@dataclass(frozen=True, eq=False)
class Classes:
    of_words: NDArray[np.uint16]  # [words]
    groups: NDArray[np.int64]  # [classes]
    contexts: NDArray[np.int64]  # [classes]
    relations: tuple[str, ...]  # [groups], universal
    nominal: NDArray[np.bool_]  # [groups], part of the noun phrase and not of the clause

    @classmethod
    def of(cls, projective: ProjectivizedTrees) -> Self:
        trees = projective.trees
        spellings = [*map(_group_name, trees.relation_names), _EXTRAPOSED]
        names, numbers = np.unique(spellings, return_inverse=True)
        # Arrays over words have narrow types, for there may be tens of millions.
        numbers = numbers.astype(np.int32)
        extraposed = projective.extraposed & ~trees.labelled("punct")
        name_of = np.where(extraposed, numbers[-1], numbers[trees.relations])
        main = trees.labelled("root", "conj", "parataxis")
        verb, noun = trees.tagged("VERB", "AUX"), trees.tagged("NOUN", "PROPN", "PRON", "NUM")
        kinds = np.select([verb & main, verb, noun], [_MAIN_VERB, _SUBORDINATE_VERB, _NOUN], _OTHER)
        marked = np.zeros(trees.words + 1, np.bool_)  # The last cell is for NO_HEAD.
        marked[trees.heads[trees.labelled("case", "mark")]] = True
        context_of = trees.tags.astype(np.int16) * _PER_TAG + 2 * kinds[projective.lifted_heads]
        under_noun = trees.labelled(*_UNDER_ANY_HEAD) & noun[projective.lifted_heads] & ~extraposed
        groups, group_of = _numbered(2 * name_of + under_noun)
        classes, class_of = _numbered(group_of * CONTEXTS + context_of + marked[:-1])
        relations = tuple(universal_relation(str(name)) for name in names[groups // 2])
        nominal = np.isin(relations, _IN_NOUN_PHRASES) | (groups % 2 == 1)
        of_words = class_of.astype(np.uint16)
        return cls(of_words, classes // CONTEXTS, classes % CONTEXTS, relations, nominal)

    @property
    def tags(self) -> NDArray[np.int64]:
        """[classes]"""
        return self.contexts // _PER_TAG

    def named(self, *relations: str) -> NDArray[np.bool_]:
        """[groups]"""
        return np.isin(self.relations, relations)


def _numbered(keys: NDArray[np.int32]) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """The distinct keys and each word's place among them, as `np.unique` but with no sorting."""
    present = np.zeros(keys.max() + 1, np.bool_)
    present[keys] = True
    return np.flatnonzero(present), (present.cumsum(dtype=np.int32) - 1)[keys]


def _group_name(label: str) -> str:
    relation = universal_relation(label)
    return label if label in _OWN_GROUPS else _PASSIVES.get(relation, relation)
