"""A columnar reader of CoNLL-U and CoNLL-U Plus. It parses each distinct value once."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import NO_HEAD, Treebank, starts_of
from typoscope.core.errors import TyposcopeError
from typoscope.core.tags import SPACE, TAGS, universal_relation
from typoscope.formats.fields import Block, display_name, read_blocks
from typoscope.formats.storage import Address
from typoscope.formats.tagged.fields import (
    TaggedWords,
    parse_tags,
    real_lengths,
    require_words,
    sentence_lengths,
)
from typoscope.formats.tagged.quotation import KeptLines
from typoscope.formats.tagged.row_repair import with_whole_space_tokens

MAX_SENTENCE_WORDS = 50_000
MAX_RELATIONS = 1_000

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_PARSED = ("ID", "FORM", "LEMMA", "UPOS", "FEATS", "HEAD", "DEPREL")
_DECLARATION = re.compile(rb"\s*#\s*global\.columns\s*=(.*)")
_NUMBER = re.compile(r"[0-9]{1,9}")
_NOT_A_WORD = re.compile(r"[0-9]+[-.][0-9]+|#.*")  # a multiword range, empty node or comment
_INVALID, _BLANK, _SKIPPED = -2, -1, 0


def read_treebank(*files: Address) -> Treebank:
    """Read CoNLL-U files, or `-` for standard input, as one treebank."""
    return _read(files, keep_lines=False)[0]


def read_treebank_with_lines(*files: Address) -> tuple[Treebank, list[str]]:
    """Read a treebank, and each of its words' lines."""
    return _read(files, keep_lines=True)


def declared_columns(first: Block) -> tuple[str, ...]:
    """The columns that CoNLL-U Plus names on its first line. Other files name none."""
    declaration = _DECLARATION.match(first.content)
    return tuple(declaration[1].decode(errors="replace").upper().split()) if declaration else ()


def tagged_words(blocks: Iterable[Block], kept: KeptLines | None) -> Iterator[TaggedWords]:
    """For each block, which words start a sentence, and their tags. Trees are not read."""
    for columns, ids in _word_lines(blocks):
        if kept:
            kept.add(columns.block, columns.lines, partial(_forms, columns.names))
        yield ids == 1, columns.tags()


def word_forms(blocks: Iterable[Block], forms: list[str]) -> Iterator[TaggedWords]:
    """The same, while the forms of all real words are added to `forms`."""
    for columns, ids in _word_lines(blocks):
        tags, (values, codes) = columns.tags(), columns.named("FORM")
        forms += map(values.__getitem__, codes[tags != SPACE].tolist())
        yield ids == 1, tags


def _forms(names: tuple[str, ...], block: Block, lines: NDArray[np.int64]) -> list[str]:
    values, codes = _Columns(block, lines, names).named("FORM")
    return ["" if values[code] == "_" else values[code] for code in codes.tolist()]


def count_inflections(*files: Address) -> Counter[tuple[str, str]]:
    """How many words have each tag with each entry of FEATS, such as `Case=Gen`, or `_`.

    The entry "" counts all of a tag's words.
    """
    counts = Counter[tuple[str, str]]()
    for columns, _ in (part for file in files for part in _word_lines(read_blocks(file))):
        tags, (values, codes) = columns.tags(), columns.named("FEATS")
        pairs, sizes = np.unique(
            np.stack([tags, codes])[:, tags != SPACE], axis=1, return_counts=True
        )
        for tag, code, size in zip(*pairs.tolist(), sizes.tolist(), strict=True):
            counts.update({(TAGS[tag], entry): size for entry in {"", *values[code].split("|")}})
    return counts


@dataclass
class _Words:
    """The word lines of one file, with sentence-relative numbering as written there."""

    name: str
    line_numbers: NDArray[np.int64]
    ids: NDArray[np.int32]
    tags: NDArray[np.uint8]
    heads: NDArray[np.int32]
    relations: NDArray[np.uint16]
    case_markers: NDArray[np.uint32]
    demonstratives: NDArray[np.bool_]

    def refuse(self, word: int | np.integer, problem: str) -> NoReturn:
        raise TyposcopeError(f"{self.name}:{self.line_numbers[word]}: {problem}")


