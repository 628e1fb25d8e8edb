import pytest

from typoscope import TyposcopeError
from typoscope.datasets.transfer_tables import read_transfer_table, table_file
from typoscope.formats.storage import Location


def read(tmp_path, text):
    (tmp_path / "table.csv").write_text(text)
    return read_transfer_table(table_file("table", str(tmp_path), None))


@pytest.mark.parametrize(
    "text",
    [
        "source,target,accuracy\nde,no,50\nno,no,99\nfi,no,\n",
        "Target lang,Transfer lang,Accuracy,Rank\nno,de,50,1\nno,fi,nan,2\n",
        "Task lang;Aux lang;Accuracy\nNorwegian;deu;0.5\n",
        ",task_name,lang_train,lang_pred,score\n0,pos,de,no,50.0\n",
    ],
)
def test_each_publishers_headings_give_the_same_table(tmp_path, text):
    assert read(tmp_path, text).accuracies == {("nor", "deu"): 50}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("de,no,high\n", r"table.csv:2: expected a number"),
        ("de,no,-3\n", r"table.csv:2: expected a number"),
        ("de,no,50\ndeu,no,51\n", r"table.csv:3: a second result for nor from deu"),
        ("de,de,50\n", "no accuracy for two different languages"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, rows, message):
    with pytest.raises(TyposcopeError, match=message):
        read(tmp_path, "source,target,accuracy\n" + rows)


def test_a_missing_column_is_named(tmp_path):
    with pytest.raises(TyposcopeError, match="no column is headed source"):
        read(tmp_path, "from,target,accuracy\nde,no,50\n")


def test_published_tables_come_from_the_catalogue(tmp_path):
    (file := tmp_path / "xpos/results/udpos-ft-10000.csv").parent.mkdir(parents=True)
    file.write_text("lang_train,lang_pred,score\n")
    assert table_file("xpos", "published", tmp_path) == Location.of(file)
    with pytest.raises(TyposcopeError, match="The data set langrank is missing"):
        table_file("langrank-dep", "published", tmp_path)
    with pytest.raises(TyposcopeError, match="No published table is named 'mine'"):
        table_file("mine", "published", tmp_path)


def test_langranks_parsing_table_is_whole(reference):
    table = read_transfer_table(table_file("langrank-dep", str(reference / "transfer"), None))
    assert (len(table.accuracies), len(table.sentences)) == (30 * 29, 30)
