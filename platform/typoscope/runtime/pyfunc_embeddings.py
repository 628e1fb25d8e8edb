"""The script through which `mlflow.pyfunc` loads an embedding model."""

import sys
from typing import Any

import mlflow
import pandas as pd
from mlflow.pyfunc.model import PythonModel


class TaskModel(PythonModel):
    """Takes rows of `language`, `text` and, for inflection, `features` such as `V;PST`."""

    def load_context(self, context: Any) -> None:
        sys.path.append(context.artifacts["code"])  # An installed typoscope comes first.
        from typoscope.embeddings.model import EmbeddingModel

        self.model = EmbeddingModel.load(context.artifacts["model"])

    def predict(self, context: Any, model_input: pd.DataFrame, params: Any = None) -> pd.DataFrame:
        rows = model_input.reindex(columns=["language", "text", "features"])
        outputs = [self.model.predict(*row) for row in rows.to_numpy(object, na_value="")]
        return pd.DataFrame({"output": outputs})


mlflow.models.set_model(TaskModel())
