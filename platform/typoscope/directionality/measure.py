"""Directionalities and word order, counted from gold trees."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from typoscope.core.corpus import Treebank
from typoscope.core.errors import listing
from typoscope.core.results import Record, Result, Results
from typoscope.core.tags import UD_RELATIONS, universal_relation
from typoscope.directionality.gold import Directions
from typoscope.directionality.word_order import count_patterns, word_order
from typoscope.formats.storage import Address, is_address
from typoscope.formats.tagged.conllu import read_treebank
from typoscope.formats.tagged.objects import CorpusObject, corpus_name, treebank_of
from typoscope.formats.treebanks import find_corpora

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class MeasuredRelation:
    """The arcs of one relation."""

    right: float  # the share of dependents that follow their head
    count: int


@dataclass(frozen=True, repr=False)
class Measurement(Result):
    """What one treebank's trees show. `to_frame()` has a row for each relation."""

    corpus: str
    sentences: int
    words: int
    relations: dict[str, MeasuredRelation]  # the most frequent first
    word_order: dict[str, str]  # by WALS feature

    def records(self) -> list[Record]:
        return [
            {"corpus": self.corpus, "relation": name, **asdict(relation)}
            for name, relation in self.relations.items()
        ]

    def _summary(self) -> str:
        return f"{self.corpus}: {self.sentences:,} sentences, {len(self.relations)} relations"


def measure(*corpora: "Address | CorpusObject", subtypes: bool = False) -> Results[Measurement]:
    """Count directionalities and word order from gold trees, with one result for each treebank.

    Args:
        *corpora: Each is a CoNLL-U file, a folder, `-` for standard input, what `synthesize`
            returns, conllu's TokenLists, parsed spaCy or Stanza documents, or a data frame with
            the columns id, upos, head and deprel.
        subtypes: Whether to keep a subtype such as `nmod:poss` apart from `nmod`.
    """
    return Results(_measured(name, treebank, subtypes) for name, treebank in _read(corpora))


def _read(corpora: Sequence["Address | CorpusObject"]) -> Iterator[tuple[str, Treebank]]:
    """One at a time, since a whole release may not fit in memory."""
    for number, corpus in enumerate(corpora, start=1):
        if is_address(corpus):
            for name, files in find_corpora(corpus).items():
                yield name, read_treebank(*files)
        else:
            name = corpus_name(corpus, number)
            yield name, treebank_of(corpus, name)


def _measured(name: str, treebank: Treebank, subtypes: bool) -> Measurement:
    _name_other_relations(name, treebank)
    gold = Directions.count(treebank, "subtypes" if subtypes else "universal")
    rows = zip(gold.relations, gold.right[0].tolist(), gold.totals[0].tolist(), strict=True)
    relations = {
        relation: MeasuredRelation(right, count)
        for relation, right, count in sorted(rows, key=lambda row: -row[2])
    }
    orders = word_order(count_patterns(treebank))
    return Measurement(name, treebank.sentences, treebank.words, relations, orders)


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
