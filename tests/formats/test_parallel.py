"""A text and its translation, in every format and in mixed ones."""

import gzip
import io
import sys

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from typoscope import TyposcopeError
from typoscope.formats import documents
from typoscope.formats.parallel.lengths import pair_by_length
from typoscope.formats.parallel.read import read_parallel, read_plain

GERMAN = ["Der Hund schläft.", '"Komm", sagte sie; ich kam.', "Es regnet."]
ENGLISH = ["The dog sleeps.", '"Come", she said; I came.', "It rains."]
USFM = r"""\id MRK A test
\h Mark
\mt1 The Book
\ip An introduction.
\c 1
\s1 A heading \f + \ft with a note\f*
\r (Luke 1:1)
\p
\v 1 The \w dog|lemma="dog" strong="G1"\w* sleeps\f + \fr 1:1 \ft Or \fq dozes\fq*.\f*.
\v 2-3 \wj "Come", \+w she|x\+w* said;\wj* \x - \xo 1:2 \xt Gen 1:1\x*
\s1 Another heading
\q1 I \qt-s |who="me"\*came\qt-e\*.
\c 2
\d A title
\q2 \v 1a It~\fig A picture|src="a.png"\fig*
\v 1b \va 2\va* rains.
"""


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (file := tmp_path / name).parent.mkdir(exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    return write


def pairs(parallel):
    return list(zip(parallel.texts, parallel.translations, strict=True))


def bible(verses):
    segments = "".join(f'<seg id="b.{key}">\n\t{text}\n</seg>' for key, text in verses.items())
    return f'<?xml version="1.0" ?><cesDoc><text><body>{segments}</body></text></cesDoc>'


def declaration(*articles):
    parts = (
        f'<article number="{number}"><title>Title</title><orderedlist>'
        + "".join(f"<listitem><para>{text}</para></listitem>" for text in paragraphs)
        + "</orderedlist></article>"
        for number, paragraphs in enumerate(articles, start=1)
    )
    return f'<udhr xmlns="http://efele.net/udhr"><note><para>N</para></note>{"".join(parts)}</udhr>'


def conllu(sentences, ids):
    return "".join(
        f"# sent_id = {key}\n"
        + "".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(text.split(), start=1))
        + "\n"
        for key, text in zip(ids, sentences, strict=True)
    )


def quoted(text):
    return '"' + text.replace('"', '""') + '"'


LINES = "\n".join(GERMAN)
ROWS = [f"s{number},{quoted(text)}" for number, text in enumerate(GERMAN)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", LINES),
        ("a.txt", LINES + "\n\n\n"),
        ("a.txt", "\ufeff" + LINES.replace("\n", " \r\n")),
        ("a.txt", LINES.replace("\n", "\r").replace("ä", "a\u0308").replace("Es ", "Es\u2028")),
        ("a.txt.gz", gzip.compress(LINES.encode())),
        ("a.tsv", "\n".join(f"s{number}\t{text}" for number, text in enumerate(GERMAN))),
        ("a.csv", "\n".join(ROWS)),
        ("a.csv", "\n".join(["My corpus,", "", "ID,German", *ROWS, ","])),
        ("a.txt", "\n".join([",id,text", *(f"{n},{row}" for n, row in enumerate(ROWS))])),
        ("a.csv", "\n".join(["text", *map(quoted, GERMAN)])),
        ("a.conllu", conllu(GERMAN, ["s0", "s1", "s2"])),
        ("a.tsv", "\n".join(["text", *map(quoted, GERMAN)])),
        ("a.tsv", "\n".join(["Nr.\tSatz", *(f"s{n}\t{text}" for n, text in enumerate(GERMAN))])),
        ("a.tsv", "\n".join(f"s{number}\tde\t{text}\t2020" for number, text in enumerate(GERMAN))),
        ("a.csv", "\n".join(["source,id,German", *(f"web,{row}" for row in ROWS)])),
        ("a.txt", "".join(f"\\ref {n}\n\\tx {text}\n\n" for n, text in enumerate(GERMAN))),
    ],
)
def test_every_way_of_saving_a_text_gives_the_same_pairs(write, name, content):
    expected = list(zip(GERMAN, ENGLISH, strict=True))
    keyed = write("en.tsv", "\n".join(f"s{number}\t{text}" for number, text in enumerate(ENGLISH)))
    assert read_plain(write(name, content)) == GERMAN
    assert pairs(read_parallel(write(name, content), ENGLISH)) == expected
    assert pairs(read_parallel(write(name, content), keyed)) == expected


