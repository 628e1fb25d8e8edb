import csv
import io

import pytest
from pylatexenc.latex2text import LatexNodes2Text

from typoscope import TyposcopeError
from typoscope.formats.outputs import OutputFolder, noting_inputs
from typoscope.formats.storage import Location
from typoscope.reporting.tables import TABLES, Table, table_files


def table(title, rows=(("a", 1),)):
    return Table(title, ("system", "cv_loss"), rows)


def test_files_are_named_after_titles_and_never_collide():
    titles = ["Search: hand", "Search, hand", "Search: hand-2", "../Évé", "語"]
    names = ["search-hand", "search-hand-2", "search-hand-2-2", "eve", "table"]
    assert list(table_files(map(table, titles))) == [
        f"tables/{name}.{suffix}" for name in names for suffix in ("csv", "tex")
    ]


def test_csv_keeps_every_digit_and_latex_rounds_as_the_report_does():
    files = table_files([table("Results", [("hand", -0.123456), ("[gru]", None)])])
    rows = list(csv.reader(io.StringIO(files["tables/results.csv"].decode())))
    assert rows == [["system", "cv_loss"], ["hand", "-0.123456"], ["[gru]", ""]]
    assert files["tables/results.tex"].decode().splitlines() == [
        "% Results",
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"system & cv\_loss \\",
        r"\midrule",
        r"hand & $-$0.123 \\",
        r"{}[gru] &  \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


@pytest.mark.parametrize("text", [r"\input{x}", "50% & $5 #1", "en~fr@N", "a<b ±ε", "Guaraní"])
def test_text_stays_text_in_latex(text):
    lines = table(f"A\n{text}", [(text, 1)]).to_latex().splitlines()
    assert lines[0] == f"% A {text}"
    cell, _ = lines[5].split(" & ")
    assert cell.isascii()
    assert LatexNodes2Text().latex_to_text(cell) == text


@noting_inputs()
def test_only_our_stale_tables_go_and_an_edited_one_is_refused_before_the_work(tmp_path):
    output = OutputFolder(Location.of(tmp_path), ["report.html"], subfolders=[TABLES])
    output.write(table_files(map(table, ["Old", "Edited", "Kept"])))
    (tmp_path / "tables/hers.csv").write_text("hers")
    output.check()
    (tmp_path / "tables/edited.tex").write_text("hers now")
    with pytest.raises(TyposcopeError, match=r"edited\.tex is in the way"):
        output.check()
    output.write(table_files([table("Kept")]))
    left = {file.name for file in (tmp_path / "tables").iterdir()}
    assert left == {"hers.csv", "edited.tex", "kept.csv", "kept.tex"}
    with pytest.raises(TyposcopeError, match=r"hers\.csv is in the way"):
        output.write(table_files([table("Hers")]))
