"""The one reader of delimited tables."""

import csv
import io
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from typoscope import TyposcopeError
from typoscope.formats import tables
from typoscope.formats.storage import Location
from typoscope.formats.tables import names_row_numbers, parse_table, read_table

CASES = Location.of(Path(__file__).parents[1] / "cases")
CLEAN = "language,order\ndeu,SVO\ntur,SOV\n"
FORMS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "CR": CLEAN.replace("\n", "\r"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n,\n\n"),
    "Excel's hint": "sep=;\r\n" + CLEAN.replace(",", ";"),
    "titles": "A survey,\nof order\n\n" + CLEAN,
    "a title with another delimiter": "Order, by me\n" + CLEAN.replace(",", ";"),
    "trailing delimiters": CLEAN.replace("O\n", "O,,\n"),
}


def cells(table):
    return [table.header.cells, *(row.cells for row in table.records())]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_cells(form):
    assert cells(parse_table(FORMS[form], "a")) == [line.split(",") for line in CLEAN.split()]


texts = st.text('ab ,;\t|"\n', max_size=5).map("x{}y".format)


@given(st.lists(st.lists(texts, min_size=3, max_size=3), max_size=4), st.sampled_from(",;\t|"))
@example([["xy", "x;y", "x\n;y"]] * 2, ",")
def test_what_the_csv_module_writes_is_read_back(rows, delimiter):
    rows, text = [["a", "b", "c"], *rows], io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    assert cells(parse_table(text.getvalue(), "a")) == rows


def test_a_row_has_the_number_of_its_first_line():
    table = parse_table('Title\n\na,b\n1,"x\ny"\n\n2\n', "a")
    assert (table.titles, table.header.line) == ([(1, ["Title"])], 3)
    assert list(table.records()) == [(4, ["1", "x\ny"]), (7, ["2", ""])]


def test_a_caller_may_know_its_header():
    table = parse_table("Made by,me\n" + CLEAN, "a", is_header=lambda row: "language" in row)
    assert table.header == (2, ["language", "order"])


def test_commas_between_semicolons_are_decimal_marks():
    assert cells(parse_table("a;0,5;1,5\nb;2,5;3,5\n", "a"))[1] == ["b", "2,5", "3,5"]


def test_row_numbers():
    assert cells(parse_table('"a","b"\n"1","x","y"\n', "a")) == [["", "a", "b"], ["1", "x", "y"]]
    assert all(map(names_row_numbers, ["", "ID", "Unnamed: 0.1", "__index_level_0__", "level_0"]))
    assert not any(map(names_row_numbers, ["0", "idea", "d1"]))


@pytest.mark.parametrize(
    ("case", "twin"), [("nfd-value", "nfd-value-twin"), ("title-row", "clean-features")]
)
def test_a_case_reads_like_its_twin(case, twin):
    assert cells(read_table(CASES / f"{case}.csv")) == cells(read_table(CASES / f"{twin}.csv"))


def test_a_cell_may_be_long():
    assert len(cells(read_table(CASES / "long-cell.csv"))[1][3]) > 2**17


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a,b\n1,2\n3,"x\n4,y\n', "a:3: a quote opens"),
        ('a,b\n1,"x\n2,y\n3,"z\n', "a:2: a quote opens"),
        ("a,b\nx,2\ny,2,3\n", "a:3: more cells"),
        ("a,b\n1," + "x" * 99, "a:2: a line longer than the limit of 50 "),
    ],
)
def test_a_fault_names_its_line(monkeypatch, text, message):
    monkeypatch.setattr(tables, "MAX_LINE_CHARACTERS", 50)
    with pytest.raises(TyposcopeError, match=message):
        cells(parse_table(text, "a"))
