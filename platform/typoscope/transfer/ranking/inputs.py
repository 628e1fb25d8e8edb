"""From `rank`'s arguments to summaries, each with its language if that can be told."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.languages import language_code
from typoscope.formats.storage import Address, Location, is_address
from typoscope.formats.tagged.objects import corpus_name
from typoscope.formats.tagged.quotation import TaggedText
from typoscope.formats.treebanks import TAGGED_SUFFIXES, find_corpora
from typoscope.prediction.corpora import Plain, Source, read_corpora
from typoscope.transfer.ranking.languages import describe, language_key
from typoscope.transfer.ranking.library import Library
from typoscope.transfer.ranking.summaries import Summariser, Summary, known_orders

logger = logging.getLogger(__name__)

UNKNOWN = "und"  # ISO's code for an undetermined language

_WORTH_NAMING = 0.4  # a likeness in spelling
_PATH = re.compile(r"[/\\]|\.[a-z]{2,7}$|^-$|^UD_")
_TREEBANK = re.compile(r"([a-z]{2,3}(?:_\w+)?)-ud-")
_SCRIPT = re.compile(r"(?<=[-_])[A-Z][a-z]{3}\b")


@dataclass(frozen=True)
class Reader:
    library: Library
    data: "Address | None"
    summariser: Summariser = field(default_factory=Summariser)

    def target(self, target: Source, *, raw: bool, language: str | None) -> Summary:
        if not raw and _names_a_language(target):
            if language is not None:
                raise TyposcopeError(f"{target} is no file, so leave out --language.")
            summary = self._language(str(target))
            if summary.spelling is None:
                logger.info(
                    "typoscope has no text in %s, so its word order is a prediction, and its "
                    "spelling is not compared. A corpus or plain text would give a surer ranking.",
                    summary.name,
                )
            return summary
        summaries = list(self._corpora(target, raw=raw))
        if len(summaries) > 1:
            raise TyposcopeError(
                f"{target} holds several treebanks: {listing(s.name for s, _ in summaries)}. Give "
                "one of them as the target."
            )
        ((summary, code),) = summaries
        if language == UNKNOWN:
            return summary
        if language is not None:
            return self.library.in_language(summary, self._language(language).language)
        summary = self._identified(summary, code)
        if not (code and summary.language):
            self._explain(summary)
        return summary

    def candidates(self, source: Source, number: int) -> Iterator[Summary]:
        """One, or each treebank of a release."""
        if _names_a_language(source):
            raise TyposcopeError(
                f"{source}: no such file or folder. A candidate is a tagged corpus. Leave out "
                "--candidates to rank the languages of UD."
            )
        for summary, code in self._corpora(source, raw=False):
            name = summary.name if is_address(source) else corpus_name(source, number)
            # Shuffled text trains a bad parser, whatever its language's own order is.
            yield self._identified(replace(summary, name=name, ordered=True), code)

    def _explain(self, target: Summary) -> None:
        if language := target.language:
            logger.info(
                "By its spelling, %s is in %s (%s). If not, give --language CODE, or %s if it has "
                "no code.",
                *(target.name, language.name, language.key, UNKNOWN),
            )
            return
        near, likeness = self.library.nearest(target.spelling) if target.spelling else (None, 0)
        hint = near and likeness > _WORTH_NAMING and f" It is spelt somewhat like {near.name}."
        logger.info(
            "The language of %s is not recognised.%s Give --language CODE to leave out its own "
            "language, and to count its family and place.",
            *(target.name, hint or ""),
        )

    def _corpora(self, source: Source, *, raw: bool) -> Iterator[tuple[Summary, str]]:
        """Each with the language's code, if its files are named as UD names them."""
        texts = read_corpora([source], translation=None, raw=raw, tag_map=None, language=None)
        codes = None
        for name, text in texts:
            if isinstance(text, Plain):
                summary = self.summariser.plain(name, text.segments)
            elif isinstance(text, TaggedText):
                summary = self.summariser.tagged(name, text)
            else:
                raise TyposcopeError(
                    f"{name} is glossed text, which rank does not read. Give tagged text, or as "
                    "the target plain text with --raw, or the language's code."
                )
            codes = _treebank_codes(source, raw=raw) if codes is None else codes
            yield summary, codes.get(name, "")

    def _identified(self, summary: Summary, code: str) -> Summary:
        if code:
            known = self.library.of_language(language_key(code))
            return self.library.in_language(summary, known[0].language if known else None)
        language = self.library.recognise(summary.spelling) if summary.spelling else None
        return self.library.in_language(summary, language)

    def _language(self, asked: str) -> Summary:
        """The library's best summary of it, in the script asked for; or else the databases'."""
        if not asked.strip():
            raise TyposcopeError("Give a language's code or name, or a corpus.")
        known = self.library.of_language(language_key(language_code(asked))) or self._found(asked)
        scripts = tuple(f"({script})" for script in _SCRIPT.findall(asked))
        return next((summary for summary in known if summary.name.endswith(scripts)), known[0])

    def _found(self, asked: str) -> list[Summary]:
        from typoscope.datasets.download import fetch
        from typoscope.datasets.glottolog import Glottolog
        from typoscope.transfer.languages import Finder

        finder = Finder(Glottolog(fetch("glottolog", data=self.data)), self.data)
        lect = finder.find_all([asked])[asked]
        lect = lect if lect.code else finder.glottolog.language_of(lect)
        key = language_key(lect.code) or lect.glottocode
        if known := self.library.of_language(key):
            return known
        (language,) = describe([key], [lect], finder.glottolog)
        (right,) = known_orders([lect], finder, self.data)
        return [Summary(lect.name, "code", right, language=language)]


def _names_a_language(argument: Source) -> bool:
    """A file or a folder at hand comes before a language of the same name."""
    if not isinstance(argument, str) or _PATH.search(argument):
        return False
    return not argument.strip() or not Location.of(argument).exists()


def _treebank_codes(source: Source, *, raw: bool) -> dict[str, str]:
    if not is_address(source) or (raw and Location.of(source).is_folder()):
        return {}
    codes = {}
    for name, files in find_corpora(source, other_suffixes=TAGGED_SUFFIXES).items():
        if match := _TREEBANK.match(Location.of(files[0]).name):
            codes[name] = language_code(match[1])
    return codes
