"""A miniature of the paper's jobs, and using the models that they record."""

import json

import numpy as np
import pytest
from mlflow import MlflowClient

from helpers import conllu_text, sentences_of, typoscope
from typoscope import TyposcopeError, export, predict, run
from typoscope.datasets.artificial import LANGUAGES
from typoscope.formats.tagged.conllu import read_treebank
from typoscope.jobs.files import load_job

A, B, C, D, E, F = LANGUAGES[:6]
JOB = f"""
name: paper
data: {{treebanks: TREEBANKS}}
folds: [[{A}, {B}], [{C}, {D}]]
test: [{E}, {F}]
tagger_sentences: 30
systems:
  constant: {{model: {{kind: constant}}, final: no}}
  ec: {{model: {{kind: expected_count}}, synthetic: no}}
  hand:
    model:
      kind: hand
      features: {{classes: [asymmetry], lengths: [10, 40]}}
      network: {{hidden: 8}}
  gru:
    model: {{kind: gru, sentences: 8, network: {{hidden: 4}}}}
  both:
    model: {{kind: product, alpha: 0.5}}
    combines: [hand, gru]
    search: {{space: {{alpha: {{grid: [0, 1]}}}}}}
    paper: {{cv_loss: 0.123, loss: {{{E}: 0.456, {F}: 0.789}}}}
comparisons: [[both, ec]]
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory, artificial):
    folder = tmp_path_factory.mktemp("paper")
    (folder / "job.yaml").write_text(JOB.replace("TREEBANKS", str(artificial)))
    return folder


@pytest.fixture(scope="module")
def results(workspace):
    return run(workspace / "job.yaml", workspace=workspace, workers=0)


@pytest.fixture
def unseen(artificial):
    return artificial / f"{E}-ud-train.conllu"


def run_called(workspace, name):
    client = MlflowClient(f"sqlite:///{workspace}/mlflow.db")
    experiment = client.get_experiment_by_name("paper").experiment_id
    return client.search_runs([experiment], f"attributes.run_name = '{name}'")[0].info.run_id


def rights(prediction):
    return {name: relation.right for name, relation in prediction.relations.items()}


def test_a_product_at_either_end_is_one_of_its_experts(results):
    losses = results.findings.system("both").trials.set_index("alpha")["cv_loss"]
    assert losses[1] == pytest.approx(results.metrics["hand/cv_loss"])
    assert losses[0] == pytest.approx(results.metrics["gru/cv_loss"])
    assert results.metrics["cv_loss"] == losses.min()


def test_results_hold_the_noisy_scores_and_the_paired_tests(results):
    assert 0.5 < results.metrics["tagger_accuracy"] < 1
    assert results.metrics["ec/noisy_cv_loss"] != results.metrics["ec/cv_loss"]
    assert results.metrics["p_value/both-vs-ec/test_loss"] in (0.5, 1)
    assert "constant/test_loss" not in results.metrics


def test_the_report_puts_the_papers_figures_beside_ours(results):
    page = (results.folder / "report.html").read().decode()
    assert all(figure in page for figure in ("0.123", "0.456", "both (paper)", "Binary accuracy"))
    assert page.count("<img") == 3


def test_predict_gives_what_the_job_scored_by_path_and_by_address(results, workspace, unseen):
    scored = results.findings.system("both").predictions["test_loss"].query(f"language == '{E}'")
    for model in (results.folder / "model", "models:/paper-both/1", "models:/paper-both/latest"):
        (prediction,) = predict(unseen, model=model, subtypes=True, workspace=workspace)
        expected = dict(zip(scored["relation"], scored["predicted"], strict=True))
        assert rights(prediction) == pytest.approx(expected, abs=1e-6)


def test_a_folds_model_is_recorded_too(results, workspace, artificial):
    address = f"runs:/{run_called(workspace, 'gru-01')}/fold-2/model"
    (prediction,) = predict(artificial / f"{C}-ud-train.conllu", model=address, workspace=workspace)
    scored = results.findings.system("gru").predictions["cv_loss"].query(f"language == '{C}'")
    assert [rights(prediction)[r] for r in scored["relation"]] == pytest.approx(
        list(scored["predicted"])
    )


def test_predict_reads_tags_only(results, workspace, unseen):
    bare = [[(tag, "_", "_") for tag, _, _ in each] for each in sentences_of(read_treebank(unseen))]
    options = ["--model", "models:/paper-ec/1", "--workspace", workspace, "--json"]
    (printed,) = json.loads(typoscope("predict", "-", *options, input=conllu_text(bare)).stdout)
    (expected,) = predict(unseen, model="models:/paper-ec/1", workspace=workspace)
    assert {name: each["right"] for name, each in printed["relations"].items()} == rights(expected)


def test_lists_of_tags_and_a_folder_of_text_files_give_the_same(results, unseen, tmp_path):
    tags = [[tag for tag, _, _ in each] for each in sentences_of(read_treebank(unseen))]
    (tmp_path / "a.txt").write_text("\n".join(map(" ".join, tags)))
    from_file, *others = predict(unseen, tags, tmp_path, model=results.folder / "model")
    assert all(rights(each) == pytest.approx(rights(from_file), abs=1e-6) for each in others)


@pytest.mark.parametrize("sentences", [[3] * 5, [41] * 50, [5000]])
def test_too_little_evidence_is_a_message_and_never_a_guess(results, tmp_path, sentences):
    (tmp_path / "a.conllu").write_text(conllu_text([[("NOUN", "_", "_")] * n for n in sentences]))
    with pytest.raises(TyposcopeError, match="too few to predict from"):
        predict(tmp_path / "a.conllu", model=results.folder / "model")


@pytest.mark.parametrize(
    "model", ["models:/nothing/1", "models:/paper-both/9", "models:/", "nowhere"]
)
def test_a_model_that_does_not_exist_is_a_message(results, workspace, unseen, model):
    with pytest.raises(TyposcopeError, match=r"Check the address|not a model's folder"):
        predict(unseen, model=model, workspace=workspace)


def test_the_hidden_layer_is_exported_as_word2vec_text(results, workspace, unseen, tmp_path):
    header, *lines = typoscope("export", "hand-final", "--workspace", workspace).stdout.splitlines()
    exported = {line.split()[0]: np.array(line.split()[1:], float) for line in lines}
    assert (header, sorted(exported)) == ("6 8", [A, B, C, D, E, F])
    predict(
        unseen, model="models:/paper-hand/1", write_vectors=tmp_path / "a.vec", workspace=workspace
    )
    written = (tmp_path / "a.vec").read_text().splitlines()[1].split()[1:]
    assert np.array(written, float) == pytest.approx(exported[E], abs=1e-5)
    assert export("paper", workspace=workspace).values.shape == (6, 12)
    for name in ("ec-final", "x' or '1'='1"):
        with pytest.raises(TyposcopeError, match="No run called"):
            export(name, workspace=workspace)


def test_a_job_that_trains_on_everything_streams_and_reports_no_held_out_loss(workspace, tmp_path):
    (tmp_path / "all.yaml").write_text(
        f"extends: {workspace}/job.yaml\nfolds: []\ntest: []\ntrain: [{A}, {B}, {C}]\n"
        "tagger_sentences: null\nsystems: {hand: {model: {kind: hand}}}\n"
    )
    results = run(
        tmp_path / "all.yaml", overrides=["data.max_in_memory=0"], workspace=workspace, workers=0
    )
    assert list(results.metrics) == ["train_loss"]


def test_grammar_induction_runs_on_pairs_of_tags(workspace):
    systems = "systems={n10: {model: {kind: induction, bias: rules, iterations: 3}, final: no}}"
    overrides = [
        systems,
        "relations=tag_pairs",
        "tagger_sentences=null",
        "comparisons=[]",
        "name=pairs",
    ]
    results = run(workspace / "job.yaml", overrides=overrides, workspace=workspace, workers=0)
    assert "VERB>NOUN" in set(results.findings.systems[0].predictions["cv_loss"]["relation"])


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("systems.both.combines=[hand, ec]", "combines two earlier systems"),
        ("systems.hand.final=no", "combines two earlier"),
        ("systems.ec.model={kind: induction, bias: rules}", "set relations to tag_pairs"),
        ("comparisons=[[both, nothing]]", "nothing, which is not a system"),
        (f"test=[{A}_other]", f"treebanks of {A} are in different folds"),
    ],
)
def test_a_job_that_cannot_mean_what_it_says_is_refused(workspace, override, message):
    with pytest.raises(TyposcopeError, match=message):
        load_job(workspace / "job.yaml", [override])


def test_a_moved_workspace_keeps_its_models(results, workspace, unseen, tmp_path):
    moved = workspace.rename(tmp_path / "odd name?%20#")
    try:
        assert predict(unseen, model="models:/paper-both/1", workspace=moved)[0].relations
        assert export("paper", workspace=moved).values.shape == (6, 12)
        assert not workspace.exists()
        assert list(tmp_path.iterdir()) == [moved]
    finally:
        moved.rename(workspace)


# Last, since it gives the workspace a second run of each name.
def test_with_seeds_a_product_combines_the_experts_of_each_seed(results, workspace):
    product = "systems.both={model: {kind: product, alpha: 1}, combines: [hand, gru]}"
    overrides = ["name=seeded", "seeds=[3, 0]", product]
    seeded = run(workspace / "job.yaml", overrides=overrides, workspace=workspace, workers=0)
    both, hand = (seeded.document["systems"][name] for name in ("both", "hand"))
    for loss in ("cv_loss_by_seed", "test_loss_by_seed"):
        assert both[loss] == pytest.approx(hand[loss], abs=1e-6)
        assert hand[loss]["3"] != hand[loss]["0"]
