"""Parts of speech for the target's words, from the source words that they are linked to."""

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus
from typoscope.core.tags import TAG_INDEX, TAGS
from typoscope.text.alignment.bitext import Bitext, Links
from typoscope.text.runs import Floats, Indices, interned, sums

_EDGE = 3  # letters at each end of a word, by which an unlinked one is tagged
_OPEN = np.isin(TAGS, ("ADJ", "ADV", "NOUN", "PROPN", "VERB"))
_PRIOR_WORDS = 2.0


def project_tags(bitext: Bitext, links: Links) -> Corpus:
    """By a word's own links, those of its type, and those of types that begin or end like it."""
    target = bitext.target
    vocabulary, tags = target.vocabulary, bitext.source.trees.tags[links.source]
    own = _table(links.target, tags, links.probability, len(target))
    of_type = _table(target.types[links.target], tags, links.probability, len(vocabulary))
    votes = of_type / of_type.sum(axis=1, keepdims=True).clip(1) * _OPEN
    prior = _shares(votes.sum(axis=0) + (np.arange(len(TAGS)) == TAG_INDEX["NOUN"]))
    guess = 1 / prior.clip(1e-9)
    for edges in ([form[:_EDGE] for form in vocabulary], [form[-_EDGE:] for form in vocabulary]):
        kinds = interned(edges)[1]
        alike = np.stack([sums(kinds, column) for column in votes.T], axis=1)
        guess = guess * (alike[kinds] + _PRIOR_WORDS * prior)
    scores = _shares(of_type + _shares(guess) / 2)[target.types] + own / 2
    scores[:, TAG_INDEX["PUNCT"]] = np.where(target.punctuation, np.inf, 0)
    scores[
        np.array([form[0].isdigit() for form in vocabulary])[target.types], TAG_INDEX["NUM"]
    ] += 1
    return Corpus(scores.argmax(axis=1).astype(np.uint8), target.sentence_starts)


def _table(rows: Indices, tags: NDArray[np.uint8], weights: Floats, count: int) -> Floats:
    return sums(rows * len(TAGS) + tags, weights, count * len(TAGS)).reshape(count, -1)


def _shares(table: Floats) -> Floats:
    return np.asarray(table / table.sum(axis=-1, keepdims=True))
