"""The model of plain text, trained briefly on artificial languages."""

import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.special import expit, logit

from typoscope.core.errors import TyposcopeError
from typoscope.directionality.word_order import VALUES, by_feature
from typoscope.galactic.variants.settings import VariantSettings
from typoscope.text.analysis import Analysis
from typoscope.text.evidence import RELATIONS
from typoscope.text.raw.graph import Graph, incidence, nodes_of
from typoscope.text.raw.model import RawModel
from typoscope.text.raw.network import GraphNetwork, label_words, read
from typoscope.text.raw.sample import Sample
from typoscope.text.raw.settings import RawSettings
from typoscope.text.raw.statistics import Statistics
from typoscope.text.raw.training import TorchGraphNetwork
from typoscope.text.raw.treebanks import read_written_treebank

TINY = RawSettings(
    variants=VariantSettings(mixing=0, words=1000),
    steps=64,
    batch_size=4,
    new_texts=1,
    units=24,
    summary_units=16,
    word_units=24,
    layers=2,
    learning_rate=0.02,
    precision="float32",
)


@pytest.fixture(scope="module")
def treebanks(artificial):
    return {path.name: read_written_treebank(path) for path in sorted(artificial.glob("*.conllu"))}


@pytest.fixture(scope="module")
def model(treebanks):
    return RawModel.fit(TINY, treebanks, 0)


@pytest.fixture(scope="module")
def analysis(artificial):
    return Analysis.from_conllu(min(artificial.glob("*.conllu")))


def totals(evidence):
    arcs = evidence.arcs
    return [
        np.bincount(arcs.relations, weights, len(RELATIONS))
        for weights in (arcs.weights, arcs.weights * arcs.right)
    ]


def test_it_learns_to_tag(model, analysis):
    evidence = model.evidence(analysis.texts)
    gold = analysis.trees.sentences_at(np.array([*map(analysis.texts.index, evidence.sentences)]))
    most_frequent = np.bincount(gold.tags).max() / gold.words
    assert (evidence.tags.tags == gold.tags).mean() > most_frequent + 0.1


def test_a_seed_fixes_the_weights(treebanks):
    brief = TINY.model_copy(update={"steps": 2})
    first, same, other = (
        RawModel.fit(brief, given, seed).arrays["1/nodes.labels.weight"]
        for given, seed in [(treebanks, 0), (dict(reversed(treebanks.items())), 0), (treebanks, 1)]
    )
    assert (first == same).all()
    assert (first != other).any()


def scores(network, graph, words, memberships, convert=np.asarray):
    inputs = (convert(array[None]) for array in (words, incidence(memberships)))
    reading = read(network, TINY.layers, Graph(*(convert(array[None]) for array in graph)))
    return reading.right, reading.patterns, label_words(network, reading, *inputs)


def test_numpy_equals_torch_however_the_nodes_are_numbered(model, analysis):
    statistics = Statistics(Sample.of(analysis.texts).text)
    memberships, words = nodes_of(statistics), statistics.of_words(np.arange(200))
    graph = Graph.of(statistics, memberships)
    order = np.random.default_rng(0).permutation(len(graph.nodes))
    links, means = graph.links[:, order][..., order], graph.weights[:, order]
    renumbered = Graph(graph.nodes[order], links, means, graph.shares[order], graph.text)
    weights = model._networks[0].weights
    tensors = {name: torch.from_numpy(array) for name, array in weights.items()}
    ours = scores(GraphNetwork(weights), renumbered, words, np.argsort(order)[memberships[:, :200]])
    theirs = scores(TorchGraphNetwork(tensors), graph, words, memberships[:, :200], torch.tensor)
    for array, tensor in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(array, tensor.numpy(), atol=1e-3)