def _read(files: Sequence[Address], *, keep_lines: bool) -> tuple[Treebank, list[str]]:
    relation_index: dict[str, int] = {}
    parts, all_lines, offset = [], [], 0
    for file in files:
        lines: list[str] | None = [] if keep_lines else None
        words = _read_words(file, relation_index, lines)
        real = words.tags != SPACE
        lengths, heads = _without_spaces(real, *_link(words))
        heads = np.where(heads == NO_HEAD, NO_HEAD, heads + offset).astype(np.int32)
        labels = words.relations[real], words.case_markers[real], words.demonstratives[real]
        parts.append((words.tags[real], lengths, heads, *labels))
        all_lines += [lines[word] for word in np.flatnonzero(real)] if lines else []
        offset += len(heads)
    require_words(offset, files)
    tags, lengths, heads, relations, *lexical = (
        np.concatenate(column) for column in zip(*parts, strict=True)
    )
    used = np.bincount(relations, minlength=len(relation_index))
    names = sorted(name for name, index in relation_index.items() if used[index])
    renumber = np.zeros(len(relation_index), np.uint16)
    renumber[[relation_index[name] for name in names]] = np.arange(len(names))
    trees = Treebank(tags, starts_of(lengths), heads, renumber[relations], tuple(names), *lexical)
    return trees, all_lines


def _read_words(file: Address, relation_index: dict[str, int], kept: list[str] | None) -> _Words:
    parts = []
    for columns, ids in _word_lines(read_blocks(file)):
        tags = columns.tags()
        heads, relations = columns.heads(tags), columns.relations(tags, relation_index)
        is_case = np.array([universal_relation(name) == "case" for name in relation_index], bool)
        markers = columns.lemma_hashes(is_case[relations])
        numbers = columns.lines + columns.block.first_line
        parts.append((numbers, ids, tags, heads, relations, markers, columns.demonstratives()))
        if kept is not None:
            kept += columns.texts()
    return _Words(display_name(file), *map(np.concatenate, zip(*parts, strict=True)))


def _word_lines(blocks: Iterable[Block]) -> Iterator[tuple["_Columns", NDArray[np.int32]]]:
    """Each block's word lines and their IDs, which are checked to count up from 1."""
    previous = 0  # the last word's ID, or 0 after a blank line
    names: tuple[str, ...] = ()
    for block in blocks:
        if not names:
            names = declared_columns(block) or COLUMNS
            if names[0] != "ID" or "UPOS" not in names:
                block.refuse(0, "expected ID as the first column, and a column UPOS. Add them.")
            last_parsed = max(names.index(name) for name in _PARSED if name in names)
        block = with_whole_space_tokens(block, names.index("UPOS"), len(names))
        lines = np.flatnonzero(block.first_bytes != ord("#"))
        values, codes = block.column(0, lines)
        ids = np.array([_parse_id(value) for value in values], np.int32)[codes]
        for index in np.flatnonzero((ids == _BLANK) & (block.widths[lines] > 1)):
            if block.line(lines[index]).strip():
                ids[index] = _INVALID
        malformed = (ids == _INVALID) | ((ids > 0) & (block.widths[lines] <= last_parsed))
        if malformed.any():
            line = lines[malformed.argmax()]
            text = block.line(line)[:60].decode(errors="replace")
            block.refuse(
                line,
                f"expected CoNLL-U (a word's number, then {len(names) - 1} more columns, separated "
                f"by tabs) but found {text!r}. Correct the line, or convert the file to CoNLL-U.",
            )
        lines, ids = lines[ids != _SKIPPED], ids[ids != _SKIPPED].clip(0)
        expected = np.concatenate([[previous], ids]) + 1
        previous, expected = expected[-1] - 1, expected[:-1]
        # Word 1 starts a sentence even with no blank line before it, as in files joined by `cat`.
        wrong = (ids > 1) & (ids != expected) | (ids > MAX_SENTENCE_WORDS)
        if wrong.any():
            index = wrong.argmax()
            problem = (
                f"word {ids[index]} stands where word {expected[index]} should. Number the words "
                "of each sentence from 1, with no gap or blank line."
                if ids[index] != expected[index]
                else f"a sentence longer than the limit of {MAX_SENTENCE_WORDS:,} words. Split it."
            )
            block.refuse(lines[index], problem)
        yield _Columns(block, lines[ids > 0], names), ids[ids > 0]


def _parse_id(value: str) -> int:
    if _NUMBER.fullmatch(value):
        return int(value) or _INVALID
    return _BLANK if not value else _SKIPPED if _NOT_A_WORD.fullmatch(value) else _INVALID


