"""Saved models as MLflow models. MLflow stores a small script in place of a pickle.

No package index has typoscope, so a model carries the part of it that loading imports, and
requires only that part's libraries.

A capability whose models are logged has a module `serving`. Its `INPUTS` and `OUTPUTS` give each
column's MLflow type, and `OPTIONAL` the inputs that may be left out. Its `load` takes a model's
folder, and returns a function from one data frame to another.
"""

import io
import sys
import tempfile
import warnings
import zipfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import TypeAlias

import mlflow.pyfunc
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, Schema

from typoscope.core import source
from typoscope.core.plugins import stored_code
from typoscope.core.versions import library_versions
from typoscope.formats.model_files import description_of
from typoscope.formats.storage import Location

Kind: TypeAlias = str  # the capability's folder

_SCRIPT = Path(__file__).with_name("pyfunc_script.py")
_SCRIPTS_LIBRARIES = ("mlflow", "pandas")


@contextmanager
def as_mlflow_model(saved: Location, kind: Kind) -> Iterator[Path]:
    """A temporary local folder that wraps a saved model."""
    serving = resolve_name(f"{source.PACKAGE}.{kind}.serving")
    users_code = stored_code(description_of(saved)).values()
    imported = frozenset(name for code in users_code for name in code.imports())
    with tempfile.TemporaryDirectory() as scratch:
        model, wrapped = Path(scratch, "model"), Path(scratch, "wrapped")
        saved.copy_files(Location.of(model))
        (archive := Path(scratch, "typoscope.zip")).write_bytes(_carried_code(imported))
        # MLflow asks for an input example, but would then run the model on it at every save.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            mlflow.pyfunc.save_model(
                str(wrapped),
                python_model=str(_SCRIPT),
                model_config={"loader": f"{serving.__name__}:load"},
                artifacts={"model": str(model), "code": str(archive)},
                signature=ModelSignature(
                    _schema(serving.INPUTS, serving.OPTIONAL), _schema(serving.OUTPUTS)
                ),
                # Left to itself, MLflow would start a process to work these out.
                pip_requirements=list(_requirements(imported | {serving.__name__})),
            )
        yield wrapped


def _schema(columns: Mapping[str, str], optional: Collection[str] = ()) -> Schema:
    return Schema([ColSpec(kind, name, name not in optional) for name, kind in columns.items()])


@cache
def _carried_code(imported: frozenset[str]) -> bytes:
    """For every kind, since a process imports typoscope from the first model that it loads."""
    loaders = [path for path in source.FILES if path.endswith(("/serving.py", "/extend.py"))]
    modules = [path.removesuffix(".py").replace("/", ".") for path in loaders]
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for path in source.reachable([*modules, *imported]):
            archive.writestr(zipfile.ZipInfo(path), source.FILES[path], zipfile.ZIP_DEFLATED)
    return content.getvalue()


@cache
def _requirements(modules: frozenset[str]) -> tuple[str, ...]:
    outside = {module.partition(".")[0] for module in modules} - {source.PACKAGE}
    libraries = {*source.libraries(source.reachable(modules)), *outside, *_SCRIPTS_LIBRARIES}
    versions = library_versions(libraries - sys.stdlib_module_names)
    return tuple(f"{name}=={version}" for name, version in versions.items())
