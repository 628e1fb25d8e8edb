"""`rank` with the shipped model. Unless a test says so, it has no data set to read."""

import csv
import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import typoscope
from typoscope import TyposcopeError
from typoscope.cli import app
from typoscope.transfer.ranking.model import SHIPPED_RANKERS

EXAMPLES = Path(__file__).parents[2] / "examples"
VERB_LAST = ["NOUN ADP ADJ NOUN VERB", "PRON NOUN ADP NOUN VERB AUX", "NUM NOUN NOUN ADP VERB"]
VERB_FIRST = [" ".join(reversed(sentence.split())) for sentence in VERB_LAST]


@pytest.fixture(autouse=True)
def _no_data(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("TYPOSCOPE_DATA", str(tmp_path / "no-data"))
    monkeypatch.chdir(tmp_path)
    caplog.set_level("INFO", "typoscope")


@pytest.fixture(scope="module")
def data(data_set):
    return data_set("grambank").parent


def corpus(clauses, count=450, first=0):
    """Sentences of bare tags, each of three or four of these clauses."""
    numbers = range(first, first + count)
    parts = ([clauses[n // 3**place % 3] for place in range(3 + n % 2)] for n in numbers)
    return [(" CCONJ ".join(sentence) + " PUNCT").split() for sentence in parts]


def written(name, sentences):
    Path(name).write_text("\n".join(map(" ".join, sentences)))
    return name


def languages(ranked):
    return [source.language for source in ranked]


@pytest.mark.parametrize("task", ["parsing", "tagging"])
@pytest.mark.parametrize(
    ("target", "own", "best"),
    [
        ("Faroese", "fao", {"isl", "nor"}),
        ("gl", "glg", {"por", "spa"}),
        ("nno", "nor", {"dan", "swe"}),
        ("yue_Hant", "yue", {"zho"}),
        ("sr-Latn", "srp", {"hrv"}),
    ],
)
def test_a_close_relative_is_first_and_the_own_language_is_left_out(target, own, best, task):
    ranked = languages(typoscope.rank(target, task=task))
    assert ranked[0] in best
    assert own not in ranked


def test_the_reasons_add_up_to_the_scores_which_fall():
    ranked = typoscope.rank("kaz")
    assert [source.rank for source in ranked] == list(range(1, len(ranked) + 1))
    assert [s.score for s in ranked] == sorted((s.score for s in ranked), reverse=True)
    for source in ranked:
        assert sum(r.points for r in source.reasons) == pytest.approx(source.score, abs=0.05)
        assert not [reason for reason in source.reasons if "nan" in reason.detail.split()]
    turkish = ranked[languages(ranked).index("tur")]
    assert turkish.rank <= 3
    assert {r.factor: r.detail for r in turkish.reasons}["family"] == "both are Common Turkic"
    assert ranked.to_frame().loc[turkish.rank - 1, "word order"] > 0


def test_bare_tags_rank_by_word_order_and_the_target_is_no_candidate():
    target = corpus(VERB_LAST)
    ranked = typoscope.rank(target, candidates=[corpus(VERB_FIRST), target, corpus(VERB_LAST, 500)])
    assert [source.corpus for source in ranked] == ["corpus 3", "corpus 1"]
    assert languages(ranked) == [None, None]


@pytest.mark.parametrize("task", ["parsing", "tagging"])
def test_of_two_like_corpora_a_tiny_one_is_worse(task):
    candidates = [corpus(VERB_LAST, 60, first=7), corpus(VERB_LAST, 900)]
    ranked = typoscope.rank(corpus(VERB_LAST), candidates=candidates, task=task)
    assert [source.sentences for source in ranked] == [900, 60]


def test_a_treebanks_name_gives_its_language(artificial, caplog):
    files = sorted(artificial.iterdir())
    names = ["nb_news-ud-test.conllu", "nn_web-ud-train.conllu", "da_news-ud-train.conllu"]
    target, *candidates = (shutil.copy(*pair) for pair in zip(files, names, strict=False))
    assert languages(typoscope.rank(target, candidates=candidates)) == ["dan"]
    assert "own language: nn_web-ud-train.conllu" in caplog.text
    assert languages(typoscope.rank(target, candidates=candidates, language="Danish")) == ["nor"]


def test_plain_text_is_recognised_by_its_spelling_unless_it_is_said_to_be_unknown(caplog):
    text = (EXAMPLES.parent / "LICENSE").read_text().replace("\n", " ").splitlines()
    ranked = typoscope.rank(text, raw=True)
    assert "is in English (eng)" in caplog.text
    assert "eng" not in languages(ranked)
    assert "eng" in languages(typoscope.rank(text, raw=True, language="und"))[:3]


def test_a_short_text_is_said_to_be_rough(caplog):
    lines = (EXAMPLES / "translation" / "turkish.txt").read_text(encoding="utf-8").splitlines()
    for is_short, text in enumerate([lines, lines[: len(lines) // 2]]):
        typoscope.rank(text, raw=True, language="und")
        assert ("its word order is rough" in caplog.text) == is_short


def test_a_word_list_has_its_languages_order_or_none():
    words = sorted(set((EXAMPLES.parent / "LICENSE").read_text().split()))
    factors = {
        reason.factor for reason in typoscope.rank(words, raw=True, language="und")[0].reasons
    }
    assert "spelling" in factors
    assert "word order" not in factors
    best = typoscope.rank(words, raw=True, language="kk")[0]
    assert best.reasons[0].factor == "word order"
    assert best.language in ("tur", "uig", "uzb")


def test_real_treebanks_are_known_without_their_names(ud2):
    folders = {"a": "Faroese-OFT", "b": "Icelandic-Modern", "c": "Tamil-TTB", "d": "Faroese-OFT"}
    for name, folder in folders.items():
        shutil.copy(next((ud2 / f"UD_{folder}").glob("*-test.conllu*")), f"{name}.conllu.xz")
    ranked = typoscope.rank("a.conllu.xz", candidates=[f"{name}.conllu.xz" for name in "dcb"])
    assert languages(ranked) == ["isl", "tam"]


def test_an_isolate_with_no_text_is_ranked_by_its_predicted_order(data, caplog):
    ranked = typoscope.rank("Burushaski", data=data)
    assert "has no text in Burushaski" in caplog.text
    assert {"hin", "urd"} & set(languages(ranked[:5]))
    assert "spelling" not in {reason.factor for reason in ranked[0].reasons}


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("fao", {"task": "ner"}, "task cannot be 'ner'"),
        ("fao", {"candidates": []}, "Give from 1 to"),
        ("fao", {"candidates": ["dan"]}, "A candidate is a tagged corpus"),
        ("fao", {"language": "fao"}, "leave out --language"),
        ("missing.conllu", {}, "missing.conllu"),
        ("  ", {}, "Give a language"),
        (["Too short."], {"raw": True}, "too little text"),
        (corpus(VERB_LAST, 5), {}, "too few"),
        (corpus(VERB_LAST), {"candidates": [corpus(VERB_LAST)]}, "Every candidate is in"),
        (EXAMPLES / "glossed.txt", {}, "is glossed text"),
        (EXAMPLES / "translation/turkish.txt", {}, "--raw"),
        ("fao", {"model": SHIPPED_RANKERS.parent / "text"}, "cannot read this model"),
    ],
)
def test_a_mistake_is_explained(target, options, message):
    with pytest.raises(TyposcopeError, match=message):
        typoscope.rank(target, **options)


def test_the_command_names_candidates_as_they_were_given():
    target = written("target.txt", corpus(VERB_LAST))
    given = [written("=far.txt", corpus(VERB_FIRST)), written("./near.txt", corpus(VERB_LAST, 500))]

    def printed(*options):
        return CliRunner().invoke(app, ["rank", target, "--candidates", *given, *options]).stdout

    rows = json.loads(printed("--json"))
    assert [row["corpus"] for row in rows] == ["./near.txt", "=far.txt"]
    assert rows[0]["reasons"][0]["factor"] in ("word order", "tags")
    table = list(csv.DictReader(io.StringIO(printed("--csv"))))
    assert [row["corpus"] for row in table] == ["./near.txt", "'=far.txt"]
    assert "near.txt" in (top := printed("--top", "1"))
    assert "far.txt" not in top
    assert CliRunner().invoke(app, ["rank", "Old", "French"]).exit_code == 2


def test_ranking_loads_no_heavy_library():
    code = (
        "import sys, typoscope; typoscope.rank('fao'); typoscope.rank(sys.argv[1]); "
        "typoscope.rank(sys.argv[2], raw=True); "
        "print(*{'torch', 'ray', 'mlflow', 'numba', 'scipy', 'pandas'} & sys.modules.keys())"
    )
    texts = EXAMPLES / "turkish.txt", EXAMPLES / "translation/turkish.txt"
    done = subprocess.run([sys.executable, "-c", code, *texts], capture_output=True, check=True)
    assert done.stdout.strip() == b""


def test_the_shipped_model_is_small():
    assert sum(file.stat().st_size for file in SHIPPED_RANKERS.iterdir()) < 2_000_000