@dataclass
class _Columns:
    """The columns of a block's word lines."""

    block: Block
    lines: NDArray[np.int64]
    names: tuple[str, ...]

    def named(self, name: str) -> tuple[list[str], NDArray[np.int32]]:
        """As `Block.column` gives it. A column that the file lacks holds `_`."""
        if name in self.names:
            return self.block.column(self.names.index(name), self.lines)
        return ["_"], np.zeros(len(self.lines), np.int32)

    def tags(self) -> NDArray[np.uint8]:
        return parse_tags(self.block, self.lines, *self.named("UPOS"))

    def heads(self, tags: NDArray[np.uint8]) -> NDArray[np.int32]:
        values, codes = self.named("HEAD")
        numbers = [int(value) if _NUMBER.fullmatch(value) else -1 for value in values]
        heads = np.array(numbers, np.int32)[codes]
        if (word := _first_word(heads < 0, tags)) is not None:
            self.block.refuse(
                self.lines[word],
                "the file has no trees (HEAD is _), and this needs them. Give a treebank, or "
                "parse the text first."
                if values == ["_"]
                else f"HEAD is {values[codes[word]]!r}. Give the number of the word's head, or 0 "
                "for a root.",
            )
        return heads.clip(0)

    def relations(self, tags: NDArray[np.uint8], index: dict[str, int]) -> NDArray[np.uint16]:
        values, codes = self.named("DEPREL")
        missing = [code for code, value in enumerate(values) if value in ("", "_")]
        if missing and (word := _first_word(np.isin(codes, missing), tags)) is not None:
            self.block.refuse(
                self.lines[word], "DEPREL is missing. Give every word's relation to its head."
            )
        for code, value in enumerate(values):
            index.setdefault(value.lower(), len(index))
            if len(index) > MAX_RELATIONS:
                self.block.refuse(
                    self.lines[(codes == code).argmax()],
                    f"over {MAX_RELATIONS:,} different relations. Check that DEPREL is column "
                    f"{self.names.index('DEPREL') + 1}.",
                )
        return np.array([index[value.lower()] for value in values], np.uint16)[codes]

    def lemma_hashes(self, wanted: NDArray[np.bool_]) -> NDArray[np.uint32]:
        """Of the wanted words, and 0 for the others. A word with no lemma has its form's."""
        hashes = np.zeros(len(self.lines), np.uint32)
        for column in (self.names.index(name) for name in ("LEMMA", "FORM") if name in self.names):
            lacking = np.flatnonzero(wanted & (hashes == 0))
            values, codes = self.block.column(column, self.lines[lacking])
            known = [0 if v == "_" else zlib.crc32(v.casefold().encode()) for v in values]
            hashes[lacking] = np.array(known, np.uint32)[codes]
        return hashes

    def demonstratives(self) -> NDArray[np.bool_]:
        values, codes = self.named("FEATS")
        return np.array(["PronType=Dem" in value.split("|") for value in values], bool)[codes]

    def texts(self) -> Iterator[str]:
        """The lines, with CoNLL-U's own columns."""
        for line in self.lines:
            try:
                text = self.block.line(line).decode()
            except UnicodeDecodeError:
                self.block.refuse(line, "not UTF-8 text. Save the file as UTF-8.")
            if self.names != COLUMNS:
                cells = dict(zip(self.names, text.split("\t"), strict=False))
                text = "\t".join(cells.get(name, "_") for name in COLUMNS)
            yield text


def _first_word(faulty: NDArray[np.bool_], tags: NDArray[np.uint8]) -> int | None:
    """The first that is faulty. A white-space token needs no place in the tree."""
    return next(iter(np.flatnonzero(faulty & (tags != SPACE)).tolist()), None)


def _link(words: _Words) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Sentence lengths, and heads as indices into the file's words, checked to form trees."""
    count = len(words.ids)
    lengths = sentence_lengths(words.ids == 1)
    length_of_word = np.repeat(lengths.astype(np.int32), lengths)
    if (outside := words.heads > length_of_word).any():
        word = outside.argmax()
        words.refuse(
            word,
            f"HEAD is {words.heads[word]}, but the sentence has {length_of_word[word]} words. "
            "Correct the head.",
        )
    index = np.arange(count, dtype=np.int32)
    heads = np.where(words.heads == 0, np.int32(NO_HEAD), index + words.heads - words.ids)
    # Each pass doubles the distance climbed; whatever has not then left its tree is in a cycle.
    ancestors = np.append(heads, np.int32(NO_HEAD))
    for _ in range(int(lengths.max(initial=0)).bit_length()):
        if ancestors.max() == NO_HEAD:
            break
        ancestors = ancestors[ancestors]
    if ancestors.max() != NO_HEAD:
        word = ancestors[ancestors != NO_HEAD].min()
        fault = "is its own head" if heads[word] == word else "is its own ancestor (a cycle)"
        words.refuse(word, f"word {words.ids[word]} {fault}. Correct the heads to form a tree.")
    return lengths, heads


def _without_spaces(
    real: NDArray[np.bool_], lengths: NDArray[np.int64], heads: NDArray[np.int32]
) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Drop white-space tokens; their dependents pass to the nearest real word above them."""
    if real.all():
        return lengths, heads
    stand_in = np.append(np.where(real, np.arange(len(real)), heads), NO_HEAD)
    while (stand_in != (higher := stand_in[stand_in])).any():
        stand_in = higher
    new_index = np.append(np.cumsum(real) - 1, NO_HEAD).astype(np.int32)
    return real_lengths(real, lengths), new_index[stand_in[heads[real]]]
