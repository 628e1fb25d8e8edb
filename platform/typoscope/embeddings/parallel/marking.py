"""What becomes of English's grammatical words and inflections in a language."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

import numpy as np
import pandas as pd

from typoscope.embeddings.parallel.aligned import UNLINKED, AlignedText
from typoscope.embeddings.parallel.english import English, Strings
from typoscope.embeddings.parallel.markers import find_markers
from typoscope.text.runs import Indices

Asked = tuple[str, Indices, Strings]  # a question, the English words asked about, and the answers

# Each is named by its first form.
_FUNCTION_WORDS = (
    "he him his", "she her", "it its", "they them their", "we us our", "you your", "i me my",
    "the", "a an", "one", "this these", "that those", "with", "and", "in", "of", "to", "or", "by",
    "for", "from", "be is are was were", "have has had", "not no n't", "all", "every each everyone",
    "first", "two", "second", "who which", "will shall",
)  # fmt: skip
# Distinctions that English makes with its function words, and another language may not.
_CONTRASTS = (
    "he,she", "he,it", "he,they", "i,we", "a,one", "the,that", "the,this", "this,that", "with,and",
    "with,by", "all,every", "one,first", "two,second", "in,to", "to,for",
)  # fmt: skip
_USUAL = 0.4  # of a function word's translations
_MOST_PAIRS = 20
_MOST_OF_A_LEMMA = 2
_SHARED_LETTERS = 3


def marking_answers(text: AlignedText) -> pd.DataFrame:
    """Three kinds of question, of which only the answers' words differ between languages.

    `marker(NOUN,plural)` asks what marks a category; `word(the)`, whether a function word has a
    translation; and `change(…)`, how two translations differ, of one lemma or of two words.
    """
    random = np.random.default_rng(0)
    # Decomposed, a Korean ending or an added accent is a few letters at the word's edge.
    spellings = [unicodedata.normalize("NFD", form) for form in text.words.vocabulary]
    of_content_words = [
        *((f"marker({name})", *found) for name, *found in find_markers(text, spellings)),
        *_inflections(text, spellings, random),
    ]
    of_function_words = [*_translations(text), *_contrasts(text, spellings, random)]
    tables = []
    for asked, most in ((of_content_words, _MOST_OF_A_LEMMA), (of_function_words, np.inf)):
        if asked:
            questions, words, answers = zip(*asked, strict=True)
            about, sizes = np.concatenate(words), list(map(len, words))
            table = text.answers(
                about,
                np.repeat(questions, sizes),
                np.concatenate(answers),
                random.random(len(about)),
            )
            ranks = (
                table["priority"].groupby([table["question"], text.english.lemmas[about]]).rank()
            )
            tables.append(table[ranks <= most])
    return pd.concat(tables)


def change(first: str, second: str) -> str:
    """Where two words differ."""
    if first == second:
        return "same"
    start, end = _shared_start(first, second), _shared_start(first[::-1], second[::-1])
    if max(start, end) >= max(2, min(len(first), len(second)) / 2):
        return "ending" if start > end else "beginning"
    places = range(len(first) - _SHARED_LETTERS + 1)
    return "both" if any(first[n : n + _SHARED_LETTERS] in second for n in places) else "whole"


def _shared_start(first: str, second: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, first, second)))


def _changes(text: AlignedText, spellings: list[str], first: Indices, second: Indices) -> Strings:
    """Between the translations of these English words."""
    types = (text.words.types[text.partners[words]].tolist() for words in (first, second))
    return np.array([change(spellings[a], spellings[b]) for a, b in zip(*types, strict=True)], str)


def _inflections(
    text: AlignedText, spellings: list[str], random: np.random.Generator
) -> Iterator[Asked]:
    """Two uses of a lemma, by whether their English differs in form, in relation or in neither."""
    english = text.english
    for tag in ("NOUN", "VERB", "ADJ"):
        words = np.flatnonzero((english.tags == tag) & (text.partners != UNLINKED))
        words = words[np.lexsort((random.random(len(words)), english.lemmas[words]))]
        paired = english.lemmas[words[:-1]] == english.lemmas[words[1:]]
        first, second = words[:-1][paired], words[1:][paired]
        differing = [
            labels[first] != labels[second] for labels in (english.forms, english.relations)
        ]
        kinds = np.select(differing, ["form", "relation"], "neither")
        answers = _changes(text, spellings, first, second)
        for kind in np.unique(kinds):
            yield f"change({tag},{kind})", first[kinds == kind], answers[kinds == kind]


def _translations(text: AlignedText) -> Iterator[Asked]:
    for name, words in _function_words(text.english).items():
        linked = text.partners[words] != UNLINKED
        types = text.words.types[text.partners[words[linked]]]
        answers = np.full(len(words), "untranslated")
        answers[linked] = np.where(
            np.bincount(types)[types] > _USUAL * len(types), "usual", "varied"
        )
        yield f"word({name})", words, answers


def _contrasts(
    text: AlignedText, spellings: list[str], random: np.random.Generator
) -> Iterator[Asked]:
    for contrast in _CONTRASTS:
        both = (_function_words(text.english)[name] for name in contrast.split(","))
        linked = [words[text.partners[words] != UNLINKED] for words in both]
        count = min(*map(len, linked), _MOST_PAIRS)
        first, second = (random.permutation(words)[:count] for words in linked)
        yield f"change({contrast})", first, _changes(text, spellings, first, second)


@lru_cache(maxsize=1)
def _function_words(english: English) -> dict[str, Indices]:
    return {forms.split()[0]: np.flatnonzero(english.spelt(forms)) for forms in _FUNCTION_WORDS}
