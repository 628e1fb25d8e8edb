import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import conllu_text
from typoscope import TyposcopeError
from typoscope.core.corpus import Corpus
from typoscope.core.tags import TAGS
from typoscope.formats import fields
from typoscope.formats.tagged.text import read_corpus

words = st.tuples(
    st.sampled_from(["cat", "1", "1/2", "/", "#", "#a", "é", "NOUN"]), st.sampled_from(TAGS)
)
texts = st.lists(st.lists(words, min_size=1, max_size=5), max_size=4).map(
    lambda rest: [[("a", "DET"), ("b", "NOUN")], *rest]
)


def lines(text, word, between, after):
    return "".join(
        between.join(word.format(*pair) for pair in sentence) + after for sentence in text
    )


FORMS = {
    "CoNLL-U": lambda text: conllu_text([[(tag, "_", "_") for _, tag in pairs] for pairs in text]),
    "tags": lambda text: lines(text, "{1}", " ", "\n"),
    "untidy tags": lambda text: "\ufeff# a note\n" + lines(text, "{1}", "  ", " \r\n\r\n").lower(),
    "slashes": lambda text: lines(text, "{0}/{1}", " ", "\n").rstrip(),
    "slashes and space tokens": lambda text: lines(text, "{0}/{1}", " /SPACE ", "\n"),
    "a word a line": lambda text: lines(text, "{0}\t{1}", "\n", "\n\n"),
    "with comments": lambda text: lines(text, "{0}\t{1}", "\r\n", "\r\n \r\n# text = a/b\r\n"),
    "after a space": lambda text: lines(text, "{0} {1} ", "\n", "\n\n# text = a b\n"),
    "numbered": lambda text: lines(text, "1\t{0}\t{1}", "\n", "\n\n"),
    "with a header": lambda text: "Word\tUPOS\n" + lines(text, "{0}\t{1}", "\n", "\n\n"),
    "a spreadsheet": lambda text: "word,tag\r\n" + lines(text, "{0},{1}", "\r\n", "\r\n,\r\n"),
    "quoted": lambda text: '"word","tag"\n' + lines(text, '"{0}","{1}"', "\n", '\n"",""\n'),
    "with semicolons": lambda text: lines(text, "{0};{1}", "\n", "\n;\n"),
    "a tag a line": lambda text: lines(text, "{1}", "\n", "\n\n\n"),
}


@pytest.mark.parametrize("form", FORMS)
@given(text=texts, block_bytes=st.sampled_from([5, 2**21]))
def test_every_form_gives_the_same_corpus(tmp_path_factory, form, text, block_bytes):
    file = tmp_path_factory.mktemp("tagged") / "a.txt"
    file.write_bytes(FORMS[form](text).encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fields, "_BLOCK_BYTES", block_bytes)
        read = read_corpus(file, file)
    expected = Corpus.from_tags([[tag for _, tag in sentence] for sentence in text] * 2)
    assert (read.tags.tolist(), read.starts.tolist()) == (
        expected.tags.tolist(),
        expected.starts.tolist(),
    )


@pytest.mark.parametrize("text", ["a DET\n10 000 NUM\nb NOUN\n", 'a,DET\n"1,5",NUM\nb,NOUN\n'])
def test_a_word_may_hold_the_separator(tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    assert [TAGS[tag] for tag in read_corpus(tmp_path / "a.txt").tags] == ["DET", "NUM", "NOUN"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("the/DET cat/NOUN\nthe/DT cat/NN\n", ":2: found the tags DT, NN, .*UDPipe"),
        ("The cat sleeps .\n", ":1: found the tags The, cat"),
        ("the\tDET\ncat\tNN\n", ":2: found the tags NN"),
        ("the\tDET\ncat\t\n", ":2: this word has no tag"),
        ("a,DET\nb,NN\nc,VERB\n", ":2: found the tags NN,"),
        ("the\tDET\n#\tNN\n", ":2: found the tags NN"),
        ("", ": no sentences"),
    ],
)
def test_text_without_universal_tags_is_refused(tmp_path, text, message):
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(TyposcopeError, match=r"a\.txt" + message):
        read_corpus(tmp_path / "a.txt")
