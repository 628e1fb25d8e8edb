"""Tags, arcs and examples from glosses, in invented languages whose order is known."""

import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glossed_samples import SAMPLES
from typoscope import TyposcopeError
from typoscope.core.tags import TAGS
from typoscope.formats.glossed.read import read_glossed
from typoscope.formats.storage import MemoryFile
from typoscope.formats.tag_maps import read_tag_map
from typoscope.text.evidence import RELATIONS
from typoscope.text.glosses import gloss_evidence, metalanguages, morphology
from typoscope.text.glosses.abbreviations import Category, parse_gloss


def evidence_of(*sentences, tag_map=None):
    """Each sentence is its glosses, then any translation and word classes, after bars."""
    records = []
    for sentence in sentences:
        glosses, translation, classes = [*sentence.split("|"), "", ""][:3]
        forms = glosses.lower().replace(".", "").replace("***", "xyz")
        records.append(f"\\m {forms}\n\\g {glosses}\n\\p {classes}\n\\l {translation}\n")
    text = read_glossed(MemoryFile("text", "\n".join(records).encode()))
    return gloss_evidence(text, read_tag_map(tag_map))


def tags_of(evidence):
    return " ".join(TAGS[tag] for tag in evidence.tags.tags)


def shown(evidence):
    return {
        feature: {examples.values[value] for value in examples.value}
        for feature, examples in evidence.examples.items()
    }


@pytest.mark.parametrize(
    ("gloss", "lexeme", "categories"),
    [
        ("go.up.PST", "go up", Category.TENSE),
        ("1sg.erg", "", Category.PERSON | Category.NUMBER | Category.ERGATIVE),
        ("2Plur.Aor", "", Category.PERSON | Category.NUMBER | Category.TENSE),
        ("CL7", "", Category.CLASS),
        ("I", "I", Category.NONE),
        ("2nd", "2nd", Category.NONE),
        ("top", "top", Category.NONE),
        ("Ben", "Ben", Category.NONE),
        ("tell.s.o.", "tell", Category.NONE),
        ("boy[NOM](young)", "boy", Category.NONE),
        ("XYZ", "", Category.OTHER),
    ],
)
def test_a_gloss_is_a_lexeme_and_categories(gloss, lexeme, categories):
    assert parse_gloss(gloss) == (tuple(lexeme.split()), categories)


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_gives_the_same_evidence(name):
    evidence = gloss_evidence(read_glossed(MemoryFile(name, SAMPLES[name].encode())))
    assert tags_of(evidence) == "NOUN NOUN ADP VERB PUNCT PRON VERB PUNCT"
    assert evidence.sentences == ["Kanaku mirodu tapena.", "Ñu sela."]
    ((subject, verb),) = evidence.examples["82A"].spans.tolist()
    assert [evidence.sentences[0][slice(*span)] for span in (subject, verb)] == ["Kanaku", "tapena"]


@pytest.mark.parametrize(
    ("sentences", "tags"),
    [
        (["DEF=big house=LOC 3SG COP NEG"], "DET ADJ NOUN ADP PRON AUX PART"),
        (["PROX woman Maria 3SG.PST see PROX"], "DET NOUN PROPN AUX VERB PRON"),
        (["fish-PST fish-ERG"], "VERB NOUN"),
        (["water-PST", "water-FUT", "water-PRS", "water"], "VERB VERB VERB VERB"),
        (["child down-sit.PFV to-the-river look.for"], "NOUN VERB NOUN VERB"),
        (["1SG fish|I fish every day.", "1SG see bear|I saw a bear."], "PRON VERB PRON VERB NOUN"),
        (["mujer comer grande casa en ***"], "NOUN VERB ADJ NOUN ADP X"),
        (["femme manger dans maison"], "NOUN VERB ADP NOUN"),
        (["dog house run||v postp n"], "VERB ADP NOUN"),
    ],
)
def test_tags(sentences, tags):
    assert tags_of(evidence_of(*sentences)) == tags


def test_unknown_classes_are_listed_and_a_map_settles_them(caplog):
    sentence = "dog head head NEG||zz rn rn neg"
    assert tags_of(evidence_of(sentence)) == "NOUN NOUN NOUN PART"
    assert "word classes rn (2), zz (1). Give --tag-map" in caplog.text
    caplog.clear()
    assert (
        tags_of(evidence_of(sentence, tag_map={"rn": "ADP", "zz": "NOUN"})) == "NOUN ADP ADP PART"
    )
    assert not caplog.text


