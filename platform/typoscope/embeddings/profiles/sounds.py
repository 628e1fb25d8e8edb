"""The sounds of ASJP's word lists, and which languages have alike words."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize

from typoscope.embeddings.profiles.factors import Profiles, factors
from typoscope.embeddings.profiles.settings import PhonologySettings

WordList = Sequence[tuple[str, str]]  # concepts and their forms

_VOWELS = "ieE3auo"
_CLASSES = {
    "voiced stop": "bdgG", "voiceless stop": "ptkq", "voiced fricative": "vzZ",
    "voiceless fricative": "fsSxX8", "uvular": "qGX", "lateral": "lL", "nasal": "m4n5N",
    "affricate": "cCjT", "glottal": "7h", "liquid": "lLr", "glide": "wy", "labial": "pbmfv",
}  # fmt: skip
_CLASSES_OF = {
    s: [name for name, c in _CLASSES.items() if s in c] for s in "".join(_CLASSES.values())
}
# Dolgopolsky's classes: consonants that change into each other more often than into others.
_STABLE = ("pbfv", "td8T", "szSZ", "kgqGxXcCj!", "m", "n4N5", "rlL", "w", "y", "h7")
_STABLE_OF = {sound: members[0] for members in _STABLE for sound in members}
# In ASJPcode * and " modify a sound, ~ joins the last two, and $ the last three.
_SOUND = re.compile(r'(?:[^*"~$][*"]*){3}\$[*"]*|(?:[^*"~$][*"]*){2}~[*"]*|[^*"~$][*"]*')
_RAREST = 0.005  # the share of languages that must have a pattern


def split_sounds(word: str) -> list[str]:
    return [re.sub("[~$]", "", sound) for sound in _SOUND.findall(word)]


def phonology_vectors(
    lists: Sequence[WordList], similarity: NDArray[np.float32], settings: PhonologySettings
) -> Profiles:
    tallies, summaries = zip(*map(_count_patterns, lists), strict=True)
    counts = (table := DictVectorizer(sparse=False)).fit_transform(tallies)
    words = counts[:, [table.vocabulary_["words"]]].clip(1)
    common = (counts > 0).mean(axis=0) >= _RAREST
    plain = np.array([name.startswith("plain") for name in table.feature_names_])
    weights = np.where(plain, 1, settings.details)[common]
    # How frequent a pattern is, and how sure it is that the language has it at all.
    views = np.log(counts[:, common] / words + 0.01), 1 - np.exp(-counts[:, common])
    sizes = np.array(summaries) / np.std(summaries, axis=0).clip(1e-9)
    profiles = np.hstack(
        [*(weights * view / view.std(axis=0).mean() for view in views), settings.summaries * sizes]
    )
    count = min(settings.neighbours, len(lists))
    nearest = similarity >= np.partition(similarity, -count, axis=1)[:, [-count]]
    shares = normalize(nearest * similarity**2 + 1e-9 * np.eye(len(lists), dtype=np.float32), "l1")
    neighbour_means = shares @ profiles.astype(np.float32)
    return factors(
        profiles + settings.borrowing * (neighbour_means - profiles), settings.dimensions
    )


def lexical_similarity(lists: Sequence[WordList]) -> NDArray[np.float32]:
    """[languages, languages] The cosine between their words, concept by concept; 0 to itself."""
    marks = DictVectorizer(dtype=np.float32, sort=False).fit_transform(map(_word_parts, lists))
    languages = np.asarray(marks.sum(axis=0))[0]
    weighted = normalize(marks.multiply(np.log(len(lists) / languages) * (languages > 1)))
    similarity = (weighted @ weighted.T).toarray().astype(np.float32)
    np.fill_diagonal(similarity, 0)
    return similarity


def _word_parts(words: WordList) -> Mapping[str, int]:
    parts = {}
    for concept, form in words:
        if skeleton := "".join(_STABLE_OF.get(sound, "") for sound in form)[:2]:
            parts[f"{concept} {skeleton}"] = 1
        parts |= {f"{concept}:{a}{b}": 1 for a, b in pairwise(re.sub('[*"~$ ]', "", form))}
    return parts


def _count_patterns(words: WordList) -> tuple[Counter[str], list[float]]:
    patterns, inventory, syllables = list[str](), set[str](), []
    for sounds in filter(None, (split_sounds(w) for _, form in words for w in form.split())):
        shape = "".join("V" if sound[0] in _VOWELS else "C" for sound in sounds)
        inventory.update(sounds)
        syllables.append(shape.count("V"))
        patterns += ["words", f"syllables {min(syllables[-1], 4)}"]
        patterns += [
            f"shape {f'^{shape}$'[i : i + n]}" for n in (2, 3, 4) for i in range(len(shape) + 3 - n)
        ]
        for edge, sound in (("first", sounds[0][0]), ("last", sounds[-1][0])):
            patterns += [f"{edge} {symbol}" for symbol in (sound, *_CLASSES_OF.get(sound, ()))]
        for sound in sounds:
            classes = _CLASSES_OF.get(sound[0], [])
            patterns += [
                f"sound {sound}",
                *(f"plain {symbol}" for symbol in (*set(sound), *classes)),
            ]
            if len(sound) > 1:
                patterns.append(f"plain {classes[0] if classes else sound[0]} with {sound[-1]}")
    vowels = sum(sound in _VOWELS for sound in inventory)
    consonants = sum(sound[0] not in _VOWELS for sound in inventory)
    complex_sounds = sum(len(sound) > 1 for sound in inventory)
    sizes = np.log1p([consonants, len(syllables)]).tolist()
    length = sum(syllables) / max(len(syllables), 1)
    summary = [vowels, *sizes, sizes[0] - np.log1p(vowels), length, complex_sounds**0.5]
    return Counter(patterns), summary
