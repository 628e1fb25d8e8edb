"""Naming a user's code: its settings, its hash, its mistakes, and how it reaches a worker."""

import pickle
import shutil
import subprocess
import sys

import pytest

from typoscope import TyposcopeError
from typoscope.core.settings import fingerprint
from typoscope.directionality.models.registry import MODELS
from typoscope.jobs.files import load_job

SIBLINGS = {
    "main.py": "import helper\nimport lab.scale\nfrom my_model import Ridge\n"
    "class Mine(Ridge):\n    def factor():\n        from lab import late\n"
    "        return helper.VALUE * lab.scale.VALUE * late.VALUE\n",
    "helper.py": "VALUE = 2\n",
    "lab/scale.py": "from .base import VALUE\n",
    "lab/base.py": "VALUE = 3\n",
    "lab/late.py": "VALUE = 5\n",
    "unused.py": "raise SystemExit\n",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_text(text)


def ridge(folder, *overrides):
    return load_job(folder / "job.yaml", overrides).systems["ridge"].model


def mine(folder):
    return ridge(folder, "systems.ridge.model.kind=main.py:Mine")


def test_her_settings_are_typed_and_behave_like_ours(example):
    model = ridge(example, "systems.ridge.model.alpha=3")
    assert (model.kind, model.alpha, model.sentences) == ("my_model.py:Ridge", 3.0, 200)
    again = type(model).model_validate(model.model_dump(mode="json"))
    assert len({model, again, pickle.loads(pickle.dumps(model)), ridge(example)}) == 2


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("model.alpah=1", "no setting systems.ridge.model.alpah. Did you mean alpha"),
        ("model.alpha=-1", "alpha is '-1': Input should be greater than 0"),
        ("search.space={sentenses: {grid: [1]}}", "Did you mean sentences"),
        ("model.kind=my_modle.py:Ridge", "there is no file .*her work/my_modle.py"),
        ("model.kind=my_model.py:Rigde", "defines no Rigde. Choose from .*Ridge"),
        ("model.kind=my_model.py", "name a class as my_file.py:Name"),
        ("model.kind=my_model:Ridge", "no module my_model is installed.*my_model.py:Name"),
        ("model.kind=my_model.py:features", "not a subclass of typoscope.extend.Predictor"),
        ("model.kind=my_model.py:RidgeSettings", "must define model_class"),
        ("model={alpha: 1}", "it needs a kind"),
    ],
)
def test_a_mistake_in_the_job_names_its_place_and_remedy(example, override, message):
    with pytest.raises(TyposcopeError, match=f"^--set .*{message}"):
        ridge(example, f"systems.ridge.{override}")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("import numpy as np", "import nunpy", "my_model.py:3: ModuleNotFoundError"),
        ("def features(corpus):", "def features(corpus)", "my_model.py:14 is not valid Python"),
        ("def predict(", "def guess(", "Ridge must define predict"),
        ("(ModelSettings)", "", "derive RidgeSettings from typoscope.extend.ModelSettings"),
        ("# read", "#" * 2**20, "over the limit"),
    ],
    ids=range(5),
)
def test_a_mistake_in_her_file_is_named_at_the_jobs_line(example, old, new, message):
    write(example, {"my_model.py": (example / "my_model.py").read_text().replace(old, new)})
    with pytest.raises(TyposcopeError, match=f"job.yaml:11: .*{message}"):
        ridge(example)


def test_the_hash_follows_what_her_file_imports_and_nothing_else(example, tmp_path):
    write(example, SIBLINGS)
    before, other = mine(example), ridge(example)
    copy = shutil.copytree(example, tmp_path / "elsewhere")
    windows = "\ufeff" + SIBLINGS["main.py"].replace("\n", "\r\n")
    write(copy, {"unused.py": "", "main.py": windows})
    assert fingerprint(mine(copy)) == fingerprint(before)
    write(example, {"lab/base.py": "VALUE = 7\n"})
    after = mine(example)
    assert fingerprint(after) != fingerprint(before)
    assert fingerprint(ridge(example)) == fingerprint(other)
    # Each keeps the code that it was read with, and none of it is importable by its plain name.
    assert (before.model_class().factor(), after.model_class().factor()) == (30, 70)
    assert {"helper", "lab", "my_model"}.isdisjoint(sys.modules)


def test_a_job_that_extends_hers_from_another_folder_finds_her_file(example, tmp_path):
    (tmp_path / "job.yaml").write_text("extends: her work/job.yaml\nseed: 1\n")
    assert ridge(tmp_path) == ridge(example)


def test_her_code_travels_to_a_process_without_her_files_or_torch(example, tmp_path):
    write(example, SIBLINGS)
    sent = pickle.dumps(mine(example))
    shutil.rmtree(example)
    script = (
        "import pickle, sys\n"
        "print(pickle.load(sys.stdin.buffer).model_class().factor())\n"
        "from typoscope.directionality.models.registry import MODELS\n"
        "for kind in set(MODELS.built_in) - {'induction'}: MODELS.settings(kind)\n"
        "assert not {'torch', 'numba'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", script]
    assert subprocess.check_output(command, input=sent, cwd=tmp_path).strip() == b"30"


@pytest.fixture
def installed(example, tmp_path, monkeypatch):
    """Her model in a package, with an entry point."""
    files = {
        "herlab/__init__.py": "",
        "herlab/models.py": "from herlab.ridge import Ridge\n",
        "herlab/ridge.py": (example / "my_model.py").read_text(),
        "herlab-1.dist-info/METADATA": "Name: herlab\nVersion: 1\n",
        "herlab-1.dist-info/entry_points.txt": "[typoscope.models]\nhers = herlab.models:Ridge\n",
    }
    write(site := tmp_path / "site-packages", files)
    monkeypatch.syspath_prepend(site)
    yield site
    for name in ("herlab", "herlab.models", "herlab.ridge"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize("kind", ["herlab.models:Ridge", "hers"])
def test_a_worker_refuses_another_version_of_a_module_or_entry_point(installed, forget, kind):
    model = MODELS.settings({"kind": kind, "alpha": 2})
    assert (model.kind, model.model_class().__module__) == (kind, "herlab.ridge")
    sent = pickle.dumps(model)
    forget()
    assert pickle.loads(sent).model_dump() == model.model_dump()
    forget()
    (installed / "herlab/ridge.py").write_text("Ridge = None\n")
    with pytest.raises(TyposcopeError, match="Install the same version on every node"):
        pickle.loads(sent)


def test_a_module_that_was_edited_after_its_import_is_refused(installed):
    MODELS.settings("herlab.ridge:Ridge")
    file = installed / "herlab/ridge.py"
    file.write_text(file.read_text() + "EDITED = True\n")
    with pytest.raises(TyposcopeError, match=r"edited since it was imported\. Restart Python"):
        MODELS.settings("herlab.ridge:Ridge")


def test_an_installed_kind_is_offered_but_not_imported(installed):
    with pytest.raises(TyposcopeError, match=r"Choose from constant, .*, hers"):
        MODELS.settings("hres")
    assert "herlab" not in sys.modules
