"""A logged model loads with only what it carries and requires."""

import json
import subprocess
import sys
import tomllib
from contextlib import ExitStack
from importlib import metadata
from pathlib import Path

import mlflow.pyfunc
import numpy as np
import pandas as pd
import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from servers import ROOT
from typoscope.directionality.models import save_model
from typoscope.directionality.models.expected_count.model import ExpectedCount
from typoscope.directionality.models.expected_count.settings import ExpectedCountSettings
from typoscope.directionality.models.predictor import Vocabulary
from typoscope.formats.storage import Location
from typoscope.runtime.pyfunc import as_mlflow_model

OLD = Path(__file__).with_name("logged-by-0.1.0")
ROWS = {
    "directionality": {"corpus": ["x"] * 20, "tags": ["DET NOUN VERB", "VERB NOUN"] * 10},
    "embeddings": {"language": ["deu"], "text": ["a b a"]},
}
FRESH_ENVIRONMENT = """
import json, os, sys

hidden, models = json.loads(sys.argv[1])
sys.modules.update(dict.fromkeys(hidden))
sys.path[:] = [entry for entry in sys.path if not os.path.exists(f"{entry}/typoscope/core")]
from mlflow.pyfunc import load_model
from pandas import DataFrame

outputs = [load_model(model).predict(DataFrame(rows)) for model, rows in models]
assert "typoscope.zip" in sys.modules["typoscope"].__file__
print(json.dumps([output.to_dict("list") for output in outputs]))
"""


def predicted(folder, kind):
    return mlflow.pyfunc.load_model(str(folder)).predict(pd.DataFrame(ROWS[kind])).to_dict("list")


def installed_with(requirements):
    """The distributions that pip would install."""
    found, pending = set(), list(requirements)
    while pending:
        requirement = pending.pop()
        for extra in ("", *requirement.extras):
            if (key := (canonicalize_name(requirement.name), extra)) not in found:
                found.add(key)
                further = map(Requirement, metadata.requires(requirement.name) or ())
                pending += [
                    r for r in further if not r.marker or r.marker.evaluate({"extra": extra})
                ]
    return {name for name, _ in found}


def required_by(folder):
    return [Requirement(line) for line in (folder / "requirements.txt").read_text().split()]


@pytest.fixture(scope="module")
def logged(tmp_path_factory):
    """A model of each kind. The first predicts with a compiled kernel."""
    vocabulary = Vocabulary(labels="universal", relations=("obj", "unk"), shares=[1, 0])
    votes = np.random.default_rng(0).random((2, 2, 17, 17))
    counts = tmp_path_factory.mktemp("counts")
    save_model(ExpectedCount(ExpectedCountSettings(), vocabulary, {"votes": votes}), counts)
    saved = {"directionality": counts, "embeddings": OLD / "embeddings/artifacts/model"}
    with ExitStack() as stack:
        yield {
            kind: stack.enter_context(as_mlflow_model(Location.of(folder), kind))
            for kind, folder in saved.items()
        }


@pytest.mark.parametrize("kind", ROWS)
def test_a_model_requires_what_is_installed_here_but_never_typoscope(logged, kind):
    requirements = required_by(logged[kind])
    assert "typoscope" not in {requirement.name for requirement in requirements}
    assert "typoscope" not in (logged[kind] / "conda.yaml").read_text()
    for requirement in requirements:
        assert metadata.version(requirement.name) in requirement.specifier
        assert "+" not in str(requirement)
    assert (logged[kind] / "artifacts/typoscope.zip").stat().st_size < 400_000


def test_models_of_both_kinds_predict_in_a_process_that_has_only_their_requirements(
    logged, tmp_path, monkeypatch
):
    present = installed_with(r for folder in logged.values() for r in required_by(folder))
    hidden = [
        module
        for module, providers in metadata.packages_distributions().items()
        if module != "typoscope" and present.isdisjoint(map(canonicalize_name, providers))
    ]
    assert "ray" in hidden
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    models = [(str(logged[kind]), rows) for kind, rows in ROWS.items()]
    command = [sys.executable, "-c", FRESH_ENVIRONMENT, json.dumps([hidden, models])]
    served = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert served == [predicted(logged[kind], kind) for kind in ROWS]


@pytest.mark.filterwarnings("ignore:.*fill value")
def test_models_logged_by_the_first_release_still_predict_as_they_did():
    assert predicted(OLD / "directionality", "directionality") == {
        "corpus": ["x", "x"],
        "relation": ["obj", "unk"],
        "right": [0.25, 0.5],
    }
    # Its weights are those of an untrained tagger.
    assert predicted(OLD / "embeddings", "embeddings") == {"output": ["</s> </s> </s>"]}


def test_debian_12s_python_may_install_the_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert "3.11.2" in SpecifierSet(project["requires-python"])
