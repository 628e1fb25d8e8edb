"""Write out trees as a plain text might: the words of a treebank, in any order."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import NO_HEAD, Treebank
from typoscope.core.tags import TAGS
from typoscope.text.raw.settings import WritingSettings
from typoscope.text.raw.spelling import Shape, Text, ranges
from typoscope.text.raw.treebanks import WrittenTreebank

# What one language says with such a word, another says with an affix.
_AFFIXES = (("case",), ("det",), ("aux", "cop"), ("mark",), ("nsubj", "expl"), ("obj", "iobj"))
_FUNCTION_TAGS = ("ADP", "AUX", "DET", "PART", "PRON", "SCONJ")
_CLITICS = 0.3  # the chance that new affixes still count as words of the trees
_AFFIX_LETTERS = 2
_AGREEING = 0.4  # the chance that adjectives take the affixes of their nouns
_FEATURE_VALUES, _INFLECTIONS = 6, 12  # at most, in one slot of a noun or a verb
# The chance that an affix of nouns, and of verbs, is a suffix: by whether the verb is final.
_SUFFIXING = {False: (0.6, 0.4), True: (0.9, 0.75)}
_BUCKETS = 251  # of letters, which are left unwritten together


class Writing(NamedTuple):
    text: Text
    tokens: NDArray[np.int64]  # [words], the token in which each word of the trees begins
    counted: NDArray[np.bool_]  # [words], false for those that are now mere affixes


def write(
    trees: Treebank,
    origins: NDArray[np.integer],
    source: WrittenTreebank,
    settings: WritingSettings,
    random: np.random.Generator,
) -> Writing:
    """`origins` [words] are the words of the trees, as numbered in the source.

    Words that were written as one stay so while they are neighbours, in either order.
    """
    letters, codes, lengths = _spell(trees, origins, source, settings, random)
    initials, shapes = np.cumsum(lengths) - lengths, source.letters.shapes[letters]
    opens = np.diff(source.letters.words[letters], prepend=-1) != 0
    if random.random() < settings.unbinding:
        opens[initials] = True
    counted = np.ones(trees.words, np.bool_)
    if random.random() < settings.splitting:
        opens |= _syllable_openings(codes, shapes, opens, random)
    if random.random() < settings.affixing:
        suffixes, prefixes = _affixes(trees, random)
        opens[initials[suffixes | np.roll(prefixes, 1)]] = False
        counted = ~(suffixes | prefixes) | (random.random() < _CLITICS)
    opens[initials[trees.starts[:-1]]] = True

    starts, words = np.flatnonzero(opens), np.cumsum(opens) - 1
    shapes = shapes[starts]
    if random.random() < settings.uncasing:
        shapes[shapes == Shape.CAPITAL] = Shape.PLAIN
    if random.random() < settings.reversing:
        ends = np.append(starts[1:], len(codes))
        codes = codes[(starts + ends - 1)[words] - np.arange(len(codes))]
    if random.random() < settings.eroding:
        kept = opens | (random.random(_BUCKETS) > 0.45 * random.random())[codes % _BUCKETS]
        opens, codes = opens[kept], codes[kept]
    sentences = np.searchsorted(initials[trees.starts[:-1]], starts, side="right")
    text = Text.of(codes, np.flatnonzero(opens), shapes, sentences)
    return Writing(text, text.words[words[initials]], counted)


def _spell(
    trees: Treebank,
    origins: NDArray[np.integer],
    source: WrittenTreebank,
    settings: WritingSettings,
    random: np.random.Generator,
) -> tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.int64]]:
    """Each letter's place in the source and its code, and the length of each word."""
    firsts = source.starts[origins]
    lengths = source.starts[origins + 1] - firsts
    if random.random() < settings.stemming:
        lengths = np.minimum(lengths, random.integers(3, 7))
    letters = ranges(firsts, lengths)
    codes = source.letters.codes[letters]
    if random.random() < settings.alternating:
        _alternate(trees, codes, lengths, random)
    if random.random() < settings.inflecting:
        for _ in range(random.integers(1, 4)):
            words, affixes, suffixed = _inflections(trees, codes, random)
            ends = np.cumsum(lengths)[words]
            places = np.where(suffixed, ends, ends - lengths[words]).repeat(_AFFIX_LETTERS)
            # An affix takes the shape and the written word of the letter beside it.
            letters = np.insert(letters, places, letters[places - suffixed.repeat(_AFFIX_LETTERS)])
            codes = np.insert(codes, places, affixes.ravel())
            lengths[words] += _AFFIX_LETTERS
    return letters, codes, lengths