HEAD_FINAL = [
    "woman-ERG dog-ACC see-PST-NEG",
    "king-GEN house=LOC sleep-PST",
    "DEM dog run-PST",
    "three child come-PST",
    "big tree fall-PST",
    "sing-PST-REL woman come-PST",
]
HEAD_FINAL_VALUES = {
    "81A": "SOV", "82A": "SV", "83A": "OV", "85A": "Postpositions", "86A": "Genitive-Noun",
    "87A": "Adjective-Noun", "88A": "Demonstrative-Noun", "89A": "Numeral-Noun",
    "90A": "Relative clause-Noun", "143A": "[V-Neg]", "26A": "Strongly suffixing",
}  # fmt: skip


def mirrored(glosses):
    def flip(text, marks):
        return (
            marks[0].join(flip(x, marks[1:]) for x in text.split(marks[0])[::-1]) if marks else text
        )

    return flip(glosses, " =-")


def test_glosses_alone_show_order():
    expected = {feature: {value} for feature, value in HEAD_FINAL_VALUES.items()}
    expected["51A"] = {"Case suffixes", "Postpositional clitics"}
    assert shown(evidence_of(*HEAD_FINAL)) == expected


def test_a_mirrored_language_shows_the_mirrored_order():
    forward, backward = evidence_of(*HEAD_FINAL), evidence_of(*map(mirrored, HEAD_FINAL))
    assert set(forward.arcs.right) == {0, 1}
    for relation in range(len(RELATIONS)):
        ahead, behind = (x.arcs.right[x.arcs.relations == relation] for x in (forward, backward))
        assert sorted(ahead) == sorted(1 - behind)
    assert shown(backward)["81A"] == {"VOS"}
    assert shown(backward)["143A"] == {"[Neg-V]"}
    assert shown(backward)["51A"] == {"Case prefixes", "Prepositional clitics"}


@pytest.mark.parametrize("order", ["SOV", "SVO", "VSO", "VOS", "OVS", "OSV"])
def test_the_translation_gives_roles_and_never_their_order(order):
    glosses = " ".join({"S": "woman", "O": "dog", "V": "see"}[part] for part in order)
    assert shown(evidence_of(f"{glosses}|The woman saw the dog."))["81A"] == {order}
    assert "81A" not in evidence_of(glosses).examples


def test_a_word_between_two_candidates_shows_nothing():
    found = evidence_of("dog big house", "dog with house", "go-PST NEG eat-PST")
    assert set(found.examples) == {"26A"}


def test_negative_words_are_placed_by_their_verb():
    assert shown(evidence_of("dog not eat"))["143A"] == {"NegV"}
    assert shown(evidence_of("dog eat=NEG"))["143A"] == {"VNeg"}


@pytest.mark.parametrize(
    ("feature", "counts", "value"),
    [
        ("26A", [0, 9], "Strongly suffixing"),
        ("26A", [7, 3], "Weakly prefixing"),
        ("26A", [5, 5], "Equal prefixing and suffixing"),
        ("143A", [1, 0, 0, 9], "[V-Neg]"),
        ("143A", [5, 0, 6, 0], "Type 1 / Type 3"),
        ("51A", [0, 5, 0, 4], "Case suffixes"),
    ],
)
def test_counts_become_wals_values(feature, counts, value):
    assert morphology.value_of(feature, np.array(counts)) == value


def test_mostly_unglossed_sentences_are_left_out():
    assert evidence_of("dog *** ***", "dog run").sentences == ["dog run"]
    with pytest.raises(TyposcopeError, match="most words have no gloss"):
        evidence_of("dog *** ***")


PIECES = ["dog", "go.up", "ERG", "NEG", "3", "-", "=", " ", " ", "İ", "(", ".", "***", "REL", "in"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=4))
def test_any_glosses_give_evidence_that_fits_its_sentences(lines):
    evidence = evidence_of("dog", *(f"{line}|The dog goes up." for line in lines), *["dog"] * 4)
    assert evidence.tags.sentences == len(evidence.sentences)
    for examples in evidence.examples.values():
        for sentence, spans in zip(examples.sentences, examples.spans, strict=True):
            assert 0 <= spans.min() <= spans.max() <= len(evidence.sentences[sentence])


def test_the_shipped_lexicons_are_those_of_their_treebanks(ud2):
    built = gzip.decompress(metalanguages.build_lexicons(ud2))
    assert built == gzip.decompress(metalanguages.SHIPPED.read_bytes())
