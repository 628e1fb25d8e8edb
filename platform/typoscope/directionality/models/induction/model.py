"""Induce a grammar from each corpus alone, and count the directions of its expected arcs."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus
from typoscope.core.tags import TAG_INDEX, TAGS
from typoscope.directionality.gold import TAG_PAIRS
from typoscope.directionality.models.induction.biases import counts_under_rules, stop_estimates
from typoscope.directionality.models.induction.dmv import GO, STOP, Grammar, expected_counts
from typoscope.directionality.models.induction.settings import InductionSettings
from typoscope.directionality.models.predictor import Predictor, Vocabulary
from typoscope.directionality.sizes import MAX_LENGTH
from typoscope.directionality.training_set import TrainingSet

_SMOOTHING = 0.1
_NEARLY_NEVER = 1e-4


class Induction(Predictor[InductionSettings]):
    """It learns nothing from other languages. Its relations are pairs of tags."""

    @classmethod
    def fit(cls, settings: InductionSettings, training: TrainingSet, *, seed: int = 0) -> Self:
        return cls(settings, Vocabulary.of(training), {})

    def predict(self, corpora: Sequence[Corpus]) -> NDArray[np.float64]:
        rows = []
        for corpus in corpora:
            left, right = induce(corpus, self.settings).attach.reshape(2, -1) + 1e-9
            shares = dict(zip(TAG_PAIRS, right / (left + right), strict=True))
            rows.append([shares.get(relation, 0.5) for relation in self.relations])
        return np.array(rows)


def induce(corpus: Corpus, settings: InductionSettings) -> Grammar:
    """Run EM from uniform weights, and return the expected counts in the whole corpus."""
    size, bonus = len(TAGS), 0.0
    counts = Grammar(np.zeros(size), np.zeros((2, size, size)), np.zeros((2, size, 2, 2)))
    stops = stop_estimates(corpus) if settings.bias == "reducibility" else None
    for max_length in [settings.max_length] * settings.iterations + [MAX_LENGTH]:
        grammar = counts.normalized(_SMOOTHING)
        # Punctuation must stay, since it is scored, but it is never a head in UD.
        grammar.root[TAG_INDEX["PUNCT"]] = _NEARLY_NEVER
        grammar.attach[:, TAG_INDEX["PUNCT"]] = _NEARLY_NEVER
        if stops is None:
            counts, bonus = counts_under_rules(
                grammar, corpus, max_length, settings.strength, bonus
            )
            continue
        first = grammar.decide[:, :, 0]
        first[..., STOP] += settings.strength * (stops - first[..., STOP])
        first[..., GO] = 1 - first[..., STOP]
        counts, _ = expected_counts(grammar, corpus.tags, corpus.starts, max_length)
    return counts
