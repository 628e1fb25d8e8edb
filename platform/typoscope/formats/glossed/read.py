"""Recognise glossed text by its content, and read it."""

import logging
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.glossed_text import GlossedSentence, GlossedText
from typoscope.formats.cldf_tables import CldfDataSet
from typoscope.formats.conllu_text import is_conllu
from typoscope.formats.documents import MAX_BYTES, parse_xml, read_document
from typoscope.formats.fields import display_name
from typoscope.formats.glossed import cldf, conllu
from typoscope.formats.glossed.elan import elan_sentences
from typoscope.formats.glossed.flex import flex_sentences
from typoscope.formats.glossed.plain import interlinear_sentences, is_interlinear
from typoscope.formats.glossed.toolbox import is_toolbox, toolbox_sentences
from typoscope.formats.glossed.words import NoGlossesError
from typoscope.formats.storage import Address, Location

logger = logging.getLogger(__name__)

MAX_SENTENCE_WORDS, MAX_WORD_MORPHEMES = 5000, 200
_TOP_BYTES, _FILES_TRIED = 2**16, 20
_XML_ROOT = re.compile(r"\s*(?=<).*?<(ANNOTATION_DOCUMENT|interlinear-text)\b", re.DOTALL)
_COPIES = (".bak", ".001", "~")  # which Toolbox, ELAN and editors leave beside a file
_PASSED_OVER = (*_COPIES, ".png", ".svg", ".pdf", ".vec")  # and what `predict` may have written

_Sentences = Iterable[GlossedSentence | None]


def is_glossed(source: Address) -> bool:
    """Whether a file or folder is glossed text, and not a tagged corpus.

    Only the top of a file is read, and nothing of a pipe. What cannot be read is not glossed.
    """
    if str(source) != "-":
        with suppress(TyposcopeError):
            place = Location.of(source)
            if _is_data_set(place):
                return True
            files = _candidates(place) if place.is_folder() else [place]
            # A treebank may keep the glossed text that it was made from.
            treebanks = [file for file in files if file.plain_name.endswith(".conllu")]
            return any(map(_is_glossed_file, (treebanks or files)[:_FILES_TRIED]))
    return False


def read_glossed(*sources: Address, language: str | None = None) -> GlossedText:
    """Read files, folders, CLDF data sets or `-` as one text.

    `language` chooses among the languages of CLDF's examples, by its `Language_ID`.
    """
    name = listing(map(display_name, sources), most=3)
    found = [sentence for source in sources for sentence in _read(source, language)]
    glossed = [
        sentence
        for sentence in found
        if sentence and any(part.gloss for word in sentence.words for part in word.morphemes)
    ]
    if unmatched := found.count(None):
        problem = (
            f"{name}: in {unmatched:,} of {len(found):,} sentences, the glosses cannot be matched "
            "with the words. Give each word one gloss, with dots for spaces, as in go.up"
        )
        if unmatched > len(glossed):
            raise TyposcopeError(f"{problem}.")
        logger.warning("%s. They are left out.", problem)
    if not glossed:
        raise TyposcopeError(
            f"{name}: no sentence has glosses. For text without them, use --translation or --raw."
        )
    for sentence in glossed:
        morphemes = max(len(word.morphemes) for word in sentence.words)
        if len(sentence.words) > MAX_SENTENCE_WORDS or morphemes > MAX_WORD_MORPHEMES:
            raise TyposcopeError(
                f"{name}: the sentence {sentence.text[:40]!r} is over the limit of "
                f"{MAX_SENTENCE_WORDS:,} words, or of {MAX_WORD_MORPHEMES} morphemes in a word. "
                "Divide it."
            )
    return GlossedText(name, tuple(glossed), len(found) - unmatched - len(glossed))


def written_sentences(text: str, name: str) -> list[GlossedSentence] | None:
    """Every sentence of an interlinear document, glossed or not, or None if it is no such thing."""
    top = text[:_TOP_BYTES]
    if not (_XML_ROOT.match(top) or is_toolbox(top) or is_interlinear(top)):
        return None
    found = _parse(text, name, None, need_glosses=False)
    return [sentence or GlossedSentence("", ()) for sentence in found]


def _read(source: Address, language: str | None) -> _Sentences:
    files = [source]
    if str(source) != "-":
        if _is_data_set(place := Location.of(source)):
            yield from cldf.data_set_sentences(place, language)
            return
        if place.is_folder():
            files = [file for file in _candidates(place) if _is_glossed_file(file)]
    size = 0
    for file in files:
        size += len(text := read_document(file))
        if size > MAX_BYTES:
            raise TyposcopeError(f"{source}: over the limit of {MAX_BYTES:,} bytes. Use a part.")
        try:
            yield from _parse(text, display_name(file), language)
        except NoGlossesError as error:
            if len(files) == 1:
                raise
            logger.warning("%s This file is left out.", error)


def _parse(text: str, name: str, language: str | None, *, need_glosses: bool = True) -> _Sentences:
    top = text[:_TOP_BYTES]
    if root := _XML_ROOT.match(top):
        tree = parse_xml(text, name)
        if root[1] == "interlinear-text":
            return flex_sentences(tree)
        return elan_sentences(tree, name, need_glosses=need_glosses)
    if cldf.is_example_table(top):
        return cldf.table_sentences(text, name, language)
    if is_conllu(top):
        return conllu.glossed_sentences(text, name)
    if is_toolbox(top) or is_toolbox(text):
        return toolbox_sentences(text, name, need_glosses=need_glosses)
    if is_interlinear(top):
        return interlinear_sentences(text)
    raise TyposcopeError(
        f"{name}: not glossed text. Give examples as a grammar prints them, with a blank line "
        "between them; Toolbox's text with lines such as \\tx, \\mb and \\ge; "
        "FLEx's .flextext; ELAN's .eaf; CLDF's examples; or CoNLL-U with Gloss= in MISC."
    )


def _is_data_set(place: Location) -> bool:
    described = place.is_folder() or place.plain_name.endswith("metadata.json")
    return described and CldfDataSet(place).has("examples")


def _candidates(folder: Location) -> list[Location]:
    """Its files, those with a telling name first, since recordings may outnumber them."""
    files = [file for file in folder.files(recursive=True) if not file.name.endswith(_PASSED_OVER)]
    return sorted(files, key=lambda file: not file.plain_name.endswith((".eaf", ".flextext")))


def _is_glossed_file(file: Location) -> bool:
    if Path(file.address).is_fifo():
        return False
    with file.open() as stream:
        top = "\n".join(stream.read(_TOP_BYTES).decode("utf-8-sig", errors="replace").splitlines())
    tests: tuple[Callable[[str], object], ...] = (
        _XML_ROOT.match,
        is_toolbox,
        is_interlinear,
        cldf.is_example_table,
        conllu.is_untagged_and_glossed,
    )
    return any(test(top) for test in tests)
