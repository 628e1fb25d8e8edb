"""Tag sequences for the models that read sentences, drawn afresh from the galaxy."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus, Treebank
from typoscope.core.kernels import kernel
from typoscope.directionality.sizes import BOUNDARY, MAX_LENGTH
from typoscope.directionality.statistics.records import move_tags
from typoscope.directionality.training_set import TrainingSet
from typoscope.galactic.substrate import Substrate

PADDING = BOUNDARY + 1
_POOL = 3  # Languages of one substrate draw from a common pool this many times their own size.


def reorderings(
    training: TrainingSet, *, seed: int, pool: int | None = None
) -> Iterator[tuple[int, Treebank, NDArray[np.int32]]]:
    """Each language's place in the training set, its trees, and where their words move to.

    With `pool`, the trees are a random sample of that many sentences of up to MAX_LENGTH words.
    """
    generator, galaxy = np.random.default_rng(seed), training.galaxy
    families: Mapping[tuple[bool, str], list[int]] = defaultdict(list)
    for member, language in enumerate(training.languages):
        families[bool(training.is_real[member]), language.substrate].append(member)
    for (is_real, code), members in families.items():
        treebank = galaxy.treebanks[code] if is_real else galaxy.substrate(code).treebank
        if pool is not None:
            keep = np.zeros(treebank.sentences, np.bool_)
            keep[generator.permutation(np.flatnonzero(treebank.lengths <= MAX_LENGTH))[:pool]] = (
                True
            )
            treebank = treebank.select(keep)
        if is_real:
            yield members[0], treebank, np.arange(treebank.words, dtype=np.int32)
            continue
        substrate = galaxy.substrate(code) if pool is None else Substrate(treebank)
        languages = [training.languages[member] for member in members]
        orders = substrate.positions(languages, galaxy.orderings, seed=seed)
        for member, positions in zip(members, orders, strict=True):
            yield member, treebank, positions


def reordered_corpora(training: TrainingSet, *, seed: int, pool: int | None) -> list[Corpus]:
    corpora = {
        member: Corpus(move_tags(treebank.tags, positions), treebank.starts)
        for member, treebank, positions in reorderings(training, seed=seed, pool=pool)
    }
    return [corpora[member] for member in range(len(training))]


def fresh_sentences(
    training: TrainingSet, count: int, generator: np.random.Generator
) -> NDArray[np.uint8]:
    """A new sample [languages, count, MAX_LENGTH + 2] of each language, laid out as by `padded`."""
    sample = np.empty((len(training), count, MAX_LENGTH + 2), np.uint8)
    seed = int(generator.integers(2**63))
    for member, treebank, positions in reorderings(training, seed=seed, pool=_POOL * count):
        chosen = np.resize(generator.permutation(treebank.sentences), count)
        sample[member] = _pad(move_tags(treebank.tags, positions), treebank.starts, chosen)
    return sample


def padded(corpus: Corpus, *, most: int) -> NDArray[np.uint8]:
    """The first sentences of up to MAX_LENGTH words, each between boundaries and then padded."""
    return _pad(corpus.tags, corpus.starts, np.flatnonzero(corpus.lengths <= MAX_LENGTH)[:most])


@kernel
def _pad(
    tags: NDArray[np.uint8], starts: NDArray[np.int64], chosen: NDArray[np.int64]
) -> NDArray[np.uint8]:
    rows = np.full((len(chosen), MAX_LENGTH + 2), PADDING, np.uint8)
    for row, sentence in enumerate(chosen):
        length = starts[sentence + 1] - starts[sentence]
        rows[row, 0] = rows[row, length + 1] = BOUNDARY
        for place in range(length):
            rows[row, place + 1] = tags[starts[sentence] + place]
    return rows
