"""The language that glosses are written in, and the tags of its words out of context."""

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.tags import TAG_INDEX, TAGS
from typoscope.formats.conllu_text import conllu_sentences
from typoscope.formats.documents import read_document
from typoscope.formats.storage import Address
from typoscope.formats.treebanks import find_treebanks

Probabilities = NDArray[np.float64]  # [TAGS]

SHIPPED = Path(__file__).with_name("metalanguages.json.gz")
ENGLISH = "English"
TREEBANKS = {
    ENGLISH: "en_ewt", "French": "fr_gsd", "Indonesian": "id_gsd", "Portuguese": "pt_bosque",
    "Russian": "ru_gsd", "Spanish": "es_gsd",
}  # fmt: skip
_ENDING, _FEWEST_WORDS = 3, 3  # letters; words that an ending must be seen in
_OPEN = ("NOUN", "VERB", "ADJ", "ADV")
_STEPS = 5  # A word's tags are stored in fifths.
# The shares of a text's lexemes that its language must know, and that a second one must add.
_FIRST, _SECOND = 0.2, 0.1
_ANY_WORD = "NOUN NOUN NOUN NOUN NOUN VERB VERB VERB ADJ ADV"
_TRUST_IN_WORD, _TRUST_IN_ENDING = 0.95, 0.6


@cache
def shares(tags: str) -> Probabilities:
    """Of each tag among these, which spaces separate."""
    listed = [TAG_INDEX[tag] for tag in tags.split()]
    return np.bincount(listed, minlength=len(TAGS)) / len(listed)


@dataclass(frozen=True)
class Metalanguage:
    """Fieldworkers often mix two. There are none for a language that has no lexicon."""

    names: tuple[str, ...]

    @classmethod
    def of(cls, words: Collection[str]) -> Self:
        """The languages that know most of these words, which are in lower case."""
        names, unknown = [], set(words)
        for least in (_FIRST, _SECOND):
            known = {name: unknown & lexicon.keys() for name, lexicon in _lexicons().items()}
            best = max(known, key=lambda name: len(known[name]))
            if len(known[best]) <= least * len(words):
                break
            names.append(best)
            unknown -= known[best]
        return cls(tuple(names))

    def language_of(self, word: str) -> str | None:
        return next((name for name in self.names if word in _lexicons()[name]), None)

    def tags(self, word: str) -> Probabilities:
        """An unknown word goes by its ending."""
        found, trust = _ANY_WORD, _TRUST_IN_ENDING
        if name := self.language_of(word):
            found, trust = _lexicons()[name][word], _TRUST_IN_WORD
        elif self.names:
            endings = (f"-{word[-length:]}" for length in range(_ENDING, 0, -1))
            found = next(filter(None, map(_lexicons()[self.names[0]].get, endings)), found)
        return trust * shares(found) + (1 - trust) * shares(_ANY_WORD)


@cache
def _lexicons() -> dict[str, Mapping[str, str]]:
    """The tags of words in lower case, and of endings, which start with a hyphen."""
    stored = json.loads(gzip.decompress(SHIPPED.read_bytes()))
    return {
        language: {word: tags for tags, words in by_tags.items() for word in words}
        for language, by_tags in stored.items()
    }


def build_lexicons(release: Address) -> bytes:
    """The shipped file, from a release of UD: all of English-EWT, and of the others no training."""
    files = {treebank.code: treebank.files for treebank in find_treebanks(release)}
    stored = {
        name: _lexicon([f for f in files[code] if name == ENGLISH or "-train" not in f.name])
        for name, code in TREEBANKS.items()
    }
    return gzip.compress(json.dumps(stored, ensure_ascii=False, sort_keys=True).encode(), mtime=0)


def _lexicon(files: Collection[Address]) -> dict[str, list[str]]:
    """Words by their tags: those of the lemma if a word is one, since most glosses are lemmas."""
    forms, lemmas, endings = (defaultdict[str, Counter[str]](Counter) for _ in range(3))
    for file in files:
        for sentence in conllu_sentences(read_document(file), str(file)):
            for _, form, lemma, tag, _ in (row.split("\t", 4) for row in sentence.rows):
                if tag in TAGS and tag not in ("PROPN", "X") and form.isalpha():
                    forms[form.lower()][tag] += 1
                    lemmas[lemma.lower()][tag] += 1
    for lemma, counts in lemmas.items():
        if (tag := counts.most_common(1)[0][0]) in _OPEN:
            for length in range(1, min(_ENDING + 1, len(lemma))):
                endings[f"-{lemma[-length:]}"][tag] += 1
    common = {key: counts for key, counts in endings.items() if counts.total() >= _FEWEST_WORDS}
    # A pronoun's lemma is often another word, so a frequent form keeps its own tags.
    frequent = {
        key: counts for key, counts in forms.items() if counts.total() > lemmas[key].total()
    }
    words = {key: counts for key, counts in lemmas.items() if counts} | frequent | common
    by_tags = defaultdict(list)
    for word, counts in sorted(words.items()):
        tags = sorted(counts.elements())
        steps = (tags[int((step + 0.5) * len(tags) / _STEPS)] for step in range(_STEPS))
        by_tags[" ".join(steps)].append(word)
    return by_tags
