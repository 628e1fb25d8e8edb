"""The jobs that train the model for untagged text, and make an atlas with it."""

import pytest
import yaml

import typoscope
from typoscope.jobs.files import load_job
from typoscope.prediction.job import launch as text_launch

# Each has translations, and comes from a family of its own.
FOLDERS = ("Malayalam-UFAL", "Yakut-YKTDT", "Cebuano-GJA", "Pesh-ChibErgIS", "Tupinamba-TuDeT")
LICENSED = ["ml_ufal", "sah_yktdt", "ceb_gja", "pay_chibergis"]


@pytest.fixture(scope="module")
def trained(ud2, data_set, tmp_path_factory):
    folder, planned = tmp_path_factory.mktemp("text"), []
    for name in FOLDERS:
        (copy := folder / "ud" / f"UD_{name}").mkdir(parents=True)
        for file in (ud2 / copy.name).glob("*.conllu*"):
            (copy / file.name).write_bytes(file.read_bytes())
    small = {"kind": "labeller", "languages": 64, "batch_size": 16, "tag_units": 8, "word_units": 8}
    job = {
        "evidence": {"translation": {}, "raw": {}},
        "treebanks": str(folder / "ud"),
        "licensed": LICENSED,
        "folds": 2,
        "samples": [100],
        "labeller": {"model": small, "treebanks": LICENSED},
        "raw": {"steps": 4, "units": 8, "layers": 1, "batch_size": 2},
    }
    (folder / "job.yaml").write_text(yaml.safe_dump(job))
    plan = text_launch.plan_networks

    def watched(job, data, launch):
        planned.append((data.texts, networks := plan(job, data, launch)))
        return networks

    data_set("glottolog"), data_set("wals")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text_launch, "plan_networks", watched)
        results = typoscope.run(folder / "job.yaml", workspace=folder / "workspace", workers=0)
    return results, *planned[0]


def test_no_network_sees_a_held_out_family_or_an_unlicensed_treebank(trained):
    _, texts, networks = trained
    family = {text.name: text.family for text in texts}
    for fold in range(2):
        held_out = {text.family for text in texts if text.fold == fold}
        for fit in (networks.labellers[fold], networks.raw[fold]):
            codes = [treebank.code for treebank in fit.treebanks]
            assert set(codes) < set(LICENSED)
            assert held_out.isdisjoint(map(family.get, codes))
    assert {treebank.code for treebank in networks.raw[-1].treebanks} == set(LICENSED)


def test_every_treebank_is_scored_and_the_card_has_the_figures(trained):
    results, texts, _ = trained
    scored = results.findings.relations.groupby("evidence")["text"].agg(set)
    assert scored["raw"] == scored["translation"] == {text.name for text in texts}
    card = (results.folder / "model/MODEL_CARD.md").read().decode()
    assert f"{results.metrics['translation_loss']:.3f}" in card


def test_the_jobs_model_predicts_what_it_was_trained_for(trained, request):
    examples, model = request.config.rootpath / "examples", trained[0].folder / "model"
    text = examples / "translation/turkish.txt"
    own, shipped = (typoscope.predict(text, raw=True, model=m)[0] for m in (model, None))
    assert own.model_version != shipped.model_version
    with pytest.raises(typoscope.TyposcopeError, match="not trained on the evidence `glosses`"):
        typoscope.predict(examples / "glossed.txt", model=model)


def test_an_atlas_holds_what_predict_finds(data_set, tmp_path):
    texts = data_set("udhr") / "data/udhr"
    settings = ["atlas=[udhr]", "languages=[tur, gle]"]
    results = typoscope.run("atlas", overrides=settings, workspace=tmp_path, workers=0)
    atlas = typoscope.read_atlas(results.folder / "atlas.parquet")
    assert list(atlas.index) == ["gle", "tur"]
    files = texts.find("udhr_tur.xml"), texts.find("udhr_eng.xml")
    (turkish,) = typoscope.predict(files[0], translation=files[1])
    assert atlas.loc["tur", list(turkish.word_order)].to_dict() == turkish.word_order
    assert atlas.loc["tur", "obj"] == pytest.approx(turkish.relations["obj"].right, abs=0.006)


def test_the_held_out_labellers_are_trained_as_the_shipped_one_was():
    text, tags = load_job("text-release"), load_job("directionality-release")
    assert text.labeller.model == tags.systems["labeller"].model
    assert sorted(text.labeller.treebanks) == tags.training_languages
    assert text.folds == tags.fold_rule.count
