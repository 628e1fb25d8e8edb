"""CLDF data sets, against pycldf, the specification's own reader."""

import csv
import json
import shutil
import zipfile
from collections import defaultdict
from pathlib import Path

import pycldf
import pytest

from typoscope import TyposcopeError
from typoscope.core.typology import MISSING
from typoscope.formats.cldf import read_structure
from typoscope.formats.storage import Location

CASES = Path(__file__).parents[1] / "cases"
METADATA = "StructureDataset-metadata.json"


def values(place):
    table = read_structure(Location.of(place))
    names = [dict(feature.values) for feature in table.features]
    return {
        (lect.id, feature.id): named[number]
        for lect, row in zip(table.lects, table.values.tolist(), strict=True)
        for feature, named, number in zip(table.features, names, row, strict=True)
        if number != MISSING
    }


def by_pycldf(folder):
    """The name of each cell's code, or of its single most frequent one. A number is described."""
    data_set = pycldf.Dataset.from_metadata(folder / METADATA)
    names = {row["id"]: row["name"] for row in data_set.iter_rows("CodeTable", "id", "name")}
    for row in data_set.iter_rows("CodeTable", "id", "name"):
        if (row["name"] or "").isdigit() and row.get("Description") and not row.get("Number"):
            names[row["id"]] = row["Description"].strip().removesuffix(".")
    cells = defaultdict(list)
    terms = "languageReference", "parameterReference", "codeReference"
    for row in data_set.iter_rows("ValueTable", *terms):
        lect, feature, code = (row[term] for term in terms)
        if code and names[code] not in ("?", "N/A"):
            cells[lect, feature].append((float(row.get("Frequency") or 0), names[code]))
    tops = {cell: [n for f, n in found if f == max(found)[0]] for cell, found in cells.items()}
    return {cell: top[0] for cell, top in tops.items() if len(top) == 1}


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(CASES / "cldf-code-id", tmp_path / "cldf"))


@pytest.fixture(scope="module")
def clean():
    with (CASES / "clean-cldf/values.csv").open() as file:
        return {(row["Language_ID"], "order"): row["Value"] for row in csv.DictReader(file)}


