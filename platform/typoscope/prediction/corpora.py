"""From `predict`'s arguments to corpora, each with its kind of evidence."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, cast

from typoscope.core.errors import TyposcopeError
from typoscope.formats.fields import display_name
from typoscope.formats.glossed.read import is_glossed, read_glossed
from typoscope.formats.storage import Address, is_address
from typoscope.formats.tag_maps import TagMap, read_tag_map
from typoscope.formats.tagged.objects import CorpusObject, corpus_name, tagged_text_of
from typoscope.formats.tagged.quotation import TaggedText
from typoscope.formats.tagged.text import read_tagged_text
from typoscope.formats.treebanks import TAGGED_SUFFIXES, find_corpora
from typoscope.text.evidence import Evidence

logger = logging.getLogger(__name__)

Source: TypeAlias = "Address | CorpusObject"

MAX_TRANSLATED_CHARACTERS = 2**24  # Parsing and aligning take 300 bytes for each.
_ONE_TABLE = " One file given twice must be a table, with the headings `text` and `translation`."


@dataclass(frozen=True)
class Plain:
    segments: Sequence[str]


@dataclass(frozen=True)
class Glossed:
    evidence: Evidence


@dataclass(frozen=True)
class Translated:
    evidence: Evidence


Text: TypeAlias = TaggedText | Plain | Glossed | Translated


def read_corpora(
    sources: Sequence[Source],
    *,
    translation: "Address | Sequence[str] | None",
    raw: bool,
    tag_map: "Address | Mapping[str, str] | None",
    language: str | None,
) -> Iterator[tuple[str, Text]]:
    """With their names. Plain text is never guessed, since a tagged file with a typo would pass."""
    if raw + (translation is not None) + (tag_map is not None) > 1:
        raise TyposcopeError("Give only one of --translation, --raw and --tag-map.")
    classes = None if tag_map is None else read_tag_map(tag_map)
    names = [
        display_name(source) if is_address(source) else corpus_name(source, number)
        for number, source in enumerate(sources, start=1)
    ]
    if translation is not None:
        yield from zip(names, _translated(names, sources, translation), strict=True)
        return
    for name, source in zip(names, sources, strict=True):
        if raw:
            from typoscope.formats.parallel.read import read_plain

            yield name, Plain(read_plain(cast(Any, source)))
        elif not is_address(source):
            yield name, _object(name, source, classes)
        elif is_glossed(source):
            from typoscope.text.glosses.evidence import gloss_evidence

            yield name, Glossed(gloss_evidence(read_glossed(source, language=language), classes))
        else:
            yield from _tagged(source, classes)


def _translated(
    names: Sequence[str], sources: Sequence[Source], translation: "Address | Sequence[str]"
) -> Iterator[Translated]:
    """The translation is read once, since it may be a pipe or a generator."""
    from typoscope.formats.parallel.pairing import pair
    from typoscope.formats.parallel.read import rereadable, side_of, text_files
    from typoscope.prediction.translated import english_evidence, parsed_evidence
    from typoscope.text.analysis import Analysis

    held = rereadable(translation) if is_address(translation) else translation
    side, trees, called = side_of(held, translation=True), None, "The translation"
    if is_address(held):
        called = f"Its translation, {side.name},"
        trees = Analysis.from_conllu(*text_files(held)) if side.parsed else None
    for name, source in zip(names, sources, strict=True):
        twice = is_address(source) and name == side.name
        pairs = pair(side_of(held if twice else cast(Any, source)), side)
        try:
            _check_size(pairs.texts, pairs.translations)
            found = parsed_evidence(pairs, trees) if trees else english_evidence(pairs, called)
        except TyposcopeError as error:
            advice = _ONE_TABLE * (twice and not side.parsed)
            raise TyposcopeError(f"{name}: {error}{advice}") from error
        yield Translated(found)


def _check_size(*sides: Sequence[str]) -> None:
    if (size := max(sum(map(len, side)) for side in sides)) > MAX_TRANSLATED_CHARACTERS:
        raise TyposcopeError(
            f"{size:,} characters on one side are over the limit of "
            f"{MAX_TRANSLATED_CHARACTERS:,}, which is about four Bibles. Use a part."
        )


def _object(name: str, source: CorpusObject, classes: TagMap | None) -> TaggedText:
    if classes is not None:
        raise TyposcopeError(f"{name}: tag_map is for files. Give the object universal tags.")
    return tagged_text_of(source, name)


def _tagged(source: Address, classes: TagMap | None) -> Iterator[tuple[str, TaggedText]]:
    for name, files in find_corpora(source, other_suffixes=TAGGED_SUFFIXES).items():
        if len(files) > 1 and not all("-ud-" in str(file) for file in files):
            logger.info(
                "%s: its %d files are one corpus. Name each to compare them.", name, len(files)
            )
        if classes is not None:
            from typoscope.formats.retagging import with_universal_tags

            files = tuple(with_universal_tags(file, classes) for file in files)
        yield name, read_tagged_text(*files)
