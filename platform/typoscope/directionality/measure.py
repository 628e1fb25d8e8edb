"""Directionalities and word order, counted from gold trees."""

import logging
from collections import Counter
from dataclasses import dataclass

import numpy as np

from typoscope.core.corpus import Treebank
from typoscope.core.errors import listing
from typoscope.core.tags import UD_RELATIONS, universal_relation
from typoscope.directionality.gold import Directions
from typoscope.directionality.word_order import count_patterns, word_order
from typoscope.formats.storage import Address
from typoscope.formats.tagged.conllu import read_treebank
from typoscope.formats.treebanks import find_corpora

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class MeasuredRelation:
    right: float  # the share of dependents that follow their head
    count: int


@dataclass(frozen=True)
class Measurement:
    corpus: str
    sentences: int
    words: int
    relations: dict[str, MeasuredRelation]  # the most frequent first
    word_order: dict[str, str]  # by WALS feature


def measure(*corpora: Address, subtypes: bool = False) -> list[Measurement]:
    """Measure each corpus: a CoNLL-U file, a folder, or `-` for standard input."""
    found = [entry for corpus in corpora for entry in find_corpora(corpus).items()]
    measurements = []
    for name, files in found:
        treebank = read_treebank(*files)
        _name_other_relations(name, treebank)
        gold = Directions.count(treebank, "subtypes" if subtypes else "universal")
        rows = zip(gold.relations, gold.right[0].tolist(), gold.totals[0].tolist(), strict=True)
        relations = {
            relation: MeasuredRelation(right, count)
            for relation, right, count in sorted(rows, key=lambda row: -row[2])
        }
        orders = word_order(count_patterns(treebank))
        measurements.append(
            Measurement(name, treebank.sentences, treebank.words, relations, orders)
        )
    return measurements


def _name_other_relations(name: str, treebank: Treebank) -> None:
    sizes = np.bincount(treebank.relations, minlength=len(treebank.relation_names))
    others = Counter[str]()
    for relation, size in zip(treebank.relation_names, sizes.tolist(), strict=True):
        if universal_relation(relation) not in UD_RELATIONS:
            others[universal_relation(relation)] += size
    if others:
        logger.warning(
            "%s: %s of %s words have relations that are not UD's: %s. Word order is counted only "
            "from UD's relations, so a feature may be missing or rest on a part of the text. "
            "Convert the trees to Universal Dependencies, or use `predict`, which reads only tags.",
            *(name, f"{others.total():,}", f"{treebank.words:,}"),
            listing(relation for relation, _ in others.most_common()),
        )
