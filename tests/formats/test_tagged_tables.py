"""The output of taggers and of the scripts that people write around them."""

import csv
import io
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from typoscope import TyposcopeError
from typoscope.core.corpus import Corpus
from typoscope.core.tags import TAGS
from typoscope.formats import fields
from typoscope.formats.tagged.text import read_corpus

CASES = Path(__file__).parents[1] / "cases"
CLEAN = [
    [tuple(token.split("/")) for token in line.split()]
    for line in (CASES / "clean.txt").read_text().splitlines()
]
EXPECTED = [[tag for _, tag in sentence] for sentence in CLEAN]
PENN = {"DET": "DT", "NOUN": "NN", "VERB": "VBZ", "ADP": "IN", "ADJ": "JJ", "PUNCT": "."}
RELATIONS = {"DET": "det", "PUNCT": "punct", "VERB": "conj"}  # which look like tags


def frame(text=CLEAN):
    rows = [
        (sentence, number, word, word.lower(), tag, PENN.get(tag, "FW"), RELATIONS.get(tag, "dep"))
        for sentence, words in enumerate(text, 1)
        for number, (word, tag) in enumerate(words, 1)
    ]
    return pd.DataFrame(rows, columns=["sent_id", "id", "word", "lemma", "upos", "xpos", "dep"])


def printed(row, text=CLEAN, before="", after="\n"):
    """As a script prints it, with no quotes."""
    table = frame(text)
    lines = [row.format(**word._asdict()) + "\n" for word in table.itertuples()]
    ends = np.cumsum([0, *map(len, text)])
    return "".join(before + "".join(lines[start:end]) + after for start, end in pairwise(ends))


def joined(token, text=CLEAN):
    return "".join(" ".join(token.format(*word) for word in words) + "\n" for words in text)


def saved(*columns, text=CLEAN, index=False, **options):
    return frame(text)[list(columns)].to_csv(index=index, **options)


def sentences_of(corpus):
    tags = [TAGS[tag] for tag in corpus.tags]
    return [tags[start:end] for start, end in pairwise(corpus.starts)]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("tagged") / "a.txt"

    def read(text, block_bytes=2**21):
        file.write_bytes(text.encode())
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(fields, "_BLOCK_BYTES", block_bytes)
            return sentences_of(read_corpus(file))

    return read


@pytest.mark.parametrize(
    "case",
    [
        "spacy-newline-token.conllu",
        "spacy-space-no-deprel.conllu",
        "plus-subset.conllup",
        "vertical.vert",
        "nltk-universal.txt",
        "r-udpipe-frame.csv",
        "sentence-id-column.csv",
        "underscore-tags.txt",
        "conll2003.txt",
    ],
)
def test_a_case_reads_like_the_clean_file(case):
    assert (len(EXPECTED), sum(map(len, EXPECTED))) == (24, 244)
    assert sentences_of(read_corpus(CASES / case)) == EXPECTED


