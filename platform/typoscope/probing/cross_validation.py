"""Predict each typological feature from language vectors."""

import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from typoscope.core.typology import MISSING, Typology
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.wals import AREAS, Area
from typoscope.probing.classifiers import Predict, Values, classifier_named
from typoscope.probing.folds import Protocol, Rows, family_weights, shuffled_by_family, splits
from typoscope.probing.kinship import kinship_vectors
from typoscope.probing.scores import Metric, ProbeScores, System


@dataclass(frozen=True, eq=False)
class Fold:
    feature: int  # into the typology's features
    seed: int
    train: Rows  # into the probe's languages
    test: Rows
    weights: np.ndarray  # [test]; those of a feature and seed sum to 1


class Probe:
    """Folds over some languages for each feature, made once to score any number of vector sets."""

    def __init__(
        self,
        typology: Typology,
        languages: Sequence[str],
        *,
        area: Area = "all",
        protocol: Protocol = "strict",
        seeds: Sequence[int] = (0, 1, 2),
        classifier: object = "1nn",
        held_out: Collection[str] | None = None,
    ) -> None:
        """Under the protocol `one-family`, `held_out` limits the families that are tested."""
        self.classifier = classifier_named(classifier)
        row_of = {code: row for row, code in enumerate(typology.languages)}
        matches = typology.match(languages)
        self.languages, self.seeds, self.strict = tuple(matches), seeds, protocol == "strict"
        # Any varied guess beats a constant one in F1, so that is judged against the control.
        self.metric: Metric = "f1" if self.strict else "accuracy"
        self.reference: System = "control" if self.strict else "baseline"
        self.typology = typology.select([row_of[code] for code in matches.values()])
        self.families = np.unique(self.typology.families, return_inverse=True)[1]
        macroareas = np.array([lect.macroarea for lect in self.typology.lects], np.str_)
        tested = np.array([held_out is None or f in held_out for f in self.typology.families], bool)
        shuffled = protocol in ("family", "random")  # The other protocols' folds hold no chance.
        self.folds: list[Fold] = []
        for column, feature in enumerate(typology.features):
            if area != "all" and feature.area not in AREAS[area]:
                continue
            known = np.flatnonzero(self.typology.values[:, column] != MISSING)
            for seed in seeds if shuffled else seeds[:1]:
                found = splits(protocol, self.families[known], macroareas[known], seed)
                found = [(train, test) for train, test in found if tested[known[test]].all()]
                weights = self._test_weights([known[test] for _, test in found])
                self.folds += [
                    Fold(column, seed, known[train], known[test], weights[known[test]])
                    for train, test in found
                ]

    def score(
        self, vectors: LanguageVectors, classifier: object = None, *, control: bool = True
    ) -> ProbeScores:
        """Beside the most frequent value in training and, if strict, a probe of shuffled labels.

        A `classifier`, in any form that `classifier_named` takes, replaces the probe's own.
        Without `control`, the labels are not shuffled, which spares most of the time.
        """
        chosen = self.classifier if classifier is None else classifier_named(classifier)
        predict = chosen.over(vectors.select(self.languages).values)
        # Small fits are slower on several threads, and may have more classes than sklearn likes.
        with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=UserWarning):
            answered = (self._answer(fold, predict, control=control) for fold in self.folds)
            columns = zip(*answered, strict=True)
            truth, *systems = (np.concatenate(column, axis=-1) for column in columns)
        sizes = [len(fold.test) for fold in self.folds]
        rows = np.concatenate([fold.test for fold in self.folds])
        features = np.repeat([fold.feature for fold in self.folds], sizes)
        questions = {
            "feature": features,
            "seed": np.repeat([fold.seed for fold in self.folds], sizes),
            "language": rows,
            "family": pd.Categorical(self.typology.families)[rows],
            "weight": np.concatenate([fold.weights for fold in self.folds]),
            "truth": truth,
            # The same for any vectors, so that their tallies line up whatever they answer.
            "classes": self.typology.values.max(axis=0)[features] + 1,
        }
        answers = dict(zip(("accuracy", "baseline", "control"), systems, strict=False))
        return ProbeScores(self.typology.features, pd.DataFrame(questions), answers)

    def kinship_scores(self, classifier: object = None) -> ProbeScores:
        """Of vectors that know only each language's family, genus and place."""
        vectors = replace(kinship_vectors(self.typology), languages=self.languages)
        return self.score(vectors, classifier, control=False)

    def _test_weights(self, tests: Sequence[Rows]) -> np.ndarray:
        """[languages] If strict, each family counts alike; otherwise each fold does."""
        weights = np.zeros(len(self.languages))
        for test in tests:
            weights[test] = 1 / len(test)
        if self.strict and tests:
            weights[weights > 0] = family_weights(self.families[weights > 0])
        return weights / (weights.sum() or 1)

    def _answer(self, fold: Fold, predict: Predict, *, control: bool) -> list[Values]:
        """The truth [test], then each system's answers [repeats, test]."""
        column, families = self.typology.values[:, fold.feature], self.families[fold.train]
        values = column[fold.train]
        weights = family_weights(families) if self.strict else np.ones(len(values))
        usual = np.full((1, len(fold.test)), np.bincount(values, weights).argmax(), np.int16)
        answers: list[Values] = [
            column[fold.test],
            predict(fold.train, values, weights, fold.test)[None],
            usual,
        ]
        if self.strict and control:
            shuffles = (
                shuffled_by_family(values, families, [seed, fold.feature, fold.test[0]])
                for seed in self.seeds
            )
            answers.append(np.array([predict(fold.train, v, weights, fold.test) for v in shuffles]))
        return answers
