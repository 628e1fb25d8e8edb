"""An embedding model as `mlflow.pyfunc` serves it."""

from collections.abc import Callable

import pandas as pd

from typoscope.core.plugins import STORED

# `features` are an inflection's tags, such as `V;PST`.
INPUTS, OPTIONAL = {"language": "string", "text": "string", "features": "string"}, ("features",)
OUTPUTS = {"output": "string"}


def load(folder: str) -> Callable[[pd.DataFrame], pd.DataFrame]:
    """Whoever loads a model through MLflow runs its script, and so has trusted its code."""
    from typoscope.embeddings.model import EmbeddingModel

    model = EmbeddingModel.load(folder, code=STORED)

    def outputs(texts: pd.DataFrame) -> pd.DataFrame:
        rows = texts.reindex(columns=list(INPUTS)).to_numpy(object, na_value="")
        return pd.DataFrame({"output": [model.predict(*row) for row in rows]})

    return outputs