def _alternate(
    trees: Treebank,
    codes: NDArray[np.uint32],
    lengths: NDArray[np.int64],
    random: np.random.Generator,
) -> None:
    """Give some kinds of function word several forms, chosen by their heads as gender is."""
    ends = np.cumsum(lengths) - 1
    forms = random.geometric(0.45, len(TAGS))[trees.tags]
    words = np.flatnonzero(trees.tagged(*_FUNCTION_TAGS) & (trees.heads != NO_HEAD))
    genders = codes[ends + 1 - lengths][trees.heads[words]] % forms[words]
    codes[ends[words]] += genders.astype(np.uint32)


def _syllable_openings(
    codes: NDArray[np.uint32],
    shapes: NDArray[np.uint8],
    opens: NDArray[np.bool_],
    random: np.random.Generator,
) -> NDArray[np.bool_]:
    """[letters] Every few letters of a word, but never its last."""
    places = np.arange(len(codes))
    depths = places - np.maximum.accumulate(places * opens)
    return (depths % random.integers(3, 7) == 0) & ~np.roll(opens, -1) & (shapes >= Shape.CAPITAL)


def _inflections(
    trees: Treebank, codes: NDArray[np.uint32], random: np.random.Generator
) -> tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.bool_]]:
    """Some nouns and verbs, the letters of an invented affix for each, and which are suffixes.

    As in real languages, prefixes are rare where the verb follows its object.
    """
    words = np.flatnonzero(trees.tagged("NOUN", "PROPN", "VERB"))
    verbs = trees.tagged("VERB")[words].astype(np.int64)
    # The affix shows the word's relation, as case does, or a feature such as tense, or both.
    relations = trees.relations[words] * (random.random(2) < 0.6)[verbs]
    features = random.geometric(random.uniform(0.25, 1, 2)[verbs]).clip(max=_FEATURE_VALUES) - 1
    cells = (2 * relations.astype(np.int64) + verbs) * _FEATURE_VALUES + features
    paradigm = random.integers(_INFLECTIONS, size=2 * len(trees.relation_names) * _FEATURE_VALUES)
    forms = paradigm[cells] + _INFLECTIONS * verbs
    if random.random() < _AGREEING:
        modifiers = np.flatnonzero(trees.tagged("ADJ") & np.isin(trees.heads, words[verbs == 0]))
        nouns = np.searchsorted(words, trees.heads[modifiers])
        words = np.append(words, modifiers)
        forms, verbs = np.append(forms, forms[nouns]), np.append(verbs, verbs[nouns])
        order = np.argsort(words)
        words, forms, verbs = words[order], forms[order], verbs[order]
    spelt = (random.random(2 * _INFLECTIONS) < random.random(2).repeat(_INFLECTIONS) ** 0.5)[forms]
    objects = np.flatnonzero(trees.labelled("obj"))
    verb_final = 2 * (objects < trees.heads[objects]).sum() > len(objects)
    suffixed = random.random(2) < np.array(_SUFFIXING[bool(verb_final)])
    affixes = random.choice(codes, (2 * _INFLECTIONS, _AFFIX_LETTERS))
    return words[spelt], affixes[forms[spelt]], suffixed[verbs[spelt]]


def _affixes(
    trees: Treebank, random: np.random.Generator
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Suffixes and prefixes [words]: function words that lean towards their heads."""
    chance = random.uniform(0.3, 1)
    relations = [name for names in _AFFIXES if random.random() < chance for name in names]
    bound = trees.labelled(*relations) & trees.tagged(*_FUNCTION_TAGS) & (trees.heads != NO_HEAD)
    follows, hosts = np.arange(trees.words) > trees.heads, ~trees.tagged("PUNCT")
    return bound & follows & np.roll(hosts, 1), bound & ~follows & np.roll(hosts, -1)
