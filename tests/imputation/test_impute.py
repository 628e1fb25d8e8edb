import csv
import json
from pathlib import Path

import numpy as np
import pycldf
import pytest

from helpers import FEATURES, typoscope
from typoscope import TyposcopeError, impute
from typoscope.core.typology import MISSING
from typoscope.datasets.wals import read_wals
from typoscope.formats.cldf import read_structure
from typoscope.formats.feature_tables import read_feature_table
from typoscope.formats.storage import Location

TURKISH = Path(__file__).parents[2] / "examples/turkish.txt"


@pytest.fixture
def data(cut_down_data):
    return cut_down_data


def table(tmp_path, text):
    (tmp_path / "known.csv").write_text(text)
    return tmp_path / "known.csv"


@pytest.mark.parametrize(
    "name", ["deu", "de", "German", "german", "de-AT", "Deu", "stan1295", "wals:ger"]
)
def test_german_is_german_however_it_is_named(data, name):
    (found,) = impute(name, data=data)
    assert (found.wals_id, found.attested["85A"].value) == ("ger", "Prepositions")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Greek", r"Greek \(Modern\).*Greek \(Cypriot\)"),
        ("Germann", "No language is called"),
        ("Yi", "Wuding"),
        ("und", "No language"),
        (" ", "name is empty"),
        ("Kurdish", r"may mean .*Kurmanji \(kmr\)"),
        ("ku", r"may mean .*Kurdish \(Central\)"),
    ],
)
def test_an_unclear_name_is_not_guessed_at(data, name, message):
    with pytest.raises(TyposcopeError, match=message):
        impute(name, data=data)


def test_an_ambiguous_name_does_not_become_a_new_language(data):
    with pytest.raises(TyposcopeError, match="may mean"):
        impute("Greek", corpus=TURKISH, data=data)


def test_an_exported_table_comes_back_as_the_same_language_and_only_as_wals(data, tmp_path):
    (first,) = impute("Irish", out=tmp_path, data=data)
    for name in ("completed.csv", "cldf/values.csv", "cldf"):
        assert impute(known=tmp_path / name, data=data) == [first]


def test_a_new_language_takes_the_kin_that_it_is_given(data, tmp_path):
    known = table(tmp_path, "genus;13A Tone, roughly\nturkic;1\n")
    (found,) = impute("Unheard-of", known=known, data=data)
    assert (found.family, found.predicted["85A"].value) == ("Altaic", "Postpositions")


def test_attested_and_predicted_values_part_the_features_between_them(data):
    printed = json.loads(typoscope("impute", "isl", "fao", "--json", "--data", data).stdout)
    for result in printed:
        assert sorted([*result["attested"], *result["predicted"]]) == list(FEATURES)
        for value in result["predicted"].values():
            assert sum(value["probabilities"].values()) == pytest.approx(1)
            assert value["probabilities"][value["value"]] == value["probability"] > 0.3


def test_a_language_outside_wals_is_placed_among_its_kin(data):
    (found,) = impute("Limburgan", data=data)
    assert (found.wals_id, found.genus, found.attested) == ("", "Germanic", {})
    assert found.predicted["85A"].probabilities["Prepositions"] > 0.8


def test_known_values_are_kept_as_the_users_and_sway_the_rest(data, tmp_path):
    known = table(tmp_path, "language,feature,value\nAlpha,83A,OV\nBeta,83A,2\ndeu,13A,2\n")
    alpha, beta, german = impute(known=known, data=data)
    assert (alpha.predicted["85A"].value, beta.predicted["85A"].value) == (
        "Postpositions",
        "Prepositions",
    )
    assert {key: attested.source for key, attested in german.attested.items() if key < "83"} == {
        "13A": "user",
        "81A": "WALS",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("feature,value\n83A,SOV\n", r"known\.csv:2: 'SOV' is no value of 83A.*1 OV"),
        ("feature,value\n999Z,1\n", "no feature '999Z'"),
        ("feature,value\n83A,1\n83A,2\n", "another value on line 2"),
        ("language,83A\nfra,1\n", "none for deu"),
        ("", "no values"),
        ("language,83A\n,2\n", "csv:2: this row names no language"),
        ("Language_ID,Parameter_ID,Value\ndeu,83A,1\n", "WALS's ID of another language"),
        ("lat,lon\n120,0\n", "not on Earth"),
    ],
)
def test_a_mistake_in_known_values_is_named(data, tmp_path, text, message):
    with pytest.raises(TyposcopeError, match=message):
        impute("deu", known=table(tmp_path, text), data=data)


