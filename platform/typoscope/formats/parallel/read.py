"""Read untagged text in any of its formats, which are known by their content."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import count
from pathlib import Path
from typing import Any, TypeAlias

from typoscope.core.errors import TyposcopeError
from typoscope.core.parallel_text import ParallelText
from typoscope.formats.conllu_text import conllu_sentences, is_conllu
from typoscope.formats.documents import read_document
from typoscope.formats.fields import display_name
from typoscope.formats.glossed.read import written_sentences
from typoscope.formats.objects import as_frame, csv_file, text_file
from typoscope.formats.parallel.keyed_tables import keyed_side, read_keyed_table
from typoscope.formats.parallel.lines import refuse_other_formats, text_lines
from typoscope.formats.parallel.pairing import pair
from typoscope.formats.parallel.segments import Segment, Side, numbered
from typoscope.formats.parallel.usfm import is_usfm, usfm_segments
from typoscope.formats.parallel.verses import keys_of
from typoscope.formats.parallel.xml_texts import xml_segments
from typoscope.formats.storage import Address, Location

# A file, a folder, `-`, a data frame, or the segments themselves, in order or by ID.
Text: TypeAlias = "Address | Iterable[str] | Mapping[Any, str]"

MAX_CHARACTERS = 2**28  # in all the files of one side
_XML = re.compile(r"\s*<(?:\?xml|!DOCTYPE|(?:cesDoc|udhr)\b|[\w:]+ +[\w:]+=)")
# What is read of a folder: the first of these kinds that it has.
_SUFFIXES = ((".usfm", ".sfm", ".ptx"), (".conllu",), (".txt", ".tsv", ".csv", ".xml"))
_NOT_TEXTS = ("readme", "licen", "copyright", "copr")


def read_parallel(text: Text, translation: Text) -> ParallelText:
    """Pair the segments of a text with their translations. The formats may differ."""
    return pair(side_of(text), side_of(translation, translation=True))


def read_plain(*texts: Text) -> list[str]:
    """The segments that are not blank, without IDs or markup."""
    segments = []
    for text in texts:
        if not (side := side_of(text)).texts:
            raise TyposcopeError(f"{side.name}: there is no text in it. Check the file.")
        segments += side.texts
    return segments


def read_side(files: Sequence[Address], name: str, *, translation: bool = False) -> Side:
    """The segments of some files, end to end."""
    parts, size = [], 0
    for file in files:
        size += len(document := read_document(file))
        if size > MAX_CHARACTERS:
            raise TyposcopeError(
                f"{name}: over the limit of {MAX_CHARACTERS:,} characters. Use a part."
            )
        parts.append(_parse(document, display_name(file), translation))
    segments = [segment for part in parts for segment in part.segments]
    keys = [{key for segment in part.segments for key in segment.keys} for part in parts]
    keyed = all(part.keyed for part in parts) and sum(map(len, keys)) == len(set().union(*keys))
    if not keyed and len(parts) > 1:
        segments = _renumbered(segments)
    return Side(name, segments, keyed, parsed=all(part.parsed for part in parts))


def _renumbered(segments: list[Segment]) -> list[Segment]:
    renumbered, last = [], 0
    for keys, text in segments:
        renumbered.append(Segment(tuple(str(last + n + 1) for n in range(len(keys))), text))
        last += len(keys)
    return renumbered


def side_of(text: Text, *, translation: bool = False) -> Side:
    """Of a source that holds both a text and its translation, `translation` chooses."""
    if isinstance(text, str | os.PathLike | Location):
        return read_side(text_files(text), display_name(text), translation=translation)
    name = "the translation" if translation else "the text"
    if (frame := as_frame(text)) is not None:
        return read_side([csv_file(frame, f"{name}.csv")], name, translation=translation)
    segments = text.values() if isinstance(text, Mapping) else text
    lines = list(segments) if isinstance(text, Iterable) and not isinstance(text, Set) else None
    if lines is None or not all(isinstance(line, str) for line in lines):
        raise TyposcopeError(
            f"{name.capitalize()} must be a path, a data frame, or a list or dict with one string "
            'for each sentence. Write "" for a sentence that is missing.'
        )
    if isinstance(text, Mapping):
        return keyed_side(zip(count(1), map(str, text), lines, strict=False), name)
    return Side(name, numbered(lines), keyed=False)


def rereadable(source: Address) -> Address:
    """A pipe is kept in memory."""
    if str(source) == "-" or Path(Location.of(source).address).is_fifo():
        return text_file(read_document(source), display_name(source))
    return source


def text_files(source: Address) -> Sequence[Address]:
    if str(source) == "-" or not (folder := Location.of(source)).is_folder():
        return [source]
    files = [
        file
        for file in folder.files(recursive=True)
        if not file.name.lower().startswith(_NOT_TEXTS)
    ]
    for suffixes in _SUFFIXES:
        if found := [file for file in files if file.plain_name.lower().endswith(suffixes)]:
            return sorted(found, key=_by_number)
    raise TyposcopeError(
        f"{folder}: no text files. Give a file, or a folder of .usfm, .sfm, .conllu, .txt, .tsv, "
        ".csv or .xml files."
    )


def _by_number(file: Location) -> str:
    """Chapter 2 comes before chapter 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), file.address)


def _parse(document: str, name: str, translation: bool) -> Side:
    refuse_other_formats(document, name)
    if is_usfm(document):
        return Side(name, usfm_segments(document, name), keyed=True)
    if is_conllu(document):
        return _conllu(document, name)
    if (glossed := written_sentences(document, name)) is not None:
        lines = (sentence.translation if translation else sentence.text for sentence in glossed)
        return Side(name, numbered(lines), keyed=False)
    if _XML.match(document):
        return Side(name, xml_segments(document, name), keyed=True)
    document = document.removesuffix("\n")
    table = read_keyed_table(document, name, translation=translation)
    return table or Side(name, numbered(text_lines(document, name)), keyed=False)


def _conllu(document: str, name: str) -> Side:
    sentences = list(conllu_sentences(document, name))
    ids = [sentence.comments.get("sent_id", "") for sentence in sentences]
    keyed = all(ids) and len(set(ids)) == len(ids)
    segments = [
        Segment(keys_of(key) if keyed else (str(number),), sentence.text)
        for number, (key, sentence) in enumerate(zip(ids, sentences, strict=True), start=1)
    ]
    return Side(name, segments, keyed, parsed=True)
