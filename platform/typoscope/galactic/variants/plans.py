"""The random choices that make each variant a language of its own.

The lists of relations and tags here are general knowledge of how languages and treebanks vary.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.tags import TAG_INDEX, TAGS
from typoscope.galactic.variants.classes import Classes
from typoscope.galactic.variants.ordering_parameters import OrderingParameters
from typoscope.galactic.variants.settings import VariantSettings

_SMALLEST = 60  # words
_HARMONY = 0.5  # the probability that noun phrases follow the same language as clauses
# When a language is mirrored, these tend to stay put: OVS is far rarer than SOV.
_RARELY_MIRRORED = ("nsubj", "csubj", "expl", "cc", "dislocated", "vocative")
_SOMETIMES_MIRRORED = ("det", "nummod", "amod", "advmod", "neg", "compound", "discourse")
_FUNCTION_WORDS = ("det", "case", "aux", "cop", "mark", "expl", "cc", "neg", "clf")
_PHRASES = ("conj", "acl", "advcl", "ccomp", "parataxis", "appos", "nmod", "obl", "amod", "xcomp")
_MERGES = {
    "ADJ": ("VERB", "NOUN"), "ADP": ("PART",), "ADV": ("PART", "NOUN"), "AUX": ("VERB", "PART"),
    "DET": ("PRON", "ADJ"), "NOUN": ("PROPN", "PRON"), "PART": ("ADV",), "PRON": ("NOUN", "DET"),
    "PROPN": ("NOUN",), "SCONJ": ("ADP", "PART", "CCONJ"),
}  # fmt: skip


class Orders(NamedTuple):
    """[variants, groups], unless marked."""

    donors: NDArray[np.int64]
    mirrored: NDArray[np.bool_]
    side_shifts: NDArray[np.float64]
    distance_shifts: NDArray[np.float64]
    strictness: NDArray[np.float64]  # [variants], a factor on all the log-odds
    trailing_punctuation: NDArray[np.float64]  # [variants], the share reattached to the left


class Edits(NamedTuple):
    """Rates [variants], unless marked."""

    drops: NDArray[np.float64]  # [variants, groups]
    pronoun_drops: NDArray[np.float64]
    merged_into: NDArray[np.uint8]  # [variants, tags]
    merges: NDArray[np.float64]  # [variants, tags]
    noise: NDArray[np.float64]
    uniform_noise: NDArray[np.bool_]  # or else a wrong tag is drawn by frequency
    relabelling: NDArray[np.float64]


class Plans(NamedTuple):
    substrates: NDArray[np.int64]  # [variants, 2]
    second_shares: NDArray[np.float64]  # [variants]
    words: NDArray[np.int64]  # [variants]
    seeds: NDArray[np.uint64]  # [variants]
    orders: Orders
    edits: Edits


def draw_plans(
    count: int,
    settings: VariantSettings,
    sizes: NDArray[np.int64],
    classes: Classes,
    parameters: OrderingParameters,
    random: np.random.Generator,
) -> Plans:
    weights = sizes**0.25  # A small treebank teaches less, but may be the only one of its type.
    substrates = random.choice(len(sizes), (count, 2), p=weights / weights.sum())
    return Plans(
        substrates,
        _rates(settings.mixing, 0.5, count, random),
        (_SMALLEST + (settings.words - _SMALLEST) * random.random(count) ** 2).astype(np.int64),
        random.integers(2**64, size=count, dtype=np.uint64),
        _orders(substrates[:, 0], settings, classes, parameters, random),
        _edits(count, settings, classes, random),
    )


def _orders(
    substrates: NDArray[np.int64],
    settings: VariantSettings,
    classes: Classes,
    parameters: OrderingParameters,
    random: np.random.Generator,
) -> Orders:
    count, (languages, groups, choices) = len(substrates), parameters.donors.shape
    shape, each_variant = (count, groups), (count, 1)
    # [variants, clause | noun phrase]
    from_other = random.random((count, 2)) < settings.borrowing
    models = np.where(from_other, random.integers(languages, size=(count, 2)), substrates[:, None])
    reversed_ = random.random((count, 2)) < settings.mirroring
    harmonic = random.random(count) < _HARMONY
    models[harmonic, 1], reversed_[harmonic, 1] = models[harmonic, 0], reversed_[harmonic, 0]

    domains = classes.nominal.astype(np.int64)
    strays = random.random(shape) < 2 * settings.straying * random.random(each_variant)
    chosen = np.where(strays, random.integers(languages, size=shape), models[:, domains])
    donors = parameters.donors[chosen, np.arange(groups), random.integers(choices, size=shape)]
    donors = np.where(chosen == substrates[:, None], chosen, donors)
    mirrored = np.where(strays, random.random(shape) < settings.mirroring, reversed_[:, domains])
    reluctance = [classes.named(*_RARELY_MIRRORED), classes.named(*_SOMETIMES_MIRRORED)]
    mirrored &= random.random(shape) < np.select(reluctance, [0.12, 0.4], 0.95)

    # Treebanks of verb-final languages tend to attach a comma to what comes before it.
    punctuation = parameters.right[:, classes.named("punct")].sum(axis=1)
    own, lent = punctuation[substrates], punctuation[models[:, 0]]
    unprompted = _rates(settings.mirroring * (0.2 + 0.8 * reversed_[:, 0]), 1.3, count, random)
    side_noise, distance_noise = (
        settings.jitter * random.random(each_variant) * random.normal(size=shape) for _ in range(2)
    )
    return Orders(
        donors,
        mirrored,
        2 * side_noise,
        1.4 * distance_noise,
        np.exp(settings.jitter * random.normal(0.14, 0.43, count)),
        np.maximum((lent - own) / (1 - own), unprompted),
    )


def _edits(
    count: int, settings: VariantSettings, classes: Classes, random: np.random.Generator
) -> Edits:
    shape, probability = (count, len(classes.relations)), settings.dropping
    drops = np.where(
        classes.named(*_FUNCTION_WORDS),
        _rates(probability, 1.5, shape, random),
        _rates(0.7 * probability, 0.9, shape, random),
    )
    terseness = _rates(1.4 * probability, 0.8, (count, 1), random)
    drops = np.maximum(drops, terseness * classes.named(*_PHRASES))
    drops[:, classes.named("punct")] = random.random((count, 1)) < 0.4 * probability
    merged_into = np.tile(np.arange(len(TAGS), dtype=np.uint8), (count, 1))
    for tag, others in _MERGES.items():
        for other in others:
            merged_into[random.random(count) < settings.merging, TAG_INDEX[tag]] = TAG_INDEX[other]
    return Edits(
        drops,
        _rates(probability, 1, count, random),
        merged_into,
        _rates(1, 1.4, merged_into.shape, random),
        _rates(settings.tag_noise, 0.3, count, random),
        random.random(count) < 0.5,
        2 * settings.relabelling * random.random(count),
    )


def _rates(
    probability: float | NDArray[np.float64],
    most: float,
    shape: int | tuple[int, ...],
    random: np.random.Generator,
) -> NDArray[np.float64]:
    """With this probability a rate up to `most`, else 0. One above 1 makes "always" common."""
    return (random.random(shape) < probability) * random.uniform(0, most, shape)
