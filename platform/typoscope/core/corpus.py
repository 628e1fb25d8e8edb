"""Tagged text and dependency trees as flat integer arrays."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.tags import TAG_INDEX, TAGS, form_of, tag_reader, universal_relation

NO_HEAD = -1
_NO_CORPUS = (
    'A corpus is a path, or a list of sentences such as ["DET", "NOUN", "VERB"]. Give several '
    "corpora as separate arguments."
)


@dataclass(frozen=True, eq=False)
class Corpus:
    """Sentences of universal tags."""

    tags: NDArray[np.uint8]  # [words], indices into TAGS
    starts: NDArray[np.int64]  # [sentences + 1], each sentence's first word, then the word count

    @staticmethod
    def from_tags(sentences: Iterable[Sequence[str]]) -> "Corpus":
        """From sentences such as `["DET", "NOUN"]`, `[("a", "DET")]` or `"a/DET cat/NOUN"`."""
        return corpus_with_forms(sentences)[0]

    @property
    def words(self) -> int:
        return len(self.tags)

    @property
    def sentences(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    def tags_only(self) -> "Corpus":
        return Corpus(self.tags, self.starts)

    def sentences_at(self, numbers: NDArray[np.int64]) -> "Corpus":
        """The tags of these sentences, in this order."""
        starts = starts_of(lengths := self.lengths[numbers])
        words = np.repeat(self.starts[numbers] - starts[:-1], lengths) + np.arange(starts[-1])
        return Corpus(self.tags[words], starts)

    def tagged(self, *tags: str) -> NDArray[np.bool_]:
        """[words] Which have one of these tags."""
        return np.isin(TAGS, tags)[self.tags]

    def sentence_of_word(self) -> NDArray[np.int64]:
        return np.repeat(np.arange(self.sentences), self.lengths)


@dataclass(frozen=True, eq=False)
class Treebank(Corpus):
    """A corpus with dependency trees. A sentence may have several roots, but no cycle."""

    heads: NDArray[np.int32]  # [words], the head's index in the whole treebank, or NO_HEAD
    relations: NDArray[np.uint16]  # [words], indices into relation_names
    relation_names: tuple[str, ...]  # sorted, subtypes kept
    # [words], for a word attached as `case` a hash of its lemma, and otherwise 0
    case_markers: NDArray[np.uint32] | None = None
    demonstratives: NDArray[np.bool_] | None = None  # [words], those with PronType=Dem

    @classmethod
    def joined(cls, parts: Sequence["Treebank"]) -> Self:
        """Treebanks laid end to end."""
        names = sorted({name for part in parts for name in part.relation_names})
        firsts = starts_of(np.array([part.words for part in parts])).tolist()
        heads = [
            np.where(part.heads == NO_HEAD, NO_HEAD, part.heads + first)
            for part, first in zip(parts, firsts, strict=False)
        ]
        relations = [np.searchsorted(names, part.relation_names)[part.relations] for part in parts]
        lexical = zip(*(part._lexical for part in parts), strict=True)
        return cls(
            np.concatenate([part.tags for part in parts]),
            starts_of(np.concatenate([part.lengths for part in parts])),
            np.concatenate(heads, dtype=np.int32),
            np.concatenate(relations).astype(np.uint16),
            tuple(names),
            *(None if any(a is None for a in some) else np.concatenate(some) for some in lexical),
        )

    def labelled(self, *relations: str) -> NDArray[np.bool_]:
        """[words] Which have one of these relations, or a subtype of one."""
        names = self.relation_names
        hits = [name in relations or universal_relation(name) in relations for name in names]
        return np.array(hits)[self.relations]

    def select(self, keep: NDArray[np.bool_]) -> Self:
        """The sentences marked in `keep` [sentences]."""
        words = np.flatnonzero(np.repeat(keep, self.lengths))
        return self._take(words, starts_of(self.lengths[keep]))

    def reorder(self, positions: NDArray[np.int32]) -> Self:
        """The same trees with word i moved to `positions[i]`, within its own sentence."""
        return self._take(np.argsort(positions), self.starts)

    def _take(self, words: NDArray[np.int64], starts: NDArray[np.int64]) -> Self:
        # The spare last cell maps NO_HEAD to itself.
        new_index = np.full(self.words + 1, NO_HEAD, np.int32)
        new_index[words] = np.arange(len(words))
        heads = new_index[self.heads[words]]
        lexical = (None if array is None else array[words] for array in self._lexical)
        return type(self)(
            self.tags[words], starts, heads, self.relations[words], self.relation_names, *lexical
        )

    @property
    def _lexical(self) -> tuple[Any, ...]:
        return self.case_markers, self.demonstratives

    @cached_property
    def digest(self) -> str:
        """A hash of the tags and trees, whatever files they were read from."""
        digest = hashlib.sha256("\t".join(self.relation_names).encode())
        arrays: list[Any] = [self.starts, self.tags, self.heads, self.relations, *self._lexical]
        for array in arrays:
            digest.update(b"" if array is None else array.tobytes())
        return digest.hexdigest()


def corpus_with_forms(sentences: Iterable[Sequence[str]]) -> tuple[Corpus, list[str]]:
    """As `Corpus.from_tags`, with each word's form, which may be "". White space is no word."""
    forms, tags, lengths = list[str](), list[str](), list[int]()
    try:
        split = [text.split() if isinstance(text, str) else list(text) for text in sentences]
        first = islice(chain.from_iterable(split), 200)
        tag_of = tag_reader([token if isinstance(token, str) else token[-1] for token in first])
        for sentence in split:
            lengths.append(0)
            for token in sentence:
                is_text = isinstance(token, str)
                if (tag := tag_of(token if is_text else token[-1])).upper() != "SPACE":
                    forms.append(form_of(token, tag) if is_text else str(token[0]))
                    tags.append(tag.upper())
                    lengths[-1] += 1
    except (TypeError, AttributeError, IndexError, KeyError) as error:
        raise TyposcopeError(_NO_CORPUS) from error
    if unknown := sorted(set(tags) - set(TAG_INDEX)):
        paths = len(tags) == len(lengths) and all("." in tag for tag in unknown)
        raise TyposcopeError(_NO_CORPUS if paths else not_universal(unknown))
    starts = starts_of(np.array([length for length in lengths if length], np.int64))
    return Corpus(np.array([TAG_INDEX[tag] for tag in tags], np.uint8), starts), forms


def starts_of(lengths: NDArray[np.integer]) -> NDArray[np.int64]:
    """The boundaries [n + 1] of consecutive runs with these lengths [n]."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def not_universal(tags: Sequence[str]) -> str:
    """The message for tags that are not UD's."""
    pieces = (re.split(r"[\W_]+", tag) for tag in tags)
    if sum(not TAG_INDEX.keys().isdisjoint(parts) for parts in pieces) > len(tags) / 2:
        return (
            f"found {listing(tags, most=3)} where one universal tag should stand. Give each word "
            "one tag, and write every word alike: as the/DET cat/NOUN with plain spaces, or in a "
            "table with a column of tags."
        )
    found = "no tags (only _)" if list(tags) == ["_"] else f"the tags {listing(tags)}"
    return (
        f"found {found}, but typoscope needs universal part-of-speech tags such as NOUN, VERB and "
        "ADP. Get them from a tagger trained on Universal Dependencies (UDPipe, Stanza, spaCy), "
        "or translate your own with --tag-map. For text with no tags, use --translation or --raw."
    )
