"""The kinship-and-place control, and holding out one family."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import haversine_distances
from sklearn.model_selection import LeaveOneGroupOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from typoscope import TyposcopeError, probe
from typoscope.core.typology import Lect, Typology
from typoscope.probing.kinship import kinship_vectors
from typoscope.probing.tables import probe_tables

RANDOM = np.random.default_rng(0)
FAMILY = np.repeat(np.arange(12), 5)
TABLE = pd.DataFrame(
    {
        "language": [f"l{number:03}" for number in range(60)],
        "family": [f"Family {number}" for number in FAMILY],
        "macroarea": "Eurasia",
        "latitude": np.where(np.arange(60) % 2, 50, -20) + RANDOM.uniform(-5, 5, 60),
        "longitude": RANDOM.uniform(0, 40, 60),
        "inherited": np.array(["a", "b", "c"])[FAMILY % 3],
        "areal": np.where(np.arange(60) % 2, "north", "south"),
        "own": RANDOM.choice(["yes", "no"], 60),
    }
)
VECTORS = RANDOM.normal(size=(60, 3)) + 9 * (TABLE[["own"]] == "yes").to_numpy()


def probed(**options):
    return probe(VECTORS, languages=TABLE["language"], features=TABLE, **options)


@pytest.mark.parametrize("classifier", ["1nn", "logistic"])
def test_the_control_finds_what_kin_and_place_tell_and_no_more(classifier):
    results = {p: probed(protocol=p, classifier=classifier) for p in ("random", "family")}
    random, family = (
        {row.feature: row.kinship_and_place for row in result.features}
        for result in results.values()
    )
    assert random["inherited"] > 0.85 > 0.5 > family["inherited"]
    assert family["areal"] > 0.95 > 0.7 > family["own"]
    for result in results.values():
        gain = result.against["kinship_and_place"].gain
        assert gain == pytest.approx(result.accuracy - result.kinship_and_place)
        assert all("kinship_and_place" in table.to_markdown() for table in probe_tables(result))


def test_of_unrelated_languages_the_controls_nearest_is_near_on_the_globe():
    places = np.random.default_rng(0).uniform([-60, -180], [70, 180], (200, 2))
    lects = tuple(
        Lect(str(n), code=str(n), family=str(n), latitude=a, longitude=b)
        for n, (a, b) in enumerate(places)
    )
    vectors = kinship_vectors(Typology(lects, (), np.empty((200, 0), np.int16))).values
    apart = np.linalg.norm(vectors[:, None] - vectors, axis=2)
    ranks = haversine_distances(np.radians(places)).argsort().argsort()
    assert (ranks[np.arange(200), apart.argsort()[:, 1]] <= 2).mean() > 0.9


def test_one_family_is_held_out_as_scikit_learn_holds_out_one_group():
    expected = np.array(
        [
            cross_val_score(
                KNeighborsClassifier(1), VECTORS, TABLE[name], groups=FAMILY, cv=LeaveOneGroupOut()
            )
            for name in ("inherited", "areal", "own")
        ]
    )
    assert probed(protocol="one-family").accuracy == pytest.approx(expected.mean())
    alone = probed(protocol="one-family", family="family 7")
    assert alone.accuracy == pytest.approx(expected[:, 7].mean())
    assert [row.family for row in alone.families] == ["Family 7"]
    assert alone.low < alone.high


@pytest.mark.parametrize(
    ("protocol", "message"), [("one-family", "Choose from Family"), ("family", "Add --protocol")]
)
def test_a_family_that_cannot_be_held_out_is_refused(protocol, message):
    with pytest.raises(TyposcopeError, match=message):
        probed(protocol=protocol, family="Familie")


def test_sets_are_compared_though_only_one_answers_with_a_value_that_the_family_lacks():
    right = pd.get_dummies(TABLE["inherited"]).to_numpy(float)
    found = probe(
        right,
        -FAMILY[:, None] // 3,
        languages=TABLE["language"],
        features=TABLE[["language", "family", "macroarea", "inherited"]],
        protocol="one-family",
        family="Family 0",
    )
    assert found.against["vectors 2"].gain == 1
