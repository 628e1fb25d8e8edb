from collections import Counter

import pytest

from typoscope import TyposcopeError, probe
from typoscope.datasets.language_data import database_named, load_features


@pytest.fixture(scope="module")
def grambank(data_set):
    return load_features("grambank", data_set("grambank").parent)


def test_grambank_has_codes_families_and_areas(grambank):
    assert len(set(grambank.languages)) == len(grambank.lects) > 2400
    assert all(lect.family for lect in grambank.lects)
    assert grambank.lects[grambank.languages.index("eus")].family == "Basque"
    areas = Counter(feature.area for feature in grambank.features)
    assert (areas.total(), areas[""], areas["Word Order"]) == (195, 0, 30)
    assert areas["Morphology"] + areas["Nominal Categories"] == 78


def test_a_folder_at_hand_hides_wals_but_not_grambank(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [database_named(key) for key in (None, "Grambank", "a.csv")] == ["wals", "grambank", ""]
    for name in ("wals", "grambank"):
        (tmp_path / name).mkdir()
    assert [*map(database_named, ("wals", "grambank", "./grambank"))] == ["", "grambank", ""]


def test_an_area_of_grambank_is_probed(grambank, data_set):
    column = [feature.id for feature in grambank.features].index("GB133")
    values = grambank.values[::12, column].tolist()
    vectors = {code: [value] for code, value in zip(grambank.languages[::12], values, strict=True)}
    options = {"features": "grambank", "data": data_set("grambank").parent, "seeds": 1}
    found = probe(vectors, area="word-order", protocol="family", **options)
    accuracies = {feature.feature: feature.accuracy for feature in found.features}
    assert (len(accuracies), accuracies["GB133"]) == (30, 1)
    with pytest.raises(TyposcopeError, match="Grambank has no features in the area phonology"):
        probe(vectors, area="phonology", **options)
