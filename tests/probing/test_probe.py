import json
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import to_tree
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from helpers import typoscope
from typoscope import TyposcopeError, probe
from typoscope.core.languages import language_code
from typoscope.core.typology import MISSING, Feature, Lect, Typology
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.language_data import load_vectors
from typoscope.datasets.wals import read_wals
from typoscope.embeddings.tasks import load_task
from typoscope.formats.treebanks import find_treebanks
from typoscope.probing.cross_validation import Probe
from typoscope.probing.similarity import triplet_distance, upgma


def world(seed, size=40):
    generator = np.random.default_rng(seed)
    languages = tuple(f"lang{number:02}" for number in range(size))
    values = generator.choice([MISSING, 1, 2, 3], (size, 3)).astype(np.int16)
    features = tuple(
        Feature(f"{n}A", "", area) for n, area in enumerate(["Phonology", "Lexicon", "Phonology"])
    )
    families = tuple(generator.choice(list("abcdefg"), size))
    vectors = LanguageVectors(languages, generator.normal(size=(size, 4)).astype(np.float32))
    lects = tuple(Lect(c, code=c, family=f) for c, f in zip(languages, families, strict=True))
    return Typology(lects, features, values), vectors


@settings(max_examples=10)
@given(st.integers(0, 999), st.sampled_from(["random", "family"]))
def test_scores_equal_scikit_learns_on_the_same_folds(seed, protocol):
    typology, vectors = world(seed)
    folds = Probe(typology, vectors.languages, area="phonology", protocol=protocol, seeds=[4, 5])
    scores = folds.score(vectors).features
    assert set(scores["feature"]) == {"0A", "2A"}
    for row in scores.itertuples():
        own = [f for f in folds.folds if (f"{f.feature}A", f.seed) == (row.feature, row.seed)]
        cv, labels = [(f.train, f.test) for f in own], typology.values[:, own[0].feature]
        assert sorted(np.concatenate([f.test for f in own])) == list(
            np.flatnonzero(labels != MISSING)
        )
        for model, ours in (
            (KNeighborsClassifier(1), row.accuracy),
            (DummyClassifier(), row.baseline),
        ):
            assert ours == pytest.approx(
                cross_val_score(model, vectors.values, labels, cv=cv).mean()
            )


def test_a_family_is_never_on_both_sides_and_seeds_change_the_folds():
    typology, vectors = world(0)
    folds = Probe(typology, vectors.languages, protocol="family", seeds=range(5))
    assert not any(set(folds.families[f.train]) & set(folds.families[f.test]) for f in folds.folds)
    assert len({tuple(f.test) for f in folds.folds}) > 3 * 3


def test_a_feature_with_too_few_languages_or_families_is_skipped():
    typology, vectors = world(0)
    assert not Probe(typology, vectors.languages[:5], protocol="family").folds
    two = [
        code
        for code, family in zip(typology.languages, typology.families, strict=True)
        if family in "ab"
    ]
    assert len(two) >= 8
    assert not Probe(typology, two, protocol="random").folds


@settings(max_examples=15)
@given(st.integers(0, 999))
def test_the_tree_distance_counts_triples(seed):
    _, vectors = world(seed, size=8)
    generator = np.random.default_rng(seed)
    paths = ["".join(generator.choice(list("ab"), 2)) + str(n) for n in range(8)]
    lineages = {
        code: [path[:n] for n in (1, 2, 3)]
        for code, path in zip(vectors.languages, paths, strict=True)
    }
    clusters = [set(node.pre_order()) for node in to_tree(upgma(vectors), rd=True)[1]]

    def shared(a, b):
        return sum(paths[a][:n] == paths[b][:n] for n in (1, 2, 3))

    triples = [
        (a, b, c) for a, b, c in permutations(range(8), 3) if a < b and shared(a, b) > shared(a, c)
    ]
    wrong = [
        not any({a, b} <= cluster and c not in cluster for cluster in clusters)
        for a, b, c in triples
    ]
    assert triplet_distance(vectors, lineages) == pytest.approx(np.mean(wrong))


@pytest.mark.parametrize(
    ("task", "area", "protocol", "baseline", "accuracy", "noise"),
    [
        ("asjp", "phonology", "random", 0.585, 0.509, 0.02),
        ("asjp", "phonology", "family", 0.583, 0.482, 0.02),
        ("inflection", "morphology", "random", 0.596, 0.578, 0.04),
        ("pos", "word-order", "random", 0.711, 0.702, 0.04),
    ],
)
def test_published_vectors_score_as_an_independent_probe_found(
    data_set, task, area, protocol, baseline, accuracy, noise
):
    typology, reader = read_wals(data_set("wals")), load_task(task)
    vectors = load_vectors("ostling2017_l1", typology, data_set("vectors").parent)
    folder = data_set(reader.data_set)
    # The other probe took every UD language, and not only those large enough to train a tagger.
    codes = (
        [language_code(t.code) for t in find_treebanks(folder)]
        if task == "pos"
        else reader.read(folder, 0)
    )
    languages = set(codes) & set(vectors.languages) & set(typology.languages)
    means = (
        Probe(typology, sorted(languages), area=area, protocol=protocol)
        .score(vectors)
        .by_seed()
        .mean()
    )
    assert (means["baseline"], means["accuracy"]) == pytest.approx((baseline, accuracy), abs=noise)


def test_the_command_finds_a_feature_that_vectors_hold(data_set, tmp_path):
    wals = read_wals(data_set("wals"))
    order = wals.values[:, [feature.id for feature in wals.features].index("83A")]
    rows = [
        f"{code},{value},0\n" for code, value in zip(wals.languages[::5], order[::5], strict=True)
    ]
    (tmp_path / "a.csv").write_text("".join(rows) + "xx1,0,0\n")
    result = typoscope("probe", tmp_path / "a.csv", "--area", "word-order", "--json")
    printed = json.loads(result.stdout)
    assert {f["feature"]: f["accuracy"] for f in printed["features"]}["83A"] == 1
    assert printed["accuracy"] == pytest.approx(
        np.mean([f["accuracy"] for f in printed["features"]])
    )
    assert printed["unmatched"] == ["xx1"]
    assert "Not matched: xx1" in result.stderr
    (tmp_path / "b.csv").write_text("".join(rows[:3]))
    with pytest.raises(TyposcopeError, match="3 languages match WALS"):
        probe(tmp_path / "a.csv", tmp_path / "b.csv")
