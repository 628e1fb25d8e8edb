"""Choose among each word's possible tags, by what the text itself shows of its language.

It is expectation maximisation with nothing trained beforehand. The words whose tags are clear teach
which tags each abbreviation goes with and which tags stand side by side, and that decides the rest.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from typoscope.core.tags import TAGS
from typoscope.text.glosses.abbreviations import Category, parse_gloss
from typoscope.text.glosses.metalanguages import Probabilities, shares
from typoscope.text.glosses.tokens import PUNCTUATION, Word

_Table = NDArray[np.float64]
Key = TypeVar("Key", bound=Hashable)

_ROUNDS = 5
_LEXEME = 2.0  # what a lexeme out of context is worth, in occurrences of its stem
_LISTED = 3.0  # what an abbreviation's usual meaning is worth, in stems that bear it
_PAIRS = 5.0  # smooths the counts of neighbouring tags
_TRANSLATION = 10.0  # the odds that a word has the tag of its match in the translation
_OWN_SIGN = 0.2  # what a word's match or tense adds to a tag that its lexeme may seldom have
_CONTEXT = 0.5  # the power of what neighbours say, since they have heard this word in turn
# The odds of each tag, for a word with an abbreviation of verbs or of nouns.
_OF_VERBS = 0.05 + 6 * shares("VERB AUX")
_OF_NOUNS = 0.4 + 6 * shares("NOUN PROPN PRON")
_TINY = 1e-12


def disambiguate(
    sentences: Sequence[Sequence[Word]],
    possible_tags: Callable[[Word], Probabilities],
    translated: Sequence[Sequence[int | None]],
) -> list[list[str]]:
    """`translated` has, for each word, the tag of its match in the translation, if any."""
    # A full stop stands before and after each sentence.
    types, words = _numbered(
        [PUNCTUATION, *(word for row in sentences for word in (*row, PUNCTUATION))]
    )
    stems = _numbered((word.stem, word.lexeme or word.own) for word in words)[0]
    priors, affixes = np.array(list(map(possible_tags, words))), _Affixes(words, stems)
    odds = np.ones((len(types), len(TAGS)))
    for place, tag in enumerate((tag for row in translated for tag in (*row, None)), start=1):
        if tag is not None:
            odds[place, tag] = _TRANSLATION
    prior, stem = priors[types], stems[types]
    is_verbal = np.array([bool(word.categories & Category.VERBAL) for word in words])[types]
    prior += _OWN_SIGN * ((odds > 1) + np.outer(is_verbal, shares("VERB"))) * (prior > 0)
    beliefs = _normalised(prior * odds * affixes.odds(priors)[types])  # [words, TAGS]
    for _ in range(_ROUNDS):
        elsewhere = (_sums(stem, beliefs)[stem] - beliefs).clip(0)
        by_affixes = affixes.odds(_normalised(_sums(types, beliefs)))[types]
        by_stem = (_LEXEME * prior + elsewhere) * (prior > 0)
        beliefs = _normalised(by_stem * odds * by_affixes * _by_neighbours(beliefs) ** _CONTEXT)
    tags = iter(beliefs.argmax(axis=1)[1:].tolist())
    return [[TAGS[next(tags)] for _ in range(len(row) + 1)][:-1] for row in sentences]


class _Affixes:
    """What the abbreviations of words with lexemes say of their tags."""

    def __init__(self, words: Sequence[Word], stems: NDArray[np.intp]) -> None:
        pairs = [
            (number, name)
            for number, word in enumerate(words)
            for name in word.abbreviations * bool(word.lexeme)
        ]
        self._words = np.array([number for number, _ in pairs], np.intp)
        self._names, names = _numbered(name for _, name in pairs)
        self._usual = np.array(list(map(_usual_odds, names))).reshape(-1, len(TAGS))
        # A stem counts once for each abbreviation, in however many words they meet.
        keys = stems[self._words] * len(names) + self._names
        self._meetings = np.unique(keys, return_inverse=True)[1]
        self._weights = 1 / np.bincount(self._meetings)[self._meetings, None]
        self._lexical = np.array([bool(word.lexeme) for word in words])

    def odds(self, beliefs: _Table) -> _Table:
        """[word types, TAGS], from the same."""
        if not len(self._words):
            return np.ones_like(beliefs)
        overall = _normalised(beliefs[self._lexical].sum(axis=0) + 1)
        own = beliefs[self._words] * self._weights
        others = _sums(self._names, own)[self._names] - _sums(self._meetings, own)[self._meetings]
        expected = _LISTED * _normalised(self._usual * overall)[self._names]
        logs = np.log(_normalised(others.clip(0) + expected) / overall)
        # The affixes of one word tell much the same, so n of them count as √n.
        counts = np.bincount(self._words, minlength=len(beliefs)).clip(1)[:, None]
        return np.exp(_sums(self._words, logs, len(beliefs)) / np.sqrt(counts))


def _usual_odds(abbreviation: str) -> Probabilities:
    categories = parse_gloss(abbreviation, bound=True).categories
    if categories & Category.VERBAL:
        return _OF_VERBS
    return _OF_NOUNS if categories & Category.NOMINAL else np.ones(len(TAGS))


def _by_neighbours(beliefs: _Table) -> _Table:
    """How much likelier than by chance each tag is, between the words on either side."""
    pairs = beliefs[:-1].T @ beliefs[1:]
    by_chance = np.outer(pairs.sum(axis=1), pairs.sum(axis=0)) / pairs.sum()
    attraction = (pairs + _PAIRS) / (by_chance + _PAIRS)
    odds = np.ones_like(beliefs)
    odds[1:] *= beliefs[:-1] @ attraction
    odds[:-1] *= beliefs[1:] @ attraction.T
    return odds


def _numbered(keys: Iterable[Key]) -> tuple[NDArray[np.intp], list[Key]]:
    """Each key's number, and the different keys."""
    numbers: dict[Key, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp), list(numbers)


def _sums(groups: NDArray[np.intp], rows: _Table, count: int = 0) -> _Table:
    return np.column_stack([np.bincount(groups, column, count) for column in rows.T])


def _normalised(table: _Table) -> _Table:
    return table / (table.sum(axis=-1, keepdims=True) + _TINY)
