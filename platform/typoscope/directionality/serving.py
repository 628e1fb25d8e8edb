"""A directionality model as `mlflow.pyfunc` serves it."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from typoscope.core.corpus import Corpus
from typoscope.core.plugins import STORED
from typoscope.directionality.models import load_model
from typoscope.directionality.models.predictor import Predictor
from typoscope.directionality.sizes import require_evidence

# A row for each sentence: its corpus's name, and its tags separated by spaces.
INPUTS, OPTIONAL = {"corpus": "string", "tags": "string"}, ()
OUTPUTS = {"corpus": "string", "relation": "string", "right": "double"}


def load(folder: str) -> Callable[[pd.DataFrame], pd.DataFrame]:
    """Whoever loads a model through MLflow runs its script, and so has trusted its code."""
    return partial(_directionalities, load_model(folder, code=STORED))


def _directionalities(model: Predictor, sentences: pd.DataFrame) -> pd.DataFrame:
    groups = sentences.groupby("corpus", sort=False)["tags"]
    corpora = {name: Corpus.from_tags(tags) for name, tags in groups}
    for name, corpus in corpora.items():
        require_evidence(corpus, name, model.settings.longest_read)
    cells = pd.MultiIndex.from_product([corpora, model.relations], names=["corpus", "relation"])
    right = model.predict(list(corpora.values())).ravel()
    return pd.DataFrame({"right": right}, cells).reset_index()
