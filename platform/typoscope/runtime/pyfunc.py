"""Saved models as MLflow models. MLflow stores a small script in place of a pickle.

No package index has typoscope, so a model carries the part of it that the script imports, and
requires only that part's libraries.
"""

import io
import tempfile
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Literal

import mlflow.pyfunc
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, Schema

from typoscope.core import source
from typoscope.core.versions import library_versions
from typoscope.formats.storage import Location

Kind = Literal["directionality", "embeddings"]


def _schema(**columns: str) -> Schema:
    return Schema(
        [ColSpec(kind, name, required=name != "features") for name, kind in columns.items()]
    )


_SIGNATURES: Mapping[Kind, ModelSignature] = {
    "directionality": ModelSignature(
        _schema(corpus="string", tags="string"),
        _schema(corpus="string", relation="string", right="double"),
    ),
    "embeddings": ModelSignature(
        _schema(language="string", text="string", features="string"), _schema(output="string")
    ),
}


@contextmanager
def as_mlflow_model(saved: Location, kind: Kind) -> Iterator[Path]:
    """A temporary local folder that wraps a saved model."""
    with tempfile.TemporaryDirectory() as scratch:
        model, wrapped = Path(scratch, "model"), Path(scratch, "wrapped")
        saved.copy_files(Location.of(model))
        (code := Path(scratch, "typoscope.zip")).write_bytes(_carried_code())
        # MLflow asks for an input example, but would then run the model on it at every save.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            mlflow.pyfunc.save_model(
                str(wrapped),
                python_model=str(Path(__file__).with_name(f"pyfunc_{kind}.py")),
                artifacts={"model": str(model), "code": str(code)},
                signature=_SIGNATURES[kind],
                # Left to itself, MLflow would start a process to work these out.
                pip_requirements=list(_requirements(kind)),
            )
        yield wrapped


def _files_used(kind: Kind) -> list[str]:
    return source.reachable([f"{__name__}_{kind}"])


@cache
def _carried_code() -> bytes:
    """For every kind, since a process imports typoscope from the first model that it loads."""
    paths = {path for kind in _SIGNATURES for path in _files_used(kind)}
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for path in sorted(paths):
            archive.writestr(zipfile.ZipInfo(path), source.FILES[path], zipfile.ZIP_DEFLATED)
    return content.getvalue()


@cache
def _requirements(kind: Kind) -> tuple[str, ...]:
    versions = library_versions(source.libraries(_files_used(kind)))
    return tuple(f"{name}=={version}" for name, version in versions.items())
