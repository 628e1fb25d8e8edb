"""The substrates' words, laid out for drawing.

Each word keeps what set it apart from its language's habits: where it fell among the odds of its
side, and how much further out it stood than usual. Under its own language's habits these give
back the real order, and under other habits the least change to it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from typoscope.core.corpus import NO_HEAD
from typoscope.core.tags import TAG_INDEX
from typoscope.galactic.trees import depths
from typoscope.galactic.variants.classes import CONTEXTS, FIXED, Classes
from typoscope.galactic.variants.ordering_parameters import Habits
from typoscope.galactic.variants.projectivized import Forest, outwards, separators

FREE, STAYS, HINGED = range(3)  # A hinged comma turns round with the phrase that it sets off.
_OUTERMOST = 30.0
# Carriers and heads are numbered within the sentence, and come before the words under them.
_WORD = np.dtype(
    [
        ("class", np.uint16), ("relation", np.uint16), ("carrier", np.uint8), ("head", np.uint8),
        ("tag", np.uint8), ("right", np.bool_), ("motion", np.uint8), ("is_comma", np.bool_),
        ("origin", np.int32), ("least_draw", np.float32), ("draw_range", np.float32),
        ("distance", np.float32),
    ],
    align=True,
)  # fmt: skip


class Stock(NamedTuple):
    words: NDArray[np.void]  # of _WORD
    starts: NDArray[np.int64]  # [sentences + 1]
    first_sentences: NDArray[np.int64]  # [languages + 1]
    groups: NDArray[np.int64]  # [classes]
    is_pronoun_argument: NDArray[np.bool_]  # [classes]
    other_labels: NDArray[np.float32]  # [classes, relations], cumulative; zeros if it has none
    log_odds: NDArray[np.float32]
    distances: NDArray[np.float32]


def make_stock(
    forest: Forest, classes: Classes, habits: Habits, random: np.random.Generator
) -> Stock:
    fixed = classes.named(*FIXED)[classes.groups]
    words = np.empty(forest.trees.words, _WORD)
    labels = np.zeros((CONTEXTS, len(forest.trees.relation_names)), np.int64)
    for language, span, part in forest.parts():
        members = classes.of_words[span]
        stays = fixed[members]
        chance = expit(habits.log_odds[language, members])
        usual = habits.distances[language, members, part.right.astype(np.int64)]
        distances = _real_distances(part, usual, random) - usual * ~stays
        words[span] = _laid_out(part, members, stays, chance, distances)
        np.add.at(labels, (classes.contexts[members[~stays]], part.trees.relations[~stays]), 1)
    arguments = classes.named("nsubj", "obj", "dobj", "iobj")[classes.groups]
    return Stock(
        words,
        forest.trees.starts,
        forest.first_sentences,
        classes.groups,
        arguments & (classes.tags == TAG_INDEX["PRON"]),
        _other_labels(labels, classes) * ~fixed[:, None],
        habits.log_odds,
        habits.distances,
    )


def _laid_out(
    forest: Forest,
    members: NDArray[np.uint16],
    stays: NDArray[np.bool_],
    chance: NDArray[np.float32],
    distances: NDArray[np.float64],
) -> NDArray[np.void]:
    trees, right = forest.trees, forest.right
    sentences = trees.sentence_of_word()
    depth = np.where(separators(trees), trees.words, depths(trees))
    order, numbers = np.lexsort((depth, sentences)), np.empty(trees.words, np.int64)
    numbers[order] = np.arange(trees.words) - trees.starts[sentences]
    words = np.zeros(trees.words, _WORD)
    words["class"], words["relation"], words["tag"] = members, trees.relations, trees.tags
    words["carrier"], words["head"] = numbers[forest.carriers], numbers[trees.heads]
    words["right"], words["origin"] = right, forest.origins
    words["motion"] = np.select([_hinged(forest), stays], [HINGED, STAYS], FREE)
    words["is_comma"] = separators(trees) & trees.labelled("punct")
    words["least_draw"] = np.where(right, 0, chance)
    words["draw_range"] = np.where(right, chance, 1 - chance)
    words["distance"] = distances
    return words[order]


def _real_distances(
    forest: Forest, usual: NDArray[np.float32], random: np.random.Generator
) -> NDArray[np.float64]:
    """Draw distances as the habits would, and deal them out to siblings in their real order."""
    words, sides = outwards(forest.carriers)
    drawn = usual[words] + random.gumbel(-np.euler_gamma, size=len(words))
    distances = np.zeros(forest.trees.words)
    distances[words] = drawn[np.lexsort((drawn, sides))]
    edges = np.concatenate([forest.trees.starts[:-1], forest.trees.starts[1:] - 1])
    under_root = forest.carriers[forest.carriers[edges]] == NO_HEAD
    distances[edges[under_root & forest.trees.labelled("punct")[edges]]] += _OUTERMOST
    return distances


def _hinged(forest: Forest) -> NDArray[np.bool_]:
    """Punctuation on only the side of a phrase that faces the phrase's own carrier."""
    carriers, right = forest.carriers, forest.right
    punctuation = forest.trees.labelled("punct") & (carriers != NO_HEAD)
    sides = np.zeros((forest.trees.words, 2), np.bool_)
    sides[carriers[punctuation], right[punctuation].astype(np.int64)] = True
    return punctuation & ~sides[carriers].all(axis=1) & (right != right[carriers])


def _other_labels(counts: NDArray[np.int64], classes: Classes) -> NDArray[np.float32]:
    """The labels that words in each class's context have, from counts [contexts, relations]."""
    running = (counts**0.7).cumsum(axis=1)[classes.contexts]  # The power favours rare labels.
    return (running / running[:, -1:].clip(1)).astype(np.float32)
