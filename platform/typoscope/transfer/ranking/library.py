"""The summaries that a model keeps: of UD's treebanks, and of texts in hundreds of languages."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from typoscope.transfer.ranking.languages import Language
from typoscope.transfer.ranking.similarities import (
    SIMILARITIES,
    TAG_SMOOTHING,
    similarities,
    spelling_similarity,
)
from typoscope.transfer.ranking.spelling import Spelling
from typoscope.transfer.ranking.summaries import Floats, Summary, View
from typoscope.transfer.text import RELATIONS

SAME_SPELLING = 0.7  # Two texts that are less alike are not taken to be in one language.
TRAITS = ("familiar", "head-final", "Latin")

_SOURCE_PRIOR = 0.02  # In a near tie, a text is in Standard Arabic, and not in one of its dialects.
_FAMILIAR = 0.4, 0.8  # the likeness to a language of the encoder's at which that is 0 and 1
_HEAD_FINAL = 0.1, 0.9
_OBJ, _CASE = (list(RELATIONS).index(relation) for relation in ("obj", "case"))
_SMOOTHING = {"same side": 20, "kinship": 10, "nearness": 2}  # which neighbours stand in


@dataclass(frozen=True, eq=False)
class Library:
    summaries: Sequence[Summary]  # each with its language; a treebank's before a text's
    sources: Mapping[str, int | None]  # the default candidates by key, with their sentences
    pretrained: frozenset[str]  # the keys of the languages that the tagger's encoder has seen

    def of_language(self, key: str) -> list[Summary]:
        return self._by_language.get(key, [])

    def candidate(self, key: str, sentences: int | None) -> Summary:
        """A language as a source, with what its summary lacks estimated from similar languages."""
        summaries = self.of_language(key)
        # Of a language with two scripts, UD has the Latin one.
        summary = max(summaries, key=lambda s: (s.evidence == "tags", _latin(s) > 0.5))
        summary = replace(summary, sentences=sentences)
        if summary.tags is not None and summary.spelling is not None:
            return summary
        found = similarities([summary], self._treebanks, self.shares)[0]
        weights = np.exp(np.nan_to_num(found) @ [_SMOOTHING.get(name, 0) for name in SIMILARITIES])
        weights /= weights.sum()
        logs, sketches, latin = self._treebank_views
        estimates: dict[View, object] = {
            "tags": np.exp(weights @ logs) - TAG_SMOOTHING,
            "spelling": Spelling((weights @ sketches).astype(np.float32), weights @ latin),
        }
        missing = {view: value for view, value in estimates.items() if view not in summary.views}
        return replace(summary, estimated=frozenset(missing), **missing)  # type: ignore[arg-type]

    def candidates(self) -> list[Summary]:
        return [self.candidate(key, sentences) for key, sentences in self.sources.items()]

    def nearest(self, spelling: Spelling, *, ignoring: str = "") -> tuple[Language | None, float]:
        """The language whose text is spelt most like this, if any has a text, and how alike it is.

        The summary named `ignoring` is passed over, so that validation finds no text's own.
        """
        spelt = [s for s in self.summaries if s.spelling and s.name != ignoring]
        if not spelt:
            return None, 0.0
        likeness = spelling_similarity([spelling], [s.spelling for s in spelt if s.spelling])[0]
        is_source = np.array([s.language and s.language.key in self.sources for s in spelt])
        best = (likeness + _SOURCE_PRIOR * is_source).argmax()
        return spelt[best].language, float(likeness[best])

    def recognise(self, spelling: Spelling, *, ignoring: str = "") -> Language | None:
        """The nearest language, if it is near enough."""
        language, likeness = self.nearest(spelling, ignoring=ignoring)
        return language if likeness >= SAME_SPELLING else None

    def in_language(self, summary: Summary, language: Language | None) -> Summary:
        """If the corpus shows no spelling or no word order, it is then given its language's."""
        summary = replace(summary, language=language)
        for known in self.of_language(language.key)[:1] if language else []:
            if known.spelling and not summary.spelling:
                summary = replace(
                    summary, spelling=known.spelling, estimated=frozenset(["spelling"])
                )
            if not summary.ordered:
                summary = replace(summary, right=known.right, shares=known.shares, ordered=True)
        return summary

    def traits(self, summaries: Sequence[Summary]) -> Floats:
        """[summaries, TRAITS], each from 0 to 1."""
        final = [(1 - s.right[_OBJ] + s.right[_CASE]) / 2 if s.ordered else 0.5 for s in summaries]
        columns = (
            [self._familiarity(summary) for summary in summaries],
            np.interp(final, _HEAD_FINAL, (0, 1)),
            [_latin(summary) for summary in summaries],
        )
        return np.column_stack(columns)

    @cached_property
    def shares(self) -> Floats:
        """[RELATIONS] The mean over the treebanks."""
        return np.mean([s.shares for s in self._treebanks if s.shares is not None], axis=0)

    def _familiarity(self, summary: Summary) -> float:
        """How much it looks like text that the encoder was pretrained on."""
        if summary.spelling is None or not len(self._pretrained_sketches):
            # Every language of the encoder's has a text here.
            return 0.0 if summary.language else 0.5
        likeness = (self._pretrained_sketches @ summary.spelling.sketch).max()
        return float(np.interp(likeness, _FAMILIAR, (0, 1)))

    @cached_property
    def _pretrained_sketches(self) -> Floats:
        """Not those of treebanks, which may be transliterated."""
        texts = (s for key in sorted(self.pretrained) for s in self.of_language(key))
        return np.array([s.spelling.sketch for s in texts if s.spelling and s.evidence == "code"])

    @cached_property
    def _by_language(self) -> dict[str, list[Summary]]:
        found = defaultdict(list)
        for summary in self.summaries:
            assert summary.language is not None
            found[summary.language.key].append(summary)
        return found

    @cached_property
    def _treebanks(self) -> list[Summary]:
        return [s for s in self.summaries if s.tags is not None and s.spelling is not None]

    @cached_property
    def _treebank_views(self) -> tuple[Floats, Floats, Floats]:
        """Their log frequencies of tags, their sketches and their shares of Latin letters."""
        spellings = [summary.spelling for summary in self._treebanks if summary.spelling]
        return (
            np.log(np.array([summary.tags for summary in self._treebanks]) + TAG_SMOOTHING),
            np.array([spelling.sketch for spelling in spellings], np.float64),
            np.array([spelling.latin for spelling in spellings]),
        )


def is_own_language(target: Summary, source: Summary) -> bool:
    """If either's language is unknown, the two are judged by their spelling."""
    if target.language and source.language:
        return target.language.is_same(source.language)
    if target.spelling and source.spelling and not (target.language or source.language):
        return spelling_similarity([target.spelling], [source.spelling]).item() >= SAME_SPELLING
    return False


def _latin(summary: Summary) -> float:
    return summary.spelling.latin if summary.spelling else 0.5
