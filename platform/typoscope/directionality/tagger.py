"""Noisy tags from a tagger trained on a few sentences (Wang & Eisner 2017, §7.4)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from sklearn.feature_extraction import FeatureHasher
from sklearn.svm import LinearSVC

from typoscope.core.corpus import Treebank


def retag(
    treebank: Treebank, forms: Sequence[str], *, sentences: int, seed: int = 0
) -> tuple[Treebank, float]:
    """Train a linear tagger on random sentences; return the others retagged, and its accuracy."""
    seen = np.zeros(treebank.sentences, np.bool_)
    seen[np.random.default_rng(seed).permutation(treebank.sentences)[:sentences]] = True
    texts = (forms[start:end] for start, end in pairwise(treebank.starts.tolist()))
    hasher = FeatureHasher(2**17, input_type="string", alternate_sign=False)
    features = hasher.transform(word for text in texts for word in _features(text))
    seen_words = np.repeat(seen, treebank.lengths)
    tagger = LinearSVC(C=0.3, random_state=seed).fit(
        features[seen_words], treebank.tags[seen_words]
    )
    rest, tags = treebank.select(~seen), tagger.predict(features[~seen_words]).astype(np.uint8)
    return replace(rest, tags=tags), float((tags == rest.tags).mean())


def _features(forms: Sequence[str]) -> Iterator[list[str]]:
    words = ["<s>", *(form.lower() for form in forms), "</s>"]
    for place, form in enumerate(forms):
        before, word, after = words[place : place + 3]
        yield [
            f"word {word}",
            f"shape {form[:1].isupper()} {place == 0} {form.isalpha()} {form[:1].isdigit()}",
            f"length {min(len(word), 6)}",
            *(f"prefix {word[:size]}" for size in (1, 2, 3)),
            *(f"suffix {word[-size:]}" for size in (1, 2, 3, 4)),
            *(f"before {part}" for part in (before, f"-{before[-2:]}")),
            *(f"after {part}" for part in (after, f"-{after[-2:]}")),
        ]
