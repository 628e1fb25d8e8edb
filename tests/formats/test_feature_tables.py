"""Tables of values, as spreadsheets and pandas save them."""

import pandas as pd
import pytest

from typoscope import TyposcopeError
from typoscope.core.typology import MISSING
from typoscope.formats.feature_tables import read_feature_table
from typoscope.formats.storage import Location

FRAME = pd.DataFrame({"language": ["deu", "nan", "fra", "eus"], "tone": ["no", "yes", "no", None]})
CLEAN = FRAME.to_csv(index=False)
VALUES = {("deu", "tone"): "no", ("nan", "tone"): "yes", ("fra", "tone"): "no"}
GAPS = ("?", "NA", "#N/A", "#REF!", "NaN", "nan", "<NA>", "NULL", "-")
FORMS = {
    **{gap: FRAME.to_csv(index=False, na_rep=gap) for gap in GAPS},
    "mixed case": CLEAN.replace("fra,no", "fra,No"),
    "row numbers": FRAME.reset_index().reset_index().to_csv(),
    "languages as the index": CLEAN.replace("language", "index"),
    "melted": FRAME.melt("language").to_csv(index=False),
    "a title": "My labels,\n" + CLEAN,
    "a title of two cells": "My labels,2024\n\n" + CLEAN,
    "a repeated row": CLEAN + "deu,No\n",
    "two rows that disagree": CLEAN + "ita,no\nita,yes\n",
    "the user's own probabilities": FRAME.melt("language").assign(probability=0.9).to_csv(),
    "probabilities in a wide table": FRAME.assign(probability=0.9).to_csv(),
    "Excel's hint": "sep=;\r\n" + FRAME.to_csv(sep=";", lineterminator="\r\n"),
}


@pytest.fixture
def read(tmp_path):
    def table(text):
        (tmp_path / "a.csv").write_text(text)
        return read_feature_table(Location.of(tmp_path / "a.csv"))

    return table


def values(table):
    found = table.typology()
    return {
        (lect.id, feature.id): dict(feature.values)[number]
        for lect, row in zip(found.lects, found.values, strict=True)
        for feature, number in zip(found.features, row, strict=True)
        if number != MISSING
    }


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_values(read, form):
    assert values(read(FORMS[form])) == VALUES


@pytest.mark.parametrize("mark", "+x")
def test_a_dash_beside_one_mark_is_a_value(read, mark):
    assert [*values(read(f"language,tone\ndeu,-\nvie,{mark}\n")).values()] == ["-", mark]


def test_a_column_of_measurements_is_no_feature(read, caplog):
    text = "language,tone,speakers\n" + "".join(f"l{n},{n % 2},{n * 7}\n" for n in range(30))
    assert [feature.id for feature in read(text).typology().features] == ["tone"]
    assert "speakers is left out" in caplog.text


@pytest.mark.parametrize(
    "place", ["61.5;-6.8", "61,5;-6,8", "61.5N;6.8 w", "61.5°;\N{MINUS SIGN}6.8°", "61.5° N;6.8° W"]
)
def test_a_language_may_have_only_a_place(read, place):
    lect = read(f"language;lat;lon\nNewish;{place}\n").lects["Newish"]
    assert (lect.latitude, lect.longitude) == (61.5, -6.8)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("language,lat,lon\nNewish,61°30',6\n", "Newish lies at .* decimal degrees"),
        ("language,lat,lon\nNewish,6 W,61 N\n", "Newish lies at .* decimal degrees"),
        ("language,lat,lon\nNewish,61,\n", "Newish lies at .* decimal degrees"),
        ("81A,SOV\n82A,SV\n83A,OV\n", ":1: this line is read as the header"),
        ("language,trait,is\ndeu,tone,no\ndeu,case,yes\n", ":3: .* `feature` and `value`"),
        ("language,tone\ndeu,no,a,b\nvie,yes,c,d\neus,no\n", ":2: more cells than the header"),
        ("language,tone\n", "no values"),
    ],
)
def test_a_mistake_is_named(read, text, message):
    with pytest.raises(TyposcopeError, match=message):
        read(text)


def test_na_beside_an_is_an_order(read):
    found = values(read("language,adjective\ndeu,AN\nfra,NA\neus,?\n"))
    assert found == {("deu", "adjective"): "AN", ("fra", "adjective"): "NA"}


@pytest.mark.parametrize(
    ("heading", "row", "message"),
    [
        ("language", ",yes,,", "a.csv:3: this row names no language"),
        ("language", "Greek, Modern,no,39,22", "a.csv:3: more cells than the header"),
        ("Language_ID", "far,yes,,", "a.csv:3: 'far' may be an ISO code"),
        ("language", "Faroese,,61.5,", "Faroese lies at 61.5, ?"),
        ("language", "Faroese,,,-6.8", "Faroese lies at ?, -6.8"),
        ("language", "Faroese,,120,0", "Faroese lies at 120, 0"),
    ],
)
def test_a_bad_row_is_named_and_does_not_block_the_others(read, caplog, heading, row, message):
    table = read(f"{heading},tone,lat,lon\nGerman,no,52,10\n{row}\n")
    assert values(table) == {("German", "tone"): "no"}
    places = [(lect.latitude, lect.longitude) for lect in table.lects.values()]
    assert [degrees for place in places for degrees in place if pd.notna(degrees)] == [52, 10]
    assert message in caplog.text
    assert "is left out" in caplog.text


def test_half_a_place_costs_a_language_none_of_its_values(read):
    assert values(read("language,tone,lat,lon\nfao,no,61.5,\n")) == {("fao", "tone"): "no"}


def test_only_a_status_marks_a_prediction_in_cldf(tmp_path):
    rows = "stan1295,tone,no,,0.9\nviet1252,tone,yes,predicted,0.9\n"
    (tmp_path / "values.csv").write_text(
        "Language_ID,Parameter_ID,Value,Status,Probability\n" + rows
    )
    assert values(read_feature_table(Location.of(tmp_path))) == {("stan1295", "tone"): "no"}
