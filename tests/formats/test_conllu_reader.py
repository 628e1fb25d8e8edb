import bz2
import gzip
import lzma
from dataclasses import replace
from pathlib import Path

import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import conllu_text, sentences_of, trees
from typoscope import TyposcopeError, measure
from typoscope.formats import fields
from typoscope.formats.tagged import conllu as conllu_reader
from typoscope.formats.tagged.conllu import read_treebank, read_treebank_with_lines

CASES = Path(__file__).parents[1] / "cases"
SENTENCES = [
    [("DET", 2, "det"), ("NOUN", 3, "nsubj"), ("VERB", 0, "root")],
    [("VERB", 0, "root"), ("CCONJ", 3, "cc"), ("VERB", 1, "conj")],
]
CLEAN = conllu_text(SENTENCES)


def extra_line(identifier):
    return f"{identifier}\tx" + "\t_" * 8 + "\n"


SAME_AS_CLEAN = {
    "byte-order mark": "\ufeff" + CLEAN,
    "mark before a comment": "\ufeff# text = a\tb\n" + CLEAN,
    "files joined by cat": "\ufeff" + CLEAN.replace("\n\n1", "\n\ufeff1"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "several blank lines": "\n\n" + CLEAN.replace("\n\n", "\n\n\n\n"),
    "spaces in blank lines": CLEAN.replace("\n\n", "\n  \n"),
    "tabs in blank lines": CLEAN.replace("\n\n", "\n\t\t\t\n"),
    "no final newline": CLEAN.rstrip(),
    "range": extra_line("1-2") + CLEAN,
    "range of one word": CLEAN.replace("3\tw3", extra_line("3-3") + "3\tw3"),
    "empty nodes": extra_line("0.1") + CLEAN.replace("3\tw3", extra_line("2.1") + "3\tw3"),
    "spaces in MISC": CLEAN.replace("\t_\t_\n", "\t_\tGloss=a b c\n"),
    "thirteen columns": CLEAN.replace("\t_\t_\n", "\t_\t_\t#:5\t3\tx\n"),
    "eight columns": CLEAN.replace("\t_\t_\n", "\n"),
    "lower-case tags": CLEAN.lower(),
    "upper-case root": CLEAN.replace("root", "ROOT"),
    "CONJ": CLEAN.replace("CCONJ", "CONJ"),
    "malformed features": CLEAN.replace("NOUN\t_\t_", "NOUN\t_\t=|a=="),
    "space token": CLEAN + conllu_text([[("SPACE", 0, "dep")]]),
    **{
        f"form {form!r}": CLEAN.replace("w2", form)
        for form in ("a b", "_", "#", '"', "nan", "a\u2028b")
    },
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="corpus.conllu"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return sentences_of(read_treebank(tmp_path / name))

    return read


@pytest.mark.parametrize("block_bytes", [1, 7, 2**21])
@pytest.mark.parametrize("text", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_files_as_people_save_them_read_like_the_clean_one(read, monkeypatch, text, block_bytes):
    monkeypatch.setattr(fields, "_BLOCK_BYTES", block_bytes)
    assert read(text) == SENTENCES


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".xz", lzma), (".bz2", bz2)])
def test_compressed_files(read, suffix, module):
    packed = module.compress(CLEAN.encode())
    assert read(packed, f"a.conllu{suffix}") == SENTENCES
    with pytest.raises(TyposcopeError, match=rf"b.conllu{suffix}: cannot read"):
        read(packed[:-20], f"b.conllu{suffix}")


def test_dependents_of_space_tokens_pass_to_the_word_above(read):
    spaced = [("SPACE", 4, "dep"), ("SPACE", 1, "dep"), ("NOUN", 2, "nsubj"), ("VERB", 0, "root")]
    assert read(conllu_text([spaced])) == [[("NOUN", 2, "nsubj"), ("VERB", 0, "root")]]


@pytest.mark.parametrize(
    "case", ["spacy-newline-token.conllu", "spacy-space-no-deprel.conllu", "plus-subset.conllup"]
)
def test_a_case_is_measured_like_the_clean_file(case, caplog):
    found, clean = measure(CASES / case, CASES / "clean.conllu")
    assert replace(found, corpus=clean.corpus) == clean
    assert (clean.words, clean.word_order["81A"], caplog.text) == (244, "SVO", "")


def test_conllu_plus_gives_its_lines_the_usual_columns():
    _, lines = read_treebank_with_lines(CASES / "plus-subset.conllup")
    assert lines[0] == "1\tThe\t_\tDET\t_\t_\t2\tdet\t_\t_"


@pytest.mark.parametrize(
    ("case", "named"),
    [
        ("sud-labels", "122 of 244 words have relations that are not UD's: comp, mod, subj, udep."),
        ("spacy-english-labels", "42 of 244 words have relations that are not UD's: pobj, prep."),
    ],
)
def test_measure_names_relations_that_are_not_uds(case, named, caplog):
    measure(CASES / f"{case}.conllu")
    assert named in caplog.text


def test_both_versions_relations_are_uds(tmp_path, caplog):
    relations = ["dobj", "neg", "mwe", "foreign", "obj", "obl:tmod", "clf"]
    text = conllu_text([[("VERB", 0, "root"), *(("NOUN", 1, name) for name in relations)]])
    (tmp_path / "a.conllu").write_text(text)
    assert (measure(tmp_path / "a.conllu")[0].words, caplog.text) == (8, "")