def rewrite(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def describe(folder, change):
    """Change the metadata of the table of values."""
    metadata = json.loads((folder / METADATA).read_text())
    change(metadata["tables"][0])
    (folder / METADATA).write_text(json.dumps(metadata))


@pytest.mark.parametrize(
    "case", ["clean-cldf", "cldf-code-id", "cldf-several-values", "cldf-values-only"]
)
@pytest.mark.parametrize("entry", ["", METADATA, "values.csv"])
def test_the_code_and_the_commonest_value_count(clean, case, entry):
    assert values(CASES / case / entry) == clean


def test_tables_and_columns_are_found_by_what_the_metadata_calls_them(folder, clean):
    for old, new in {"values.csv": "data.csv", "codes.csv": "states.csv"}.items():
        (folder / old).rename(folder / new)
        rewrite(folder / METADATA, old, new)
    for old, new in {"Language_ID": "Lect", "Code_ID": "State"}.items():
        rewrite(folder / "data.csv", old, new)
        rewrite(folder / METADATA, old, new)
    assert values(folder) == by_pycldf(folder) == clean


@pytest.mark.parametrize(
    ("dialect", "written"),
    [
        ({"delimiter": "\t"}, lambda text: text.replace(",", "\t").encode()),
        ({"encoding": "utf-16"}, lambda text: text.encode("utf-16")),
        ({"skipRows": 2}, lambda text: f"A survey\nof orders\n{text}".encode()),
        ({"header": False}, lambda text: text.partition("\n")[2].encode()),
        ({"quoteChar": "'"}, lambda text: text.replace("order-SVO", "'order-SVO'").encode()),
        ({"commentPrefix": "%"}, lambda text: f"{text}%9,stan1293,order,1,order-VSO\n".encode()),
    ],
)
def test_a_table_is_read_in_its_dialect(folder, clean, dialect, written):
    (folder / "values.csv").write_bytes(written((folder / "values.csv").read_text()))
    describe(folder, lambda table: table.update(dialect=dialect))
    assert values(folder) == by_pycldf(folder) == clean


def test_a_table_may_be_zipped(folder, clean):
    with zipfile.ZipFile(folder / "values.csv.zip", "w") as archive:
        archive.write(folder / "values.csv", "values.csv")
    (folder / "values.csv").unlink()
    assert values(folder) == by_pycldf(folder) == clean


def test_a_cell_may_be_longer_than_a_block(folder, clean):
    rewrite(folder / "values.csv", "\n1,", f'\n"{"word, " * 500_000}",')
    assert values(folder) == clean


def test_nulls_and_lists_are_as_the_metadata_declares(folder):
    rows = ["stan1293,order,-", "stan1295,order,SVO|SOV", "stan1290,order,SVO|"]
    (folder / "values.csv").write_text("\n".join(["Language_ID,Parameter_ID,Value", *rows]))
    describe(folder, lambda t: t["tableSchema"]["columns"][3].update(null="-", separator="|"))
    assert values(folder) == {("stan1290", "order"): "SVO"}


def test_of_values_that_nothing_ranks_none_wins(folder, clean, caplog):
    with (folder / "values.csv").open("a") as file:
        file.write("98,stan1293,order,1,order-VSO\n99,stan1295,order,1,order-SVO\n")
    assert values(folder) == {cell: name for cell, name in clean.items() if cell[0] != "stan1293"}
    assert "feature order of stan1293." in caplog.text


def test_a_code_counts_without_a_value_and_na_beside_an_is_an_order(folder):
    codes = "ID,Parameter_ID,Name\na,order,AN\nb,order,NA\nc,order,?\n"
    (folder / "codes.csv").write_text(codes)
    rows = "Language_ID,Parameter_ID,Code_ID\nstan1293,order,a\nstan1290,order,b\nx,order,c\n"
    (folder / "values.csv").write_text(rows)
    assert values(folder) == {("stan1293", "order"): "AN", ("stan1290", "order"): "NA"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"url": "https://example.invalid/values.csv"}, "does not fetch"),
        ({"tableSchema": "schema.json"}, "refers to schema.json"),
        ({"url": "absent.csv"}, "absent.csv is missing"),
        ({"tableSchema": {}}, "not CLDF metadata"),
        ({"dialect": {"encoding": "none"}}, "unknown encoding"),
    ],
)
def test_metadata_that_cannot_be_followed_is_named(folder, change, message):
    describe(folder, lambda table: table.update(change))
    with pytest.raises(TyposcopeError, match=message):
        values(folder)


def test_short_ids_without_a_table_of_languages_are_not_guessed_at(tmp_path):
    (tmp_path / "values.csv").write_text("Language_ID,Parameter_ID,Value\ndeu,81A,1\n")
    with pytest.raises(TyposcopeError, match="deu may be ISO codes or a data set's own IDs"):
        values(tmp_path)


@pytest.fixture
def published(reference):
    if not (reference / "cldf").is_dir():
        pytest.skip("TYPOSCOPE_REFERENCE holds no cldf/")
    return reference / "cldf"


def test_apics_has_each_lects_commonest_value(published):
    found = values(published / "apics")
    assert found == by_pycldf(published / "apics")
    names = {lect.name: lect.id for lect in read_structure(Location.of(published / "apics")).lects}
    assert "SVO" in found[names["Early Sranan"], "1"]
    assert "VSO" in found[names["Ternate Chabacano"], "1"]


def test_sails_has_the_values_of_its_codes(published):
    found = values(published / "sails")
    assert found == by_pycldf(published / "sails")
    orders = [name for (_, feature), name in found.items() if feature == "ARGEX1-1"]
    assert [orders.count(name) for name in "ABC"] == [70, 19, 6]


@pytest.mark.parametrize(("name", "count"), [("wals", 76_475), ("grambank", 362_025)])
def test_the_large_data_sets_are_read_whole_and_as_pycldf_does(data_set, tmp_path, name, count):
    source = Path(str(data_set(name))) / "cldf"
    found = values(source)
    # pycldf is too slow for more than a sample.
    for file in (METADATA, "codes.csv"):
        shutil.copyfile(source / file, tmp_path / file)
    with (source / "values.csv").open() as whole, (tmp_path / "values.csv").open("w") as sample:
        csv.writer(sample).writerows(list(csv.reader(whole))[::50])
    expected = by_pycldf(tmp_path)
    assert (len(found), len(expected) > count / 60) == (count, True)
    assert expected.items() <= found.items()