@pytest.mark.parametrize(
    "text",
    [
        "language,feature,value\nnan,81A,None\nno,83A,2\n",
        "\ufeffLanguage;81A;83A;\r\n\r\nnan;None;?;\r\nno;;2,0;\r\n",
        "ID\tISO\tParameter_ID\tValue\nx\tnan\t81A\tNone\ny\tno\t83A\t2\n",
        ',language,81A,83A\n0,"nan",None,\n1, no ,NA,2.0',
        "language,feature,value,status\nnan,81A,None,given\nno,83A,2,\nno,81A,1,Predicted\n",
        "language,feature,value,probability\nnan,81A,None,\nno,83A,2,0.5\n",
        "sep=;\nLanguage;iso;81A;83A;notes\nMin, South;nan;None;;a, b, c\nNorsk;no;;2;d, e\n",
    ],
)
def test_tables_as_people_save_them_give_the_same_values(tmp_path, text):
    cells = read_feature_table(Location.of(table(tmp_path, text))).cells
    assert [cell[:3] for cell in cells] == [("nan", "81A", "None"), ("no", "83A", "2")]


def test_a_corpus_is_evidence_and_is_never_called_attested(data):
    (found,) = impute("Unheard-of", corpus=TURKISH, data=data)
    assert found.attested == {}
    assert found.predicted["85A"].value == "Postpositions"
    assert 0.85 < found.predicted["81A"].probabilities["SOV"] < 1


def test_vectors_are_evidence(data, tmp_path):
    wals = read_wals(Location.of(data / "wals"))
    tones = dict(zip(wals.languages, wals.values[:, 0], strict=True)) | {"lim": 3}
    rows = [f"{code} {' '.join(map(str, np.eye(4)[n]))}\n" for code, n in tones.items() if n > 0]
    (tmp_path / "tone.vec").write_text("".join(rows))
    plain, informed = (
        impute("lim", vectors=v, data=data)[0] for v in (None, tmp_path / "tone.vec")
    )
    assert plain.predicted["13A"].value == "No tones"
    assert informed.predicted["13A"].value == "Complex tone system"


def test_the_whole_table_is_valid_cldf_and_gives_back_only_what_was_known(data, tmp_path):
    known = table(tmp_path, "language,83A\n=1+1,OV\n")
    (own,) = impute(known=known, out=tmp_path / "out", data=data)
    assert pycldf.Dataset.from_metadata(
        tmp_path / "out/cldf/StructureDataset-metadata.json"
    ).validate()
    wals, back = (
        read_structure(Location.of(folder)) for folder in (data / "wals", tmp_path / "out")
    )
    assert (back.values != MISSING).sum() == (wals.values != MISSING).sum() + 1
    rows = list(csv.DictReader((tmp_path / "out/completed.csv").open()))
    spoken = [lect for lect in wals.lects if lect.genus != "Sign Languages"]
    assert len(rows) == (len(spoken) + 1) * len(FEATURES)
    assert all(bool(row["probability"]) == (row["status"] == "predicted") for row in rows)
    assert (rows[-1]["language"], rows[-1]["value"]) == ("'=1+1", own.predicted["86A"].value)


def test_exported_cldf_keeps_the_sources_of_attested_values(cut_down_data, tmp_path):
    known = {"86A": "Noun-Genitive"}
    (found,) = impute("abk", known=known, out=tmp_path, data=cut_down_data)
    written = pycldf.Dataset.from_metadata(tmp_path / "cldf/StructureDataset-metadata.json")
    cited = {row["Parameter_ID"]: row["Source"] for row in written["ValueTable"]}
    with (cut_down_data / "wals/cldf/values.csv").open() as file:
        (row,) = (row for row in csv.DictReader(file) if row["ID"] == "81A-abk")
    assert cited["81A"] == row["Source"].split(";")
    assert found.attested["81A"].references[0].startswith(cited["81A"][0].partition("-")[0])
    assert (cited["86A"], found.attested["86A"].references) == ([], [])
    assert written.validate()
