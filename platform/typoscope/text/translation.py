"""Word order from a text and its translation."""

from collections.abc import Sequence

import numpy as np

from typoscope.text.alignment import checks
from typoscope.text.alignment.affixes import Affixes
from typoscope.text.alignment.bitext import Bitext
from typoscope.text.alignment.inflection import declension, inflection, negative_forms
from typoscope.text.alignment.model import align
from typoscope.text.alignment.order import REGULAR, SIGNIFICANT, nearness, regularity
from typoscope.text.alignment.projection import Projection
from typoscope.text.alignment.tags import project_tags
from typoscope.text.analysis import Analysis
from typoscope.text.evidence import Evidence
from typoscope.text.words import split_words


def translation_evidence(
    texts: Sequence[str], source: Analysis, translations: Sequence[str]
) -> Evidence:
    """The arcs, examples and tags that a translation's trees give a text.

    Args:
        texts: The segments (sentences, verses or paragraphs) of the language under study. They
            are the evidence's `sentences`, in the same places.
        source: The analysis of the translations, segment for segment.
        translations: One for each of the texts. A pair with a blank side is passed over.

    Raises:
        TyposcopeError: If the texts are too few, identical, out of step or unrelated.
    """
    checks.check_texts(texts, translations)
    bitext = Bitext.of(source, split_words(texts))
    checks.check_passages(bitext)
    checks.check_in_step(bitext, texts, translations)
    alignment = align(bitext)
    near = nearness(bitext, alignment.lexical)
    if near < SIGNIFICANT:
        checks.check_related(bitext, texts, translations)
    checks.check_throughout(bitext, alignment.lexical, texts, translations)
    projection = Projection.of(bitext, alignment.links)
    affixes, examples = Affixes.of(projection, alignment.links), projection.examples()
    examples["85A"] = examples["85A"].joined(affixes.adpositions(examples["85A"].values))
    examples["143A"] = affixes.negation().joined(negative_forms(bitext, alignment.links))
    examples["26A"] = inflection(bitext, alignment.links)
    examples["51A"] = declension(bitext, alignment.links)
    return Evidence(
        texts,
        translations,
        len(bitext.target),
        projection.arcs().joined(affixes.arcs()),
        examples,
        project_tags(bitext, alignment.links),
        nearness=near,
        ordered=near >= SIGNIFICANT or regularity(bitext, alignment.lexical) >= REGULAR,
        places=np.column_stack([bitext.target.segments, bitext.target.spans]).astype(np.int32),
    )
