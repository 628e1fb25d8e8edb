"""The package's public names, and the page that describes them."""

import dataclasses
import doctest
import inspect
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import typoscope
from typoscope.datasets.artificial import write_artificial_treebanks

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/python.md"
TYPES = [name for name in typoscope.__all__ if name[0].isupper()]


def test_the_examples_run_to_their_end(cut_down_data, tmp_path, monkeypatch):
    data = shutil.copytree(cut_down_data, tmp_path / "data", symlinks=True)
    write_artificial_treebanks(data / "ud-1.2", names=("en",), sentences=20)
    (data / "gd-orderings").mkdir()
    for name in ("en@N.orm", "en@V.orm", "fr@N.orm", "hi@V.orm"):
        (data / "gd-orderings" / name).write_text("BI_det_@ 1.5\n")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TYPOSCOPE_DATA", str(data))
    outcome = doctest.testfile(str(PAGE), module_relative=False, optionflags=doctest.ELLIPSIS)
    assert (outcome.failed, outcome.attempted) == (0, PAGE.read_text().count(">>> "))


@pytest.mark.parametrize("name", TYPES)
def test_each_type_is_described(name):
    kind, page = getattr(typoscope, name), PAGE.read_text()
    assert f"`{name}`" in page
    row = re.search(rf"^\| `{name}` \|.*", page, re.M)
    if row and dataclasses.is_dataclass(kind) and "[more]" not in row[0]:
        assert [f.name for f in dataclasses.fields(kind) if f"`{f.name}`" not in row[0]] == []


@pytest.mark.parametrize(
    "name", ["featurize", "impute", "list_data", "measure", "probe", "synthesize"]
)
def test_each_argument_is_described(name):
    function = getattr(typoscope, name)
    described = re.findall(r"^    \*?(\w+): ", inspect.getdoc(function), re.M)
    assert described == list(inspect.signature(function).parameters)


def test_measuring_loads_no_heavy_library(artificial):
    code = (
        "import sys, typoscope; print(typoscope.measure(sys.argv[1]), file=sys.stderr); "
        "print(*{'pandas', 'torch', 'ray', 'mlflow', 'sklearn'} & sys.modules.keys())"
    )
    done = subprocess.run([sys.executable, "-c", code, artificial], capture_output=True, check=True)
    assert done.stdout.strip() == b""
    assert done.stderr.decode().count("<Measurement ") == 5
    assert done.stderr.decode().endswith("... and 1 more]\n")