TABLE = saved("sent_id", "word", "upos")
FIRST = frame().id == 1
SENTENCES = pd.DataFrame({"text": [" ".join(w for w, _ in s) for s in CLEAN], "tags": EXPECTED})
FORMS = {
    "the tag first": printed("{upos}\t{word}"),
    "Penn tags first": printed("{word}\t{xpos}\t{upos}"),
    "a column of crosses": printed("{word}\tX\t{upos}"),
    "the tags twice": printed("{word}\t{upos}\t{upos}"),
    "aligned": printed(" {word:12} {lemma:12} {upos:6} {xpos:4} "),
    "bars": printed("{word} | {upos} | {xpos}"),
    "a token a line": printed("{word}_{upos}"),
    "numbered tokens": printed("{id}\t{word}/{upos}", after=""),
    "CoNLL-U with spaces": printed("{id} {word} {lemma} {upos} _ _ 0 root _ _"),
    "CoNLL-2009": printed("{id}\t{word}\t{lemma}\t{lemma}\t{upos}\t{upos}\t_\t_\t0\t0"),
    "CoNLL-U Plus with no ID": "# global.columns = FORM XPOS UPOS\n"
    + printed("{word}\tNOUN\t{upos}"),
    "vertical": '<?xml version="1.0"?>\n<doc id="1">\n'
    + printed("{word}\t{lemma}\t{upos}\n<g/>", before='<s n="x">\n', after="</s>\n"),
    "Stanza's manual": printed("word: {word}\tupos: {upos}\txpos: {xpos}", after=""),
    "aligned by tabs": printed("{word}\t\t{upos}").replace("en\t\t", "en\t"),
    "only comments between sentences": printed("{upos}\t_", before="# sent_id = 1\n", after=""),
    "a word's sentiment": "upos,sent\n" + printed("{upos},{xpos}"),
    "the sentence's tags beside each word": printed("{word}\t{upos}\tDET NOUN VERB"),
    "NLTK's lists": "".join(f"{sentence}\n" for sentence in CLEAN),
    "lists of tags": "".join(f"{tags}\n" for tags in EXPECTED),
    "MeCab": printed("{word}\t{upos}", after="EOS\n"),
    "no sentence marks": printed("{word} {upos} {dep}", after=""),
    "no sentence marks, but documents": frame()
    .assign(doc_id=1)[["doc_id", "word", "upos"]]
    .to_csv(),
    "words' numbers": saved("id", "word", "upos"),
    "words' numbers from 0": frame().eval("id = id - 1")[["id", "upos"]].to_csv(index=False),
    "sentences' numbers": saved("sent_id", "upos", header=False),
    "both numbers": printed("{sent_id}\t{id}\t{word}\t{upos}\t_\t_\t_\t_", after=""),
    "sentences named once": frame()
    .assign(sent_id=lambda table: ("Sentence: " + table.sent_id.astype(str)).where(FIRST))
    .rename(columns={"sent_id": "Sentence #"})[["Sentence #", "upos"]]
    .to_csv(index=False),
    "is_sent_start": frame().assign(is_sent_start=FIRST)[["upos", "is_sent_start"]].to_csv(),
    "German headings": TABLE.replace("sent_id,word,upos", "Satz;Wort;Wortart").replace(",", ";"),
    "pandas' own headings": saved("sent_id", "word", "upos", header=["0", "1", "2"], index=True),
    "titles": "sep=,\nMy corpus\nTagged by,me\n\n" + TABLE,
    "a blank line after each row": TABLE.replace("\n", "\r\r\n"),
    "joined tables": saved("id", "upos", text=CLEAN[:5]) + saved("id", "upos", text=CLEAN[5:]),
    "R's write.table": saved("id", "word", "upos", index=True, sep=" ", quoting=csv.QUOTE_ALL)[3:],
    "two columns, one headed upos": frame().assign(pos="NOUN").iloc[:, ::-1].to_csv(),
    "two columns, one headed pos_": frame()
    .rename(columns={"upos": "pos_"})
    .assign(tag_="NOUN")
    .iloc[:, ::-1]
    .to_csv(),
    "multiword tokens": saved("id", "word", "upos").replace("\n2,", "\n2-3,zum,NA\n2,"),
    "a list a row": SENTENCES.to_csv(),
    "a sentence a row": SENTENCES.assign(tags=SENTENCES.tags.str.join(" ")).to_csv(sep="\t"),
    "named sentences": "".join(f"s{n}\t{s}\n" for n, s in enumerate(joined("{}/{}").splitlines())),
    "tags between commas": joined("{1}").replace(" ", ","),
    "Moses' factors": joined("{0}|{1}|{0}"),
}


@pytest.mark.parametrize("block_bytes", [200, 2**21])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_sentences(read, form, block_bytes):
    assert read(FORMS[form], block_bytes) == EXPECTED


