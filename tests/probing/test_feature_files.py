"""`probe` gives the same result for the same languages and values, however they are written."""

from pathlib import Path

import pytest

from typoscope import probe
from typoscope.datasets.language_data import load_features
from typoscope.formats.cldf import read_structure

CASES = Path(__file__).parents[1] / "cases"


@pytest.fixture
def run(data_set):
    data_set("wals")

    def result(vectors, features=None, **options):
        options |= {"protocol": "random", "seeds": 1, "data": data_set("glottolog").parent}
        return probe(CASES / vectors, features=features and CASES / features, **options)

    return result


@pytest.mark.parametrize(
    "features",
    [
        "clean-cldf",
        "cldf-code-id",
        "cldf-several-values",
        "cldf-values-only",
        "long-cell.csv",
        "two-lects-one-glottocode.csv",
        "wals-code-and-iso.csv",
        "wals-code-only.csv",
    ],
)
def test_one_feature_in_many_forms(run, features, caplog):
    found = run("clean.vec", features)
    assert (found.languages, len(found.features), found.accuracy) == (18, 1, 1)
    assert found.baseline == pytest.approx(8 / 18)
    assert "left out" not in caplog.text


@pytest.mark.parametrize(
    ("features", "twin"),
    [("nfd-value.csv", "nfd-value-twin.csv"), ("title-row.csv", "clean-features.csv")],
)
def test_a_table_gives_what_its_twin_does(run, features, twin):
    found = run("clean.vec", features)
    assert (found, found.accuracy) == (run("clean.vec", twin), 1)


def test_a_cldf_table_on_its_own_is_read_by_its_codes(run, tmp_path):
    (tmp_path / "orders.csv").write_bytes((CASES / "cldf-code-id/values.csv").read_bytes())
    assert run("clean.vec", tmp_path / "orders.csv").baseline == pytest.approx(8 / 18)


def test_the_fuller_of_two_lects_is_probed(run, tmp_path):
    header, *rows = (CASES / "two-lects-one-glottocode.csv").read_text().splitlines()
    rows = [f"{row},{row[-3:]}" for row in rows[:-1]]
    lines = [f"{header},Again", "0,basq1248,Basque (northern),SVO,", *rows]
    (tmp_path / "a.csv").write_text("\n".join(lines))
    found = run("clean.vec", tmp_path / "a.csv")
    assert [(feature.languages, feature.accuracy) for feature in found.features] == [(18, 1)] * 2


def test_cantonese_is_not_averaged_into_mandarin(run):
    found, twin = (run(name, area="morphology") for name in ("zh-yue.vec", "zh-yue-twin.vec"))
    assert (found.languages, found.features) == (20, twin.features)


def test_entries_with_several_codes_are_probed_and_a_misspelling_is_pointed_out(
    run, tmp_path, caplog
):
    rows = (CASES / "clean.vec").read_text().splitlines()[1:]
    more = [f"{key} 0 0 0 1" for key in ("azj", "khc", "Icelandik")]
    (tmp_path / "a.vec").write_text("\n".join(rows + more))
    found = run(tmp_path / "a.vec", area="morphology")
    assert (found.languages, found.unmatched) == (20, ["Icelandik"])
    assert "'Icelandik' may mean Icelandic (isl)" in caplog.text


def test_a_code_beside_its_entrys_name_is_walss_id(data_set, tmp_path):
    rows = [
        "Faroese,far,", "Deuri,deu,", "German,deu,", "Fataleka,far,", "Mandarin Chinese,mnd,",
        "Basque,bsq,basq1248",
    ]  # fmt: skip
    lines = ["language,code,glottocode,tone", *(f"{row},no" for row in rows)]
    (tmp_path / "a.csv").write_text("\n".join(lines))
    found = load_features(tmp_path / "a.csv", data_set("wals").parent)
    assert found.languages == ("cmn", "der", "deu", "eus", "fao", "far")


def test_walss_own_names_and_ids_give_its_languages(data_set, tmp_path):
    entries = [lect for lect in read_structure(data_set("wals")).lects if lect.code]
    rows = [f'"{lect.name}",{lect.id},F,A,no' for lect in entries if '"' not in lect.name]
    (tmp_path / "a.csv").write_text("\n".join(["language,code,family,macroarea,tone", *rows]))
    found = load_features(tmp_path / "a.csv", data_set("wals").parent)
    right = {(lect.name, lect.code) for lect in entries}
    # The rest have a name and an ID that ISO too gives to one language.
    assert sum((lect.name, lect.code) in right for lect in found.lects) > 0.98 * len(found.lects)


def test_a_table_whose_codes_fit_its_names_needs_no_data_set(tmp_path):
    rows = [f"{row},F,A,no" for row in ("German,de", "Greek,ell", "Faroese (south),fao")]
    (tmp_path / "a.csv").write_text("\n".join(["language,code,family,macroarea,tone", *rows]))
    assert load_features(tmp_path / "a.csv", tmp_path).languages == ("deu", "ell", "fao")


def test_a_name_that_is_only_a_dialects_says_whose(data_set, tmp_path, caplog):
    (tmp_path / "a.csv").write_text("language,tone\nBangla,no\n")
    load_features(tmp_path / "a.csv", data_set("glottolog").parent)
    assert "Bangla is taken as a dialect of Samba Leko" in caplog.text
