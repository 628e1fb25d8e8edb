"""Find each glossed word in the parsed translation of its sentence."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import compress

from typoscope.text.analysis import Analysis
from typoscope.text.glosses.abbreviations import Category
from typoscope.text.glosses.lexemes import Lexeme
from typoscope.text.glosses.tokens import Token, Word

# A word glossed only by an abbreviation may be any of these.
_RENDERINGS = {
    Category.DEMONSTRATIVE: ("this", "that"),
    Category.NEGATIVE: ("not",),
    Category.COPULA: ("be",),
    Category.COORDINATOR: ("and",),
}
# By person and number: as subjects, as objects and as possessors.
_PRONOUNS = {
    "1S": ("i", "me", "my"), "1P": ("we", "us", "our"), "2S": ("you", "you", "your"),
    "2P": ("you", "you", "your"), "3S": ("he she it", "him her it", "his her its"),
    "3P": ("they", "them", "their"),
}  # fmt: skip
_OF_VERBS = Category.VERBAL | Category.SUBORDINATOR
_PERSON = re.compile(r"([123])(?:.*?\b)??(?:([SP])(?:G|L|ING|LUR)?\b|$)")


def link(
    sentences: Sequence[Sequence[Token]],
    lexemes: Mapping[tuple[str, ...], Lexeme],
    translation: Analysis,
) -> list[list[list[int]]]:
    """For each token of each sentence, the words of the translation that match its gloss."""
    places: list[dict[str, list[int]]] = [defaultdict(list) for _ in sentences]
    lemma_of, renderings = {}, cache(_renderings)
    segments = translation.segment_of_word().tolist()
    for word, (form, lemma) in enumerate(zip(translation.forms, translation.lemmas, strict=True)):
        places[segments[word]][lemma].append(word)
        places[segments[word]][form.upper()].append(word)
        lemma_of[form.lower()] = lemma

    def matches(token: Token, found: dict[str, list[int]]) -> list[int]:
        if token.word.lexeme:
            head = lexemes[token.word.lexeme].head
            return found.get(head) or found.get(lemma_of.get(head, ""), [])
        return [word for key in renderings(token.word) for word in found.get(key, ())]

    return [
        [matches(token, found) for token in tokens]
        for tokens, found in zip(sentences, places, strict=True)
    ]


def _renderings(word: Word) -> Sequence[str]:
    """Of a word with no lexeme: English lemmas, or the forms of pronouns, in capitals."""
    if lemmas := next((x for kind, x in _RENDERINGS.items() if word.own & kind), ()):
        return lemmas
    names = " ".join(sorted(word.abbreviations))  # A person comes first.
    if word.categories & _OF_VERBS or not (person := _PERSON.match(names)):
        return ()
    cases = (
        Category.NOMINATIVE | Category.ERGATIVE | Category.ABSOLUTIVE,
        Category.ACCUSATIVE | Category.OBLIQUE | Category.ABSOLUTIVE,
        Category.POSSESSED | Category.GENITIVE,
    )
    marked = [bool(word.categories & case) for case in cases]
    roles = (False, False, True) if marked[2] else marked if any(marked) else (True, True, True)
    return sorted(
        {
            form
            for number in person[2] or "SP"
            for forms in compress(_PRONOUNS[person[1] + number], roles)
            for form in forms.upper().split()
        }
    )
