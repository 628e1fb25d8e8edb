"""What the model of plain text is trained on."""

from itertools import islice

import numpy as np
import pytest

from typoscope.core.tags import TAGS
from typoscope.directionality.word_order import PATTERNS
from typoscope.galactic.variants.settings import VariantSettings
from typoscope.text.evidence import RELATIONS
from typoscope.text.raw.examples import Examples
from typoscope.text.raw.network import ARCS, PATTERNS_OR_NONE, WORD_TAGS
from typoscope.text.raw.settings import RawSettings, WritingSettings
from typoscope.text.raw.spelling import Shape
from typoscope.text.raw.statistics import Statistics
from typoscope.text.raw.treebanks import read_written_treebank
from typoscope.text.raw.writing import write

FAITHFUL = WritingSettings(**dict.fromkeys(WritingSettings.model_fields, 0))
SPANISH = """\
1 La DET 2 det _
2 casa NOUN 0 root _
3-4 del _ _ _ _
3 de ADP 5 case _
4 el DET 5 det _
5 Rey NOUN 2 nmod SpaceAfter=No
6 . PUNCT 2 punct _
"""


def treebank_of(table, folder):
    rows = (line.split() for line in table.splitlines())
    template = "{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t{}\n"
    path = folder / "trees.conllu"
    path.write_text("".join(template.format(*row) if row else "\n" for row in rows), "utf-8")
    return read_written_treebank(path)


def written(source, order=None, seed=2, **changes):
    order = np.arange(source.trees.words) if order is None else np.array(order)
    trees, settings = source.trees.reorder(np.argsort(order)), FAITHFUL.model_copy(update=changes)
    writing = write(trees, order, source, settings, np.random.default_rng(seed))
    words = np.split(writing.text.codes, writing.text.starts[1:-1])
    return ["".join(map(chr, codes)) for codes in words], writing


def test_a_treebank_is_written_as_its_text(tmp_path):
    words, writing = written(treebank_of(SPANISH, tmp_path))
    assert words == ["la", "casa", "del", "rey", ".", ""]
    assert writing.tokens.tolist() == [0, 1, 2, 2, 3, 4]


def test_reordering_keeps_clitics_and_does_not_move_the_opening_capital(tmp_path):
    words, writing = written(treebank_of(SPANISH, tmp_path), [1, 0, 4, 3, 2, 5])
    assert [len(word) for word in words] == [4, 2, 3, 3, 1, 0]
    assert writing.tokens.tolist() == [0, 1, 2, 3, 3, 4]
    assert [words[token] for token in np.flatnonzero(writing.text.shapes == Shape.CAPITAL)] == [
        "rey"
    ]


def test_function_words_become_affixes_on_the_side_of_their_order(tmp_path):
    source = treebank_of("1 go VERB 0 root _\n2 to ADP 3 case _\n3 town NOUN 1 obl _", tmp_path)
    for order, texts in [
        ([0, 1, 2], {"go to town ", "go totown "}),
        ([2, 1, 0], {"town to go ", "townto go "}),
    ]:
        assert {
            " ".join(written(source, order, seed, affixing=1)[0]) for seed in range(30)
        } == texts
    assert written(source, reversing=1)[0] == ["og", "ot", "nwot", ""]


def test_invented_affixes_leave_stems_and_other_words_alone(tmp_path):
    source = treebank_of(20 * f"{SPANISH}\n", tmp_path)
    plain, faithful = written(source)
    inflected, writing = written(source, inflecting=1)
    assert writing.tokens.tolist() == faithful.tokens.tolist()
    assert writing.text.shapes.tolist() == faithful.text.shapes.tolist()
    assert all(stem in word for stem, word in zip(plain, inflected, strict=True))
    changed = {stem for stem, word in zip(plain, inflected, strict=True) if stem != word}
    assert changed == {"casa", "rey"}


