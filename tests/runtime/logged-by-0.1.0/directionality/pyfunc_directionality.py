"""The script through which `mlflow.pyfunc` loads a directionality model."""

from typing import Any

import mlflow
import pandas as pd
from mlflow.pyfunc.model import PythonModel
from typoscope.data.corpus import Corpus

from typoscope.directionality.models import load_model
from typoscope.directionality.settings import longest_read
from typoscope.directionality.sizes import require_evidence


class DirectionalityModel(PythonModel):
    """Takes a row for each sentence: its corpus's name, and its tags separated by spaces."""

    def load_context(self, context: Any) -> None:
        self.model = load_model(context.artifacts["model"])

    def predict(self, context: Any, model_input: pd.DataFrame, params: Any = None) -> pd.DataFrame:
        groups = model_input.groupby("corpus", sort=False)["tags"]
        corpora = {name: Corpus.from_tags(tags) for name, tags in groups}
        for name, corpus in corpora.items():
            require_evidence(corpus, name, longest_read(self.model.settings))
        cells = pd.MultiIndex.from_product(
            [corpora, self.model.relations], names=["corpus", "relation"]
        )
        right = self.model.predict(list(corpora.values())).ravel()
        return pd.DataFrame({"right": right}, cells).reset_index()


mlflow.models.set_model(DirectionalityModel())
