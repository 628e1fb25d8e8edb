"""Glossed text reads alike in every format, and is told from tagged text."""

import gzip
import json
import os

import pytest

from glossed_samples import CONLLU, EXAMPLES, SAMPLES, SIGMORPHON, eaf
from typoscope import TyposcopeError
from typoscope.formats.glossed.read import is_glossed, read_glossed

EXPECTED = [
    (
        "Kanaku mirodu tapena.",
        "The dog slept in the house.",
        [("kana", "ku"), ("miro", "du"), ("ta", "pena")],
        ["dog-ERG", "house=LOC", "PST-sleep"],
    ),
    ("Ñu sela.", "I climb.", [("ñu",), ("sela",)], ["1SG", "go.up"]),
]
EMPTY = "\t_" * 7 + "\t"  # the columns between FORM and MISC
SAVED = {
    "clean": lambda text: text.encode(),
    "windows": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
    "decomposed": lambda text: text.replace("ñ", "n\u0303").replace("Ñ", "N\u0303").encode(),
}


def summary(text):
    return [
        (
            sentence.text,
            sentence.translation,
            [tuple(morpheme.form for morpheme in word.morphemes) for word in sentence.words],
            [word.gloss for word in sentence.words],
        )
        for sentence in text.sentences
    ]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "text").write_text(content)
        return read_glossed(tmp_path / "text", **options)

    return read


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_gives_the_same_text(tmp_path, name, saved):
    (file := tmp_path / "renamed.gz").write_bytes(gzip.compress(SAVED[saved](SAMPLES[name])))
    assert is_glossed(file)
    assert is_glossed(tmp_path)
    assert summary(read_glossed(file)) == summary(read_glossed(tmp_path)) == EXPECTED


@pytest.mark.parametrize("name", [name for name in SAMPLES if "sfx" in SAMPLES[name]])
def test_word_classes_stay_with_their_morphemes(read, name):
    words = read(SAMPLES[name]).sentences[0].words
    classes = [[morpheme.word_class for morpheme in word.morphemes] for word in words]
    assert classes == [["n", "sfx"], ["n", "post"], ["pfx", "v"]]


@pytest.mark.parametrize(
    "lines",
    [
        "\\mb ñañañu -ka  sela   mi\n\\ge old man   -ERG go up  \n",  # padded to bytes
        "\\mb ñañañu  -ka  sela  mi\n\\ge old man -ERG go up\n",
        "\\m  ñañañu  -ka  sela  mi\n\\ge old man -ERG go up\n",
        "\\mb ñañañu  -ka  sela  mi\n\\g old.man -ERG go.up ***\n",
    ],
)
def test_toolbox_columns_match_glosses_with_spaces_and_gaps(read, lines):
    glosses = [word.gloss.replace(" ", ".") for word in read(lines).sentences[0].words]
    assert glosses == ["old.man-ERG", "go.up", ""]


@pytest.mark.parametrize(
    "content",
    [
        "\\tx kanaku sela\n\\mb kana - ku  sela\n\\ge old.dog - ERG go.up\n",
        "\\mb\tkana\t-ku\tsela\n\\ge\told dog\t-ERG\tgo up\n",
        "\\mb kana\u2013ku sela\n\\ge old.dog\u2013ᴇʀɢ go.up\n",
        "\\block 1\n\\mb kana -ku\n\\ge old.dog -ERG\n\n\\mb sela\n\\ge go.up\n",
        "\\ref 1\n\\tx Not yet glossed.\n\n" * 3000 + "\\mb kana-ku sela\n\\ge old.dog-ERG go.up\n",
        "1.\tkana-ku\tsela\n\told.dog-ᴇʀɢ\tgo.up\n2.\t*sela kana-ku\n\tgo.up old.dog-ERG\n",
        "Kanaku sela\nkana-ku sela\nold.dog-ERG go.up\n",
        "ID\tAnalyzed_Word\tGloss" + "\tx" * 7 + "\n1\tkana-ku sela\told.dog-ERG go.up" + "\t" * 7,
        *(
            f"1\tkanaku{EMPTY}{key}old.dog-ERG\n2\tsela{EMPTY}SpaceAfter=No|{key}go.up\n"
            for key in ("gloss[pt]=", "Gloss_es=otro|Gloss_en=", "LMSeg:a|")
        ),
        f"1\tkanaku{EMPTY}MGloss=[old-dog][ERG]\n2\tsela{EMPTY}Gloss=[go-up]\n",
    ],
    ids=lambda content: "",
)
def test_glosses_as_people_keep_them(read, tmp_path, content):
    (sentence,) = read(content).sentences
    assert [word.gloss.replace(" ", ".") for word in sentence.words] == ["old.dog-ERG", "go.up"]
    assert is_glossed(tmp_path / "text")


def test_a_folders_files_that_are_not_yet_glossed_are_left_out(tmp_path, caplog):
    (tmp_path / "a.eaf").write_text(eaf("tx", "ft", "mot", "mb", "notes", "rx"))
    (tmp_path / "b.txt").write_text("\\ref 1\n\\tx kana\n")
    (tmp_path / "c.txt").write_text(SIGMORPHON)
    assert summary(read_glossed(tmp_path)) == EXPECTED
    assert caplog.text.count("This file is left out") == 2


@pytest.mark.parametrize("name", ["text.flextext", "flex.eaf"])
def test_xml_expands_no_entity_and_opens_no_other_file(read, tmp_path, name):
    def with_doctype(rest):
        return SAMPLES[name].replace("\n", f"\n<!DOCTYPE d {rest}>", 1)

    (dtd := tmp_path / "outside.dtd").write_text('<!ENTITY e "dog">')
    doubling = "".join(f'<!ENTITY e{n + 1} "&e{n};&e{n};">' for n in range(30))
    outside = with_doctype(f'SYSTEM "{dtd}"')
    assert summary(read(outside)) == EXPECTED
    for content in (with_doctype(f"[{doubling}]"), outside.replace(">dog<", ">&e;<")):
        with pytest.raises(TyposcopeError, match="does not expand"):
            read(content)
        assert is_glossed(tmp_path / "text")