def test_adjectives_may_agree_with_their_nouns(tmp_path):
    source = treebank_of(5 * "1 big ADJ 2 amod _\n2 dog NOUN 0 root _\n\n", tmp_path)
    affixes = {
        (words[0].replace("big", "-"), words[1].replace("dog", "-"))
        for words, _ in (written(source, seed=seed, inflecting=1) for seed in range(20))
    }
    assert any(adjective == noun != "-" for adjective, noun in affixes)
    assert any(adjective == "-" != noun for adjective, noun in affixes)


def test_a_function_word_alternates_with_its_head(tmp_path):
    nouns = 2 * ["ant", "bee", "cat"]
    table = "".join(f"1 the DET 2 det _\n2 {noun} NOUN 0 root _\n\n" for noun in nouns)
    source, counts = treebank_of(table, tmp_path), set()
    for seed in range(20):
        words = written(source, seed=seed, alternating=1)[0]
        assert (words[1::3], words[0:9:3]) == (nouns, words[9::3])
        counts.add(len(set(words[::3])))
    assert counts == {1, 2, 3}


def test_long_words_are_split_into_pieces(tmp_path):
    source = treebank_of("1 a DET 2 det _\n2 hippopotamus NOUN 0 root _", tmp_path)
    words, writing = written(source, splitting=1)
    assert ("".join(words), writing.tokens.tolist()) == ("ahippopotamus", [0, 1])
    assert len({len(piece) for piece in words[1:-2]}) == 1
    assert 2 <= len(words[-2]) <= 7


def test_a_word_of_the_trees_may_be_several_written_words(tmp_path):
    path = tmp_path / "trees.conllu"
    path.write_text(
        "1\tsinh viên\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\thọc\t_\tVERB\t_\t_\t0\troot\t_\t_\n",
        "utf-8",
    )
    words, writing = written(read_written_treebank(path))
    assert (words, writing.tokens.tolist()) == (["sinh", "vien", "hoc", ""], [0, 2])


@pytest.mark.parametrize("real_orders", [0, 1])
def test_targets_belong_to_their_words(tmp_path, monkeypatch, real_orders):
    """Each kind of word has a length of its own, which stands in for its features."""
    sentence = "1 nnn NOUN 2 nsubj _\n2 vvvv VERB 0 root _\n3 p ADP 4 case _\n4 oo NOUN 2 obl _\n\n"
    kinds = {3: ("nsubj", "NOUN"), 4: ("root", "VERB"), 1: ("case", "ADP"), 2: ("obl", "NOUN")}
    monkeypatch.setattr(Statistics, "of_words", lambda self, tokens: self.lengths[tokens, None])
    variants = VariantSettings(words=400, relabelling=0, mirroring=0.5, tag_noise=1)
    settings = RawSettings(variants=variants, members=[FAITHFUL], real_orders=real_orders, window=8)
    examples = Examples({"xx": treebank_of(30 * sentence, tmp_path)}, settings, 0, 0)

    sides = set()
    for example in islice(examples, 24):
        lengths, labels = example.words.ravel(), example.word_labels
        assert labels.sum(axis=1).tolist() == (3 * (lengths > 0)).tolist()
        np.testing.assert_array_equal(example.node_labels.sum(axis=0), 3 * example.labels)
        assert ((example.incidence.T @ labels > 0) <= (example.node_labels > 0)).all()
        for token in np.flatnonzero(lengths):
            arc, pattern, tag = (
                labels[token, kind].argmax() for kind in (ARCS, PATTERNS_OR_NONE, WORD_TAGS)
            )
            assert (RELATIONS[arc // 2], TAGS[tag]) == kinds[lengths[token]]
            if lengths[token] == 1 and 0 < token < len(lengths) - 1:
                sides.add(right := arc % 2)
                assert lengths[token - 1 if right else token + 1] == 2
                assert PATTERNS[pattern] == ("85A", "Postpositions" if right else "Prepositions")
    assert sides == ({0} if real_orders else {0, 1})