def test_standard_input_is_read(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(LINES.encode())))
    assert read_plain("-") == GERMAN


def test_sentences_that_look_like_headings_or_ids_stay_sentences(write):
    lines = ["No, source, text", "Line, please", "1984", "Chapter 1:2 was long.", "a\tb"]
    assert read_plain(write("a.txt", "\n".join(lines))) == [*lines[:-1], "a b"]


def test_blank_lines_and_ranges_keep_lines_in_step(write):
    text = write("a.txt", "a b\n<range>\n\nd\ne\nf\n\n")
    parallel = read_parallel(text, write("b.txt", "A\nB\nC\nD E\n<range>\n\nG\n"))
    assert pairs(parallel) == [("a b", "A B"), ("d e", "D E")]
    assert parallel.ids == ("1", "4")


def test_a_placeholder_is_as_good_as_blank():
    assert read_parallel(["a", "b", "[?]"], ["A", "...", "C"]).texts == ("a",)


def test_different_numbers_of_lines_are_both_named(write):
    with pytest.raises(TyposcopeError, match=r"a\.txt has 3 lines, but .*b\.txt has 2 lines"):
        read_parallel(write("a.txt", "a\nb\nc\n"), write("b.txt", "A\nB\n"))


def test_tables_are_joined_by_id_whatever_their_order(write):
    text = write("a.tsv", "index_id\tcategory\ttext\n7\tx\tsieben\n2\tx\tzwei\n5\tx\tfünf\n")
    parallel = read_parallel(text, write("b.csv", "id;text\n2;two\n9;nine\n7;seven\n5;NA\n"))
    assert (parallel.ids, pairs(parallel)) == (("7", "2"), [("sieben", "seven"), ("zwei", "two")])


def test_one_table_may_hold_both_sides(write):
    both = write("a.csv", "id,Sursilvan,English\n1,in tgaun,a dog\n")
    assert pairs(read_parallel(both, both)) == [("in tgaun", "a dog")]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{1}\t{2}\n"),
        ("", "{1} ||| {2}\n"),
        ("", "{0}\t{1}\t{2}\n"),
        ("", "{0}\t{1}\t9{0}\t{2}\n"),
        ("", "story {0}\t{1}\t{2}\n"),
        ("", "40N\t1\t{0}\t{1}\t{2}\n"),
        ("", "1 Corinthians 1:{0} {1}\t{2}\n"),
        ("German\tEnglish\n", "{1}\t{2}\n"),
        ("English\tGerman\n", "{2}\t{1}\n"),
        ("\tGerman\tEnglish\n", "{0}\t{1}\t{2}\n"),
        ("", "\\ref {0}\n\\tx {1}\n\\ft {2}\n\n"),
        ("", "\\t {1}\n\\m a-b\n\\g too many glosses\n\\l {2}\n\n"),
    ],
)
def test_a_file_with_both_sides_gives_each_without_the_other(write, header, row):
    expected = [(GERMAN[0], ENGLISH[0]), (GERMAN[2], ENGLISH[2])]
    rows = (row.format(number, *sides) for number, sides in enumerate(expected, start=1))
    both = write("a.txt", header + "".join(rows))
    assert pairs(read_parallel(both, both)) == expected
    assert read_plain(both) == GERMAN[::2]


def test_elan_needs_no_glosses_and_its_notes_are_no_text(write):
    def tier(name, text, attributes="", link=""):
        value = f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>"
        annotation = f'<ANNOTATION><A ANNOTATION_ID="{name}" {link}>{value}</A></ANNOTATION>'
        return f'<TIER TIER_ID="{name}" {attributes}>{annotation}</TIER>'

    tiers = (
        tier("Anna", GERMAN[0]),
        tier(
            "ft", ENGLISH[0], 'PARENT_REF="Anna" LINGUISTIC_TYPE_REF="t"', 'ANNOTATION_REF="Anna"'
        ),
        tier("notes", "A car passes."),
        '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="t" CONSTRAINTS="Symbolic_Association"/>',
    )
    both = write("a.eaf", f"<ANNOTATION_DOCUMENT>{''.join(tiers)}</ANNOTATION_DOCUMENT>")
    assert pairs(read_parallel(both, both)) == [(GERMAN[0], ENGLISH[0])]


