"""Small artificial languages from a seeded grammar, for trying typoscope with no download."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from conllu.models import Token, TokenList

from typoscope.core.tags import TAGS
from typoscope.core.typology import Feature, Lect, Typology
from typoscope.formats.conllu_writer import FIELDS
from typoscope.formats.outputs import OutputFolder, content_of
from typoscope.formats.storage import Address, Location

LANGUAGES = tuple(f"artificial{number:02}" for number in range(1, 17))
_SENTENCES, _MAX_DEPTH = 300, 3
_SYLLABLES = [consonant + vowel for consonant in "ptkmnslr" for vowel in "aeiou"]
# A word's ending shows its tag, except that only word order tells these apart.
_SOUNDS_LIKE = {"ADJ": "NOUN", "AUX": "VERB", "SCONJ": "ADP"}


@dataclass(frozen=True)
class _Slot:
    relation: str
    tags: tuple[str, ...]
    rate: float  # how often a head fills the slot, before each language varies it
    harmony: float  # 1 if it follows its head in head-initial languages, -1 if it precedes
    lean: float = 0.0  # a pull to the right that all languages share


# A head's slots, from the nearest to the farthest.
_SLOTS = {
    "NOUN": (
        _Slot("amod", ("ADJ",), 0.3, 0.4),
        _Slot("nummod", ("NUM",), 0.08, 0.1, -0.5),
        _Slot("nmod", ("NOUN", "PROPN"), 0.2, 1.0),
        _Slot("det", ("DET",), 0.45, 0.0, -0.4),
        _Slot("acl", ("VERB",), 0.07, 0.8, 0.4),
    ),
    "VERB": (
        _Slot("aux", ("AUX",), 0.25, -0.8),
        _Slot("obj", ("NOUN", "NOUN", "PRON"), 0.6, 1.0),
        _Slot("advmod", ("ADV",), 0.3, 0.3, -0.3),
        _Slot("obl", ("NOUN", "PROPN"), 0.45, 0.8),
        _Slot("nsubj", ("NOUN", "PRON", "PROPN"), 0.8, 0.2, -0.7),
        _Slot("advcl", ("VERB",), 0.12, 0.6),
    ),
}
_CASE, _MARK = _Slot("case", ("ADP",), 0.85, -1.0), _Slot("mark", ("SCONJ",), 0.8, -0.9)
# What a phrase's own relation adds at its outer edge.
_EDGES = {"obl": _CASE, "nmod": _CASE, "advcl": _MARK, "acl": _MARK}


def family_of(name: str) -> str:
    """Languages of one of the four families share their endings, but not their word order."""
    return f"family{sum(name.encode()) % 4}"


class _Grammar:
    def __init__(self, name: str, seed: int) -> None:
        self._random = generator = random.Random(f"{name} {seed}")
        head_initial = generator.choice((-1, 1))
        slots = [*_SLOTS["NOUN"], *_SLOTS["VERB"], _CASE, _MARK]
        self._rates = {slot: slot.rate * generator.uniform(0.7, 1.2) for slot in slots}
        pulls = {s: head_initial * s.harmony + s.lean + generator.gauss(0, 0.5) for s in slots}
        self._right = {slot: min(max(0.5 + pull, 0.02), 0.98) for slot, pull in pulls.items()}
        family = random.Random(family_of(name))
        self._endings = dict(zip(TAGS, family.sample(_SYLLABLES, len(TAGS)), strict=True))

    def orders(self) -> dict[str, bool]:
        """Whether each relation usually follows its head."""
        return {slot.relation: right > 0.5 for slot, right in self._right.items()}

    def sentence(self) -> TokenList:
        root, words = self._phrase("VERB", "root", 0)
        words.append(Token(form=".", upos="PUNCT", deprel="punct", head=root))
        for number, word in enumerate(words, start=1):
            word["id"] = number
        for word in words:
            word["head"] = 0 if word is root else word["head"]["id"]
        return TokenList([Token((name, word.get(name)) for name in FIELDS) for word in words])

    def _phrase(self, tag: str, relation: str, depth: int) -> tuple[Token, list[Token]]:
        choose = self._random.choice
        form = choose(_SYLLABLES) + self._endings[_SOUNDS_LIKE.get(tag, tag)]
        head = Token(form=form, upos=tag, deprel=relation)
        slots = list(_SLOTS.get(tag, ()) if depth < _MAX_DEPTH else ())
        slots += [_EDGES[relation]] if relation in _EDGES else []
        words = [head]
        for slot in slots:
            if self._random.random() < self._rates[slot]:
                dependent, phrase = self._phrase(choose(slot.tags), slot.relation, depth + 1)
                dependent["head"] = head
                follows = self._random.random() < self._right[slot]
                words = words + phrase if follows else phrase + words
        return head, words


def write_artificial_treebanks(
    folder: Address,
    *,
    names: tuple[str, ...] = LANGUAGES,
    sentences: int = _SENTENCES,
    seed: int = 0,
) -> None:
    """Write one treebank for each name. Its grammar follows from the name and the seed."""
    for name in names:
        (Location.of(folder) / _file_name(name)).write(_treebank(name, sentences, seed))


def artificial_output(folder: Location, remedy: str) -> OutputFolder:
    """The folder in which jobs write these treebanks, which are known by never changing."""

    def unchanged(place: Location) -> Iterator[str]:
        for name in LANGUAGES:
            content = content_of(place / _file_name(name))
            if content and content == _treebank(name, _SENTENCES, 0):
                yield _file_name(name)

    return OutputFolder(folder, list(map(_file_name, LANGUAGES)), unchanged, remedy)


def _file_name(name: str) -> str:
    return f"{name}-ud-train.conllu"


@lru_cache(len(LANGUAGES))
def _treebank(name: str, sentences: int, seed: int) -> bytes:
    grammar = _Grammar(name, seed)
    return "".join(grammar.sentence().serialize() for _ in range(sentences)).encode()


def artificial_typology() -> Typology:
    """The word order that each language's grammar prescribes, in place of WALS."""
    orders = [_Grammar(name, 0).orders() for name in LANGUAGES]
    features = tuple(
        Feature(name, f"Order of {name} and its head", "Word Order") for name in orders[0]
    )
    values = np.array([list(order.values()) for order in orders], np.int16)
    lects = tuple(Lect(name, name, name, family=family_of(name)) for name in LANGUAGES)
    return Typology(lects, features, values)
