"""Training the English analyser, and its job, on a tiny made-up treebank."""

import itertools
import json

import numpy as np
import pytest
import torch
from mlflow import MlflowClient

import typoscope
from typoscope.core.errors import TyposcopeError
from typoscope.formats.tagged.conllu import read_treebank
from typoscope.jobs.files import load_job
from typoscope.runtime.workspace import Workspace
from typoscope.text.analysis import Analysis
from typoscope.text.english.batches import Batch
from typoscope.text.english.evaluation import evaluate
from typoscope.text.english.inference import Inference
from typoscope.text.english.lemmatiser import Lemmatiser
from typoscope.text.english.model import EnglishModel, shipped_model
from typoscope.text.english.network import Network
from typoscope.text.english.settings import EnglishSettings
from typoscope.text.english.training import train

TINY = {"embedding": 16, "hidden": 8, "layers": 2, "epochs": 5, "batch_words": 40}
TINY |= {"learning_rate": 0.05, "dropout": 0}
NOUNS = ("dog", "cat", "pig", "hen")


def write_treebank(file, nouns):
    rows = """\
1 The the DET _ _ 2 det _ _
2 {0}s {0} NOUN _ Number=Plur 3 nsubj _ _
3 saw see VERB _ Tense=Past 0 root _ _
4 {1}s {1} NOUN _ Number=Plur 3 obj _ SpaceAfter=No
5 . . PUNCT _ _ 3 punct _ _

""".replace(" ", "\t")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(rows.format(*pair) for pair in itertools.product(nouns, repeat=2)) * 2)
    return file


@pytest.fixture
def release(tmp_path):
    for part, nouns in {"train": NOUNS, "dev": ("cow", "dog"), "test": ("emu", "cat")}.items():
        write_treebank(tmp_path / f"ud/UD_English-EWT/en_ewt-ud-{part}.conllu", nouns)
    write_treebank(tmp_path / "ud/UD_English-PUD/en_pud-ud-test.conllu", ("yak", "gnu"))
    return tmp_path / "ud"


def run_job(release, *overrides):
    settings = [f"english={release}", f"model={json.dumps(TINY)}", *overrides]
    workspace = release.parent / "workspace"
    return typoscope.run("english-analyser", overrides=settings, workspace=workspace, workers=0)


def test_numpy_computes_what_the_shipped_network_does():
    model, random = shipped_model(), np.random.default_rng(0)
    sizes = len(model.vocabulary.entries), len(model.classes), len(model.relations)
    network = Network(EnglishSettings(**model.training["settings"]), *sizes).eval()
    network.load_state_dict({name: torch.tensor(w) for name, w in model.weights.items()})
    words = "Yes . The old dog barked at Zyzzyva 's cat . She left early"
    attributes = model.vocabulary.encode(words.split())
    batch = Batch.of(np.array([0, 2, 11]), np.array([2, 9, 3]))
    heads = random.integers(0, batch.lengths[:, None], (3, 9))
    with torch.no_grad():
        expected = network(torch.tensor(attributes[batch.words]), batch, torch.tensor(heads))
    inference = Inference(model.weights)
    vectors = inference.embed(attributes)
    states = inference.encode(vectors[batch.words], batch)
    found = (
        inference.linear("lexical_tags", vectors[batch.words.T]),
        inference.linear("classes", states),
        inference.head_scores(states, batch),
        inference.relation_scores(states, heads),
    )
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, theirs.numpy(), atol=1e-3)


def test_the_shipped_model_has_the_jobs_settings_and_seed():
    job, training = load_job("english-analyser"), shipped_model().training
    assert (training["settings"], training["seed"]) == (job.model.model_dump(), job.seed)


def test_the_shipped_model_learnt_from_the_web_treebanks_train_file_alone(ud2):
    trees = read_treebank(*ud2.glob("UD_English-EWT/*-train.conllu*"))
    assert shipped_model().training["treebank"] == trees.digest


def test_endings_generalise_and_exceptions_do_not():
    pairs = "cats:cat dogs:dog hens:hen pigs:pig flies:fly cities:city men:man"
    lemmatiser = Lemmatiser.learn((0, *pair.split(":")) for pair in pairs.split())
    found = [lemmatiser.lemma(0, word) for word in ("yaks", "babies", "men", "omen", "s")]
    assert found == ["yak", "baby", "man", "omen", "s"]
    assert lemmatiser.lemma(1, "yaks") == "yaks"


def test_scores_count_heads_and_relations(tmp_path):
    file = write_treebank(tmp_path / "wrong.conllu", ["dog"])
    file.write_text(file.read_text().replace("3\tobj", "3\tobl").replace("2\tdet", "3\tdet"))
    evaluation = evaluate(shipped_model(), Analysis.from_conllu(file))
    scores = [evaluation.scores[name] for name in ("uas", "las", "las_from_text", "words_f1")]
    assert scores == [0.8, 0.6, 0.6, 1]
    assert [evaluation.relations[name]["precision"] for name in ("nsubj", "det")] == [1, 0]


def test_the_job_learns_from_the_train_file_alone_and_records_it(release, monkeypatch):
    results = run_job(release, "search={space: {epochs: {choice: [1]}}, samples: 1}")
    assert results.metrics["las/UD_English-PUD"] == 1
    assert results.findings.trials["epochs"].tolist() == [5, 1]
    model = EnglishModel.load(results.folder / "model")
    assert [noun in model.vocabulary for noun in ("dogs", "cows", "emus", "yaks")] == [1, 0, 0, 0]
    training = Analysis.from_conllu(release / "UD_English-EWT/en_ewt-ud-train.conllu")
    for name, weight in train(training, EnglishSettings(**TINY), 0)[0].weights.items():
        np.testing.assert_allclose(model.weights[name], weight, atol=0.02)

    client = MlflowClient(Workspace.at(release.parent / "workspace").tracking_uri)
    found = client.search_runs([client.get_experiment_by_name("english-analyser").experiment_id])
    runs = {run.info.run_name: run.info.run_id for run in found}
    assert len(client.get_metric_history(runs["trial-01"], "train_loss")) == 5
    assert len(client.list_artifacts(runs["final"], "model")) == 2

    monkeypatch.delattr("typoscope.text.english.training.train")  # It is not needed again.
    write_treebank(release / "UD_English-PUD/en_pud-ud-test.conllu", ["elk"])
    assert run_job(release).metrics["las/dev"] == results.metrics["las/dev"]


def test_a_treebank_with_only_a_test_file_cannot_be_learnt_from(release):
    with pytest.raises(TyposcopeError, match=r"UD_English-PUD: no file named like .*-train"):
        run_job(release, "treebank=UD_English-PUD")
