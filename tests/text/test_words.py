import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from typoscope.text.words import fold, split_words


def written(*texts):
    words = split_words(texts)
    return [
        texts[s][start:end] for s, (start, end) in zip(words.segments, words.spans, strict=True)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mag-aral ka, 3.5 na!", "Mag-aral|ka|,|3.5|na|!"),
        ("ri' k'o ru'", "ri'|k'o|ru'"),
        ("'It isn't so,' he said", "'|It|isn't|so|,|'|he|said"),
        ("ọ̀rọ̀ ma˥˩ tsa²¹", "ọ̀rọ̀|ma˥˩|tsa²¹"),
        ("हिन्दी भाषा।", "हिन्दी|भाषा|।"),
        ("የሰው፡ልጅ፡ሁሉ።", "የሰው|ልጅ|ሁሉ|።"),
        ("བོད་སྐད།", "བོད|སྐད|།"),
        ("می\u200cروم خانه", "می\u200cروم|خانه"),
        ("バチカン市の800人", "バチカン|市|の|800|人"),
        ("ខ្ញុំ\u200bទៅ", "ខ្ញុំ|ទៅ"),
        ("അവൻ \u200c \u00ad വന്നു", "അവൻ|വന്നു"),
        ("ไปมา", "ไป|มา"),
    ],
)
def test_words_of_many_scripts(text, expected):
    assert written(text) == expected.split("|")


def test_composed_and_decomposed_text_have_the_same_words():
    text = "Tiếng Việt 한국어 がっこう É. Zola écrit. Ça va."
    composed, decomposed = (split_words([unicodedata.normalize(f, text)]) for f in ("NFC", "NFD"))
    assert composed.vocabulary == decomposed.vocabulary
    assert composed.types.tolist() == decomposed.types.tolist()
    assert composed.sentence_starts.tolist() == decomposed.sentence_starts.tolist()


def test_characters_that_keep_together_are_one_word():
    assert written("我爱北京", "北京很大", "去北京吗", "在北京住").count("北京") == 4


def test_sentences_end_at_stops_but_not_at_abbreviations():
    texts = ['Dr. Ng said "Come." Then, e.g. now? 好。走', "", "Yes"]
    words, starts = written(*texts), split_words(texts).sentence_starts
    sentences = ["".join(words[start:end]) for start, end in pairwise(starts)]
    assert sentences == ['Dr.Ngsaid"Come."', "Then,e.g.now?", "好。", "走", "Yes"]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.text() | st.text("北京の。.'a \n\u0301ไป"), max_size=4))
def test_spans_give_back_the_words_and_lose_no_letter(texts):
    words, found = split_words(texts), written(*texts)
    assert [words.vocabulary[number] for number in words.types] == [fold(word) for word in found]
    assert list(filter(str.isalpha, "".join(found))) == list(filter(str.isalpha, "".join(texts)))