def test_evidence_adds_up_to_the_networks_labels(model, analysis):
    labels, evidence = model.label(Sample.of(analysis.texts)), model.evidence(analysis.texts)
    counts, rights = totals(evidence)
    arcs = np.array(RELATIONS) != "root"
    np.testing.assert_allclose(counts, arcs * labels.arcs.sum(axis=(0, 2)), rtol=1e-3)
    np.testing.assert_allclose(rights[arcs] / counts[arcs], labels.right[arcs], atol=1e-3)
    for feature, expected in by_feature(labels.patterns.T).items():
        examples = evidence.examples[feature]
        assert examples.values == VALUES[feature]
        np.testing.assert_allclose(examples.counts, expected.sum(axis=1), rtol=1e-3)
        for sentence, ((start, end),) in zip(examples.sentences, examples.spans, strict=True):
            assert evidence.sentences[sentence][start:end] in evidence.sentences[sentence].split()


def test_the_parts_of_a_long_text_are_put_together_in_order(model, analysis, monkeypatch):
    sample = Sample.of(analysis.texts)
    monkeypatch.setattr("typoscope.text.raw.model._PART_TOKENS", sample.words // 2)
    joined, parts = model.label(sample), sample.text.parts(sample.words // 2)
    apart = []
    for part in parts:
        monkeypatch.setattr("typoscope.text.raw.model._PART_TOKENS", len(part.shapes))
        apart.append(model.label(SimpleNamespace(words=len(part.words), text=part)))
    assert len(parts) > 1
    np.testing.assert_array_equal(joined.arcs, np.concatenate([labels.arcs for labels in apart]))
    mean = np.average([logit(own.right) for own in apart], 0, [len(own.tags) for own in apart])
    np.testing.assert_allclose(joined.right, expit(mean), atol=1e-4)


def test_repeats_and_the_order_of_sentences_change_nothing(model, analysis):
    once, again = model.evidence(analysis.texts), model.evidence(3 * analysis.texts[::-1])
    assert (once.words, once.sentences) == (again.words, again.sentences)
    np.testing.assert_array_equal(totals(once), totals(again))


def test_only_enough_text_in_a_real_order_is_ordered(model, analysis):
    texts, random = analysis.texts, np.random.default_rng(0)
    assert model.evidence(texts).ordered
    for _ in range(5):
        shuffled = [" ".join(random.permutation(text.split()[:-1])) + "." for text in texts]
        assert not model.evidence(shuffled).ordered
    assert not model.evidence(texts[:8]).ordered
    assert not model.evidence([f"{number} {texts[0]}" for number in range(500)]).ordered
    assert not model.evidence([500 * f"{texts[0].capitalize()} "]).ordered


@given(st.lists(st.text(st.characters(), max_size=30), max_size=6))
@example([])
@example(["", " ", "?!", "\u0301", "42"])
@example(["a"])
@example(["\ud800 x", "犬が走る。猫も走る。", "ฉันกินข้าว", "a = b"])
def test_any_text_gives_evidence(model, segments):
    evidence = model.evidence(segments)
    assert not evidence.ordered
    assert evidence.tags.words == evidence.words
    assert all(any(sentence in text for text in segments) for sentence in evidence.sentences)
    for values in (evidence.arcs.right, evidence.arcs.weights, evidence.examples["83A"].weights):
        assert ((values >= 0) & (values <= 1)).all()


def test_a_saved_model_answers_alike_with_numpy_alone(model, analysis, tmp_path):
    model.save(tmp_path)
    program = (
        "import sys; from typoscope.text.raw.model import RawModel;"
        "evidence = RawModel.load(sys.argv[1]).evidence(sys.argv[2:]);"
        "print(evidence.arcs.right.sum(), *{'torch', 'numba', 'scipy', 'pandas'} & {*sys.modules})"
    )
    command = [sys.executable, "-c", program, tmp_path, *analysis.texts]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert float(printed) == pytest.approx(model.evidence(analysis.texts).arcs.right.sum(), 1e-4)


def test_weights_of_another_shape_are_refused(model, tmp_path):
    RawModel(TINY.model_copy(update={"units": 32}), model.arrays).save(tmp_path)
    with pytest.raises(TyposcopeError, match="cannot read this model"):
        RawModel.load(tmp_path)
