import csv
import io
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from helpers import conllu_text, typoscope
from typoscope import TyposcopeError, measure, predict
from typoscope.formats.vectors.files import read_vectors

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/turkish.txt"
TAGS = [
    [word.rpartition("/")[2] for word in line.split()]
    for line in EXAMPLE.read_text().splitlines()[1:]
]
UNIVERSAL = """acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det
discourse dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan
parataxis punct reparandum vocative xcomp"""


@pytest.fixture(scope="module")
def turkish():
    return predict(EXAMPLE)[0]


def test_turkish_which_the_model_never_saw_is_head_final(turkish):
    assert list(turkish.word_order.values())[:6] == [
        *("SOV", "SV", "OV", "Postpositions", "Genitive-Noun", "Adjective-Noun")
    ]
    assert {"Kazakh", "Uyghur"} <= {each.language for each in turkish.nearest}
    assert turkish.relations["obj"].high < 0.2 < 0.8 < turkish.relations["case"].low


def test_every_universal_relation_has_a_number_inside_its_interval(turkish):
    assert sorted(turkish.relations) == UNIVERSAL.split()
    assert all(0 <= r.low <= r.right <= r.high <= 1 for r in turkish.relations.values())


def test_a_relation_with_no_sign_is_marked_and_could_point_either_way(turkish):
    (bare,) = predict([[tag for tag in each if tag not in ("ADP", "PUNCT")] for each in TAGS])
    for name in ("case", "punct"):
        found = bare.relations[name]
        assert turkish.relations[name].attested
        assert (found.attested, found.low, found.high) == (False, 0, 1)
    assert "85A" not in bare.word_order


def test_intervals_are_wider_for_less_text():
    def width(sentences):
        found = predict(sentences)[0].relations
        return sum(found[name].high - found[name].low for name in ("nsubj", "obj", "amod", "obl"))

    # One sample's width also moves with its prediction, so several are averaged.
    tens = [width(TAGS[start::4]) for start in range(4)]
    assert np.mean(tens) > 1.2 * width(TAGS)


def test_every_form_of_the_same_tags_gives_the_same_result(turkish, tmp_path):
    forms = {
        "trees.conllu": conllu_text([[(tag, 0, "root") for tag in each] for each in TAGS]),
        "bare.conllu": conllu_text([[(tag, "_", "_") for tag in each] for each in TAGS]),
        "lines.txt": "\ufeff" + "".join(" ".join(each).lower() + "\r\n" for each in TAGS),
        "tabs.txt": "".join("\t".join(each) + "\n" for each in TAGS),
        "spaced.txt": "\n".join("".join(f"w {tag}\n" for tag in each) for each in TAGS),
        "words.tsv": "\n".join("".join(f"w\t{tag}\n" for tag in each) for each in TAGS),
    }
    for name, text in forms.items():
        (tmp_path / name).write_text(text, newline="")
    pairs = [[("w", tag) for tag in each] for each in TAGS]

    def unquoted(found):
        features = {name: replace(f, examples=[]) for name, f in found.features.items()}
        return replace(found, corpus="", features=features)

    for found in predict(TAGS, pairs, *(tmp_path / name for name in forms)):
        assert unquoted(found) == unquoted(turkish)


@pytest.mark.parametrize(
    ("sentences", "message"),
    [
        (TAGS[:5], "5 sentences"),
        ([[tag for each in TAGS for tag in each]], "split into sentences"),
        ([["NOUN"] * 201] * 30, "0 sentences of up to 200 words"),
        ([tag for each in TAGS for tag in each], "every sentence is one word"),
        ([["PUNCT", "PUNCT"]] * 30, "every sentence is one word"),
        ([["NN", "VBZ"]] * 30, "NN, VBZ"),
        ([[1, None]] * 30, "list of sentences"),
    ],
)
def test_too_little_evidence_is_a_message_and_not_a_guess(sentences, message):
    with pytest.raises(TyposcopeError, match=message):
        predict(sentences)


