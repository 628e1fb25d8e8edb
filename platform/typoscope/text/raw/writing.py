"""Write out trees as a plain text might: the words of a treebank, in any order."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import NO_HEAD, Treebank
from typoscope.text.raw.settings import WritingSettings
from typoscope.text.raw.spelling import Shape, Text, ranges
from typoscope.text.raw.treebanks import WrittenTreebank

# What one language says with such a word, another says with an affix.
_AFFIXES = (("case",), ("det",), ("aux", "cop"), ("mark",), ("nsubj", "expl"), ("obj", "iobj"))
_FUNCTION_TAGS = ("ADP", "AUX", "DET", "PART", "PRON", "SCONJ")
_CLITICS = 0.3  # the chance that new affixes still count as words of the trees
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
    firsts = source.starts[origins]
    lengths = source.starts[origins + 1] - firsts
    letters, heads = ranges(firsts, lengths), np.cumsum(lengths) - lengths
    codes, shapes = source.letters.codes[letters], source.letters.shapes[letters]
    opens = np.diff(source.letters.words[letters], prepend=-1) != 0
    if random.random() < settings.unbinding:
        opens[heads] = True
    counted = np.ones(trees.words, np.bool_)
    if random.random() < settings.affixing:
        suffixes, prefixes = _affixes(trees, random)
        opens[heads[suffixes | np.roll(prefixes, 1)]] = False
        counted = ~(suffixes | prefixes) | (random.random() < _CLITICS)
    opens[heads[trees.starts[:-1]]] = True

    starts, words = np.flatnonzero(opens), np.cumsum(opens) - 1
    shapes = shapes[starts]
    if random.random() < settings.uncasing:
        shapes[shapes == Shape.CAPITAL] = Shape.PLAIN
    if random.random() < settings.reversing:
        ends = np.append(starts[1:], len(codes))
        codes = codes[(starts + ends - 1)[words] - np.arange(len(codes))]
    if random.random() < settings.eroding:
        kept = opens | (random.random(_BUCKETS) > 0.45 * random.random())[codes % _BUCKETS]
        text_starts, codes = np.flatnonzero(opens[kept]), codes[kept]
    else:
        text_starts = starts
    sentences = np.searchsorted(heads[trees.starts[:-1]], starts, side="right")
    text = Text.of(codes, text_starts, shapes, sentences)
    return Writing(text, text.words[words[heads]], counted)


def _affixes(
    trees: Treebank, random: np.random.Generator
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Suffixes and prefixes [words]: function words that lean towards their heads."""
    chance = random.uniform(0.3, 1)
    relations = [name for names in _AFFIXES if random.random() < chance for name in names]
    bound = trees.labelled(*relations) & trees.tagged(*_FUNCTION_TAGS) & (trees.heads != NO_HEAD)
    follows, hosts = np.arange(trees.words) > trees.heads, ~trees.tagged("PUNCT")
    return bound & follows & np.roll(hosts, 1), bound & ~follows & np.roll(hosts, -1)
