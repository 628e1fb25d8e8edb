"""Word order from a text and its translation."""

from collections.abc import Sequence

from typoscope.text.alignment.bitext import Bitext
from typoscope.text.alignment.checks import nearness
from typoscope.text.alignment.model import align
from typoscope.text.alignment.projection import Projection
from typoscope.text.alignment.tags import project_tags
from typoscope.text.analysis import Analysis
from typoscope.text.evidence import Evidence
from typoscope.text.words import split_words


def translation_evidence(
    texts: Sequence[str], source: Analysis, translations: Sequence[str]
) -> Evidence:
    """`source` analyses `translations`, one for each of `texts`. Segments are its sentences."""
    bitext = Bitext.of(source, split_words(texts))
    alignment = align(bitext)
    projection = Projection.of(bitext, alignment.links)
    return Evidence(
        texts,
        translations,
        len(bitext.target),
        projection.arcs(),
        projection.examples(),
        project_tags(bitext, alignment.links),
        nearness(bitext, alignment.lexical),
    )
