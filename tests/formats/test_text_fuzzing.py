"""Whatever is done to untagged or glossed text, it gives a result or a message."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glossed_samples import CONLLU, SAMPLES
from typoscope import TyposcopeError
from typoscope.formats.glossed.read import is_glossed, read_glossed
from typoscope.formats.parallel.read import read_parallel, read_plain
from typoscope.formats.retagging import with_universal_tags
from typoscope.formats.tag_maps import TagMap, read_tag_map
from typoscope.text.glosses import gloss_evidence

PARALLEL = {
    "lines.txt": "a b\n<range>\n\nc\n",
    "rows.csv": 'id,text,english\n1,"a, b",c\n2,d,e\n',
    "verses.tsv": "MRK 1:1-2\ta\nMRK 1:3\t<range>\n41001005\tb\n",
    "book.usfm": "\\id MRK\n\\c 1\n\\s a\n\\v 1-2 \\w b|c\\w*\\f + d\\f*\n\\q1\n\\v 3 e\n",
    "bible.xml": '<cesDoc><seg id="b.MAR.1.1">a</seg><seg id="b.MAR.1.2">b</seg></cesDoc>',
    "udhr.xml": '<udhr><article number="1"><para>a</para><para>b c</para></article></udhr>',
    "trees.conllu": CONLLU,
}
TAGGED = {"a.txt": "a/DT b/NN\n", "a.csv": 'word,tag\n"a",DT\nb,NN\n', "a.conllu": CONLLU}
MAPS = {"map.csv": 'tag,upos\n"n",NOUN\nv,VERB\n', "map.yaml": "n: NOUN\nVERB: [v, vt]\n"}
SCRAPS = [*'\n\r\t ,;"-=.#\\*<>/|0_\0é', "\n\n", "<range>", "\\v ", "9" * 5000, "&a;", "٣", "²"]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(["", *SCRAPS])), max_size=4
)


@pytest.fixture(scope="module")
def damaged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("damaged")

    def damaged(name, text, edits):
        for where, cut, scrap in edits:
            start = int(where * len(text))
            text = text[:start] + scrap + text[start + cut :]
        (folder / name).write_text(text)
        return folder / name

    return damaged


@settings(max_examples=200)
@given(st.sampled_from(list(PARALLEL)), EDITS)
def test_parallel_text(damaged, name, edits):
    file, whole = damaged(name, PARALLEL[name], edits), damaged(f"whole-{name}", PARALLEL[name], [])
    with suppress(TyposcopeError):
        assert all(read_plain(file))
        for parallel in (read_parallel(file, whole), read_parallel(whole, file)):
            assert len(parallel) == len(parallel.texts) == len(parallel.translations)
            assert all(parallel.texts + parallel.translations)


@settings(max_examples=200)
@given(st.sampled_from(list(SAMPLES)), EDITS)
def test_glossed_text(damaged, name, edits):
    is_glossed(file := damaged(name, SAMPLES[name], edits))
    with suppress(TyposcopeError):
        text = read_glossed(file)
        assert all(word.morphemes for sentence in text.sentences for word in sentence.words)
        assert gloss_evidence(text).words


@settings(max_examples=100)
@given(st.sampled_from([*MAPS, *TAGGED]), EDITS)
def test_tag_maps_and_retagging(damaged, name, edits):
    file = damaged(name, (MAPS | TAGGED)[name], edits)
    with suppress(TyposcopeError):
        if name in MAPS:
            assert read_tag_map(file).entries
        else:
            assert with_universal_tags(file, TagMap({"DT": "DET", "_": "X"})).content
