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

NO_CASE = "No case affixes or adpositional clitics"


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
        ("pick.up,lift;DAT", "pick up", Category.OBLIQUE),
        ("place.name", "", Category.NAME),
        ("give.name", "give name", Category.NONE),
        ("future.marker", "", Category.TENSE | Category.OTHER),
    ],
)
def test_a_gloss_is_a_lexeme_and_categories(gloss, lexeme, categories):
    assert parse_gloss(gloss)[:2] == (tuple(lexeme.split()), categories)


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
        (["in.front.of house like.this DEM.up the.hare"], "ADP NOUN ADV DET NOUN"),
        (["woman see dog eat", "mujer vivir en casa"], "NOUN VERB NOUN VERB NOUN VERB ADP NOUN"),
    ],
)
def test_tags(sentences, tags):
    assert tags_of(evidence_of(*sentences)) == tags


def test_the_text_teaches_what_its_own_abbreviations_go_with():
    verbs, nouns = "eat go sing die come", "dog house woman tree river"
    for hosts, tag in ((verbs, "VERB"), (nouns, "NOUN")):
        found = evidence_of(*(f"{host}-XYZ" for host in hosts.split()), "work-XYZ", verbs, nouns)
        assert tags_of(found).split()[5] == tag


def test_tense_on_many_nouns_makes_no_verbs_of_them():
    nouns = "mother house woman tree river village wife canoe food child"
    verbs = "eat go sing die come see give take bring sit"
    found = evidence_of(*map("{}-FUT {}".format, nouns.split(), verbs.split()))
    assert tags_of(found).split() == ["NOUN", "VERB"] * 10


@pytest.mark.parametrize(
    "glosses",
    [
        "3SG.IO-say-DCL DEF-house 3PL.ERG-go-DCL 1SG.IO-dog 2SG.IO-house DCL see-DCL 1SG.IO-go",
        "3SG.IO-говорить-DCL DEF-дом-ADD 3PL.ERG-идти-DCL 1SG.IO-возле",
    ],
)
def test_abbreviations_in_lower_case_read_as_those_in_capitals(glosses):
    assert tags_of(evidence_of(glosses.lower())) == tags_of(evidence_of(glosses))


def test_a_clitic_with_no_gloss_is_a_pronoun_if_an_adposition_takes_it():
    text = "\\m la=o bayt=o bayt=ma\n\\g to=_ house=_ house=_\n"
    found = gloss_evidence(read_glossed(MemoryFile("text", text.encode())))
    assert tags_of(found) == "ADP PRON NOUN PRON NOUN X"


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
    "man bread eat-PST",
]
HEAD_FINAL_VALUES = {
    "81A": "SOV", "82A": "SV", "83A": "OV", "85A": "Postpositions", "86A": "Genitive-Noun",
    "87A": "Adjective-Noun", "88A": "Demonstrative-Noun", "89A": "Numeral-Noun",
    "90A": "Relative clause-Noun", "143A": "[V-Neg]", "26A": "Strongly suffixing",
    "51A": "Case suffixes",
}  # fmt: skip


def mirrored(glosses):
    def flip(text, marks):
        return (
            marks[0].join(flip(x, marks[1:]) for x in text.split(marks[0])[::-1]) if marks else text
        )

    return flip(glosses, " =-")


def test_glosses_alone_show_order():
    expected = {feature: {value} for feature, value in HEAD_FINAL_VALUES.items()}
    assert shown(evidence_of(*HEAD_FINAL)) == expected


def test_a_mirrored_language_shows_the_mirrored_order():
    forward, backward = evidence_of(*HEAD_FINAL), evidence_of(*map(mirrored, HEAD_FINAL))
    assert set(forward.arcs.right) == {0, 1}
    for relation in range(len(RELATIONS)):
        ahead, behind = (x.arcs.right[x.arcs.relations == relation] for x in (forward, backward))
        assert sorted(ahead) == sorted(1 - behind)
    assert shown(backward)["81A"] == {"VOS"}
    assert shown(backward)["143A"] == {"[Neg-V]"}
    assert shown(backward)["51A"] == {"Case prefixes"}


@pytest.mark.parametrize("order", ["SOV", "SVO", "VSO", "VOS", "OVS", "OSV"])
def test_the_translation_gives_roles_and_never_their_order(order):
    glosses = " ".join({"S": "woman", "O": "dog", "V": "see"}[part] for part in order)
    assert shown(evidence_of(f"{glosses}|The woman saw the dog."))["81A"] == {order}
    assert "81A" not in evidence_of(glosses).examples


def test_a_word_between_two_candidates_shows_nothing():
    assert not evidence_of("dog big house", "dog with house", "go NEG eat", "go man come").examples


@pytest.mark.parametrize("order", ["SOV", "SVO", "VSO", "VOS", "OVS", "OSV"])
@pytest.mark.parametrize("words", ["woman bread eat", "mujer pan comer", "женщина вода пить"])
def test_meanings_give_roles_where_there_is_no_case(words, order):
    glosses = " ".join(words.split()["SOV".index(part)] for part in order)
    assert shown(evidence_of(glosses))["81A"] == {order}


def test_an_adposition_between_two_nouns_takes_the_side_that_it_has_elsewhere():
    for glosses, value in (("of dog", "Noun-Genitive"), ("dog of", "Genitive-Noun")):
        assert shown(evidence_of("king of house", *[glosses] * 3))["86A"] == {value}


def test_a_possessor_is_known_by_the_affix_on_what_it_has():
    assert shown(evidence_of("3SG.POSS-house man"))["86A"] == {"Noun-Genitive"}


def test_persons_match_the_translations_pronouns():
    arcs = evidence_of("3PL love 1SG|I love them.").arcs
    sides = {
        RELATIONS[relation]: right
        for relation, right in zip(arcs.relations, arcs.right, strict=True)
    }
    assert sides == {"obj": 0, "nsubj": 1}


def test_a_frequent_kind_of_affix_counts_only_once():
    # Dryer gives 2 points to case and 2 to tense, and 1 to the plural.
    counts = evidence_of(*["PL-dog"] * 200, *["house-LOC go-PST"] * 20).examples["26A"].counts
    assert counts[1] / counts.sum() == pytest.approx(4 / 5)


@pytest.mark.parametrize(
    ("glosses", "value"),
    [
        ("house=LOC go-PST", "Postpositional clitics"),
        ("dog-ABS woman-ERG see", "Case suffixes"),
        ("dog-ABS 3SG-go-PST", NO_CASE),
        ("dog go", None),
    ],
)
def test_case_is_absent_only_where_other_affixes_are_glossed(glosses, value):
    assert shown(evidence_of(glosses)).get("51A") == (value and {value})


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


def test_a_gloss_here_and_there_gets_a_message_and_no_answer():
    unglossed = ["*** ***"] * 30
    with pytest.raises(TyposcopeError, match=r"In 31 of 37 sentences .* the rest have 12 words"):
        evidence_of(*unglossed, "dog *** ***", *["dog run"] * 6)
    assert evidence_of(*unglossed, *["dog run"] * 25).words == 50


PIECES = ["dog", "go.up", "ERG", "NEG", "3", "-", "=", " ", " ", "İ", "(", ".", "***", "REL", "in"]
PIECES += ["of", "and", "LNK", "1sg", "3SG.POSS", "[", ",", "man", "eat", "DEM", "я"]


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
