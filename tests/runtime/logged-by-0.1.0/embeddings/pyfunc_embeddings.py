"""The script through which `mlflow.pyfunc` loads an embedding model."""

from typing import Any

import mlflow
import pandas as pd
from mlflow.pyfunc.model import PythonModel

from typoscope.embeddings.model import EmbeddingModel


class TaskModel(PythonModel):
    """Takes rows of `language`, `text` and, for inflection, `features` such as `V;PST`."""

    def load_context(self, context: Any) -> None:
        self.model = EmbeddingModel.load(context.artifacts["model"])

    def predict(self, context: Any, model_input: pd.DataFrame, params: Any = None) -> pd.DataFrame:
        rows = model_input.reindex(columns=["language", "text", "features"]).fillna("")
        return pd.DataFrame({"output": [self.model.predict(*row) for row in rows.to_numpy()]})


mlflow.models.set_model(TaskModel())