def test_a_folder_is_read_whole_but_for_copies_and_a_releases_notes(tmp_path):
    trees = conllu_text([[(tag, "_", "_") for tag in each] for each in TAGS])
    for name, text in {
        "a.conllu": trees,
        "a.txt": "Raw text.",
        "b.txt": EXAMPLE.read_text(),
    }.items():
        (tmp_path / name).write_text(text)
    assert predict(tmp_path)[0].sentences == 2 * len(TAGS)
    (tmp_path / "tr-ud-test.conllu").write_text(trees)
    (tmp_path / "b.txt").write_text("Notes.")
    assert predict(tmp_path)[0].sentences == 2 * len(TAGS)


def test_vectors_are_keyed_by_language_and_never_replace_a_corpus(tmp_path):
    corpora = [tmp_path / "tr.txt", tmp_path / "UD_Kazakh-KTB/a.txt"]
    for file in corpora:
        file.parent.mkdir(exist_ok=True)
        file.write_text(EXAMPLE.read_text())
    predict(corpora[0], corpora[1].parent, write_vectors=tmp_path / "a.vec")
    assert read_vectors(tmp_path / "a.vec").languages == ("kaz", "tur")
    with pytest.raises(TyposcopeError, match="is a corpus"):
        predict(corpora[0], write_vectors=corpora[0])
    with pytest.raises(TyposcopeError, match="as separate arguments"):
        predict(list(map(str, corpora)))


def test_predicting_loads_no_heavy_library():
    script = f"import sys, typoscope; typoscope.predict({str(EXAMPLE)!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "typoscope.directionality.models.labeller.network" in loaded.split()
    assert not {"ray", "mlflow", "torch", "numba", "pandas", "scipy"} & set(loaded.split())


def test_the_command_prints_json_csv_and_a_plot_with_names_kept_as_text(turkish, tmp_path):
    name = "=1+1 $x^{$ [bold].txt"
    (tmp_path / name).write_bytes(EXAMPLE.read_bytes())
    (printed,) = json.loads(typoscope("predict", EXAMPLE, "--json").stdout)
    assert printed["relations"]["obj"]["low"] == turkish.relations["obj"].low
    assert printed["word_order"] == turkish.word_order
    table = typoscope("predict", name, EXAMPLE, "--csv", "--plot=a.svg", cwd=tmp_path).stdout
    rows = list(csv.DictReader(io.StringIO(table)))
    assert (len(rows), rows[0]["corpus"], rows[0]["81A"]) == (72, f"'{name}", "SOV")
    assert Path(name).stem in (tmp_path / "a.svg").read_text()
    assert name in typoscope("predict", name, cwd=tmp_path).stdout
    with pytest.raises(TyposcopeError, match=r"\.png, \.svg"):
        predict(EXAMPLE, plot=tmp_path / "a.doc")


def test_the_readme_shows_what_the_command_prints():
    command = "predict turkish.txt --translation english.txt"
    shown = (ROOT / "README.md").read_text().split(f"$ typoscope {command}\n")[1]
    printed = typoscope(*command.split(), cwd=ROOT / "examples/translation").stdout.splitlines()
    lines = shown.partition("```")[0].splitlines()
    assert len(lines) > 10
    assert set(lines) - {"…"} <= {line.rstrip() for line in printed}


def test_languages_that_it_never_saw_are_predicted_well(ud2):
    names = ["Basque-BDT", "Hebrew-HTB", "Manx-Cadhan", "Tamil-TTB", "Turkish-IMST", "Urdu-UDTB"]
    folders, losses, covered = [ud2 / f"UD_{name}" for name in names], [], []
    for found, gold in zip(predict(*folders), measure(*folders), strict=True):
        pairs = [(found.relations[name], each.right) for name, each in gold.relations.items()]
        weights = [each.count for each in gold.relations.values()]
        losses.append(np.average([max(abs(r.right - g) - 0.1, 0) for r, g in pairs], None, weights))
        covered.append(np.average([r.low <= g <= r.high for r, g in pairs], None, weights))
    assert np.mean(losses) < 0.035
    assert 0.85 < np.mean(covered) < 0.95
