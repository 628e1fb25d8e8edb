"""Read tagged text in whichever form it comes: CoNLL-U, a table, or a sentence a line."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus, starts_of
from typoscope.core.errors import TyposcopeError
from typoscope.core.tags import JOINERS, SPACE, form_of, is_tag, tag_reader
from typoscope.formats.fields import Block, read_blocks
from typoscope.formats.storage import Address
from typoscope.formats.tables import DELIMITERS, find_delimiter
from typoscope.formats.tagged import conllu
from typoscope.formats.tagged.columns import tagged_rows
from typoscope.formats.tagged.fields import (
    TaggedWords,
    comment_lines,
    parse_tags,
    real_lengths,
    require_words,
    sentence_lengths,
)
from typoscope.formats.tagged.layout import find_layout, unquoted
from typoscope.formats.tagged.printouts import rewriter
from typoscope.formats.tagged.quotation import KeptLines, TaggedText
from typoscope.formats.tagged.row_repair import Dialect, tab_separated

_SAMPLE_LINES, _SAMPLE_BYTES, _SAMPLE_TOKENS = 1000, 2**22, 400
_MARKUP_LINE = re.compile(r"<[^>]*>\s*|-DOCSTART-.*|EOS")
_JSON = re.compile(r'\[?\{"\w*":|[\[{]\s*$')
_LIST = re.compile(r'(?!"?\[[^\[\]]*\]"?[,;|]"?\[)"?\[.*\]"?\s*')  # and not a row of lists
_HEADER = re.compile(r'[\w",;]+')  # of a table whose cells are sentences
_FIRST_ID = re.compile(r"1|1-[0-9]+|0\.1")
# A token that is a line break leaves its tag at the start of the next line.
_BROKEN_SPACES = {joiner + "SPACE" for joiner in JOINERS}


def read_corpus(*files: Address) -> Corpus:
    """Read only the tags of some files, or `-` for standard input, as one corpus."""
    return _joined(files, [_words(read_blocks(file), None) for file in files])[0]


def read_tagged_text(*files: Address) -> TaggedText:
    """The same, and keep what it takes to quote any of the sentences."""
    kept = KeptLines()
    return kept.quoting(*_joined(files, [_words(read_blocks(file), kept) for file in files]))


def read_corpus_with_forms(*files: Address) -> tuple[Corpus, list[str]]:
    """Read the tags of CoNLL-U files, and each word's form."""
    forms: list[str] = []
    corpus, _ = _joined(files, [conllu.word_forms(read_blocks(file), forms) for file in files])
    return corpus, forms


def _joined(
    files: Sequence[Address], parts: Sequence[Iterable[TaggedWords]]
) -> tuple[Corpus, NDArray[np.int64]]:
    """The corpus, and the numbers of the white-space tokens that it leaves out."""
    blocks = list(chain.from_iterable(parts))
    require_words(sum(int((tags != SPACE).sum()) for _, tags in blocks), files)
    first, tags = (np.concatenate(column) for column in zip(*blocks, strict=True))
    first[0] = True
    real = tags != SPACE
    lengths = real_lengths(real, sentence_lengths(first))
    return Corpus(tags[real], starts_of(lengths)), np.flatnonzero(~real)


def _words(blocks: Iterator[Block], kept: KeptLines | None) -> Iterator[TaggedWords]:
    """Choose the reader by the first lines that are neither blank, comments nor markup."""
    top, everything = _top(blocks)
    lines = _sample(top)
    declared = conllu.declared_columns(top)
    numbered = not declared and _is_numbered(lines)
    if not lines or (declared[:1] == ("ID",) and "UPOS" in declared):
        return conllu.tagged_words(everything, kept)
    if numbered and sum(is_tag("".join(line.split("\t")[3:4])) for line in lines) > len(lines) / 2:
        return conllu.tagged_words(everything, kept)

    if _JSON.match(lines[0]):
        raise TyposcopeError(
            f"{top.name}: this is JSON, and a corpus is CoNLL-U, a table or a sentence a line. "
            "Save it as one of these, or give its lists of tags to typoscope.predict in Python."
        )
    if rewrite := rewriter(lines):
        top, everything = _top(rewrite(everything))
        lines = _sample(top) or lines
    is_headed = len(lines) > 1 and lines[0].strip('" ').replace("_", "").isalnum()
    lists = all(map(_LIST.fullmatch, lines[is_headed:]))
    one_column = lists or (is_headed and _sentence_reader(lines[1:], " "))
    delimiters = "\t" if one_column else _delimiters(lines)
    for mark in dict.fromkeys(" " + delimiters[0]):
        if tag_of := _sentence_reader(lines, mark):
            return _a_sentence_a_line(everything, tag_of, mark, kept)
    foreign = None
    for layout in filter(None, (find_layout(top, mark, declared) for mark in delimiters)):
        if layout.universal:
            return tagged_rows(everything, layout, top.name, kept)
        foreign = foreign or layout
    # No reader fits. The nearest is left to name the line that is at fault.
    if numbered:
        return conllu.tagged_words(everything, kept)
    if foreign:
        return tagged_rows(everything, foreign, top.name, kept)
    return _a_sentence_a_line(everything, tag_reader(lines[0].split()[:_SAMPLE_TOKENS]), " ", kept)


