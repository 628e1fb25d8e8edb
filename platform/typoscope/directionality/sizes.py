"""The symbols that models read, and how much text they need."""

import numpy as np

from typoscope.core.corpus import Corpus
from typoscope.core.errors import TyposcopeError
from typoscope.core.tags import TAGS

BOUNDARY = len(TAGS)
SYMBOLS = len(TAGS) + 1
WIDTHS = (3, 8, 100)  # of Wang & Eisner's windows. Those of width 1 follow from the bigram counts.
MAX_LENGTH, SHORT_LENGTH = 40, 10  # the length thresholds of their §6.4
LABELLED_LENGTH = 200  # the longest sentence that a labeller reads
MIN_SENTENCES = 10


def require_evidence(corpus: Corpus, name: str, max_length: int = MAX_LENGTH) -> None:
    """Refuse a corpus from which any prediction would be a guess."""
    usable = np.flatnonzero(corpus.lengths <= max_length)
    if len(usable) < MIN_SENTENCES:
        raise TyposcopeError(
            f"{name}: {len(usable)} sentences of up to {max_length} words are too few to predict "
            f"from. Give at least {MIN_SENTENCES}, and check that the text is split into sentences."
        )
    words = np.add.reduceat(~corpus.tagged("PUNCT"), corpus.starts[:-1], dtype=np.int32)
    if words[usable].max() < 2:
        raise TyposcopeError(
            f"{name}: every sentence is one word, which shows no order. Give a sentence a line, "
            "or a word a line with a blank line after each sentence."
        )
