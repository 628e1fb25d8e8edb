import json
import re

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from helpers import typoscope
from typoscope import TyposcopeError, probe
from typoscope.core.typology import Feature, Lect, Typology
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.wals import read_wals
from typoscope.probing.cross_validation import Probe
from typoscope.probing.scores import Difference


def world(seed=0, families=60):
    """Values that run in families, some of which reach into a second macroarea."""
    random = np.random.default_rng(seed)
    family = np.repeat(np.arange(families), random.geometric(0.3, families))
    area = (family + (random.random(len(family)) < 0.05)) % 4
    values = random.choice([1, 1, 2, 3], (families, 6))[family]
    values = np.where(random.random(values.shape) < 0.1, 2, values).astype(np.int16)
    lects = tuple(
        Lect(f"l{n:03}", code=f"l{n:03}", family=f"f{f}", macroarea=f"m{a}")
        for n, (f, a) in enumerate(zip(family, area, strict=True))
    )
    table = Typology(lects, tuple(Feature(f"{n}A", "") for n in range(6)), values)
    vectors = {
        "random": random.normal(size=(len(family), 16)),
        "family": random.normal(size=(families, 16))[family],
        "one-hot family": np.eye(families)[family],
        "telling": np.eye(4)[values].reshape(len(family), -1),
    }
    return table, {n: LanguageVectors(table.languages, v.astype("f4")) for n, v in vectors.items()}


def against_control(scores):
    return Difference.between(scores.tally(), scores.tally("control"), "f1")


def test_no_relative_or_neighbour_of_a_test_language_is_trained_on():
    table, _ = world()
    folds = Probe(table, table.languages)
    for fold in folds.folds:
        train, test = ([table.lects[row] for row in rows] for rows in (fold.train, fold.test))
        assert {lect.family for lect in train}.isdisjoint(lect.family for lect in test)
        assert {lect.macroarea for lect in train}.isdisjoint(lect.macroarea for lect in test)
    tested = np.concatenate([fold.test for fold in folds.folds if fold.feature == 0])
    assert sorted(tested) == list(range(len(table.lects)))


def test_scores_equal_scikit_learns_with_families_weighted_alike():
    table, vectors = world()
    folds, values = Probe(table, table.languages), vectors["random"].values
    inputs = (values - values.mean(axis=0)) / values.std(axis=0).mean()
    families, truth = np.array(table.families), table.values[:, 0]

    def weights(rows):
        return [1 / (families[rows] == family).sum() for family in families[rows]]

    said = np.zeros_like(truth)
    for fold in (candidate for candidate in folds.folds if candidate.feature == 0):
        model = LogisticRegression(C=0.05).fit(
            inputs[fold.train], truth[fold.train], weights(fold.train)
        )
        said[fold.test] = model.predict(inputs[fold.test])
    tally, everyone = folds.score(vectors["random"], "logistic").tally(), weights(slice(None))
    expected = f1_score(truth, said, average="macro", sample_weight=everyone)
    assert tally.by_feature("f1")[0] == pytest.approx(expected)
    assert tally.by_feature("accuracy")[0] == pytest.approx(
        np.average(truth == said, None, everyone)
    )


@pytest.mark.parametrize(("classifier", "worlds"), [("1nn", 20), ("logistic", 4)])
@pytest.mark.parametrize("kind", ["random", "family", "one-hot family"])
def test_vectors_of_chance_or_kinship_do_not_beat_the_control(kind, classifier, worlds):
    found = []
    for table, vectors in map(world, range(worlds)):
        scores = Probe(table, table.languages, seeds=[0, 1]).score(vectors[kind], classifier)
        found.append(against_control(scores))
    # One world's gain has a standard deviation of about 0.03.
    assert np.mean([difference.gain for difference in found]) < 2 * 0.03 / worlds**0.5
    assert sum(difference.low > 0 for difference in found) <= 1 + worlds // 10


def test_vectors_that_hold_the_features_do():
    table, vectors = world()
    found = against_control(Probe(table, table.languages).score(vectors["telling"], "logistic"))
    assert (found.low > 0.3, found.p_value) == (True, 0.001)


def test_random_folds_are_fooled_by_kinship():
    table, vectors = world()
    scores = Probe(table, table.languages, protocol="random").score(vectors["family"])
    assert Difference.between(scores.tally(), scores.tally("baseline"), "accuracy").low > 0.1


def test_the_paired_test_rarely_finds_a_difference_between_equals():
    p_values = []
    for seed in range(20):
        table, vectors = world(seed, families=30)
        folds = Probe(table, table.languages, protocol="family", seeds=[0])
        first, second = (folds.score(vectors[name]).tally() for name in ("random", "family"))
        p_values.append(Difference.between(first, second, "accuracy").p_value)
    assert sum(p_value < 0.05 for p_value in p_values) <= 3


