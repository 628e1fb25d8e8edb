"""Which language `impute` answers for, and with which of the user's values."""

import csv
import io
import os
from pathlib import Path

import pycldf
import pytest

from helpers import typoscope
from typoscope import TyposcopeError, impute
from typoscope.formats.cldf import read_structure
from typoscope.formats.feature_tables import read_feature_table
from typoscope.formats.storage import Location
from typoscope.imputation.lookup import Lookup
from typoscope.imputation.requests import gather

CASES = Path(__file__).parents[1] / "cases"


@pytest.fixture
def ask(cut_down_data, tmp_path):
    def results(*languages, known=None, **options):
        if isinstance(known, str):
            (tmp_path / "known.csv").write_text(known)
            known = tmp_path / "known.csv"
        return impute(*languages, known=known, data=cut_down_data, **options)

    return results


def given(result):
    return {key: found.value for key, found in result.attested.items() if found.source == "user"}


def test_each_request_has_its_own_result_in_order(ask, tmp_path):
    keys = ["hrv", "srp", "de", "hrv", "German", "nb", "nn"]
    results = ask(*keys, out=tmp_path / "out")
    assert [r.iso639_3 for r in results] == ["hrv", "srp", "deu", "hrv", "deu", "nob", "nno"]
    assert [r.wals_id for r in results] == ["scr", "scr", "ger", "scr", "ger", "nor", "nor"]
    assert [r.requested for r in results] == keys
    assert results[1].attested["81A"].value == "SVO"
    written = pycldf.Dataset.from_metadata(tmp_path / "out/cldf/StructureDataset-metadata.json")
    codes = [row["ISO639P3code"] for row in written["LanguageTable"]]
    assert (written.validate(), codes) == (True, ["hrv", "srp", "deu", "nob", "nno"])


def test_every_name_finds_the_entry_that_stands_for_it(ask):
    expected = {
        **dict.fromkeys(["azj", "az", "Azerbaijani", "North Azerbaijani", "nort2697"], "aze"),
        **{"azb": "azi", "bhq": "tuk", "khc": "tuk", "uz": "uzb", "hsb": "sou"},
        **{"zh-yue": "cnt", "zh": "mnd", "PT-BR": "por", "croa1245": "scr", "STAN1295": "ger"},
        "mol": "rom",  # a retired code, and also the name of a language of New Guinea
    }
    results = ask(*expected, "zh-min-nan")
    assert dict(zip(expected, (result.wals_id for result in results), strict=False)) == expected
    assert (results[0].attested["81A"].value, results[-1].iso639_3) == ("SOV", "nan")


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("Uspanteko", r"Did you mean Uspanteco \(usp\)\?"),
        ("Faroses", r"Did you mean Faroese \(fao\)\?"),
        ("yidd1255", r"retired.* Did you mean Yiddish \("),
        ("germ1287", "Germanic, a family of languages"),
        ("blu", r"retired the code blu. Split into .*Hmong Njua \[hnj\]"),
        ("hmon1338", "retired"),
    ],
)
def test_a_refusal_says_what_may_be_meant(ask, key, message):
    with pytest.raises(TyposcopeError, match=message):
        ask(key)


@pytest.mark.parametrize(
    ("language", "case"),
    [
        ("Faroese", "long-cell-known"),
        ("Faroese", "wals-wide-download.csv"),
        ("Faroese", "known-ambiguous-name"),
        ("Limburgan", "known-two-lects"),
    ],
)
def test_what_else_a_table_holds_does_not_block_it(ask, language, case):
    (found,) = ask(language, known=CASES / case)
    assert given(found) == {"81A": "SVO"}


@pytest.mark.parametrize(
    "rows",
    [
        "Greek,81A,1",
        "fra,81A,1\nfra,81A,3",
        "fra,81A,no such order",
        "Faroese,81A,SVO",
        "fao,13A,1\nFaroese,13A,2\nfo,81A,2",
    ],
)
def test_an_unclear_or_repeated_row_does_not_block_the_others(ask, rows):
    (found,) = ask("fao", known=f"language,feature,value\nfao,81A,2\n{rows}\n")
    assert given(found) == {"81A": "SVO"}


def test_an_ambiguous_row_is_named_and_left_out(ask, caplog):
    assert [r.iso639_3 for r in ask(known="language,81A\nGreek,1\nfao,2\n")] == ["fao"]
    assert "'Greek' may mean" in caplog.text


def test_a_column_that_is_no_feature_is_passed_over_unless_it_is_a_misspelt_one(ask, caplog):
    (found,) = ask(known="language,speakers,81A\nfao,70000,2\n")
    assert (given(found), "speakers" in caplog.text) == ({"81A": "SVO"}, True)
    with pytest.raises(TyposcopeError, match="such as 83A"):
        ask(known="language,Faeture 83A,81A\nfao,1,2\n")


def test_languages_that_share_an_entry_keep_their_own_values(ask):
    known = "language,81A\nhrv,SOV\nsrp,VSO\n"
    for results in (ask("hrv", "srp", known=known), ask(known=known)):
        assert [given(result) for result in results] == [{"81A": "SOV"}, {"81A": "VSO"}]
    assert given(*ask("Serbian-Croatian", known="language,81A\nhrv,SOV\n")) == {"81A": "SOV"}


