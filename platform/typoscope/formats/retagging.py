"""A tagged corpus with its own tags replaced by universal ones, for the usual readers."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from typoscope.core.errors import TyposcopeError
from typoscope.core.tags import JOINERS
from typoscope.formats.conllu_text import is_conllu
from typoscope.formats.documents import read_document
from typoscope.formats.fields import display_name
from typoscope.formats.storage import Address, Location, MemoryFile
from typoscope.formats.tag_maps import TagMap, unknown_classes

_SAMPLE_LINES, _SAMPLE_COLUMNS, _SAMPLE_CHARACTERS = 200, 30, 2000
_UPOS, _XPOS = 3, 4
_LEAST_SHARE = 0.2  # of the words with a known tag, for a place to be taken as that of the tags
_WORD_ROW = re.compile(r"\d+\t")
_NO_WORDS = re.compile(r"\s*$|# |</?[^\W\d][^>]*>\s*$|-DOCSTART-")
_TOKEN = re.compile(r"\S+")


class _Place(NamedTuple):
    """Where a line has its tags."""

    delimiter: str  # none if the line is one cell
    column: int
    joiner: str  # between a word and its tag; none if the cell has only tags

    def cells(self, line: str) -> list[str]:
        if self.delimiter in ("", " "):
            return line.split() if self.delimiter else [line]
        return line.split("\t") if self.delimiter == "\t" else _csv_cells(line, self.delimiter)

    def tags(self, line: str) -> list[str]:
        cell = "".join(self.cells(line)[self.column : self.column + 1])
        return [self._split(token)[1] for token in cell.split()]

    def rewritten(self, line: str, tag_of: Callable[[str], str]) -> str:
        def retag(token: re.Match[str]) -> str:
            word, tag = self._split(token[0])
            return word + tag_of(tag)

        if len(cells := self.cells(line)) <= self.column:
            return line
        cells[self.column] = _TOKEN.sub(retag, cells[self.column])
        if self.delimiter in " \t":
            return self.delimiter.join(cells)
        csv.writer(row := io.StringIO(), delimiter=self.delimiter, lineterminator="").writerow(
            cells
        )
        return row.getvalue()

    def _split(self, token: str) -> tuple[str, str]:
        """The word with its joiner, and the tag."""
        if self.delimiter == "\t" and not self.joiner and len(token) > 2:
            token = token.strip('"') or token  # as R quotes it
        cut = token.rfind(self.joiner, 0, -1) + 1 if self.joiner else 0
        return token[:cut], token[cut:]


def with_universal_tags(file: Address, tag_map: TagMap) -> MemoryFile:
    """The file as it would be with universal tags, under its own name and line for line.

    Its tags are in the column, or after the joiner, where the map knows most of them.
    """
    text, name = read_document(file), display_name(file)
    lines, unknown = text.split("\n"), Counter[str]()
    known = cache(tag_map.tag)

    def tag_of(word_class: str) -> str:
        if (tag := known(word_class)) is None:
            unknown[word_class] += 1
        return tag or word_class

    rewrite = _conllu_lines if is_conllu(text) else _other_lines
    content = "\n".join(rewrite(lines, name, tag_map, tag_of))
    if unknown:
        raise TyposcopeError(f"{name}: {unknown_classes(unknown)}")
    return MemoryFile(name if str(file) == "-" else Location.of(file).address, content.encode())


def _worth(tags: list[str], tag_map: TagMap) -> float:
    """How many are known, by the share that is. The user's own count most."""
    counts = Counter(tags)
    known = sum(count for tag, count in counts.items() if tag_map.tag(tag))
    own = sum(count for tag, count in counts.items() if tag_map.own_tag(tag))
    return (known + own / 2) * known / len(tags) if known > _LEAST_SHARE * len(tags) else 0


def _conllu_lines(
    lines: list[str], _: str, tag_map: TagMap, tag_of: Callable[[str], str]
) -> Iterator[str]:
    """UPOS is filled from itself or from XPOS."""
    rows = (line.split("\t") for line in lines if _WORD_ROW.match(line))
    sample = [row for row in islice(rows, _SAMPLE_LINES) if len(row) > _XPOS]
    tags = {column: [row[column].strip() for row in sample] for column in (_UPOS, _XPOS)}
    column = max(tags, key=lambda n: (_worth(tags[n], tag_map), len(set(tags[n]))))
    for line in lines:
        if _WORD_ROW.match(line) and len(fields := line.split("\t")) > _XPOS:
            fields[_UPOS] = tag_of(fields[column].strip())
            line = "\t".join(fields)
        yield line


def _other_lines(
    lines: list[str], name: str, tag_map: TagMap, tag_of: Callable[[str], str]
) -> Iterator[str]:
    worded = (line for line in lines if not _NO_WORDS.match(line))
    sample = [line[:_SAMPLE_CHARACTERS] for line in islice(worded, _SAMPLE_LINES)]
    columns = [("", 0)] + [
        (delimiter, column)
        for delimiter in "\t,; "
        if sum(delimiter in line for line in sample) > 0.9 * len(sample)
        for column in range(min(max(line.count(delimiter) for line in sample) + 1, _SAMPLE_COLUMNS))
    ]
    # Of two places that fit equally, the later column wins, since a word may be spelt like a tag.
    worth, place = max(
        (
            (_worth([tag for line in sample for tag in place.tags(line)], tag_map), place)
            for place in (_Place(*column, mark) for column in columns for mark in ("", *JOINERS))
        ),
        key=lambda entry: (entry[0], entry[1].column),
    )
    if not worth:
        raise TyposcopeError(
            f"{name}: few of its tags, or none, are in the tag map. Check that the map has one "
            "line for each tag, and that the text is word/TAG, a table or CoNLL-U."
        )
    first = next(number for number, line in enumerate(lines) if not _NO_WORDS.match(line))
    heading = re.fullmatch(
        r"\w*(pos|tags?|class|speech)|V?\d", "".join(place.tags(lines[first])), re.I
    )
    headed = heading and place.delimiter and not tag_map.tag(heading[0])
    for number, line in enumerate(lines):
        if number < first + bool(headed) or _NO_WORDS.match(line):
            yield line
        else:
            yield place.rewritten(line, tag_of)


def _csv_cells(line: str, delimiter: str) -> list[str]:
    if len(line) >= csv.field_size_limit():
        return line.split(delimiter)
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
