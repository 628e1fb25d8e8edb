import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from helpers import treebank_of
from typoscope.core.corpus import Corpus
from typoscope.core.tags import TAG_INDEX, TAGS
from typoscope.directionality.assessment import with_wrong_tags
from typoscope.directionality.intervals import Calibration
from typoscope.directionality.label_probabilities import LabelCalibration
from typoscope.directionality.models.labeller.batches import UNSCORED, Batches
from typoscope.directionality.models.labeller.model import Labeller
from typoscope.directionality.models.labeller.network import Network
from typoscope.directionality.models.labeller.settings import LabellerSettings
from typoscope.directionality.models.labeller.statistics import Texts, pair_counts
from typoscope.directionality.models.labeller.training import TorchNetwork, initial_weights
from typoscope.directionality.models.predictor import Vocabulary
from typoscope.directionality.permutation import shows_order
from typoscope.directionality.sizes import BOUNDARY, SYMBOLS
from typoscope.directionality.word_order import PATTERNS

sentences = st.lists(st.lists(st.sampled_from(TAGS[:4]), min_size=1, max_size=9), min_size=1)
SOV = [("ADJ", 2, "amod"), ("PROPN", 4, "nsubj"), ("NOUN", 4, "obj"), ("VERB", 0, "root")]
RELATIONS = ("amod", "nsubj", "obj", "unk")
UNEDITED = dict.fromkeys(["dropping", "merging", "relabelling", "tag_noise"], 0)
SETTINGS = LabellerSettings(
    variants=UNEDITED | {"words": 200}, window=70, batch_size=12, tag_units=8, word_units=8
)


@pytest.fixture(scope="module")
def batches():
    vocabulary = Vocabulary(labels="universal", relations=RELATIONS, shares=[0.25] * 4)
    return Batches({"a": treebank_of([SOV] * 20)}, vocabulary, SETTINGS, 0)


@given(st.lists(sentences, min_size=1, max_size=3))
def test_pairs_are_counted_within_sentences_and_within_corpora(corpora):
    expected = np.zeros((len(corpora), 5, SYMBOLS, SYMBOLS))
    for number, corpus in enumerate(corpora):
        for tags in corpus:
            symbols = [BOUNDARY, *map(TAG_INDEX.get, tags), BOUNDARY]
            for table, distance in enumerate((1, 2, 3, 4, 6)):
                for earlier, later in zip(symbols, symbols[distance:], strict=False):
                    expected[number, table, earlier, later] += 1
    joined = Corpus.from_tags([tags for corpus in corpora for tags in corpus])
    firsts = np.cumsum([0, *map(len, corpora)])
    np.testing.assert_array_equal(pair_counts(Texts.of(joined, firsts)), expected)


def test_a_batchs_targets_are_those_of_its_own_words(batches):
    batch = batches.batch(3)
    np.testing.assert_equal(batch, batches.batch(3))
    np.testing.assert_array_equal(batch.arcs == UNSCORED, batch.symbols == BOUNDARY)
    np.testing.assert_allclose(batch.shares.sum(axis=2), [[1 / 3] * 3 + [0]] * 12, rtol=1e-6)
    words = batch.symbols != BOUNDARY
    rows = (each[words].reshape(-1, 4).tolist() for each in batch[3:])
    for symbols, arcs, patterns in zip(*rows, strict=True):
        adjective, subject, obj, verb = (symbols.index(TAG_INDEX[word[0]]) for word in SOV)
        assert [arcs[each] for each in (adjective, subject, obj, verb)] == [
            *(adjective > subject, 2 + (subject > verb), 4 + (obj > verb), 8)
        ]
        order = "".join(name for _, name in sorted(zip((subject, obj, verb), "SOV", strict=True)))
        assert PATTERNS[patterns[verb]] == ("81A", order)
        assert PATTERNS[patterns[obj]] == ("83A", order.replace("S", ""))


def test_numpy_and_torch_run_the_same_network(batches):
    weights, batch = initial_weights(SETTINGS, len(RELATIONS)), batches.batch(0)

    def outputs(network, convert):
        tags, language = network.encode(convert(batch.pairs), convert(batch.frequencies))
        return network.guess(language), *network.label(tags, language, convert(batch.symbols))

    ours = outputs(Network(SETTINGS, {name: w.numpy() for name, w in weights.items()}), np.array)
    for own, theirs in zip(
        ours, outputs(TorchNetwork(SETTINGS, weights), torch.tensor), strict=True
    ):
        np.testing.assert_allclose(own, theirs, atol=1e-4)


