import lzma
from collections import Counter

import conllu
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import sentences_of, synthesized, treebank_of, trees
from oracles import has_crossing_arcs
from typoscope import TyposcopeError, synthesize
from typoscope.directionality.statistics.records import make_records, read_directions
from typoscope.formats.tagged.conllu import read_treebank
from typoscope.galactic.galaxy import Galaxy
from typoscope.galactic.model import OrderingModel, read_orderings
from typoscope.galactic.names import Language, galaxy_languages
from typoscope.galactic.substrate import Substrate, usable_sentences

UNIFORM = {(code, kind): OrderingModel.parse("") for code in "ab" for kind in "NV"}
treebanks = st.lists(trees(), min_size=1, max_size=5)


def test_n_treebanks_span_n_times_n_plus_one_squared_languages():
    languages = galaxy_languages(map(str, range(20)))
    assert len(set(languages)) == 8820
    assert all(Language.parse(str(language)) == language for language in languages)


def test_a_sample_is_part_of_a_larger_one_even_among_millions():
    codes = [f"t{number}" for number in range(300)]
    small, large = (set(galaxy_languages(codes, sample=size)) for size in (50, 200))
    assert (len(small), len(large)) == (50, 200)
    assert small < large


@pytest.mark.parametrize("name", ["", "en~fr", "en~hi@V~fr@N", "en~fr@X", "~fr@N"])
def test_a_bad_name_shows_the_right_form(name):
    with pytest.raises(TyposcopeError, match="such as en~fr@N~hi@V"):
        Language.parse(name)


@given(treebanks)
def test_the_release_filter_drops_crossing_arcs_and_crowded_words(sentences):
    crowded = [max(Counter(h for _, h, _ in s if h).values(), default=0) > 6 for s in sentences]
    expected = [not (c or has_crossing_arcs(s)) for c, s in zip(crowded, sentences, strict=True)]
    assert usable_sentences(treebank_of(sentences), release_filter=True)[0].tolist() == expected


def test_without_the_filter_only_what_cannot_be_ordered_is_left_out():
    verb = [("VERB", 0, "root")]
    sentences = [
        verb + [("NOUN", 1, f"r{number}") for number in range(11)],
        verb + [("NOUN", 1, "conj"), ("PUNCT", 1, "punct")] * 30,
        verb + [("NOUN", 1, f"r{number}") for number in range(12)],
        verb * 2,
    ]
    treebank = treebank_of(sentences)
    keep, reasons = usable_sentences(treebank, release_filter=False)
    assert keep.tolist() == [True, True, False, False]
    assert reasons == {"several roots": 1, "too many different dependents to order exactly": 1}
    assert synthesized(Galaxy({"a": treebank}, UNIFORM, False), Language("a", "b", "b")).words == 73


@given(treebanks, st.sampled_from(["a", "a~b@N", "a~b@V", "a~a@N~b@V"]))
def test_subtrees_move_whole_and_only_under_the_named_heads(sentences, name):
    treebank, language = treebank_of(sentences), Language.parse(name)
    (positions,) = Substrate(treebank).positions([language], UNIFORM)
    assert sorted(positions) == list(range(treebank.words))
    assert (treebank.sentence_of_word()[positions] == treebank.sentence_of_word()).all()
    assert not any(map(has_crossing_arcs, sentences_of(treebank.reorder(positions))))
    moving = {"NOUN": language.noun, "PRON": language.noun, "VERB": language.verb}
    for head, (tag, _, _) in enumerate(word for sentence in sentences for word in sentence):
        items = sorted([head, *np.flatnonzero(treebank.heads == head)])
        assert moving.get(tag) or (np.diff(positions[items]) > 0).all()


def test_a_draw_depends_on_name_and_seed_alone(artificial):
    substrate = Substrate(read_treebank(next(artificial.iterdir())))
    languages = [language for language in galaxy_languages("ab") if language.substrate == "a"]
    together = [order.tolist() for order in substrate.positions(languages, UNIFORM)]
    assert together == [
        next(substrate.positions([language], UNIFORM)).tolist() for language in languages
    ]
    assert len(set(map(tuple, together))) == len(languages)
    assert next(substrate.positions(languages[-1:], UNIFORM, seed=1)).tolist() != together[-1]


def test_the_output_is_conllu_with_the_same_words_and_arcs(tmp_path):
    lines = [
        "# text = Zum Haus.",
        "1-2 Zum _ _ _ _ _ _ _ _",
        "1 Zu zu ADP A _ 3 case 3:case _",
        "2 dem der DET B =odd 3 det 3:det _",
        "3 Haus Haus NOUN C Case=Dat 0 root 0:root SpaceAfter=No|Gloss=house",
        "4 # # PUNCT D _ 3 punct 3:punct _",
    ]
    (tmp_path / "de-ud-train.conllu").write_text("\n".join(x.replace(" ", "\t") for x in lines))
    (tmp_path / "de@N.orm").write_text("BI_BOS_@ 30\nBI_@_det 30\nBI_det_punct 30\n")
    (text,) = synthesize("de~de@N", treebanks=tmp_path, orderings=tmp_path)
    assert text.replace("\t", " ").splitlines() == [
        "# sent_id = de~de@N-1",
        "# text = Haus dem # Zu",
        "1 Haus Haus NOUN C Case=Dat 0 root _ Gloss=house",
        "2 dem der DET B =odd 1 det _ _",
        "3 # # PUNCT D _ 1 punct _ _",
        "4 Zu zu ADP A _ 1 case _ _",
        "",
    ]
    assert conllu.parse(text)[0].to_tree().token["form"] == "Haus"


@pytest.mark.parametrize(("code", "kept"), [("got", 3282), ("et", 1015)])
def test_directionalities_match_the_released_treebanks(ud12, released, reference, code, kept):
    with lzma.open(reference / "gd-directionalities.tsv.xz") as file:
        table = pd.read_csv(file, sep="\t", keep_default_na=False).query("collection == 'gd'")
    table = table[table["language"].str.split("~").str[0] == code].set_index("language")
    languages = [Language.parse(name) for name in table.index]
    orderings = read_orderings(
        released, [key for language in languages for key in language.orderings]
    )
    real = read_treebank(*ud12.glob(f"*/{code}-ud-train*"))
    substrate = Galaxy({code: real}, orderings, release_filter=True).substrate(code)
    assert (len(languages), substrate.treebank.sentences) == (441, kept)

    def draw(seed):
        orders = substrate.positions(languages, orderings, seed=seed)
        gold = read_directions(make_records(substrate.treebank, orders, 441, ()), "subtypes")
        return pd.DataFrame(gold.right, table.index, gold.relations).loc[:, gold.totals[0] >= 20]

    # Two of our draws differ by sampling error alone; the release should be no further away.
    ours, again = draw(0), draw(1)
    shared = ours.columns.intersection(table.columns)
    gap, noise = (ours - table[shared])[shared], (ours - again)[shared]
    assert len(shared) >= 10
    assert np.sqrt((gap**2).mean(axis=None)) < 1.1 * np.sqrt((noise**2).mean(axis=None))
    # The release's languages are correlated draws, so its error need not average out over them.
    assert (gap.mean().abs() <= noise.std() + 1e-4).all()
