import json
import re
import shutil

import pytest

from typoscope import TyposcopeError, predict, run
from typoscope.datasets.artificial import LANGUAGES, write_artificial_treebanks
from typoscope.directionality.models import SHIPPED, load_model
from typoscope.formats.treebanks import find_treebanks
from typoscope.jobs.files import load_job

A, B, C, D, E, F = LANGUAGES[:6]
JOB = f"""
name: release
data: {{treebanks: TREEBANKS, synthetic: none}}
relations: universal
families: {{One: [{A}, {B}, {C}], <b>Two: [{D}, {E}]}}
folds: [[One], [<b>Two, {F}]]
release: {{treebanks: {{CC BY 4.0: [{A}, {B}, {D}], public domain: [{F}]}}, wals: null}}
systems:
  constant: {{model: {{kind: constant}}, final: false}}
  labeller:
    model:
      kind: labeller
      variants: {{words: 600, dropping: 0, merging: 0, relabelling: 0}}
      languages: 4000
      batch_size: 32
      learning_rate: 0.01
      window: 48
      tag_units: 32
      tag_layers: 1
      word_units: 32
      word_layers: 2
"""


def job_file(folder, treebanks):
    (folder / "job.yaml").write_text(JOB.replace("TREEBANKS", str(treebanks)))
    return folder / "job.yaml"


@pytest.fixture(scope="module")
def released(artificial, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    return run(job_file(folder, artificial), workspace=folder, workers=0)


def test_the_labeller_learns_and_every_treebank_is_scored(released):
    metrics, found = released.metrics, released.findings.release
    assert metrics["cv_loss"] < 0.6 * metrics["constant/cv_loss"]
    assert found.languages["loss"].mean() == pytest.approx(metrics["cv_loss"])
    assert set(found.languages["released model"].dropna().index) == {C, E}
    assert set(released.document["cv_loss_by_family"]) == {"One", "<b>Two", F}


def test_the_model_has_intervals_known_languages_and_a_card(released, artificial):
    folder = released.folder / "model"
    (found,) = predict(artificial / f"{A}-ud-train.conllu", model=folder)
    assert all(each.low <= each.right <= each.high for each in found.relations.values())
    assert sorted(each.treebank for each in found.nearest) == [A, B, D, F]
    assert found.features.keys() == found.word_order.keys() != set()
    assert all(0 < feature.probability < 1 for feature in found.features.values())
    card = (folder / "MODEL_CARD.md").read().decode()
    assert f"**public domain:** {F}" in card
    assert "| \\<b\\>Two | 2 |" in card


def test_nothing_of_an_unlicensed_treebank_reaches_the_release(released, artificial, tmp_path):
    changed = shutil.copytree(artificial, tmp_path / "treebanks")
    write_artificial_treebanks(changed, names=(C, E), sentences=70, seed=1)
    other = run(job_file(tmp_path, changed), workspace=tmp_path, workers=0)
    assert other.metrics["unseen_loss"] != released.metrics["unseen_loss"]
    for name in ("model/weights.safetensors", "model/model.json"):
        assert (other.folder / name).read() == (released.folder / name).read()


def test_a_fold_learns_only_from_the_licensed_treebanks_of_other_folds(released):
    trials = (released.folder.parent.parent / "trials").files(recursive=True)
    fits = [json.loads(file.read()) for file in trials if file.name == "fit.json"]
    assert {(*fit["trained_on"], "|", *fit["held_out"]) for fit in fits} == {
        (D, F, "|", A, B, C),
        (A, B, "|", D, E, F),
    }


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        (f"folds=[[{A}, {D}, {E}], [{B}, {C}, {F}]]", "family One is split"),
        (f"release.treebanks={{CC BY-NC 4.0: [{A}]}}", "CC BY-NC"),
        (f"release.treebanks={{public domain: [{A}, {D}, xx]}}", "unlike xx"),
        ("systems.labeller.model.hedged=true", "unhedged"),
    ],
)
def test_a_release_that_would_mislead_is_refused(tmp_path, setting, message):
    with pytest.raises(TyposcopeError, match=message):
        load_job(job_file(tmp_path, "artificial"), [setting])


def test_the_shipped_model_is_the_release_jobs_and_is_small():
    job, model = load_job("directionality-release"), load_model()
    assert model.settings == job.systems["labeller"].model
    assert [each.treebank for each in model.release.known] == job.training_languages
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 15e6


def test_a_release_that_version_0_1_0_stored_still_predicts(tmp_path):
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    description = json.loads((folder / "model.json").read_text())
    del description["release"]["labels"]
    description["release"]["agreement"] = {"83A": {"10": 0.8, "300": 0.9}}
    (folder / "model.json").write_text(json.dumps(description))
    example = SHIPPED.parents[2] / "examples/turkish.txt"
    (old,), (new,) = predict(example, model=folder), predict(example)
    assert (old.relations, old.word_order, old.nearest) == (
        new.relations,
        new.word_order,
        new.nearest,
    )
    assert old.features["83A"].probability is None


def test_the_release_job_lists_the_licences_that_the_treebanks_have(ud2):
    files = {each.code: each.files[0].parent / "LICENSE.txt" for each in find_treebanks(ud2)}
    for licence, codes in load_job("directionality-release").release.treebanks.items():
        _, terms, version = licence.lower().split()
        in_words = terms.replace("by", "attribution").replace("sa", "sharealike")
        for code in codes:
            text = " ".join(files[code].read().decode().lower().split())
            assert re.search(rf"\b({terms}|{in_words})[ /-]{version}", text), code