AWKWARD = ['"', '"a', 'a"', ",", ";", "|", "1,5", "a_b", "_", "a/b", "#", "<b>", "x", "NOUN", "EOS"]
SPACES = ["\n", "\n\n", " ", "\t", " \n"]
words = st.tuples(st.sampled_from(AWKWARD), st.sampled_from(TAGS))
spaces = st.tuples(st.sampled_from(SPACES), st.just("SPACE"))
sentences = st.tuples(words, st.lists(words | spaces, max_size=5)).map(lambda s: [s[0], *s[1]])


def written(text, **options):
    """With the sentence's own text in every row."""
    table = frame(text)
    table["sentence"] = table.groupby("sent_id").word.transform(" ".join).str.lower()
    csv.writer(content := io.StringIO(), **options).writerows([table.columns, *table.to_numpy()])
    return content.getvalue()


WRITERS = {
    "CSV": written,
    "quoted CSV": lambda text: written(text, delimiter=";", quoting=csv.QUOTE_ALL),
    "TSV": lambda text: saved("sent_id", "word", "upos", text=text, sep="\t"),
    "printed with tabs": lambda text: printed("{word}\t{upos}\t{xpos}", text),
    "printed with a lemma": lambda text: printed("{id}\t{word}\t{lemma}\t{upos}", text),
    "printed with spaces": lambda text: printed("{word} {upos} {dep}", text),
    "printed with commas": lambda text: printed("{word},{upos}", text),
    "vertical": lambda text: printed("{word}\t{upos}\t_", text, "<s>\n", "</s>\n"),
    "CoNLL-U": lambda text: printed("{id}\t{word}\t{lemma}\t{upos}\t_\t_\t0\t_\t_\t_", text),
    "underscores": lambda text: joined("{}_{}", text),
    "slashes": lambda text: joined("{}/{}", text),
}


@pytest.mark.parametrize("writer", WRITERS)
@settings(max_examples=25, phases=[Phase.generate])
@given(text=st.lists(sentences, min_size=1, max_size=4), block_bytes=st.sampled_from([70, 2**21]))
def test_no_word_or_white_space_token_upsets_its_row(read, writer, text, block_bytes):
    text = [*CLEAN[:4], *text, CLEAN[4]]
    expected = [[tag for _, tag in sentence if tag != "SPACE"] for sentence in text]
    assert read(WRITERS[writer](text), block_bytes) == expected


def test_a_closing_bracket_stays_with_its_sentence(read):
    text = "Go VERB\n! PUNCT\n? PUNCT\n) PUNCT\nI PRON\ngo VERB\n"
    assert read(text) == [["VERB", "PUNCT", "PUNCT", "PUNCT"], ["PRON", "VERB"]]


def test_pythons_sentences_may_be_spelt_like_a_files():
    corpus = Corpus.from_tags(["a/b_DET c_d_NOUN ._.", "up_PRT"])
    assert sentences_of(corpus) == [["DET", "NOUN", "PUNCT"], ["PART"]]


