"""All of WALS imputed, and read as a linguist would."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from typoscope import impute


@pytest.fixture(scope="module")
def folder(data_set, tmp_path_factory):
    data_set("wals"), data_set("glottolog")
    folder = tmp_path_factory.mktemp("imputed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        impute(out=folder / "out")
        yield folder


@pytest.fixture(scope="module")
def cells(folder):
    def read(name):
        return pd.read_csv(folder / f"out/cldf/{name}.csv", keep_default_na=False, dtype=str)

    lects = read("languages").set_index("ID")[["Name", "Genus"]]
    cells = read("values").join(lects, on="Language_ID").astype({"Value": int})
    return cells.assign(predicted=cells["Status"] == "predicted")


@pytest.fixture(scope="module")
def values(cells):
    return cells.pivot(index="Language_ID", columns="Parameter_ID", values="Value")


@pytest.fixture(scope="module")
def attested(cells, values):
    known = cells[~cells["predicted"]]
    return known.pivot(index="Language_ID", columns="Parameter_ID", values="Value").reindex_like(
        values
    )


def predictions(cells, feature):
    return cells[cells["predicted"] & (cells["Parameter_ID"] == feature)]


def test_turkic_languages_negate_with_an_affix(cells):
    turkic = predictions(cells, "112A").query("Genus == 'Turkic'")
    assert set(turkic["Value"]) == {1}


@pytest.mark.parametrize("feature", ["112A", "143A", "38A", "96A"])
def test_predictions_are_spread_much_as_attested_values_are(cells, attested, feature):
    predicted = predictions(cells, feature)
    shares = predicted["Value"].value_counts(normalize=True)
    gaps = shares.sub(attested[feature].value_counts(normalize=True), fill_value=0)
    # The likeliest value is chosen, which favours common ones.
    assert gaps.abs().max() < 0.25
    assert predicted["Probability"].astype(float).mean() < 0.8


@pytest.mark.parametrize(
    ("derived", "source", "orders"),
    [("95A", "85A", (1, 2)), ("96A", "90A", (2, 1)), ("97A", "87A", (1, 2))],
)
def test_derived_features_follow_from_their_sources(values, attested, derived, source, orders):
    trio = ["83A", source, derived]
    found = values[attested[trio].isna().any(axis=1)][trio].dropna()
    types = {(1, orders[0]): 1, (1, orders[1]): 2, (2, orders[0]): 3, (2, orders[1]): 4}
    assert len(found) > 1000
    assert [types.get((a, b), 5) for a, b, _ in found.to_numpy()] == found[derived].tolist()


def test_slovak_is_vo_and_noun_relative(cells):
    assert predictions(cells, "96A").query("Name == 'Slovak'")["Value"].tolist() == [4]


def test_the_order_of_the_clause_agrees_with_that_of_object_and_verb(values, attested):
    implied = values["81A"].map({1: 1, 2: 2, 3: 2, 4: 2, 5: 1, 6: 1})
    guessed = attested[["81A", "83A"]].isna().any(axis=1) & implied.notna()
    # WALS has Ala'ala as SOV, Noun-Relative and "Other" in 96A, which no value can reconcile.
    assert (implied != values["83A"])[guessed].sum() <= 1


def test_values_agree_wherever_wals_always_does(values, attested):
    """Counts the pairs of values that chance would give to 10 languages, and WALS gives to none."""
    full, known = (frame.fillna(0).to_numpy(int).T for frame in (values, attested))
    contradicted = np.zeros(len(values), bool)
    for a, b in combinations(range(len(full)), 2):
        table = np.zeros((30, 30))
        np.add.at(table, (known[a], known[b]), 1)
        table[0] = table[:, 0] = 0
        expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / max(table.sum(), 1)
        contradicted |= ((table == 0) & (expected >= 10))[full[a], full[b]]
    # A few languages have attested values that leave no way out.
    assert contradicted.sum() <= 3


def test_sign_and_spoken_languages_get_their_own_features(cells):
    predicted = cells[cells["predicted"]]
    signed = predicted["Genus"] == "Sign Languages"
    assert signed.any()
    assert (signed == predicted["Parameter_ID"].isin(["139A", "140A"])).all()


def test_sub_maps_are_for_their_own_languages(cells, values):
    for sub_map, parent, allowed in [
        ("144D", "81A", {2}),
        ("144L", "81A", {1}),
        ("143B", "143A", {14, 16}),
    ]:
        assert set(values[parent][predictions(cells, sub_map)["Language_ID"]]) <= allowed
    assert predictions(cells, "141A").empty


def test_languages_outside_wals(folder):
    signed, by_glottolog_alone, spoken = impute("Nicaraguan Sign Language", "Cena", "Limburgan")
    assert by_glottolog_alone.predicted.keys() == signed.predicted.keys()
    assert sorted(signed.predicted) == ["139A", "140A"]
    assert spoken.attested == {}
    found = [spoken.predicted[key].value for key in ("13A", "85A", "90A", "112A")]
    assert found == ["No tones", "Prepositions", "Noun-Relative clause", "Negative particle"]
