"""The labeller as a model: trained on variants, and applied to a corpus."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus, Treebank
from typoscope.core.softmax import softmax
from typoscope.directionality.metrics import EPSILON
from typoscope.directionality.models.labeller.network import Network
from typoscope.directionality.models.labeller.output import (
    SIGHTING,
    LabellerOutput,
    fewest_examples,
)
from typoscope.directionality.models.labeller.sample import Sample
from typoscope.directionality.models.labeller.settings import LabellerSettings
from typoscope.directionality.models.labeller.statistics import Texts, features
from typoscope.directionality.models.predictor import Predictor, Vocabulary
from typoscope.directionality.permutation import shows_order
from typoscope.directionality.sizes import BOUNDARY
from typoscope.directionality.word_order import PATTERNS

if TYPE_CHECKING:
    import pandas as pd

    from typoscope.directionality.training_set import TrainingSet

_LIKELY = 0.1  # the probability at which a word counts as a sign of a relation
_TINY = 1e-9
_TESTED_WORDS = 4000  # Real text shows its order in far fewer.


class Labeller(Predictor[LabellerSettings]):
    @classmethod
    def fit(cls, settings: LabellerSettings, training: "TrainingSet", *, seed: int = 0) -> Self:
        return cls.learn(settings, training.galaxy.treebanks, Vocabulary.of(training), seed)

    @classmethod
    def learn(
        cls,
        settings: LabellerSettings,
        treebanks: Mapping[str, Treebank],
        vocabulary: Vocabulary,
        seed: int,
    ) -> Self:
        from typoscope.directionality.models.labeller.batches import Batches
        from typoscope.directionality.models.labeller.training import train

        batches = Batches(treebanks, vocabulary, settings, seed)
        return cls(settings, vocabulary, train(batches, settings, len(vocabulary.relations), seed))

    def predict(self, corpora: Sequence[Corpus]) -> NDArray[np.float64]:
        return np.array([self.read(corpus).right for corpus in corpora])

    def embed(self, corpora: Sequence[Corpus]) -> NDArray[np.float32]:
        return np.array([self.read(corpus).vector for corpus in corpora])

    def assess(self, treebanks: Mapping[str, Treebank]) -> Sequence["pd.DataFrame"]:
        from typoscope.directionality.assessment import assess

        return assess(self.read, self.vocabulary, treebanks)

    def read(self, corpus: Corpus) -> LabellerOutput:
        return self.read_sample(Sample.of(corpus))

    def read_sample(self, sample: Sample) -> LabellerOutput:
        settings, network, text = self.settings, self._network, sample.text
        guesses, vectors, tally = [], [], _Tally(len(self.relations))
        # Equal parts, about as large as the largest variants at most.
        count = max(1, -(-text.words // settings.variants.words))
        for part in map(sample.select, np.array_split(np.arange(text.sentences), count)):
            texts = Texts.of(part.text, np.array([0, part.text.sentences]))
            tags, language = network.encode(*features(texts))
            guesses.append(0.5 + 0.5 * np.tanh(network.guess(language)[0] / 2))
            vectors.append(language[0])
            if settings.word_layers:
                scores = network.label(tags, language, texts.symbols[None])
                is_word = texts.symbols != BOUNDARY
                tally.add(part, *(softmax(kind[0, is_word])[:, :-1] for kind in scores))
        guess, counts = np.array(guesses, np.float64).mean(axis=0), tally.arcs.sum(axis=1)
        counted = tally.arcs[:, 1] / counts if settings.word_layers else guess
        # No training word had these relations, so their outputs are whatever the seed left.
        untrained = np.array(self.vocabulary.shares) == 0
        right = np.where(untrained, 0.5, counted)
        ordered = shows_order(sample.first(_TESTED_WORDS).text)
        return LabellerOutput(
            relations=self.relations,
            words=max(text.words, 1),
            ordered=ordered,
            right=right.clip(EPSILON, 1 - EPSILON) if settings.hedged else right,
            disagreement=abs(guess - counted),
            uncertainty=tally.uncertainty / counts,
            counts=counts,
            inner_arcs=tally.inner_arcs,
            attested=(tally.signs >= fewest_examples(text.words)) & ~untrained & ordered,
            patterns=tally.patterns,
            sightings=np.concatenate(tally.sightings),
            vector=np.mean(vectors, axis=0),
        )

    @cached_property
    def _network(self) -> Network:
        weights = {name: array.astype(np.float32) for name, array in self.arrays.items()}
        return Network(self.settings, weights)


class _Tally:
    """Sums of the probabilities of words' labels."""

    def __init__(self, relations: int) -> None:
        self.arcs, self.inner_arcs = np.full((2, relations, 2), _TINY)
        self.signs, self.uncertainty = np.zeros((2, relations))
        self.patterns = np.full(len(PATTERNS), _TINY)
        self.sightings = [np.empty(0, SIGHTING)]

    def add(self, part: Sample, arcs: NDArray[np.float32], patterns: NDArray[np.float32]) -> None:
        """From [words, 2 * relations] and [words, PATTERNS]."""
        # The PUNCT that ends a sentence stands for as many marks as it really had.
        inner, copies = np.ones((2, len(arcs)), np.float32)
        ends = part.text.starts[1:] - 1
        inner[ends], copies[ends] = 0, part.final_marks
        left, right = arcs[:, ::2], arcs[:, 1::2]
        self.arcs += (copies @ arcs).reshape(-1, 2)
        self.inner_arcs += (inner @ arcs).reshape(-1, 2)
        self.signs += copies @ (left + right >= _LIKELY)
        self.uncertainty += copies @ (4 * left * right / (left + right + _TINY))
        self.patterns[: patterns.shape[1]] += inner @ patterns  # A model may know only the first.
        words, shown = np.nonzero(inner[:, None] * patterns >= _LIKELY)
        sentences = part.text.sentence_of_word()[words]
        columns = part.origins[sentences], words - part.text.starts[sentences], shown
        self.sightings.append(np.rec.fromarrays([*columns, patterns[words, shown]], dtype=SIGHTING))
