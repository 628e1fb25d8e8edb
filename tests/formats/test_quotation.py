"""A sentence is quoted alike from every form of file, and from every kind of object."""

import io
import sys
from types import SimpleNamespace

import conllu
import numpy as np
import pandas as pd
import pytest

from typoscope.core.errors import TyposcopeError
from typoscope.core.tags import TAGS
from typoscope.formats import fields
from typoscope.formats.tagged.conllu import read_treebank
from typoscope.formats.tagged.objects import tagged_text_of, treebank_of
from typoscope.formats.tagged.text import read_tagged_text

TREES = [
    [("the", "DET", 2, "det"), (f"cat{n}", "NOUN", 3, "nsubj"), ("sleeps", "VERB", 0, "root")]
    + [("and/or", "CCONJ", 5, "cc"), (f"rêve{n}", "VERB", 3, "conj")] * (n % 2)
    + [(".", "PUNCT", 3, "punct")]
    for n in range(150)
]
WORDS, TAGGED = ([[word[part] for word in tree] for tree in TREES] for part in (0, 1))
PAIRS = [[word[:2] for word in tree] for tree in TREES]
SLASHED = [" ".join(map("/".join, pairs)) for pairs in PAIRS]
BLOCKS = [
    "".join(f"{n}\t{w}\t_\t{t}\t_\t_\t{h}\t{r}\t_\t_\n" for n, (w, t, h, r) in enumerate(tree, 1))
    + "\n"
    for tree in TREES
]
FRAME = pd.DataFrame(
    [(s, n, *word) for s, tree in enumerate(TREES) for n, word in enumerate(tree, 1)],
    columns=["sentence_id", "id", "form", "upos", "head", "deprel"],
)


def vertical(line):
    return "".join("".join(line.format(*pair) for pair in pairs) + "\n" for pairs in PAIRS)


class SpacyDoc:
    """As much of spaCy's interface as is used."""

    def has_annotation(self, _):
        return True

    @property
    def sents(self):
        start = 0
        for tree in TREES:
            tokens = [
                SimpleNamespace(i=start + n, text=form, lemma_="", pos_=tag, morph="", dep_=label)
                for n, (form, tag, _, label) in enumerate(tree)
            ]
            for token, (_, _, head, _) in zip(tokens, tree, strict=True):
                token.head = tokens[head - 1] if head else token
            start += len(tree)
            yield tokens


def stanza_document():
    def word(*values):
        keys = "id", "text", "upos", "head", "deprel"
        return SimpleNamespace(to_dict=lambda: dict(zip(keys, values, strict=True)))

    sentences = ([word(n, *parts) for n, parts in enumerate(tree, 1)] for tree in TREES)
    return SimpleNamespace(sentences=[SimpleNamespace(words=words) for words in sentences])


def require_quoted(text, expected):
    assert [TAGS[tag] for tag in text.corpus.tags] == [tag for tags in TAGGED for tag in tags]
    assert [text.words(number) for number in range(text.corpus.sentences)] == expected


FILES = {
    "conllu": ("".join(BLOCKS), WORDS),
    "slashes": ("\n".join(SLASHED), WORDS),
    "white space": ("\n".join(line.replace(" ", "  /SPACE ", 1) for line in SLASHED), WORDS),
    "tags": ("\n".join(map(" ".join, TAGGED)), TAGGED),
    "word and tag": (vertical("{0}\t{1}\n"), WORDS),
    "tag and word": (vertical("{1} {0}\n"), WORDS),
    "a token a line": (vertical("{0}/{1}\n"), WORDS),
    "a tag a line": (vertical("{1}\n"), TAGGED),
    "table": (FRAME.to_csv(), WORDS),
    "table of tags": (FRAME[["sentence_id", "upos", "deprel"]].to_csv(), TAGGED),
    "lists": (pd.DataFrame({"tokens": WORDS, "upos": TAGGED}).to_csv(), WORDS),
    "lists of pairs": (pd.DataFrame({"tagged": PAIRS}).to_csv(), WORDS),
    "lists of tags": (pd.DataFrame({"upos": TAGGED}).to_csv(), TAGGED),
}


@pytest.mark.parametrize("form", FILES)
def test_standard_input_is_quoted_across_blocks(form, monkeypatch):
    content, expected = FILES[form]
    monkeypatch.setattr(fields, "_BLOCK_BYTES", 1500)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(content.encode())))
    require_quoted(read_tagged_text("-"), expected)


def test_sentences_are_numbered_through_several_files(tmp_path):
    (tmp_path / "a").write_text("".join(BLOCKS[:70]))
    (tmp_path / "b").write_text("\n".join(SLASHED[70:]))
    require_quoted(read_tagged_text(tmp_path / "a", tmp_path / "b"), WORDS)


PARSED = {
    "CoNLL-U sentences": lambda: iter(BLOCKS),
    "open file": lambda: io.StringIO("".join(BLOCKS)),
    "TokenLists": lambda: conllu.parse("1-2\tthecat" + "\t_" * 8 + "\n" + "".join(BLOCKS)),
    "data frame": lambda: FRAME,
    "indexed frame": lambda: FRAME.set_index(["sentence_id", "id"]).astype({"head": float}),
    "spaCy": SpacyDoc,
    "Stanza": stanza_document,
}
TAGS_ALONE = {
    "tags": (TAGGED, TAGGED),
    "pairs": ([[], *([(" ", "SPACE"), *pairs] for pairs in PAIRS)], WORDS),
    "slashes": (SLASHED, WORDS),
    "series": (pd.Series(PAIRS), WORDS),
    "arrays": (pd.DataFrame({"words": WORDS, "tags": map(np.array, TAGGED)}), WORDS),
}


@pytest.mark.parametrize("kind", PARSED)
def test_an_object_gives_the_trees_and_words_of_its_file(kind, tmp_path):
    (file := tmp_path / "trees.conllu").write_text("".join(BLOCKS))
    assert treebank_of(PARSED[kind](), "corpus 1").digest == read_treebank(file).digest
    require_quoted(tagged_text_of(PARSED[kind](), "corpus 1"), WORDS)


@pytest.mark.parametrize("kind", TAGS_ALONE)
def test_tags_alone_are_a_corpus_and_no_treebank(kind):
    text, expected = TAGS_ALONE[kind]
    require_quoted(tagged_text_of(text, "corpus 1"), expected)
    with pytest.raises(TyposcopeError, match=r"corpus 1 has no (trees|column id)"):
        treebank_of(text, "corpus 1")


def test_an_object_meets_the_checks_of_a_file():
    with pytest.raises(TyposcopeError, match=r"corpus 1:2: word 1 is its own head"):
        treebank_of(FRAME.assign(head=1), "corpus 1")
    with pytest.raises(TyposcopeError, match=r"corpus 1:3: found the tags NN"):
        tagged_text_of(FRAME.replace("NOUN", "NN"), "corpus 1")
    with pytest.raises(TyposcopeError, match="corpus 1: no sentences"):
        tagged_text_of([], "corpus 1")
    with pytest.raises(TyposcopeError, match="not a dict"):
        tagged_text_of({"deu": TAGGED}, "corpus 1")
