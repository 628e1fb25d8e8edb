"""A text beside its analysed translation, cut into the passages within which words are linked."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import NO_HEAD
from typoscope.core.tags import TAGS, universal_relation
from typoscope.text.analysis import Analysis
from typoscope.text.evidence import RELATIONS
from typoscope.text.runs import Floats, Indices, group_starts, interned, numbered
from typoscope.text.words import Words

CONTENT_TAGS = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM")
MAX_PASSAGE_WORDS = 400
_STEM = 20
_LONG_SEGMENT = 30  # source words; a shorter segment is left whole
_SLACK = 1.5  # between two breaks that match, in characters, over the root of the segment's length
_PAUSES = frozenset(";:\u061b\u1364\uff1b\uff1a")
_RENAMED = {"dobj": "obj", "nsubjpass": "nsubj", "csubjpass": "csubj", "auxpass": "aux"}
_RENAMED |= {"mwe": "fixed", "name": "flat", "neg": "advmod"}  # since UD v1


@dataclass(frozen=True, eq=False)
class Links:
    """Source words and the target words that may translate them. Arrays are [links], by source."""

    source: Indices
    target: Indices
    probability: Floats

    def select(self, keep: NDArray[np.bool_] | Indices) -> "Links":
        return Links(self.source[keep], self.target[keep], self.probability[keep])


@dataclass(frozen=True, eq=False)
class Bitext:
    """The source is the analysed translation, and the target is the text under study."""

    source: Analysis
    target: Words
    source_starts: Indices  # [passages + 1], each one's first word, then the word count
    target_starts: Indices

    @classmethod
    def of(cls, source: Analysis, target: Words) -> "Bitext":
        """Long segments are cut where both sides end a sentence at about the same place."""
        segments = source.segment_of_word()
        starts = group_starts(segments, len(target.segment_starts) - 1)
        pauses = np.flatnonzero([form in _PAUSES for form in source.forms])
        ours = np.setdiff1d(np.union1d(source.trees.starts, pauses + 1), starts)
        ours = ours[np.diff(starts)[segments[ours]] > _LONG_SEGMENT]
        pauses = np.flatnonzero(np.isin(target.vocabulary, list(_PAUSES))[target.types])
        theirs = np.setdiff1d(np.union1d(target.sentence_starts, pauses + 1), target.segment_starts)
        if len(ours) and len(theirs):
            here, lengths = _places(ours, starts, source.spans)
            there, _ = _places(theirs, target.segment_starts, target.spans)
            nearest = _nearest(here, there)
            matched = (_nearest(there, here)[nearest] == np.arange(len(ours))) & (
                abs(here - there[nearest]) < np.minimum(_SLACK / np.sqrt(lengths), 0.5)
            )
            ours, theirs = ours[matched], theirs[nearest[matched]]
        else:
            ours = theirs = np.zeros(0, np.int64)
        return cls(
            source,
            target,
            np.sort(np.concatenate([starts, ours])),
            np.sort(np.concatenate([target.segment_starts, theirs])),
        )

    @property
    def passages(self) -> int:
        return len(self.source_starts) - 1

    @cached_property
    def source_passages(self) -> Indices:
        """[source words]"""
        return np.repeat(np.arange(self.passages), np.diff(self.source_starts))

    @cached_property
    def target_passages(self) -> Indices:
        """[target words]"""
        return np.repeat(np.arange(self.passages), np.diff(self.target_starts))

    @cached_property
    def usable(self) -> NDArray[np.bool_]:
        """[passages] Those with words on both sides, and not too many."""
        lengths = np.diff([self.source_starts, self.target_starts])
        return np.asarray(((lengths > 0) & (lengths <= MAX_PASSAGE_WORDS)).all(axis=0))

    @cached_property
    def content(self) -> NDArray[np.bool_]:
        """[source words]"""
        return self.source.trees.tagged(*CONTENT_TAGS)

    @cached_property
    def lemmas(self) -> Indices:
        """[source words] A function word has one for each of its tags, as `to` and `that` need."""
        lemmas = interned([lemma[:_STEM] for lemma in self.source.lemmas])[1]
        tags = np.where(self.content, len(TAGS), self.source.trees.tags)
        return numbered(lemmas * (len(TAGS) + 1) + tags)

    @cached_property
    def relations(self) -> Indices:
        """[source words] Into RELATIONS."""
        trees = self.source.trees
        names = [_RENAMED.get(name, name) for name in map(universal_relation, trees.relation_names)]
        numbers = [RELATIONS.index(name if name in RELATIONS else "dep") for name in names]
        return np.array(numbers, np.int64)[trees.relations]

    @cached_property
    def dependents(self) -> Indices:
        """The source words whose head is in their own passage."""
        heads, passages = self.source.trees.heads, self.source_passages
        return np.flatnonzero((heads != NO_HEAD) & (passages[heads] == passages))


def _places(words: Indices, starts: Indices, spans: NDArray[np.int32]) -> tuple[Floats, Indices]:
    """Where words begin, as twice their segment plus a share of its length; and those lengths."""
    segments = np.searchsorted(starts, words, "right") - 1
    lengths = spans[starts[segments + 1] - 1, 1].astype(np.int64).clip(1)
    return 2 * segments + spans[words, 0] / lengths, lengths


def _nearest(places: Floats, among: Floats) -> Indices:
    return np.searchsorted((among[:-1] + among[1:]) / 2, places)