def test_a_column_may_be_blank_at_the_top(write):
    rows = (f"{n}\tein Hund ({n})\t" + f"a dog ({n})" * (n >= 60) for n in range(100))
    both = write("a.tsv", "\n".join(rows))
    assert pairs(read_parallel(both, both))[0] == ("ein Hund (60)", "a dog (60)")


def test_a_folders_files_are_read_in_the_order_of_their_numbers(write):
    files = [write(f"book/ch{n}.txt", text) for n, text in zip((1, 2, 10), GERMAN, strict=True)]
    assert read_plain(files[0].parent) == GERMAN


def test_the_numbers_of_lines_are_no_words(write):
    numbered = "".join(f"{number}. {text}\n" for number, text in enumerate(GERMAN * 2))
    assert read_plain(write("a.txt", numbered)) == GERMAN * 2


def test_an_id_is_the_same_without_its_leading_zeros(write):
    parallel = read_parallel(write("a.tsv", "009\tneun\n010\tzehn\n"), {10: "ten", 9: "nine"})
    assert pairs(parallel) == [("neun", "nine"), ("zehn", "ten")]


def test_a_data_frame_is_read_as_a_table():
    frame = pd.DataFrame({"translation": ENGLISH, "German": GERMAN})
    assert pairs(read_parallel(frame, frame)) == list(zip(GERMAN, ENGLISH, strict=True))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id\ttext\n1\ta\n1\tb\n", r"a\.tsv:3: the ID '1' is on line 2 too"),
        ("id\tone\ttwo\n1\ta\tb\n", "cannot tell which column"),
        ("id\ttext\nx1\ta\n", "no ID in common: the first has x1, and the second 1"),
        ("\n \n", "no text"),
        ('<tmx version="1.4"><body/></tmx>', "starts with <tmx>"),
        ("\\lx Hund\n\\ge dog\n", r"markers such as \\lx"),
        ("1\ta\tb\tc\n", "cannot tell which column"),
        ('{"id": 1, "text": "a"}\n', "this is JSON"),
        ('[\n "a",\n "b"\n]', "this is JSON"),
        ("<!DOCTYPE html>\n<p>a<br>", "this is HTML"),
        ("{\\rtf1\\ansi a}", "this is RTF"),
        ("1\n00:00:01,000 --> 00:00:02,000\na\n", "subtitles"),
        ("the/DET dog/NOUN sleeps/VREB\n", "this is tagged text"),
        ("<?xml version='1.0'?><html/>", "starts with <html>"),
        ("\n<cesDoc>\n<seg></cesDoc>", r"a\.tsv:3: not valid XML"),
        ("a\n".encode("utf-16"), "not UTF-8"),
        (b"a\ncaf\xe9\n", r"a\.tsv:2: not UTF-8"),
        ("\\c 1\n\\v 1 a", r"a\.tsv:1: \\c needs a line such as `\\id MRK`"),
    ],
)
def test_a_mistake_is_named(write, content, message):
    with pytest.raises(TyposcopeError, match=message):
        read_parallel(write("a.tsv", content), write("b.tsv", "1\tA\n"))


@pytest.mark.parametrize("text", [["a", None], {"a", "b"}, {1: None}])
def test_sentences_must_be_strings_in_order(text):
    with pytest.raises(TyposcopeError, match="one string for each sentence"):
        read_parallel(text, ["A", "B"])


def test_usfm_gives_only_the_text_of_verses(write):
    assert read_plain(write("a.usfm", USFM)) == ENGLISH


@pytest.mark.parametrize(
    "other",
    [
        bible({"MAR.1.1": "eins", "MAR.1.2": "zwei", "MAR.1.3": "drei", "MAR.2.1": "vier"}),
        "MRK 2:1 vier\nMRK 1:1 eins\nMRK 1:2 zwei drei\nMRK 1:3 <range>\n",
        "# language: deu\n41001001\teins\n41001002\tzwei\n41001003\tdrei\n41002001\tvier\n",
        "Book,Chapter,Verse,Text\nMark,1,1,eins\nMark,1,2-3,zwei drei\nMark,2,1,vier\n",
    ],
)
def test_verses_match_across_formats(write, other):
    write("books/copr.htm", "<html>")
    write("books/00FRT.SFM", "\\id FRT\n\\mt Title\n\\p A preface.")
    write("books/42LUK.SFM", "\\id LUK\n\\c 1\n")
    write("books/40MAT.SFM", "\\id MAT\n\\c 1\n\\v 1 Another book.")
    parallel = read_parallel(write("books/41MRK.SFM", USFM).parent, write("b.txt", other))
    assert parallel.ids == ("MRK 1:1", "MRK 1:2", "MRK 2:1")
    assert parallel.translations == ("eins", "zwei drei", "vier")


