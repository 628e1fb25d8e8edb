"""Imputed values on a made-up WALS, whose logic and gaps are known."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from typoscope.core.typology import MISSING, Feature, Lect, Typology
from typoscope.datasets.wals import applicable
from typoscope.imputation.completion import Observation, complete
from typoscope.imputation.consistency import promote
from typoscope.imputation.imputer import Imputer, no_vectors
from typoscope.imputation.settings import ImputerSettings

IDS = ("81A", "83A", "85A", "95A", "112A", "143A", "144D", "2A", "139A")


def relationship(verb, adposition):
    return np.where((verb == 3) | (adposition == 3), 5, 2 * verb + adposition - 2)


@pytest.fixture(scope="module")
def table():
    random, size = np.random.default_rng(0), 900
    verb = random.choice([1, 2, 3], size, p=[0.42, 0.42, 0.16])
    adposition = np.where(random.random(size) < 0.5, verb, random.integers(1, 4, size))
    negation = random.choice([1, 2, 3], size, p=[0.35, 0.45, 0.2])
    sub_map = np.where(verb == 2, random.integers(1, 3, size), MISSING)
    vowels = random.integers(1, 4, size)
    columns = [verb, verb, adposition, relationship(verb, adposition), negation, negation]
    values = np.column_stack([*columns, sub_map, vowels, np.full(size, MISSING)])
    values[random.random(size) < 0.5, 4:7] = MISSING  # The negation chapters go together.
    for source in ([0, 6], [1, 3], [2, 3], [7]):
        values[np.ix_(random.random(size) < 0.25, source)] = MISSING
    values[:20] = MISSING
    values[:15, 8] = random.integers(1, 3, 15)
    lects = [
        Lect(f"l{n}", family="Sign Languages" if n < 20 else f"f{n % 90}") for n in range(size)
    ]
    features = tuple(Feature(key, key) for key in IDS)
    return Typology(tuple(lects), features, values.astype(np.int16))


@pytest.fixture(scope="module")
def imputer(table):
    return Imputer.fit(table, ImputerSettings(hidden=16, epochs=6))


def completed(imputer, asked, observed=None):
    """Values and probabilities by feature."""
    result = complete(imputer, asked, [""], no_vectors(asked), observed or {})
    values, chances = asked.values.copy(), np.zeros(asked.values.shape)
    for column, guesses in result.items():
        values[guesses.rows, column] = guesses.best
        chances[guesses.rows, column] = guesses.probabilities.max(axis=1)
        np.testing.assert_allclose(guesses.probabilities.sum(axis=1), 1)
    return dict(zip(IDS, values.T, strict=True)), dict(zip(IDS, chances.T, strict=True))


def language(table, known):
    values = np.array([[known.get(key, MISSING) for key in IDS]], np.int16)
    return replace(table, lects=(Lect("new"),), values=values)


def test_values_agree_and_are_given_only_where_they_apply(imputer, table):
    values, _ = completed(imputer, table)
    spoken = {key: column[20:] for key, column in values.items()}
    assert (spoken["81A"] == spoken["83A"]).all()
    assert (spoken["112A"] == spoken["143A"]).all()
    assert (spoken["95A"] == relationship(spoken["83A"], spoken["85A"])).all()
    assert ((spoken["144D"] != MISSING) == (spoken["81A"] == 2)).all()
    assert [key for key in IDS if (spoken[key] == MISSING).all()] == ["139A"]
    assert [key for key in IDS if (values[key][:20] != MISSING).any()] == ["139A"]
    assert (values["139A"][:20] != MISSING).all()


def test_a_chapter_that_is_missing_with_its_siblings_is_a_guess(imputer, table):
    _, chances = completed(imputer, table)
    assert chances["112A"][chances["112A"] > 0].mean() == pytest.approx(0.45, abs=0.06)
    values, chances = completed(imputer, language(table, {"143A": 3}))
    assert (values["112A"][0], chances["112A"][0]) == (3, pytest.approx(1, abs=0.01))


def test_a_derived_value_is_as_sure_as_its_sources(imputer, table):
    values, chances = completed(imputer, language(table, {"83A": 1, "85A": 2}))
    assert (values["95A"][0], chances["95A"][0]) == (2, pytest.approx(1))
    values, chances = completed(imputer, language(table, {"83A": 1}))
    assert (values["85A"][0], values["95A"][0]) == (1, 1)
    assert chances["95A"][0] == pytest.approx(chances["85A"][0])


def test_an_observation_follows_bayes_and_passes_on_its_doubt(imputer, table):
    asked, ratios = language(table, {}), {1: 0.3, 2: 0.4, 3: 5.0}
    prior = imputer.probabilities(asked, no_vectors(asked), imputer.gaps(asked))
    odds = prior[0, imputer.counts.spans[1]] * list(ratios.values())
    values, chances = completed(imputer, asked, {1: Observation(ratios)})
    assert (values["81A"][0], values["83A"][0], values["95A"][0]) == (3, 3, 5)
    assert chances["83A"][0] == pytest.approx(odds[2] / odds.sum())
    assert chances["81A"][0] == pytest.approx(chances["83A"][0], abs=0.02)


def test_observations_contradict_neither_each_other_nor_what_is_known(imputer, table):
    observed = {0: Observation({1: 9, 2: 0.1, 3: 0.1}), 1: Observation({1: 1, 2: 3, 3: 0})}
    values, _ = completed(imputer, language(table, {}), observed)
    assert (values["81A"][0], values["83A"][0]) == (1, 1)
    values, _ = completed(imputer, language(table, {"95A": 4}), observed)
    assert (values["81A"][0], values["83A"][0]) == (2, 2)


@given(st.lists(st.floats(0.001, 1), min_size=1, max_size=6), st.integers(0, 5))
def test_a_chosen_value_becomes_the_likeliest_and_no_likelier_than_the_best_was(weights, place):
    before, place = np.array([weights]) / sum(weights), place % len(weights)
    (after,) = promote(before, np.array([place]))
    assert (after.argmax(), after.sum()) == (place, pytest.approx(1))
    assert before[0, place] - 1e-9 <= after[place] <= before.max() + 0.002
    assert (np.delete(after - before[0], place) <= 0).all()


@pytest.mark.parametrize(
    ("lect", "expected"),
    [
        (Lect("a", "Faroese", latitude=62, longitude=-7), ["2A", "GB020"]),
        (Lect("b", "Yoruba", latitude=8, longitude=4), ["2A", "10B", "GB020"]),
        (Lect("c", "Warlpiri", family="Pama-Nyungan"), ["2A", "39B", "GB020"]),
        (Lect("d", "Nicaraguan Sign Language"), ["139A", "GB020"]),
        (Lect("e", "Auslan", family="Sign Languages"), ["139A", "GB020"]),
    ],
)
def test_features_apply_by_modality_place_and_family(lect, expected):
    keys = np.array(["2A", "10B", "39B", "139A", "141A", "GB020"])
    asked = Typology.of([lect], [Feature(key, key) for key in keys], [])
    assert keys[applicable(asked)[0]].tolist() == expected
