"""Grambank, other data sets and the shipped imputer."""

import json

import numpy as np
import pycldf
import pytest

from helpers import typoscope
from typoscope import TyposcopeError, impute
from typoscope.core.typology import MISSING
from typoscope.datasets.glottolog import Glottolog
from typoscope.datasets.grambank import CONTRADICTIONS
from typoscope.formats.cldf import read_structure
from typoscope.formats.storage import Location
from typoscope.imputation import sources
from typoscope.imputation.cache import SHIPPED
from typoscope.imputation.feature_values import feature_values
from typoscope.imputation.imputer import Imputer
from typoscope.prediction.atlas import table as atlas


@pytest.fixture
def data(data_set, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    data_set("wals"), data_set("glottolog")
    return data_set("grambank").parent


@pytest.fixture
def shipped(data, monkeypatch):
    """The data, with which nothing may be fitted."""
    monkeypatch.delattr(Imputer, "fit")
    return data


@pytest.fixture(scope="module")
def glottolog(data_set):
    return Glottolog(data_set("glottolog"))


def test_the_shipped_imputer_is_small_and_has_a_card():
    assert sum(len(file.read()) for file in SHIPPED.files()) < 4_000_000
    assert b"Grambank" in (SHIPPED / "MODEL_CARD.md").read()


def test_grambank_is_imputed_for_each_request_in_order(shipped, tmp_path):
    keys, known = ["Limburgan", "tur", "wals:tur", "lim"], {"lim": {"GB020": 0, "GB024": "N-Num"}}
    results = impute(*keys, features="grambank", known=known, out=tmp_path / "out", data=shipped)
    limburgan, turkish = results[:2]
    assert [r.iso639_3 for r in results] == ["lim", "tur", "tur", "lim"]
    assert (turkish.wals_id, turkish.informed_by) == ("", ["wals", "grambank", "atlas"])
    verb_final = turkish.attested["GB133"]
    assert (verb_final.value, verb_final.source) == ("present", "Grambank")
    assert [found.value for found in limburgan.attested.values()] == ["absent", "N-Num"]
    assert (len(limburgan.predicted), limburgan.predicted["GB074"].value) == (193, "present")
    written = pycldf.Dataset.from_metadata(tmp_path / "out/cldf/StructureDataset-metadata.json")
    assert written.validate()
    assert written.properties["dc:title"].startswith("Grambank")


def test_arrays_hold_every_value_that_applies_and_keep_grambanks_logic(shipped, glottolog):
    lects = [glottolog.find(code) for code in ("ase", "fao")] + [*glottolog.lects.values()][::60]
    wals, grambank = feature_values(lects, ["wals", "grambank"], glottolog, shipped)
    for found in (wals, grambank):
        sums = found.probabilities @ np.eye(len(found.features))[found.owners]
        np.testing.assert_allclose(sums, found.applies, atol=1e-5)
    assert (wals.applies[0].sum(), grambank.applies[0].sum(), grambank.applies[1].sum()) == (
        2,
        0,
        195,
    )
    (faroese,) = impute("fao", data=shipped)
    for column, feature in enumerate(wals.features):
        assert wals.attested[1, column] == (feature.id in faroese.attested)
        if said := faroese.predicted.get(feature.id):
            own = wals.probabilities[1, wals.owners == column]
            assert own.max() == pytest.approx(said.probability, abs=1e-3)
    columns = {feature.id: column for column, feature in enumerate(grambank.features)}
    for values in CONTRADICTIONS:
        broken = grambank.applies.all(axis=1)
        for key, number in values.items():
            own = grambank.owners == columns[key]
            broken &= grambank.numbers[own][grambank.probabilities[:, own].argmax(axis=1)] == number
        assert grambank.attested[np.ix_(broken, [columns[key] for key in values])].all()


def test_grambank_tells_of_wals_against_a_languages_kin(shipped):
    """Most Austronesian languages are VO, and Grambank has some as verb-final that WALS lacks."""
    public = sources.public_sources(["wals"], shipped)
    table = public.joined
    column = {feature.id: n for n, feature in enumerate(table.features)}
    verb_final = (table.values[:, [column[f"GB13{n}"] for n in (1, 2, 3)]] == [0, 0, 1]).all(axis=1)
    unknown = (table.values[:, [column["81A"], column["83A"]]] == MISSING).all(axis=1)
    lects = [table.lects[row] for row in np.flatnonzero(verb_final & unknown)]
    keys = [lect.glottocode for lect in lects if lect.family == "Austronesian"]
    orders = [
        found.predicted["83A"].value
        for found in impute(*keys, data=shipped)
        if "83A" in found.predicted
    ]
    assert orders.count("OV") > 0.7 * len(orders) > 5


def test_only_the_atlass_directionalities_are_read(glottolog, monkeypatch):
    before, read = sources._atlas(glottolog), atlas.read_table

    def without_labels(file):
        table = read(file)
        return table.drop_columns([name for name in table.column_names if name[0].isdigit()])

    monkeypatch.setattr(atlas, "read_table", without_labels)
    assert sources._atlas(glottolog).digest() == before.digest()
    assert (before.values != MISSING).mean() > 0.8


def test_wals_is_imputed_without_grambank_which_is_asked_for_only_by_name(cut_down_data):
    assert impute("fao", data=cut_down_data)[0].informed_by == ["wals"]
    with pytest.raises(TyposcopeError, match="grambank is missing"):
        impute("fao", features="grambank", data=cut_down_data)


def test_a_table_of_ones_own_is_completed(data, glottolog, tmp_path):
    rows = [
        f"{lect.code},{order},{side}"
        for family, order, side in (("Turkic", "OV", "post"), ("Mayan", "VO", "pre"))
        for lect in glottolog.by_code.values()
        if lect.family == family and lect.code not in ("kaz", "tur")
    ]
    (file := tmp_path / "a.csv").write_text(
        "\n".join(['language,"object, verb",adposition', *rows, "tur,OV,", "My own,VO,"])
    )
    command = "impute", "kaz", "My own", "Turkish", "--features", file, "--data", data
    found = json.loads(typoscope(*command, "--json", "--out", tmp_path / "out").stdout)
    assert [r["predicted"]["adposition"]["value"] for r in found] == ["post", "pre", "post"]
    assert found[2]["attested"]["object, verb"]["source"] == str(file)
    written = pycldf.Dataset.from_metadata(tmp_path / "out/cldf/StructureDataset-metadata.json")
    assert written.validate()
    assert "dc:license" not in written.properties
    with pytest.raises(TyposcopeError, match="has no feature '81A'"):
        impute("kaz", features=file, known={"81A": 1}, data=data)


def test_a_cldf_data_set_is_completed_and_keeps_its_values(data, reference, tmp_path):
    apics = reference / "cldf/apics"
    (found,) = impute("Sranan", features=apics, out=tmp_path / "out", data=data)
    table = read_structure(Location.of(apics))
    row = [lect.name for lect in table.lects].index(found.language)
    assert len(found.attested) == (table.values[row] != MISSING).sum()
    assert len(found.attested | found.predicted) == (table.values != MISSING).any(axis=0).sum()