def test_intervals_cover_nine_in_ten_and_widen_with_less_text():
    def held_out(seed):
        random = np.random.default_rng(seed)
        words, right = random.choice([100, 10_000], 4000), random.uniform(0.2, 0.8, 4000)
        predicted = random.binomial(words // 5, right) / (words // 5)
        columns = {"relation": "obj", "right": right, "predicted": predicted, "words": words}
        fixed = {"share": 1.0, "uncertainty": 0.1, "disagreement": 0.0, "attested": True}
        return pd.DataFrame(columns | fixed | {"expected": words / 5})

    calibration, fresh = Calibration.fit(held_out(0)), held_out(1)
    low, high = calibration.bounds(fresh)
    by_size = fresh["right"].between(low, high).groupby(fresh["words"]).mean()
    assert list(by_size) == pytest.approx([0.9, 0.9], abs=0.03)
    small, large = pd.Series(high - low).groupby(fresh["words"]).mean()
    assert small > 7 * large
    unseen = calibration.bounds(fresh.assign(attested=False))
    assert (unseen[0].max(), unseen[1].min()) == (0, 1)


def test_the_stated_share_of_tags_is_made_wrong():
    corpus = Corpus.from_tags([["NOUN"] * 10] * 2000)
    wrong = with_wrong_tags(corpus, 0.2, np.random.default_rng(0)).tags != corpus.tags
    assert wrong.mean() == pytest.approx(0.2, abs=0.007)


@pytest.mark.parametrize("seed", range(3))
def test_a_relation_that_no_training_word_had_is_one_half_under_any_seed(seed):
    vocabulary = Vocabulary(labels="universal", relations=RELATIONS, shares=[1 / 3] * 3 + [0])
    trees = treebank_of([SOV] * 20)
    model = Labeller.learn(
        SETTINGS.model_copy(update={"languages": 24}), {"a": trees}, vocabulary, seed
    )
    (right,) = model.predict([trees.tags_only()])
    assert right[RELATIONS.index("unk")] == 0.5
    assert 0.5 not in right[:3]


def test_shuffled_sentences_seldom_pass_the_test_of_order_and_ordered_ones_do():
    random = np.random.default_rng(0)
    template = ["DET", "ADJ", "NOUN", "AUX", "VERB", "ADP", "PROPN", "ADV"]
    texts = [
        [[tag for tag in template if random.random() < 0.7] for _ in range(size)]
        for size in (10, 30, 100) * 40
    ]
    assert all(shows_order(Corpus.from_tags(text)) for text in texts)
    shuffled = [[[*random.permutation(tags), "PUNCT"] for tags in text] for text in texts]
    assert not any(shows_order(Corpus.from_tags(text)) for text in shuffled)


def test_a_labels_probability_is_its_accuracy_and_grows_with_the_examples():
    def held_out(seed):
        """Languages of a known order, seen through a few or many noisy examples."""
        random = np.random.default_rng(seed)
        truth = random.choice(["OV", "VO", "No dominant order"], 3000, p=[0.4, 0.45, 0.15])
        means = pd.Series(truth).map({"OV": 0.85, "VO": 0.15}).fillna(0.5)
        examples = random.choice([2, 40], len(truth))
        first = random.binomial(examples, random.beta(8 * means, 8 * (1 - means)))
        counts = list(np.column_stack([first, examples - first]))
        return pd.DataFrame({"feature": "83A", "counts": counts, "truth": truth, "weight": 1.0})

    calibration, fresh = LabelCalibration.fit(held_out(0)), held_out(1)
    said = fresh["counts"].map(lambda counts: calibration.probabilities("83A", counts)["OV"])
    bands = (fresh["truth"] == "OV").groupby(pd.qcut(said, 4, duplicates="drop"))
    assert list(bands.mean()) == pytest.approx(list(said.groupby(bands.ngroup()).mean()), abs=0.05)
    few, many = (calibration.probabilities("83A", [examples, 0]) for examples in (2, 40))
    assert 0.6 < few["OV"] < 0.9 < many["OV"]
    assert sum(many.values()) == pytest.approx(1)
    assert calibration.priors["83A"][0] == pytest.approx(0.4, rel=0.06)
