"""File names that are not UTF-8, and locales that are not."""

import json
import os
import shutil
from pathlib import Path

import pytest

from helpers import typoscope
from typoscope import TyposcopeError, featurize, impute, measure, predict, run, synthesize
from typoscope.datasets.artificial import write_artificial_treebanks
from typoscope.runtime.feature_store import FeatureStore

TURKISH = Path(__file__).parents[2] / "examples/turkish.txt"
LATIN, SHOWN = os.fsdecode(b"caf\xe9"), r"caf\xe9"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch, caplog):
    """The working folder has such a name too."""
    caplog.set_level("ERROR", "typoscope")  # xdist cannot send a captured log that holds one.
    (tmp_path / LATIN).mkdir()
    monkeypatch.chdir(tmp_path / LATIN)


def test_predict_reads_and_writes_such_names():
    Path("corpus").mkdir()
    file = shutil.copy(TURKISH, f"corpus/{LATIN}.txt")
    outputs = {"plot": f"{LATIN}.svg", "write_vectors": f"{LATIN}/{LATIN}.vec"}
    clean, *others = predict(TURKISH, "corpus", file, **outputs)
    assert [found.relations for found in others] == [clean.relations] * 2
    assert SHOWN in Path(outputs["plot"]).read_text()
    assert f"\n{SHOWN} " in Path(outputs["write_vectors"]).read_text()
    predict(file, shutil.copy(file, "."), **outputs)
    assert f"\ncorpus/{SHOWN}.txt " in Path(outputs["write_vectors"]).read_text()


def test_results_and_messages_spell_such_a_name_out():
    file = shutil.copy(TURKISH, f"{LATIN}.txt")
    assert f"{SHOWN}.txt" in typoscope("predict", file).stdout
    assert json.loads(typoscope("predict", file, "--json").stdout)[0]["corpus"] == file
    assert typoscope("measure", LATIN).stderr.startswith(f"typoscope: {SHOWN}: no such file")


@pytest.mark.ray
def test_a_treebank_is_named_after_such_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    treebanks, store = LATIN, f"{LATIN}/store"
    write_artificial_treebanks(treebanks, names=("aa", "bb"), sentences=40)
    Path(treebanks, "bb-ud-train.conllu").rename(f"{treebanks}/{LATIN}.conllu")
    assert measure(treebanks)[0].sentences == 80
    assert len(list(synthesize(f"{SHOWN}~aa@V", treebanks=treebanks))) == 40
    first = typoscope(
        "featurize", "--treebanks", treebanks, "--out", store, "--workers=0", "--json"
    )
    assert first.returncode == 0, first.stderr
    assert featurize(treebanks=treebanks, out=store, synthetic=3, workers=2).computed == 3
    refused = typoscope("featurize", "--treebanks", treebanks, "--out", "other", "--workers", 1)
    assert refused.stderr.startswith(f"typoscope: {SHOWN}: Ray cannot start")
    tables = FeatureStore(store).tables(["substrate"])
    assert {code for table in tables for code in table[0].to_pylist()} == {"aa", SHOWN}


def test_impute_reads_and_writes_such_names(cut_down_data):
    Path(f"{LATIN}.csv").write_text("language,81A\ndeu,SVO\n")
    impute(known=f"{LATIN}.csv", out=LATIN, data=cut_down_data)
    assert ",SVO,given," in Path(LATIN, "completed.csv").read_text()


def test_where_such_a_name_cannot_work_the_message_says_so(tmp_path):
    with pytest.raises(TyposcopeError, match=r"caf\\xe9/workspace: MLflow needs a path in UTF-8"):
        run("quickstart")
    with pytest.raises(TyposcopeError, match=r"caf\\xe9: Ray cannot start"):
        run("quickstart", workspace=tmp_path, workers=1)
    with pytest.raises(TyposcopeError, match=r"caf\\xe9: the name is not UTF-8"):
        predict(f"s3://bucket/{LATIN}")


def test_an_ascii_locale_prints_the_same(cut_down_data):
    known = Path(__file__).parents[1] / "cases/ascii-locale.csv"
    command = "impute", "--known", known, "--csv", "--data", cut_down_data
    plain = os.environ | {"LC_ALL": "C"}
    strict = typoscope(*command, env=plain | {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert "Lëmbi" in strict.stdout
    assert strict.stdout == typoscope(*command, env=plain).stdout
