"""`predict` from a translation, glosses and plain text, with the shipped models."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import typoscope
from typoscope import TyposcopeError, predict, read_atlas
from typoscope.datasets import sib200, udhr
from typoscope.datasets.parallel import translated_varieties
from typoscope.directionality.word_order import NAMES

EXAMPLES = Path(__file__).parents[2] / "examples"
TEXT, ENGLISH = EXAMPLES / "translation/turkish.txt", EXAMPLES / "translation/english.txt"
TURKISH = {
    "81A": "SOV",
    "82A": "SV",
    "83A": "OV",
    "86A": "Genitive-Noun",
    "87A": "Adjective-Noun",
    "88A": "Demonstrative-Noun",
    "89A": "Numeral-Noun",
    "90A": "Relative clause-Noun",
}


def lines(file):
    return file.read_text().splitlines()


def shuffled(sentences, seed=0):
    generator = random.Random(seed)
    words = (sentence.rstrip(".").lower().split() for sentence in sentences)
    return [" ".join(generator.sample(some, len(some))) + "." for some in words]


def pairs_of(module, folder, name):
    return next(v for v in module.varieties(folder) if v.name == name).parallel_text()


@pytest.fixture(scope="module")
def translated():
    return predict(TEXT, translation=ENGLISH)[0]


def test_a_translation_gives_the_texts_order_and_not_its_own(translated):
    assert {feature: translated.word_order.get(feature) for feature in TURKISH} == TURKISH
    assert translated.relations["obj"].high < 0.5
    assert (translated.evidence, translated.sentences) == ("translation", 90)


def test_a_translation_shows_case_affixes(translated):
    assert translated.word_order["51A"] == "Case suffixes"


def test_every_label_has_counts_and_examples_from_the_users_text(translated):
    english = dict(zip(lines(TEXT), lines(ENGLISH), strict=True))
    for name in TURKISH:
        feature = translated.features[name]
        assert feature.probability == feature.probabilities[TURKISH[name]]
        assert max(feature.counts, key=feature.counts.get) == TURKISH[name]
        assert feature.examples[0].value == TURKISH[name]
        for example in feature.examples:
            assert example.translation == english[example.text]
            assert example.words == [example.text[start:end] for start, end in example.spans]


def test_lists_of_sentences_are_read_as_their_files_are(translated):
    (found,) = predict(lines(TEXT), translation=lines(ENGLISH))
    assert (found.relations, found.features) == (translated.relations, translated.features)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("options", [{"translation": ENGLISH}, {"raw": True}], ids=str)
def test_shuffled_words_show_nothing(options, seed):
    (found,) = predict(shuffled(lines(TEXT), seed), **options)
    assert (found.word_order, found.nearest) == ({}, [])
    assert {(relation.low, relation.high) for relation in found.relations.values()} == {(0, 1)}


def test_shuffled_words_of_a_long_text_show_nothing(data_set):
    pairs = pairs_of(sib200, data_set("sib-200"), "tur_Latn")
    assert predict(shuffled(pairs.texts), translation=pairs.translations)[0].word_order == {}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("jpn_Jpan", ["OV", "Postpositions", "Relative clause-Noun"]),
        ("tha_Thai", ["VO", "Prepositions", "Noun-Relative clause"]),
        ("gle_Latn", ["VO", "Prepositions", "Noun-Relative clause"]),
    ],
)
def test_real_translations_with_and_without_spaces(data_set, name, expected):
    pairs = pairs_of(sib200, data_set("sib-200"), name)
    (found,) = predict(pairs.texts, translation=pairs.translations)
    assert [found.word_order[feature] for feature in ("83A", "85A", "90A")] == expected


@pytest.mark.parametrize(("name", "order"), [("tur", "OV"), ("spa", "VO")])
def test_plain_paragraphs(data_set, name, order):
    (found,) = predict(pairs_of(udhr, data_set("udhr"), name).texts, raw=True)
    assert (found.evidence, found.word_order["83A"]) == ("raw", order)
    assert found.features["83A"].examples


def test_glossed_text_is_recognised_by_its_content():
    (found,) = predict(EXAMPLES / "glossed.txt")
    assert found.evidence == "glosses"
    assert [found.word_order[name] for name in ("83A", "87A", "143A")] == [
        "OV",
        "Adjective-Noun",
        "[V-Neg]",
    ]


def test_a_tag_map_gives_what_universal_tags_would(tmp_path):
    text = (
        (EXAMPLES / "turkish.txt").read_text().replace("/NOUN", "/isim").replace("/VERB", "/fiil")
    )
    (own := tmp_path / "own.txt").write_text(text)
    (mapped,) = predict(own, tag_map={"isim": "NOUN", "fiil": "VERB"})
    assert mapped.relations == predict(EXAMPLES / "turkish.txt")[0].relations


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        (ENGLISH, {"translation": TEXT}, "the other way round"),
        (TEXT, {"translation": ENGLISH, "raw": True}, "only one of"),
        (TEXT, {}, "--translation"),
        (lines(TEXT), {"translation": lines(ENGLISH)[::-1]}, "translation"),
    ],
)
def test_mistakes_get_a_message_and_no_answer(corpus, options, message):
    with pytest.raises(TyposcopeError, match=message):
        predict(corpus, **options)


def test_the_command_prints_the_same_as_json(translated):
    (printed,) = json.loads(typoscope("predict", TEXT, "--translation", ENGLISH, "--json").stdout)
    assert printed["word_order"] == translated.word_order
    assert printed["model_version"] == translated.model_version != ""
    assert {"probability", "counts", "examples"} < set(printed["features"]["83A"])


def test_no_kind_of_evidence_loads_a_heavy_library():
    calls = f"p({str(TEXT)!r}, translation={str(ENGLISH)!r}); p({str(TEXT)!r}, raw=True)"
    script = f"import sys; from typoscope import predict as p; {calls}; "
    script += f"p({str(EXAMPLES / 'glossed.txt')!r}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"torch", "ray", "mlflow", "numba", "pandas", "scipy"} & set(loaded)


def test_the_shipped_atlas_is_by_iso_code():
    atlas = read_atlas()
    assert set(atlas["data_set"]) == {"sib-200", "udhr"}
    assert atlas.index.nunique() > 400
    japanese = atlas[atlas["data_set"] == "sib-200"].loc["jpn"]
    assert (japanese["81A"], japanese["obj"] < 0.2) == ("SOV", True)
    assert set(NAMES) < set(atlas)
    for feature, other in (("82A", "O"), ("83A", "S")):
        orders = atlas[(atlas["81A"].str.len() == 3) & (atlas[feature].str.len() == 2)]
        assert (orders["81A"].str.replace(other, "") == orders[feature]).all()


@pytest.mark.parametrize("code", ["ukr", "tam_LK", "nav"])
def test_a_text_without_numerals_gets_no_order_of_numerals(data_set, code):
    (variety,) = (
        v for v in translated_varieties("udhr", data_set("udhr").parent) if v.name == code
    )
    pairs = variety.parallel_text()
    (found,) = predict(list(pairs.texts), translation=list(pairs.translations))
    assert "89A" not in found.word_order
    assert "83A" in found.word_order
    assert all(feature.examples for feature in found.features.values())