def test_a_sentence_whose_lines_differ_is_left_out_and_counted(read, caplog):
    broken = "\n\\t a b c\n\\g one two\n"
    assert summary(read(SIGMORPHON + broken)) == EXPECTED
    assert "in 1 of 3 sentences, the glosses cannot be matched" in caplog.text
    with pytest.raises(TyposcopeError, match="in 3 of 5 sentences"):
        read(SIGMORPHON + broken * 3)


def test_cells_for_what_is_not_said_are_no_words(read):
    words = read("\\m # 0 sela %\n\\g # 0_man go %\n").sentences[0].words
    assert [word.gloss for word in words] == ["go"]


def test_a_cldf_data_set_is_read_by_its_metadata(tmp_path):
    terms = ["id", "languageReference", "primaryText", "analyzedWord", "gloss", "translatedText"]
    columns = [
        {
            "name": name,
            "propertyUrl": f"http://cldf.clld.org/v1.0/terms.rdf#{term}",
            "separator": "|",
        }
        for name, term in zip("abcdef", terms, strict=True)
    ]
    table = {
        "url": "utterances.csv",
        "dc:conformsTo": "http://cldf.clld.org/v1.0/terms.rdf#ExampleTable",
        "tableSchema": {"columns": columns},
    }
    (folder := tmp_path / "cldf").mkdir()
    (folder / "TextCorpus-metadata.json").write_text(json.dumps({"tables": [table]}))
    rows = EXAMPLES.partition("\n")[2].replace("\t", "|").replace("\\t", "|")
    (folder / "utterances.csv").write_text("a,b,c,d,e,f\n" + rows)
    for place in (tmp_path, folder, folder / "TextCorpus-metadata.json"):
        assert is_glossed(place)
        assert summary(read_glossed(place)) == EXPECTED


def test_examples_in_several_languages_are_not_mixed(read):
    mixed = EXAMPLES.replace("2,a,", "2,b,")
    with pytest.raises(TyposcopeError, match=r"Language_ID a \(1\), b \(1\)"):
        read(mixed)
    assert summary(read(mixed, language="b")) == EXPECTED[1:]


def test_a_treebanks_annotation_is_never_read(read):
    annotated = CONLLU.replace(EMPTY, "\tlemma\tNOUN\tNN\tCase=Gen\t0\troot\t_\t")
    assert annotated != CONLLU
    assert read(annotated) == read(CONLLU)


@pytest.mark.parametrize(
    "content",
    [
        CONLLU.replace(EMPTY, "\t_\tNOUN\t_\t_\t_\t_\t_\t"),
        CONLLU.replace(EMPTY, "\t_\t_\tNN\t_\t_\t_\t_\t"),
        "word,gloss,upos\nkana,dog,NOUN\n",
        "\\t/SYM a/DET\n\\g/SYM cat/NOUN\n",
        "\\t\tSYM\n\\g\tSYM\n" + "cat\tNOUN\n" * 20,
        "\\id MRK\n\\c 1\n\\p\n\\v 1 a\n\\m b\n",
        "\\lx kana\n\\ps n\n\\ge dog\n\\mr kana\n",
        "in/ADP U.S./PROPN\nanti-US/ADJ man/NOUN\n",
        "well-read\tADJ\nanti-US\tADJ\n",
        "the cat\nDET NOUN\n'A cat.'\n",
        "<text>\n<s>\ncat\tNOUN\n</s>\n",
        "",
    ],
)
def test_other_files_are_not_taken_for_glossed_text(tmp_path, content):
    (tmp_path / "a.txt").write_text(content)
    assert not is_glossed(tmp_path / "a.txt")
    assert not is_glossed(tmp_path)


def test_a_treebank_that_keeps_its_glossed_source_is_a_treebank(tmp_path):
    (tmp_path / "source.flextext").write_text(SAMPLES["text.flextext"])
    (tmp_path / "xx-ud-test.conllu").write_text("1\ta\t_\tNOUN" + "\t_" * 6 + "\n")
    assert not is_glossed(tmp_path)


def test_recognising_leaves_pipes_and_missing_files_to_the_reader(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert not any(map(is_glossed, ["-", tmp_path / "pipe", tmp_path / "missing"]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (eaf("tx", "ft", "mot", "mb", "sens", "rx"), "no tier of glosses among .*sens@0"),
        ("\\t a b\n\\g *** ***\n", "no sentence has glosses"),
        ("\\tx a b\n\\sens c d\n", r"no line of glosses among \\sens, \\tx"),
        ("Plain text.\n", "not glossed text"),
        (SAMPLES["text.flextext"][:-20], ":2: not valid XML"),
        ("\\m" + " a" * 5001 + "\n\\g" + " b" * 5001, "over the limit of 5,000 words"),
    ],
    ids=range(6),
)
def test_a_mistake_is_named(read, content, message):
    with pytest.raises(TyposcopeError, match=message):
        read(content)


def test_a_published_corpus_reads_alike_from_elan_and_from_cldf(reference):
    if not (folder := reference / "glossed/multicast-sanzhi/cldf").exists():
        pytest.skip("TYPOSCOPE_REFERENCE has no glossed/multicast-sanzhi")
    elan, cldf = read_glossed(folder / "media"), read_glossed(folder)
    assert len(elan.sentences) > 400
    assert [sentence[2:] for sentence in summary(elan)] == [x[2:] for x in summary(cldf)]