@pytest.mark.parametrize("classifier", ["1nn", "logistic"])
@pytest.mark.parametrize("kind", ["random", "family"])
def test_on_wals_random_and_family_vectors_do_not_beat_the_control(data_set, kind, classifier):
    wals = read_wals(data_set("wals"))
    families = np.unique(wals.families, return_inverse=True)[1]
    values = np.random.default_rng(0).normal(size=(len(families), 16)).astype(np.float32)
    vectors = LanguageVectors(wals.languages, values[families] if kind == "family" else values)
    scores = Probe(wals, wals.languages, area="phonology", seeds=[0, 1]).score(vectors, classifier)
    found = against_control(scores)
    assert found.low < 0
    assert found.gain < 0.02


def write(folder, table, vectors):
    for name, written in vectors.items():
        (folder / f"{name}.vec").write_text(written.to_word2vec())
    rows = [
        f"{lect.id};{lect.family};{lect.macroarea};" + ";".join("_abc"[value] for value in values)
        for lect, values in zip(table.lects, table.values, strict=True)
    ]
    header = "\ufeffLanguage;Family;Macroarea;" + ";".join(feature.id for feature in table.features)
    (folder / "wide.csv").write_text("\r\n".join([header, *rows]))


def test_the_command_compares_files_on_a_users_own_table(tmp_path):
    write(tmp_path, *world())
    arguments = ["probe", "telling.vec", "family.vec", "--features", "wide.csv"]
    printed = json.loads(typoscope(*arguments, "--json", cwd=tmp_path).stdout)
    assert printed["settings"]["protocol"] == "strict"
    assert printed["low"] <= printed["f1"] <= printed["high"]
    assert printed["against"]["family.vec"]["low"] > 0.2
    assert printed["accuracy"] > printed["baseline"] == printed["others"][0]["baseline"]
    assert "Differences in f1" in typoscope(*arguments, cwd=tmp_path).stdout


def test_one_macroarea_is_not_estimable_and_says_why(tmp_path):
    write(tmp_path, *world())
    table = tmp_path / "wide.csv"
    table.write_text(re.sub(r";m\d", ";m0", table.read_text()))
    found = probe(tmp_path / "telling.vec", features=table)
    assert (found.accuracy, found.baseline, found.features) == (None, None, [])
    assert "60 families in 1 macroarea" in found.not_estimable
    assert probe(tmp_path / "telling.vec", features=table, protocol="family").accuracy > 0.7
    with pytest.raises(TyposcopeError, match="no features in the area"):
        probe(tmp_path / "telling.vec", features=table, area="phonology")
    with pytest.raises(TyposcopeError, match="protocol cannot be 'Strict'"):
        probe(tmp_path / "telling.vec", features=table, protocol="Strict")


def test_a_column_that_drowns_the_vectors_is_pointed_out(tmp_path, caplog):
    write(tmp_path, *world())
    file, table = tmp_path / "telling.vec", tmp_path / "wide.csv"
    probe(file, features=table, protocol="random", seeds=1)
    assert "variance" not in caplog.text
    rows = [line for line in file.read_text().splitlines() if line.count(" ") > 1]
    file.write_text("".join(f"{row} {1000 * n}\n" for n, row in enumerate(rows)))
    probe(file, features=table, protocol="random", seeds=1)
    assert f"number {rows[0].count(' ') + 1} of each row holds nearly all" in caplog.text


def test_a_data_set_laid_out_like_grambank_is_joined_through_glottolog(data_set, tmp_path):
    wals = read_wals(data_set("wals"))
    lects = list({lect.glottocode: lect for lect in wals.lects[::8] if lect.glottocode}.values())
    tables = {
        "languages": ["ID,Name,Macroarea,Glottocode,ISO639P3code,Family_name"]
        + [f"{e.glottocode},x,{e.macroarea},{e.glottocode},," for e in lects],
        "parameters": ["ID,Name", "GB020,Are there articles?"],
        "codes": ["ID,Parameter_ID,Name", "GB020-0,GB020,0", "GB020-1,GB020,1"],
        "values": ["ID,Language_ID,Parameter_ID,Value"]
        + [f"{n},{e.glottocode},GB020,{'01?'[n % 3]}" for n, e in enumerate(lects)],
    }
    for name, lines in tables.items():
        (tmp_path / f"{name}.csv").write_text("\n".join(lines))
    (tmp_path / "a.vec").write_text("".join(f"{e.code} {n % 3}\n" for n, e in enumerate(lects)))
    found = probe(tmp_path / "a.vec", features=tmp_path)
    assert (found.features[0].name, found.accuracy) == ("Are there articles?", 1)
    assert found.languages == pytest.approx(len(lects) * 2 / 3, rel=0.05)