def _top(blocks: Iterator[Block]) -> tuple[Block, Iterator[Block]]:
    """The first lines of a file, and all of its blocks."""
    read, content, lines = [], b"", 0
    for block in blocks:
        read.append(block)
        # Blank lines and comments do not count, since a file may start with any number of them.
        counts = np.cumsum((block.first_bytes != ord("#")) & (block.first_bytes != ord("\n")))
        taken = min(np.searchsorted(counts, _SAMPLE_LINES - lines) + 1, len(counts))
        content += block.content[: block.line_starts[taken]]
        if (lines := lines + counts[-1]) >= _SAMPLE_LINES or len(content) > _SAMPLE_BYTES:
            break
    return read[0].with_content(content), chain(read, blocks)


def _sample(top: Block) -> list[str]:
    lines = top.content.decode(errors="replace").split("\n")
    lines = [line for line in lines if line.strip() and line[0] != "#"]
    return [line for line in lines if not _MARKUP_LINE.fullmatch(line)][:200]


def _is_numbered(lines: Sequence[str]) -> bool:
    """Whether lines have CoNLL-U's width, and start with the numbers of words."""
    ids = [line.partition("\t")[0].strip() for line in lines]
    repeats = sum(before == after != "1" for before, after in pairwise(ids))
    wide = bool(lines) and lines[0].count("\t") >= conllu.COLUMNS.index("DEPREL")
    return wide and bool(_FIRST_ID.fullmatch(ids[0])) and repeats < len(ids) / 4


def _delimiters(lines: Sequence[str]) -> str:
    """Those that most lines hold, the likeliest first; or else a tab."""
    lines = [line.replace('"', "'") if line.count('"') % 2 else line for line in lines]
    usual = [m for m in DELIMITERS + " " if sum(m in s.strip(" ") for s in lines) > len(lines) / 2]
    likeliest = find_delimiter(lines, "".join(usual) or "\t")
    return likeliest + "".join(usual).replace(likeliest, "")


def _sentence_reader(lines: Sequence[str], mark: str) -> Callable[[str], str] | None:
    """What takes the tag from a token, if the lines are sentences with this between their words."""
    rows = [line.replace(mark, " ").split()[:_SAMPLE_TOKENS] for line in lines]
    rows = [list(filter(None, map(unquoted, row))) or ["_"] for row in rows]
    tokens = [token for row in rows for token in row][:_SAMPLE_TOKENS]
    tag_of = tag_reader(tokens)

    def is_tagged(token: str) -> bool:
        return tag_of(token) != token or is_tag(token)

    words = re.findall(r"[^\W_]+", lines[0]) if _HEADER.fullmatch(lines[0]) else []
    if words and not any(map(is_tag, words)):
        return None
    if sum(map(is_tagged, tokens)) <= 0.9 * len(tokens):
        return None
    named = sum(is_tagged(row[0]) for row in rows) < len(rows) / 2  # a column before the sentences
    several = any(sum(map(is_tagged, row)) > 1 for row in rows)
    # Bare tags in even columns are several opinions on each word.
    bare = sum(map(is_tag, tokens)) > len(tokens) / 2
    in_columns = mark != " " or all("\t" in line for line in lines)
    even = bare and in_columns and len(set(map(len, rows))) <= 2
    return tag_of if several and not named and not even else None


def _a_sentence_a_line(
    blocks: Iterable[Block], tag_of: Callable[[str], str], mark: str, kept: KeptLines | None
) -> Iterator[TaggedWords]:
    """`DET NOUN VERB` or `the/DET cat/NOUN`."""
    for whole in blocks if mark == " " else tab_separated(blocks, Dialect(mark, quoted=True)):
        block = whole.with_content(whole.content.replace(b" ", b"\t"))
        lines = np.repeat(np.arange(len(block.widths)), block.widths)
        fields = np.flatnonzero(~(comment_lines(whole) | (whole.first_bytes == ord("\n")))[lines])
        values, codes = block.values(fields)
        # The empty field between two spaces is no more a word than a white-space token is.
        spelt = [tag_of(value).strip('"') or "SPACE" for value in values]
        tags = parse_tags(block, lines[fields], spelt, codes)
        if kept:
            kept.add(block, lines[fields], partial(_forms, tag_of))
        first = np.diff(lines[fields], prepend=-1) > 0
        if not _BROKEN_SPACES.isdisjoint(values):
            first &= ~np.array([value in _BROKEN_SPACES for value in values])[codes]
        yield first, tags


def _forms(tag_of: Callable[[str], str], block: Block, lines: NDArray[np.int64]) -> list[str]:
    tokens = (token for line in lines for token in block.cells(line))
    return [form_of(token, tag_of(token)) for token in tokens]
