"""Tag maps, and tagged corpora read through them."""

import gzip

import pytest

from typoscope import TyposcopeError
from typoscope.core.tags import TAGS
from typoscope.formats.retagging import with_universal_tags
from typoscope.formats.tag_maps import TagMap, read_tag_map
from typoscope.formats.tagged.text import read_corpus

PENN = {"DT": "DET", "NN": "NOUN", "PRP$": "PRON", "VBZ": "VERB", ",": "PUNCT", "#": "SYM"}
SENTENCES = [
    [("The", "DT"), ("and/or", "NN"), (",", ","), ("DT", "NN"), ("is", "VBZ")],
    [("Its", "PRP$"), ("cat", "NN"), ("is", "VBZ")],
] * 3


def table(row, header=""):
    sentences = ("".join(row(n, *word) + "\n" for n, word in enumerate(s, 1)) for s in SENTENCES)
    return header + "\n".join(sentences)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("map.txt", "# Penn to UD\n" + "".join(f"{a}  {b.lower()}\n" for a, b in PENN.items())),
        ("map.tsv", "\ufeffxpos\tupos\r\n" + "".join(f"{a}\t{b}\r\n" for a, b in PENN.items())),
        ("map.csv", "".join(f'"{a}";"{b}";\n' for a, b in PENN.items()) + ";;\n"),
        ("map.csv", "".join(f"{a},{b}\n" for a, b in PENN.items())),
        ("map.yaml", "".join(f"'{a}': {b}\n" for a, b in PENN.items())),
        ("map.yml", "".join(f"{b}: ['{a}']\n" for a, b in PENN.items())),
        ("map.json", str(PENN).replace("'", '"').replace(', "', ',\n\t"')),
    ],
)
def test_every_way_of_writing_a_map_gives_the_same_one(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read_tag_map(tmp_path / name) == read_tag_map(PENN) == TagMap(PENN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("n NUON\n", r"map:1: 'n' is given 'NUON', which is no universal tag"),
        ("n NOUN\nv\n", "map:2: expected a word class"),
        ("n NOUN\nn VERB\n", "map:2: 'n' is given both NOUN and VERB"),
        ("\n", "it is empty"),
    ],
)
def test_a_mistake_in_a_map_is_named(tmp_path, content, message):
    (tmp_path / "map").write_text(content)
    with pytest.raises(TyposcopeError, match=message):
        read_tag_map(tmp_path / "map")


def test_common_classes_need_no_map_and_yield_to_one():
    expected = {
        "n": "NOUN", "Vt": "VERB", "postp": "ADP", "dem": "DET", "adj.": "ADJ", "nprop": "PROPN",
        "Proper Noun": "PROPN", "Intransitive verb": "VERB", "Auxiliary verb": "AUX",
        "sustantivo": "NOUN", "préposition": "ADP", "n:Any": "NOUN", "v>adv": "ADV", "v.a": "VERB",
        "Subordinating connective": "SCONJ", "pp": None, "srel": None,
    }  # fmt: skip
    assert {name: TagMap().tag_of_name(name) for name in expected} == expected
    assert read_tag_map({"N": "PROPN"}).tag_of_name("n") == "PROPN"


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(" ".join(f"{word}/{tag}" for word, tag in s) for s in SENTENCES),
        "\r\n".join(" ".join(f"{word}_{tag}" for word, tag in s) for s in SENTENCES),
        "\n".join(" ".join(tag for _, tag in s) for s in SENTENCES),
        table(lambda _, word, tag: f"{word}\t{tag}"),
        table(lambda _, word, tag: f"{word} {tag} O", "-DOCSTART- -X- O\n\n"),
        table(lambda n, word, tag: f'{n},"{word}","{tag}"', "id,word,pos\n"),
        table(lambda n, word, tag: f"{n}\t{word}\t_\t_\t{tag}" + "\t_" * 5, "# text = NN\n"),
        table(lambda n, word, tag: f"{n}\t{word}\t_\tX\t{tag}" + "\t_" * 5),
        table(lambda n, word, tag: f"{n}\t{word}\t_\t{tag}\t_" + "\t_" * 5),
    ],
    ids=range(9),
)
def test_a_tagged_corpus_is_read_through_a_map(tmp_path, content):
    (file := tmp_path / "corpus.gz").write_bytes(gzip.compress(content.encode()))
    retagged = with_universal_tags(file, TagMap(PENN))
    corpus = read_corpus(retagged)
    assert [TAGS[tag] for tag in corpus.tags] == [PENN[tag] for s in SENTENCES for _, tag in s]
    assert corpus.lengths.tolist() == [5, 3] * 3
    assert (b"DT" in retagged.content) == ("The" in content)  # A word spelt like a tag stays.


def test_unknown_tags_are_listed_by_frequency(tmp_path):
    (file := tmp_path / "a.txt").write_text("a/DT b/JJ c/NN\nd/RB e/NN f/RB g/VBZ\n")
    with pytest.raises(TyposcopeError, match=r"word classes RB \(2\), JJ \(1\)\. Give --tag-map"):
        with_universal_tags(file, TagMap(PENN))
    file.write_text("Some plain words here.\n")
    with pytest.raises(TyposcopeError, match="few of its tags"):
        with_universal_tags(file, TagMap(PENN))
