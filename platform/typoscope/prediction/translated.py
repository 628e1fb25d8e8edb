"""The evidence in a text whose segments have been paired with their translations."""

from functools import lru_cache

from typoscope.core.errors import TyposcopeError
from typoscope.core.parallel_text import ParallelText
from typoscope.datasets.digests import files_digest
from typoscope.directionality.models import SHIPPED
from typoscope.formats.storage import Location
from typoscope.text import english
from typoscope.text.analysis import Analysis
from typoscope.text.evidence import Evidence
from typoscope.text.translation import translation_evidence

# Many texts are often given with one translation.
_analysed = lru_cache(maxsize=3)(english.analyse)


def english_evidence(pairs: ParallelText, name: str = "The translation") -> Evidence:
    if not english.is_english(pairs.translations):
        swapped = english.is_english(pairs.texts)
        raise TyposcopeError(
            f"{name} does not seem to be English. "
            + "The text does: give the two the other way round." * swapped
            + "Give English, or any language as parsed CoNLL-U." * (not swapped)
        )
    return translation_evidence(pairs.texts, _analysed(pairs.translations), pairs.translations)


def parsed_evidence(pairs: ParallelText, trees: Analysis) -> Evidence:
    """Each of the translation's sentences that was not paired stands beside no text."""
    assert pairs.parsed_sentences is not None
    texts = dict(zip(pairs.parsed_sentences, pairs.texts, strict=True))
    beside = [texts.get(number, "") for number in range(len(trees.texts))]
    return translation_evidence(beside, trees, trees.texts)


def english_digest() -> str:
    """Names the shipped analyser, which is no part of the source code's digest."""
    return files_digest((Location.of(SHIPPED) / "english").files())
