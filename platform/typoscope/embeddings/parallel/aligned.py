"""A text in which each English word has at most one translation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from typoscope.embeddings.parallel.english import English
from typoscope.text.alignment.bitext import Bitext, Links
from typoscope.text.alignment.model import align
from typoscope.text.runs import Floats, Indices, best_of
from typoscope.text.words import Words, split_words

UNLINKED = -1
_LEAST_LINK = 0.3


@dataclass(frozen=True, eq=False)
class AlignedText:
    english: English
    words: Words
    partners: Indices  # [English words], each one's translation among `words`, or UNLINKED
    probabilities: Floats  # [English words], of those links

    @classmethod
    def of(cls, english: English, texts: Sequence[str]) -> Self:
        words = split_words(texts)
        return cls.linked(english, words, align(Bitext.of(english.analysis, words)).links)

    @classmethod
    def linked(cls, english: English, words: Words, links: Links) -> Self:
        links = links.select(links.probability > _LEAST_LINK)
        links = links.select(best_of(links.source, links.probability))
        partners, probabilities = np.full(len(english.tags), UNLINKED), np.zeros(len(english.tags))
        partners[links.source], probabilities[links.source] = links.target, links.probability
        return cls(english, words, partners, probabilities)

    def answers(
        self, about: Indices, question: ArrayLike, answer: ArrayLike, priority: ArrayLike
    ) -> pd.DataFrame:
        """A row for each of the English words `about`. Those of highest priority are used."""
        sentences = np.searchsorted(self.english.analysis.trees.starts, about, "right") - 1
        columns = {"question": question, "answer": answer, "priority": priority}
        return pd.DataFrame({"sentence": sentences, **columns})
