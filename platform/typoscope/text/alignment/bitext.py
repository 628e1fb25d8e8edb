"""A text beside its analysed translation, cut into the passages within which words are linked."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import NO_HEAD
from typoscope.core.tags import TAGS, universal_relation
from typoscope.text.analysis import Analysis
from typoscope.text.evidence import RELATIONS
from typoscope.text.runs import Floats, Indices, group_starts, interned, numbered, sums
from typoscope.text.words import Words

CONTENT_TAGS = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM")
MAX_PASSAGE_WORDS = 400
_STEM = 6  # letters, so that `protect` and `protection` are not two rare lemmas
_COMMAS = frozenset(",\u060c\u104a\u1363\u3001\uff0c")
_LONG_PASSAGE = 30  # source words; a shorter passage is left whole
_SLACK = 1.0  # characters between two breaks that match, over the root of the passage's length
_PAUSES = frozenset(";:\u061b\u1364\uff1b\uff1a")
_RENAMED = {"dobj": "obj", "nsubjpass": "nsubj", "csubjpass": "csubj", "auxpass": "aux"}
_RENAMED |= {"mwe": "fixed", "name": "flat", "neg": "advmod"}  # since UD v1


class Candidates(NamedTuple):
    """Pairs of words that may be linked. A pair may be found more than once."""

    source: Indices
    target: Indices
    ratios: Floats  # how much likelier the target word is as the source word's than by chance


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
        """Long segments are cut where both sides end a sentence or clause at about one place."""
        starts = group_starts(source.segment_of_word(), len(target.segment_starts) - 1)
        bitext = cls(source, target, starts, target.segment_starts)
        for marks in (_PAUSES, _COMMAS):
            ours = np.flatnonzero([form in marks for form in source.forms]) + 1
            theirs = (
                np.flatnonzero(
                    np.array([form in marks for form in target.vocabulary], bool)[target.types]
                )
                + 1
            )
            bitext = bitext._cut(
                np.union1d(source.trees.starts, ours), np.union1d(target.sentence_starts, theirs)
            )
        return bitext

    def _cut(self, ours: Indices, theirs: Indices) -> "Bitext":
        """At those breaks of long passages that have a partner on the other side."""
        ours, theirs = (
            np.setdiff1d(ours, self.source_starts),
            np.setdiff1d(theirs, self.target_starts),
        )
        ours = ours[np.diff(self.source_starts)[self.source_passages[ours]] > _LONG_PASSAGE]
        if not (len(ours) and len(theirs)):
            return self
        here, lengths = _places(ours, self.source_starts, self.source.spans)
        there, _ = _places(theirs, self.target_starts, self.target.spans)
        nearest = _nearest(here, there)
        matched = _nearest(there, here)[nearest] == np.arange(len(ours))
        matched &= abs(here - there[nearest]) < np.minimum(_SLACK / np.sqrt(lengths), 0.5)
        return replace(
            self,
            source_starts=np.sort(np.append(self.source_starts, ours[matched])),
            target_starts=np.sort(np.append(self.target_starts, theirs[nearest[matched]])),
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
    def occurrences(self) -> Floats:
        """[lemmas] In the usable passages."""
        return sums(self.lemmas, self.usable[self.source_passages])

    def with_lemma(self, *lemmas: str) -> NDArray[np.bool_]:
        """[source words]"""
        return np.array([lemma in lemmas for lemma in self.source.lemmas], bool)

    def related(self, *relations: str) -> NDArray[np.bool_]:
        """[source words] Those that have one of these RELATIONS."""
        return np.isin(RELATIONS, relations)[self.relations]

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
    """Where words begin, as twice their passage plus a share of its length; and those lengths."""
    passages = np.searchsorted(starts, words, "right") - 1
    firsts = spans[starts[passages], 0].astype(np.int64)
    lengths = (spans[starts[passages + 1] - 1, 1] - firsts).clip(1)
    return 2 * passages + (spans[words, 0] - firsts) / lengths, lengths


def _nearest(places: Floats, among: Floats) -> Indices:
    return np.searchsorted((among[:-1] + among[1:]) / 2, places)
