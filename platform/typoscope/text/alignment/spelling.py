"""Names, numbers and loanwords: words that are spelt alike, in whatever script."""

import re

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from typoscope.text.alignment.bitext import Bitext, Candidates
from typoscope.text.runs import Indices, code_points, interned, members

_SOUNDS = str.maketrans("cqgxzbvwfdjyeol", "kkksspuuptiiiur")
_SILENT = re.compile(r"[^a-gi-z0-9\n]")
_DOUBLED = re.compile(r"([a-z])\1+")
_VOWELS = re.compile("[aiu]")
_COMMONEST = 20  # a lemma seen more often is known by its passages
_GRADES = 10  # of likeness
_LEAST_GRADE = 4
_SIZES = (5, 7, 9)  # in pairs of letters: the longer a word, the less its likeness is chance
_LEAST_RATIO = 1.0


def by_spelling(bitext: Bitext) -> Candidates:
    """The pairs of words that are spelt more alike than chance would have it.

    What a grade of likeness is worth is measured in this text, against passages wrongly paired.
    """
    rare = bitext.occurrences[bitext.lemmas] <= _COMMONEST
    words = np.flatnonzero(bitext.content & rare & bitext.usable[bitext.source_passages])
    lemmas, types = interned([bitext.source.lemmas[word] for word in words.tolist()])
    ours, theirs = _signatures(lemmas)[:, types], _signatures(bitext.target.vocabulary)
    sizes = np.digitize(np.bitwise_count(ours[0]), _SIZES)
    kinds = (len(_SIZES) + 1) * (_GRADES + 1)

    def compare(passages: Indices) -> tuple[Indices, Indices, Indices]:
        source, target = members(bitext.target_starts, passages)
        shared, total = np.zeros((2, len(source)), np.int16)
        for left, right in zip(ours, theirs, strict=True):
            these, those = left[source], right[bitext.target.types[target]]
            shared += np.bitwise_count(these & those)
            total += np.bitwise_count(these) + np.bitwise_count(those)
        return source, target, sizes[source] * (_GRADES + 1) + 2 * _GRADES * shared // total

    usable = np.flatnonzero(bitext.usable)
    passages = bitext.source_passages[words]
    others = np.roll(usable, len(usable) // 2)[np.searchsorted(usable, passages)]
    by_chance = np.bincount(compare(others)[2], minlength=kinds).reshape(-1, _GRADES + 1) + 2
    chance = by_chance / by_chance.sum(axis=1, keepdims=True)
    source, target, kind = compare(passages)
    seen = np.bincount(kind, minlength=kinds).reshape(chance.shape)
    expected = chance * seen.sum(axis=1, keepdims=True)
    linked = (seen - expected - 2 * np.sqrt(expected)).clip(0)
    linked[:, :_LEAST_GRADE] = 0
    ratios = (linked / np.bincount(sizes, minlength=len(seen)).clip(1)[:, None] / chance).ravel()
    kept = ratios[kind] > _LEAST_RATIO
    return Candidates(words[source[kept]], target[kept], ratios[kind[kept]])


def _signatures(words: list[str]) -> NDArray[np.uint64]:
    """[all sounds | consonants, words] A bit for each pair of neighbouring sounds."""
    text = "".join(f"{word}\n" for word in words)
    latin = {
        ord(letter): anyascii(letter).lower().replace("\n", "") for letter in set(text) - {"\n"}
    }
    sounds = _DOUBLED.sub(r"\1", _SILENT.sub("", text.translate(latin)).translate(_SOUNDS))
    signatures = np.zeros((2, len(words)), np.uint64)
    for signature, spelling in zip(signatures, (sounds, _VOWELS.sub("", sounds)), strict=True):
        codes = code_points(f"\n{spelling}").astype(np.uint64)
        bits = (codes[:-1] * 128 + codes[1:]) * 0x9E3779B97F4A7C15 >> 58  # Fibonacci hashing
        np.bitwise_or.at(signature, np.cumsum(codes[:-1] == ord("\n")) - 1, 1 << bits)
    return signatures
