"""The substrates' words, laid out for drawing.

Each word keeps what set it apart from its language's ordering parameters: where it fell among the
odds of its side, and how much further out it stood than usual. Under its own language's parameters
these give back the real order, and under others the least change to it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from typoscope.core.corpus import NO_HEAD
from typoscope.core.tags import TAG_INDEX
from typoscope.galactic.trees import depths
from typoscope.galactic.variants.classes import CONTEXTS, FIXED, Classes
from typoscope.galactic.variants.ordering_parameters import OrderingParameters
from typoscope.galactic.variants.projectivized import ProjectivizedTrees, outwards, separators

FREE, STAYS, HINGED = range(3)  # A hinged comma turns round with the phrase that it sets off.
_OUTERMOST = 30.0
# Lifted heads and heads are numbered within the sentence, and come before the words under them.
_WORD = np.dtype(
    [
        ("class", np.uint16), ("relation", np.uint16),
        ("lifted_head", np.uint8), ("head", np.uint8),
        ("tag", np.uint8), ("right", np.bool_), ("motion", np.uint8), ("is_comma", np.bool_),
        ("origin", np.int32), ("least_draw", np.float32), ("draw_range", np.float32),
        ("distance", np.float32),
    ],
    align=True,
)  # fmt: skip


class TokenTable(NamedTuple):
    words: NDArray[np.void]  # of _WORD
    starts: NDArray[np.int64]  # [sentences + 1]
    first_sentences: NDArray[np.int64]  # [languages + 1]
    groups: NDArray[np.int64]  # [classes]
    is_pronoun_argument: NDArray[np.bool_]  # [classes]
    other_labels: NDArray[np.float32]  # [classes, relations], cumulative; zeros if it has none
    log_odds: NDArray[np.float32]
    distances: NDArray[np.float32]


def make_token_table(
    projective: ProjectivizedTrees,
    classes: Classes,
    parameters: OrderingParameters,
    random: np.random.Generator,
) -> TokenTable:
    fixed = classes.named(*FIXED)[classes.groups]
    words = np.empty(projective.trees.words, _WORD)
    labels = np.zeros((CONTEXTS, len(projective.trees.relation_names)), np.int64)
    for language, span, part in projective.parts():
        members = classes.of_words[span]
        stays = fixed[members]
        p_right = expit(parameters.log_odds[language, members])
        usual = parameters.distances[language, members, part.right.astype(np.int64)]
        distances = _real_distances(part, usual, random) - usual * ~stays
        words[span] = _laid_out(part, members, stays, p_right, distances)
        np.add.at(labels, (classes.contexts[members[~stays]], part.trees.relations[~stays]), 1)
    arguments = classes.named("nsubj", "obj", "dobj", "iobj")[classes.groups]
    return TokenTable(
        words,
        projective.trees.starts,
        projective.first_sentences,
        classes.groups,
        arguments & (classes.tags == TAG_INDEX["PRON"]),
        _other_labels(labels, classes) * ~fixed[:, None],
        parameters.log_odds,
        parameters.distances,
    )


def _laid_out(
    projective: ProjectivizedTrees,
    members: NDArray[np.uint16],
    stays: NDArray[np.bool_],
    p_right: NDArray[np.float32],
    distances: NDArray[np.float64],
) -> NDArray[np.void]:
    trees, right = projective.trees, projective.right
    sentences = trees.sentence_of_word()
    depth = np.where(separators(trees), trees.words, depths(trees))
    order, numbers = np.lexsort((depth, sentences)), np.empty(trees.words, np.int64)
    numbers[order] = np.arange(trees.words) - trees.starts[sentences]
    words = np.zeros(trees.words, _WORD)
    words["class"], words["relation"], words["tag"] = members, trees.relations, trees.tags
    words["lifted_head"], words["head"] = numbers[projective.lifted_heads], numbers[trees.heads]
    words["right"], words["origin"] = right, projective.origins
    words["motion"] = np.select([_hinged(projective), stays], [HINGED, STAYS], FREE)
    words["is_comma"] = separators(trees) & trees.labelled("punct")
    words["least_draw"] = np.where(right, 0, p_right)
    words["draw_range"] = np.where(right, p_right, 1 - p_right)
    words["distance"] = distances
    return words[order]


def _real_distances(
    projective: ProjectivizedTrees, usual: NDArray[np.float32], random: np.random.Generator
) -> NDArray[np.float64]:
    """Draw distances as the parameters would, and deal them out to siblings in their real order."""
    words, sides = outwards(projective.lifted_heads)
    drawn = usual[words] + random.gumbel(-np.euler_gamma, size=len(words))
    distances = np.zeros(projective.trees.words)
    distances[words] = drawn[np.lexsort((drawn, sides))]
    edges = np.concatenate([projective.trees.starts[:-1], projective.trees.starts[1:] - 1])
    under_root = projective.lifted_heads[projective.lifted_heads[edges]] == NO_HEAD
    distances[edges[under_root & projective.trees.labelled("punct")[edges]]] += _OUTERMOST
    return distances


def _hinged(projective: ProjectivizedTrees) -> NDArray[np.bool_]:
    """Punctuation on only the side of a phrase that faces the phrase's own lifted head."""
    lifted_heads, right = projective.lifted_heads, projective.right
    punctuation = projective.trees.labelled("punct") & (lifted_heads != NO_HEAD)
    sides = np.zeros((projective.trees.words, 2), np.bool_)
    sides[lifted_heads[punctuation], right[punctuation].astype(np.int64)] = True
    return punctuation & ~sides[lifted_heads].all(axis=1) & (right != right[lifted_heads])


def _other_labels(counts: NDArray[np.int64], classes: Classes) -> NDArray[np.float32]:
    """The labels that words in each class's context have, from counts [contexts, relations]."""
    running = (counts**0.7).cumsum(axis=1)[classes.contexts]  # The power favours rare labels.
    return (running / running[:, -1:].clip(1)).astype(np.float32)