FAULTS = {
    "no HEAD column": ("# global.columns = ID UPOS\n1\tNOUN\n", r":2: the file has no trees"),
    "no UPOS column": ("# global.columns = ID FORM\n1\ta\n", r":1: .* a column UPOS"),
    "below a line break that is a token": (
        "1\t\n\n\t_\tSPACE\t_\t_\t0\t\t_\t_\n\n" + CLEAN.replace("NOUN", "NN"),
        r":6: .*NN",
    ),
    "no trees": (conllu_text([[("NOUN", "_", "_")]]), r":1: the file has no trees"),
    "one head missing": (CLEAN.replace("3\tnsubj", "_\tnsubj"), r":2: HEAD is '_'"),
    "head out of range": (CLEAN.replace("3\tcc", "4\tcc"), r":6: HEAD is 4, but .* 3 words"),
    "huge head": (CLEAN.replace("3\tcc", "9" * 30 + "\tcc"), r":6: HEAD is '999"),
    "own head": (CLEAN.replace("3\tcc", "2\tcc"), r":6: word 2 is its own head"),
    "cycle": (CLEAN.replace("1\tconj", "2\tconj"), r":6: word 2 .* cycle"),
    "no relation": (CLEAN.replace("\tcc\t", "\t_\t"), r":6: DEPREL is missing"),
    "Penn tags": (CLEAN.replace("NOUN", "NN").replace("VERB", "VBZ"), r":2: .*NN, VBZ.*UDPipe"),
    "no tags": (conllu_text([[("_", 0, "root")]]), r":1: found no tags"),
    "spaces for tabs": (CLEAN.replace("\t", " "), r":1: expected CoNLL-U"),
    "plain text": ("The cat sleeps.\n", r":1: expected CoNLL-U"),
    "cut short": (CLEAN[:-18], r":7: expected CoNLL-U"),
    "missing word": (CLEAN.replace("2\tw2", "4\tw2"), r":2: word 4 stands where word 2 should"),
    "blank line in a sentence": (CLEAN.replace("\n2\t", "\n\n2\t"), r":3: word 2 stands where"),
    "UTF-16": (CLEAN.encode("utf-16"), r":1: not UTF-8"),
    "empty": ("", r": no sentences"),
    "only comments": ("# sent_id = 1\n\n", r": no sentences"),
}


@pytest.mark.parametrize(("content", "message"), FAULTS.values(), ids=FAULTS)
def test_a_fault_names_the_file_line_and_cause(read, content, message):
    with pytest.raises(TyposcopeError, match=r"corpus\.conllu" + message):
        read(content)


@pytest.mark.parametrize(
    ("module", "limit", "value"),
    [
        (conllu_reader, "MAX_SENTENCE_WORDS", 2),
        (fields, "MAX_FILE_BYTES", 50),
        (fields, "MAX_LINE_BYTES", 9),
    ],
)
def test_input_past_a_limit_is_refused(read, monkeypatch, module, limit, value):
    monkeypatch.setattr(fields, "_BLOCK_BYTES", 4)
    monkeypatch.setattr(module, limit, value)
    with pytest.raises(TyposcopeError, match=f"limit of {value} "):
        read(CLEAN)


def test_the_deepest_tree_is_not_taken_for_a_cycle(read):
    chain = [("NOUN", word, "nmod") for word in range(conllu_reader.MAX_SENTENCE_WORDS)]
    assert read(conllu_text([chain])) == [chain]


@given(st.lists(st.lists(trees(), min_size=1, max_size=4), min_size=1, max_size=3))
def test_any_trees_survive_being_split_over_files(tmp_path_factory, parts):
    files = [tmp_path_factory.mktemp("part") / "a.conllu" for _ in parts]
    for file, part in zip(files, parts, strict=True):
        file.write_text(conllu_text(part))
    assert sentences_of(read_treebank(*files)) == [tree for part in parts for tree in part]


@given(st.integers(0, len(CLEAN)), st.integers(0, 5), st.binary(max_size=4))
def test_damage_gives_trees_or_a_message(tmp_path_factory, place, cut, junk):
    file = tmp_path_factory.mktemp("fuzz") / "a.conllu"
    file.write_bytes(CLEAN.encode()[:place] + junk + CLEAN.encode()[place + cut :])
    try:
        outcome = all(0 <= h <= len(s) for s in sentences_of(read_treebank(file)) for _, h, _ in s)
    except TyposcopeError as error:
        outcome = str(error).startswith(str(file))
    assert outcome


@pytest.mark.parametrize("pattern", ["*/he_htb-ud-dev*", "*/en_ewt-ud-dev*", "*/vi_vtb-ud-test*"])
def test_real_treebanks_agree_with_the_conllu_library(ud2, pattern):
    (file,) = ud2.glob(pattern)
    with (lzma.open if file.suffix == ".xz" else open)(file, "rt", encoding="utf-8") as stream:
        expected = [
            [(t["upos"], t["head"], t["deprel"]) for t in sentence if isinstance(t["id"], int)]
            for sentence in conllu.parse_incr(stream)
        ]
    assert sentences_of(read_treebank(file)) == expected