FAULTS = {
    "Penn tags beside relations": (printed("{word}\t{xpos}\tX"), ":1: found the tags DT, NN"),
    "Penn tags under a header": (saved("id", "word", "xpos"), ":2: found the tags DT, NN"),
    "a tag set that shares most tags": (
        TABLE.replace("ADP", "PREP"),
        ":9: found the tags PREP, but",
    ),
    "a wrong first tag": ("the,DT\n" + printed("{word},{upos}"), ":1: found the tags DT"),
    "a wrong tag below a long cell": (
        'word,upos\n"a\nb",NOUN\nc,VERB\nd,NN\n',
        ":5: found the tags NN",
    ),
    "no UPOS": (printed("{id}\t{word}\t_\t_\t{xpos}\t_\t0\troot\t_\t_"), ":1: found no tags"),
    "a missing tag": (TABLE.replace("cat,NOUN", "cat,", 1), ":3: this word has no tag in column 3"),
    "two columns": (printed("{word}\t{upos}\tNOUN"), ":1: columns 2 and 3 both .* `upos`"),
    "JSON": (SENTENCES.to_json(orient="records", lines=True), ": this is JSON"),
    "no sentences": (saved("upos"), ": the text is not split into sentences"),
    "two tags for a word": ("le/DET chat/NOUN du/ADP_DET\n", ":1: found ADP_DET where one"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named(read, fault):
    with pytest.raises(TyposcopeError, match=r"a\.txt" + FAULTS[fault][1]):
        read(FAULTS[fault][0])


@pytest.mark.parametrize("by", [["sent_id", "id"], ["word"]])
def test_a_table_whose_words_are_sorted_out_of_their_order_is_refused(tmp_path, by):
    table = frame().astype({"id": str}).sort_values(by, kind="stable")
    table.to_csv(tmp_path / "sorted.csv", index=False)
    with pytest.raises(TyposcopeError, match=r"sorted.csv:\d+: word \d+ .* Sort the rows"):
        read_corpus(tmp_path / "sorted.csv")


ODD = [[("it's", "PRON"), ('"', "PUNCT"), ("<b>", "X"), ("1/2", "NUM"), (",", "PUNCT")] * 9]
TEXT = [*CLEAN[:8], *ODD, CLEAN[0] * 12, [("#", "SYM")], *CLEAN[8:12]]
ARRAYS = pd.DataFrame(
    [[*np.array(words).T, np.array(words)] for words in TEXT], columns=["words", "upos", "pairs"]
)
PRINTOUTS = {
    "Flair": joined("{} <{}>", TEXT),
    "Flair, a word a line": printed("{word} <{upos}>", TEXT),
    "Flair in a table": pd.Series(joined("{} <{}>", TEXT).splitlines(), name="tagged").to_csv(),
    "Flair under a heading": "tagged_text\n" + joined("{} <{}>", TEXT),
    "Flair from 0.11": "".join(
        f'Sentence[{len(words)}]: "{" ".join(word for word, _ in words)}" → ['
        + ", ".join(f'"{word}"/{tag}' for word, tag in words)
        + "]\n"
        for words in TEXT
    ),
    "printed arrays": "".join(f"{tags}\n" for tags in ARRAYS.upos),
    "lists of NumPy's strings": "".join(f"{list(tags)}\n" for tags in ARRAYS.upos),
    "arrays alone": ARRAYS.upos.to_csv(index=False),
    "lists alone": ARRAYS.upos.map(np.ndarray.tolist).to_csv(index=False),
    "numbered arrays": ARRAYS.upos.to_csv(lineterminator="\r\n"),
    "arrays of words and tags": ARRAYS[["words", "upos"]].to_csv(index=False),
    "arrays with no header": ARRAYS[["words", "upos"]].to_csv(index=False, header=False),
    "arrays between tabs": ARRAYS[["upos", "words"]].to_csv(sep="\t"),
    "arrays of pairs": ARRAYS.pairs.to_csv(),
}


@pytest.mark.parametrize("block_bytes", [50, 2**21])
@pytest.mark.parametrize("form", PRINTOUTS)
def test_what_flair_and_numpy_print_is_read_whole(read, form, block_bytes):
    assert read(PRINTOUTS[form], block_bytes) == [[tag for _, tag in words] for words in TEXT]


@pytest.mark.parametrize(
    ("form", "row"), [("Flair", "a <DET> cat <NN>\n"), ("arrays alone", "\"['DET'\n 'NN']\"\n")]
)
def test_a_foreign_tag_in_a_printout_is_named_with_its_line(read, form, row):
    line = len(PRINTOUTS[form].splitlines()) + 1
    with pytest.raises(TyposcopeError, match=f":{line}: found the tags NN,"):
        read(PRINTOUTS[form] + row)


def test_a_sentence_that_starts_with_a_hashtag_is_no_comment(read):
    rows = SENTENCES.assign(text=["#news today", *SENTENCES.text[1:-1], "# 1"])
    assert read(rows.to_csv(index=False) + "# a note, on a noun\n") == EXPECTED
