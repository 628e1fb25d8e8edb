"""Predictions for held-out languages beside the truth, and the scores drawn from them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from typoscope.core.corpus import Treebank
from typoscope.core.errors import TyposcopeError
from typoscope.directionality.gold import Directions
from typoscope.directionality.metrics import insensitive_errors
from typoscope.directionality.models.predictor import Predictor, Vocabulary


def evaluate(model: Predictor, treebanks: Mapping[str, Treebank]) -> pd.DataFrame:
    """A row for each relation of each language: its `count`, `share`, `right` and `predicted`.

    The model is shown the tags alone.
    """
    corpora = [treebank.tags_only() for treebank in treebanks.values()]
    predictions = np.asarray(model.predict(corpora))
    if predictions.shape != (shape := (len(corpora), len(model.relations))):
        raise TyposcopeError(
            f"{model.settings.kind}: predict gave an array of shape {predictions.shape}. Give a "
            f"row for each corpus and a column for each of self.relations: {shape}."
        )
    if (outside := predictions[(predictions < 0) | (predictions > 1)]).size:
        raise TyposcopeError(
            f"{model.settings.kind}: predict gave {outside[0]:.3g}, which is not a probability. "
            "Keep predictions from 0 to 1, for example with .clip(0, 1)."
        )
    tables = [
        beside_truth(language, treebank, model.vocabulary, {"predicted": predicted})
        for (language, treebank), predicted in zip(treebanks.items(), predictions, strict=True)
    ]
    return pd.concat(tables, ignore_index=True)


def beside_truth(
    language: str, treebank: Treebank, vocabulary: Vocabulary, columns: Mapping[str, NDArray]
) -> pd.DataFrame:
    """Columns over a model's relations, for the relations that the treebank has."""
    gold = Directions.count(treebank, vocabulary.labels).over(vocabulary.relations)
    truth = {"count": gold.totals[0], "share": gold.shares[0], "right": gold.right[0]}
    table = pd.DataFrame({"language": language, "relation": gold.relations, **truth, **columns})
    return table[table["count"] > 0]


def language_losses(predictions: pd.DataFrame) -> pd.Series:
    """Equation 1 for each language."""
    errors = insensitive_errors(predictions["predicted"], predictions["right"])
    return (predictions["share"] * errors).groupby(predictions["language"]).sum(skipna=False)


def relation_losses(predictions: pd.DataFrame) -> pd.DataFrame:
    """Each relation's mean `share` of a language, and its `loss` weighted as in equation 13."""
    errors = insensitive_errors(predictions["predicted"], predictions["right"])
    shares = predictions.groupby("relation")["share"].sum()
    losses = (predictions["share"] * errors).groupby(predictions["relation"]).sum() / shares
    table = pd.DataFrame({"share": shares / predictions["language"].nunique(), "loss": losses})
    return table.sort_values("share", ascending=False)


def binary_hits(predictions: pd.DataFrame, relations: Sequence[str]) -> pd.DataFrame:
    """[languages, relations] 1 where the prediction is on the right side of one half (§7.8).

    A relation that a language lacks has no side, and is left empty.
    """
    hits = (predictions["predicted"] > 0.5) == (predictions["right"] > 0.5)
    table = predictions.assign(hit=hits.astype(float))
    return table.pivot(index="language", columns="relation", values="hit").reindex(
        columns=relations
    )
