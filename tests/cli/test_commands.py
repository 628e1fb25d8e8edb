import json
import subprocess
import sys

import pytest

from helpers import conllu_text, typoscope

TEXT = conllu_text(
    [
        [("NOUN", 2, "nmod:poss"), ("NOUN", 0, "root"), ("NOUN", 2, "nmod")],
        [("NOUN", 0, "root"), ("NOUN", 1, "nmod"), ("VERB", 0, "root"), ("X", 3, "=1+1")],
    ]
)


def test_measure_reads_standard_input_and_prints_json():
    assert json.loads(typoscope("measure", "-", "--json", input=TEXT).stdout) == [
        {
            "corpus": "-",
            "sentences": 2,
            "words": 7,
            "relations": {"nmod": {"right": 2 / 3, "count": 3}, "=1+1": {"right": 1, "count": 1}},
            "word_order": {},
        }
    ]


def test_names_stay_text_in_tables_and_spreadsheets(tmp_path):
    (tmp_path / "[bold]x.conllu").write_text(TEXT)
    table = typoscope("measure", "[bold]x.conllu", cwd=tmp_path).stdout
    assert "[bold]x.conllu: 2 sentences, 7 words" in table
    assert typoscope(
        "measure", "[bold]x.conllu", "--csv", "--subtypes", cwd=tmp_path
    ).stdout.split() == [
        "corpus,relation,right,count",
        "[bold]x.conllu,nmod,1.0,2",
        "[bold]x.conllu,'=1+1,1.0,1",
        "[bold]x.conllu,nmod:poss,0.0,1",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("measure missing.conllu", "missing.conllu: no such file"),
        ("synthesize en~fr --treebanks .", "is not a language's name"),
        ("featurize --treebanks . --out store", "no CoNLL-U files"),
        ("run nothing", "one of atlas, directionality"),
        ("run directionality --data .", "ud-treebanks-v1.2.tgz and unpack it"),
        ("data fetch ud-9", "Choose from ud-1.2"),
        ("ui", "has no runs yet"),
    ],
)
def test_a_mistake_is_one_line_on_standard_error(tmp_path, arguments, message):
    result = typoscope(*arguments.split(), cwd=tmp_path)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_data_list_shows_what_is_present(tmp_path):
    (tmp_path / "ud-2").mkdir()
    (tmp_path / "ud-2/a.conllu").touch()
    entries = json.loads(typoscope("data", "list", "--data", tmp_path, "--json").stdout)
    assert [entry["name"] for entry in entries if entry["present"]] == ["ud-2"]
    assert all(entry["source"] and entry["licence"] and entry["version"] for entry in entries)


@pytest.mark.parametrize(
    ("use", "unwanted"),
    [
        ("import typoscope.cli", "numpy pyarrow"),
        ("typoscope.measure", "numba pandas"),
        ("typoscope.synthesize", "pandas ray"),
        ("typoscope.featurize", "ray"),
        ("typoscope.probe", "ray numba"),
    ],
)
def test_heavy_libraries_wait_until_they_are_needed(use, unwanted):
    script = f"import sys, typoscope; {use}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"torch", "mlflow", *unwanted.split()} & set(loaded)


def test_a_folder_of_conll_x_reads_like_conll_u(tmp_path):
    (tmp_path / "a.conllx").write_text(TEXT.replace("\t_\t_\n", "\t0\tROOT\n"))
    (ours,) = json.loads(typoscope("measure", tmp_path, "--json").stdout)
    assert ours["relations"]["nmod"] == {"right": 2 / 3, "count": 3}


def test_synthesis_counts_what_it_leaves_out_and_keeps_spaces_in_misc(tmp_path):
    (tmp_path / "a.conllu").write_text(TEXT.replace("\t_\t_\n", "\t_\tGloss=a b\n"))
    result = typoscope("synthesize", "a", "--treebanks", tmp_path)
    assert "Of 2 sentences, synthesis leaves out 1 with several roots" in result.stderr
    assert result.stdout.count("Gloss=a b") == 3
