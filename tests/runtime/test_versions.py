"""What names the code behind a result, on the driver and on its workers."""

import shutil
import sys
from dataclasses import replace
from importlib import metadata
from pathlib import Path

import pytest

from tuning import run_steps
from typoscope import TyposcopeError
from typoscope.core import source, versions
from typoscope.core.versions import Code, source_digest


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """A copy of the package, which `digest` reads in place of the real one."""
    folder = shutil.copytree(
        Path(source.__file__).parents[1],
        tmp_path / "typoscope",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    monkeypatch.setattr(source.resources, "files", lambda _: folder)
    return folder


def digest():
    """As a new process would find it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source, "FILES", source.read_files())
        patch.setattr(Code, "running", classmethod(Code.running.__wrapped__))
        return source_digest.__wrapped__()


def test_editing_adding_moving_or_deleting_a_file_changes_the_digest(copy):
    digests = [digest()]
    assert digests == [source_digest()]
    corpus, table = copy / "core/corpus.py", copy / "core/table.tsv"
    for change in (
        lambda: corpus.write_bytes(corpus.read_bytes().replace(b"= -1", b"= -2")),
        lambda: (copy / "galactic/new.py").touch(),
        lambda: table.write_text("a"),
        lambda: table.write_text("b"),
        lambda: corpus.rename(copy / "galactic/corpus.py"),
        lambda: (copy / "core/errors.py").unlink(),
    ):
        change()
        digests.append(digest())
    assert len(set(digests)) == len(digests)


def test_every_file_counts_but_caches_backups_and_results(copy):
    files = {path.relative_to(copy.parent).as_posix() for path in copy.rglob("*") if path.is_file()}
    left_out = {path.split("/")[1] for path in files - set(source.read_files())}
    assert left_out <= {"model", "bundled"}
    (copy / "__pycache__").mkdir()
    for name in ("__pycache__/errors.pyc", ".errors.py.swp", "errors.py~", "model/model.json"):
        (copy / name).write_text("x")
    assert digest() == source_digest()


@pytest.mark.parametrize(
    ("library", "version", "same"),
    [
        *((name, "99", False) for name in ("numpy", "numba", "torch", "scipy", "scikit-learn")),
        *((name, "99", False) for name in ("pandas", "pyarrow", "iso639-lang")),
        ("torch", metadata.version("torch").partition("+")[0] + "+cu130", True),
        ("mlflow", "99", True),
    ],
)
def test_the_libraries_that_compute_are_in_the_digest(monkeypatch, library, version, same):
    before, real = digest(), metadata.version
    monkeypatch.setattr(metadata, "version", lambda n: version if n == library else real(n))
    assert (digest() == before) == same


def test_a_library_is_found_whatever_pip_calls_it():
    assert versions.library_versions(["PIL", "absent"]) == {"pillow": metadata.version("pillow")}


def test_an_edit_counts_only_where_this_process_could_yet_load_it(copy, monkeypatch):
    monkeypatch.setattr(source, "FILES", {**source.FILES, "typoscope/unused.py": b""})
    begun = Code.running()
    assert begun.differences() == []
    monkeypatch.setitem(sys.modules, "typoscope.directionality.models.registry", None)
    monkeypatch.delitem(sys.modules, "typoscope.directionality.models.constant", raising=False)
    for name in ("core/errors.py", "unused.py", "directionality/models/constant.py"):
        (copy / name).write_text("edited")
    assert begun.differences() == ["typoscope/directionality/models/constant.py"]


@pytest.mark.parametrize(
    ("part", "name"), [("files", "typoscope/formats/storage.py"), ("libraries", "numpy")]
)
def test_a_worker_with_other_code_computes_nothing(cluster, tmp_path, monkeypatch, part, name):
    def work(*_):
        (tmp_path / "result").touch()
        return 0.0

    code = Code.running()
    code = replace(code, **{part: {**getattr(code, part), name: "the driver's"}})
    shared = replace(cluster.share(None), code=code)
    with pytest.raises(TyposcopeError, match=f"has other code .*: {name}\\."):
        list(cluster.map(work, shared, [1]))
    with pytest.raises(TyposcopeError, match="has other code"):
        run_steps(cluster, tmp_path, shared, work)
    assert not (tmp_path / "result").exists()