def test_dialects_that_share_a_code_keep_their_own_values(ask):
    north, south, limburgan = ask(known=CASES / "known-two-lects")
    assert (given(north), given(south)) == ({"86A": "Genitive-Noun"}, {"86A": "Noun-Genitive"})
    assert (south.requested, limburgan.language) == ("Faroese (south)", "Limburgan")
    known = "iso,language,81A\nfao,Faroese (south),SOV\nfao,Faroese,SVO\n"
    orders = [given(result)["81A"] for result in ask("fao", "Faroese (south)", known=known)]
    assert orders == ["SVO", "SOV"]


def test_a_languages_several_names_pool_their_values(ask):
    (found,) = ask(known="language,feature,value\nfo,81A,2\nFaroese,13A,2\n")
    assert given(found) == {"81A": "SVO", "13A": "Simple tone system"}


def test_known_values_in_cldf_are_read_by_their_codes(ask, tmp_path):
    (tmp_path / "codes.csv").write_text("ID,Parameter_ID,Name\na,81A,VSO\n")
    (tmp_path / "values.csv").write_text("Language_ID,Parameter_ID,Value,Code_ID\nfaro1244,81A,1,a")
    assert given(*ask(known=tmp_path)) == {"81A": "VSO"}


def test_a_value_that_replaces_an_attested_one_says_which(ask, caplog):
    (found,) = ask(known="language,81A,83A\neng,SOV,VO\n")
    assert "known.csv:2: for English, 81A 'SOV' replaces WALS's 'SVO'." in caplog.text
    assert (found.attested["81A"].replaces, found.attested["83A"].replaces) == ("SVO", None)


def test_wals_given_as_known_values_adds_nothing_to_itself(data_set):
    folder = data_set("wals")
    wals = read_structure(folder)
    lookup, known = Lookup(wals, folder.parent), read_feature_table(folder)
    request = gather(wals, lookup, [], known, described=False, everything=False)
    assert request.entries == [lect.id for lect in wals.lects]
    assert not request.given.any()


def test_a_name_that_is_a_number_is_read_as_the_tables_other_values_are(data_set, tmp_path):
    wals = read_structure(data_set("wals"))
    column = [feature.id for feature in wals.features].index("132A")

    def colours(order):
        (tmp_path / "a.csv").write_text(f"language,81A,132A\nfao,{order},6\n")
        known = read_feature_table(Location.of(tmp_path / "a.csv"))
        request = gather(wals, Lookup(wals, None), [], known, described=False, everything=False)
        return dict(wals.features[column].values)[request.table.values[0, column]]

    assert (colours("SVO"), colours("2")) == ("6", "5.5")
    with pytest.raises(TyposcopeError, match=r"132A-6 \(called 5.5\) or 132A-7 \(called 6\)"):
        colours("?")


def test_csv_is_utf8_in_an_ascii_locale(cut_down_data):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = "--known", CASES / "ascii-locale.csv", "--csv", "--data", cut_down_data
    printed = typoscope("impute", *arguments, env=ascii_only, encoding="utf-8").stdout
    rows = {row["feature"]: row for row in csv.DictReader(io.StringIO(printed))}
    assert [rows["81A"][key] for key in ("language", "value", "status")] == [
        "Lëmbi",
        "SVO",
        "given",
    ]


def gathered(data, *languages, known=None):
    wals = read_structure(Location.of(data / "wals"))
    table = known and read_feature_table(Location.of(known))
    return gather(wals, Lookup(wals, data), languages, table, described=False, everything=False)


def test_a_code_beside_its_entrys_name_is_walss_id(cut_down_data, tmp_path):
    rows = "language,code,81A\nFaroese,far,SVO\nDeuri,deu,SOV\nGerman,deu,-\nFrench,fre,SVO\n"
    (tmp_path / "known.csv").write_text(rows)
    request = gathered(cut_down_data, known=tmp_path / "known.csv")
    assert request.entries == ["far", "deu", "ger", "fre"]
    assert not request.given[2].any()  # A dash is no value.


def test_a_name_that_is_only_a_dialects_says_whose(cut_down_data, tmp_path, caplog):
    (tmp_path / "known.csv").write_text("language,81A\nSinglish,SVO\nLimburgan,SVO\n")
    with caplog.at_level("INFO"):
        gathered(cut_down_data, "Singlish", "Limburgan")
        gathered(cut_down_data, known=tmp_path / "known.csv")
    assert caplog.messages == ["Singlish is taken as a dialect of English (Indo-European)."] * 2


def test_isos_name_needs_no_dates(cut_down_data):
    lookup = Lookup(read_structure(Location.of(cut_down_data / "wals")), cut_down_data)
    names = "Ancient Greek", "old_english", "Interlingua"
    assert [lookup.find(name).code for name in names] == ["grc", "ang", "ina"]


def test_a_further_name_finds_its_language_or_lists_its_meanings(cut_down_data):
    lookup = Lookup(read_structure(Location.of(cut_down_data / "wals")), cut_down_data)
    names = "Western Farsi", "farsi, eastern", "Castilian", "Bengali"
    assert [lookup.find(name).id for name in names] == ["prs", "dri", "spa", "ben"]
    for name, meanings in {
        "Farsi": r"Persian \(pes\), Dari \(prs\)",
        "Bangla": r"Bengali \(ben\), Bangla \(\w{8}\) of Samba Leko",
        "Greek": r"Greek \(Modern\) \(ell\).*Ancient Greek",
    }.items():
        with pytest.raises(TyposcopeError, match=f"may mean {meanings}"):
            lookup.find(name)
