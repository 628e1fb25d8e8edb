"""The script through which `mlflow.pyfunc` loads a model. A copy is stored with each."""

import sys
from pkgutil import resolve_name
from typing import Any

import mlflow
import pandas as pd
from mlflow.pyfunc.model import PythonModel


class ServedModel(PythonModel):
    def load_context(self, context: Any) -> None:
        sys.path.append(context.artifacts["code"])  # An installed typoscope comes first.
        self._answer = resolve_name(context.model_config["loader"])(context.artifacts["model"])

    def predict(self, context: Any, model_input: pd.DataFrame, params: Any = None) -> pd.DataFrame:
        return self._answer(model_input)


mlflow.models.set_model(ServedModel())
