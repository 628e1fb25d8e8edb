"""Find each glossed word in the parsed translation of its sentence."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from typoscope.text.analysis import Analysis
from typoscope.text.glosses.abbreviations import Category
from typoscope.text.glosses.lexemes import Lexeme
from typoscope.text.glosses.tokens import Token

# A word glossed only by an abbreviation may be any of these.
_RENDERINGS = {
    Category.DEMONSTRATIVE: ("this", "that"),
    Category.NEGATIVE: ("not",),
    Category.COPULA: ("be",),
    Category.COORDINATOR: ("and",),
}


def link(
    sentences: Sequence[Sequence[Token]],
    lexemes: Mapping[tuple[str, ...], Lexeme],
    translation: Analysis,
) -> list[list[list[int]]]:
    """For each token of each sentence, the words of the translation that match its gloss."""
    places: list[dict[str, list[int]]] = [defaultdict(list) for _ in sentences]
    lemma_of = {}
    segments = translation.segment_of_word().tolist()
    for word, (form, lemma) in enumerate(zip(translation.forms, translation.lemmas, strict=True)):
        places[segments[word]][lemma].append(word)
        lemma_of[form.lower()] = lemma

    def matches(token: Token, found: dict[str, list[int]]) -> list[int]:
        if token.word.lexeme:
            head = lexemes[token.word.lexeme].head
            return found.get(head) or found.get(lemma_of.get(head, ""), [])
        lemmas = next((x for kind, x in _RENDERINGS.items() if token.word.own & kind), ())
        return [word for lemma in lemmas for word in found.get(lemma, ())]

    return [
        [matches(token, found) for token in tokens]
        for tokens, found in zip(sentences, places, strict=True)
    ]
