import io

import pytest

from typoscope.core.errors import TyposcopeError
from typoscope.text.analysis import Analysis, Feature

FRENCH = """\
# sent_id = first
1-2 Du _ _ _ _ _ _ _ _
1 De de ADP _ _ 3 case _ _
2 le le DET _ _ 3 det _ _
3 pain pain NOUN _ _ 0 root _ SpaceAfter=No
3.1 est être AUX _ _ _ _ _ _
4 . . PUNCT _ _ 3 punct _ _

1 Ces ce DET _ Number=Plur|PronType=Dem 2 det _ _
2 Chats _ NOUN _ Number=Plur 0 root _ _
"""


@pytest.fixture
def french(tmp_path):
    lines = (line if "#" in line else line.replace(" ", "\t") for line in FRENCH.split("\n"))
    (tmp_path / "fr.conllu").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    return tmp_path / "fr.conllu"


def test_each_sentence_of_conllu_is_a_segment(french):
    analysis = Analysis.from_conllu(french, french)
    assert analysis.ids == ["first", ""] * 2
    assert analysis.texts == ["Du pain.", "Ces Chats"] * 2
    assert analysis.segment_of_word().tolist() == [0, 0, 0, 0, 1, 1, 2, 2, 2, 2, 3, 3]
    assert analysis.lemmas[:6] == ["de", "le", "pain", ".", "ce", "chats"]
    assert analysis.has(Feature.PLURAL)[:6].tolist() == [False] * 4 + [True] * 2


def test_the_words_of_a_multiword_token_share_its_span(french):
    analysis = Analysis.from_conllu(french)
    assert analysis.forms[:3] == ["De", "le", "pain"]
    assert analysis.spans.tolist() == [[0, 2], [0, 2], [3, 7], [7, 8], [0, 3], [4, 9]]


def test_a_pipe_is_refused(french, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(french.read_bytes())))
    with pytest.raises(TyposcopeError, match="as a file"):
        Analysis.from_conllu("-")