def test_a_missing_verse_joins_the_one_before_only_if_that_is_long(write):
    english = {f"MAT.1.{verse}": letter * 10 for verse, letter in enumerate("ABCDEFG", start=1)}
    lengths = {1: 30, 2: 60, 4: 30, 6: 30, 7: 30}
    text = write("a.xml", bible({f"MAT.1.{verse}": "x" * n for verse, n in lengths.items()}))
    parallel = read_parallel(text, write("b.xml", bible(english)))
    assert ["".join(dict.fromkeys(x)) for x in parallel.translations] == ["A", "B C", "D", "F", "G"]


def test_an_articles_paragraphs_are_paired_by_length(write):
    text = declaration(["a" * 200, "b" * 100, "c" * 110, "d" * 400], ["e"], ["f"])
    english = declaration(["A" * 100, "B" * 100, "D" * 210], ["E", "EE"])
    parallel = read_parallel(write("a.xml", text), write("b.xml", english))
    assert parallel.ids == ("article 1.1", "article 1.2", "article 1.3", "article 2")
    assert [a[0] + a[-1] + b[0] for a, b in pairs(parallel)] == ["aaA", "bcB", "ddD", "eeE"]


@given(*[st.lists(st.integers(1, 500), min_size=1, max_size=8)] * 2)
def test_runs_cover_both_sides_in_order(left, right):
    runs = pair_by_length(left, right)
    assert [length for run, _ in runs for length in left[run]] == left
    assert [length for _, run in runs for length in right[run]] == right
    assert all(min(len(left[one]), len(right[other])) == 1 for one, other in runs)


def test_the_paired_sentences_of_a_parsed_translation_are_known(write):
    parsed = write("b.conllu", conllu(ENGLISH, ["s0", "s1", "s2"]))
    parallel = read_parallel(write("a.tsv", "s2\tregnet\ns0\tschläft\n"), parsed)
    assert parallel.parsed_sentences == (2, 0)
    assert parallel.select([1]).parsed_sentences == (0,)
    assert read_parallel(["a", "", "c"], parsed).parsed_sentences == (0, 2)
    assert read_parallel(["a", "", "b", "c"], parsed).parsed_sentences == (0, 1, 2)
    assert read_parallel(["a", "<range>", "c"], parsed).parsed_sentences == (2,)
    assert read_parallel(parsed, GERMAN).parsed_sentences is None


def test_a_parsers_numbers_are_not_taken_for_ids(write):
    parsed = write("b.conllu", conllu(ENGLISH, [1, 2, 3]))
    assert read_parallel(write("a.tsv", "3\ta\n1\tb\n9\tc\n"), parsed).parsed_sentences == (0, 1, 2)


def test_xml_expands_no_entity_and_reads_no_other_file(write):
    other = write("other.txt", "kept out")
    for doctype in (
        '[<!ENTITY a "aaaa"><!ENTITY e "&a;&a;">]',
        f'[<!ENTITY e SYSTEM "{other}">]',
        f'SYSTEM "{other}"',
    ):
        file = write("a.xml", f'<!DOCTYPE cesDoc {doctype}><cesDoc><seg id="1">&e;</seg></cesDoc>')
        with pytest.raises(TyposcopeError, match="does not expand"):
            read_plain(file)
    plain = '<!DOCTYPE cesDoc SYSTEM "ces.dtd"><cesDoc><seg id="1">a &amp; b</seg></cesDoc>'
    assert read_plain(write("a.xml", plain)) == ["a & b"]


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_LINES", "MAX_XML_TAGS"])
def test_limits_hold_after_decompression(write, monkeypatch, limit):
    monkeypatch.setattr(documents, limit, 50)
    content = bible({f"MAT.1.{verse}": "a" for verse in range(1, 40)})
    with pytest.raises(TyposcopeError, match="over the limit of"):
        read_plain(write("a.xml.gz", gzip.compress(content.encode())))
