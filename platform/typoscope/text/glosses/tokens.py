"""Glossed words as Universal Dependencies would count them: each clitic is a word of its own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial, reduce
from operator import or_
from typing import Literal, NamedTuple

from typoscope.core.glossed_text import GlossedSentence, GlossedWord, Morpheme
from typoscope.formats.glossed.words import is_punctuation
from typoscope.text.glosses.abbreviations import Category, parse_gloss
from typoscope.text.glosses.notation import Notation

Span = tuple[int, int]

_LETTER = re.compile(r"[^\s\-=.,;:!?…«»“”\"()\[\]]")  # An apostrophe often is one.
# What preverbs and clitics mean, as in `down-sit`.
_MINOR_LEXEME = re.compile(
    r"(up|down|in|out)(wards?|side)?|[th]?h?(ere|ither)|th(en|at|at's|is|e)|whe(n|re)|now|back|"
    r"again|and|also|still|just|only|not|so|to|with|on|at|from|for|of|behind|away"
)
_HYPHENS = ("-", "\u2010", "\u05be")  # join words, where other marks part them
_STOP = re.compile(r"[.,;:!?…]")


@dataclass(frozen=True)
class Word:
    """A stem and its affixes."""

    form: str
    stem: str = ""  # its form, in lower case
    lexeme: tuple[str, ...] = ()  # the words of the stem's gloss, without abbreviations
    own: Category = Category.NONE  # what the stem's gloss names
    prefixes: tuple[Category, ...] = ()
    suffixes: tuple[Category, ...] = ()
    word_class: str = ""
    clitic: Literal["", "proclitic", "enclitic"] = ""
    abbreviations: tuple[str, ...] = ()  # of its stem and affixes

    @cached_property
    def categories(self) -> Category:
        return reduce(or_, (*self.prefixes, *self.suffixes), self.own)

    @property
    def lean(self) -> int:
        """The step from a clitic towards its host."""
        return {"proclitic": 1, "enclitic": -1, "": 0}[self.clitic]

    @property
    def is_glossed(self) -> bool:
        return bool(self.lexeme or self.categories)


class Token(NamedTuple):
    word: Word
    span: Span  # A clitic has its host's.


PUNCTUATION = Word(".", own=Category.PUNCTUATION)


def tokenise(
    sentences: Sequence[GlossedSentence], notation: Notation
) -> list[tuple[str, list[Token]]]:
    """Each sentence's text and tokens. A word with no gloss takes one that it has elsewhere."""
    split, glossed = cache(partial(_split, notation)), {}
    for sentence in sentences:
        for word in sentence.words:
            if word.gloss.strip("-="):
                glossed[_letters(word.form)] = word
    glossed.pop("", None)
    found = []
    for sentence in sentences:
        text, spans = _located(sentence)
        marked = any(is_punctuation(word.form) for word in sentence.words)
        tokens = []
        following = [start for start, _ in spans[1:]] + [len(text)]
        for word, (start, end), next_start in zip(sentence.words, spans, following, strict=True):
            if not word.gloss.strip("-=") and not word.word_class:
                word = glossed.get(_letters(word.form), word)
            tokens += [Token(part, (start, end)) for part in split(word)]
            if not marked and (stop := _STOP.search(text, end, next_start)):
                tokens.append(Token(PUNCTUATION, stop.span()))
        found.append((text, tokens))
    return found


def _letters(form: str) -> str:
    return "".join(letter.lower()[0] for letter in _LETTER.findall(form))


def _located(sentence: GlossedSentence) -> tuple[str, list[Span]]:
    """The words' places in the text. If it is spelt otherwise, they make a text of their own."""
    forms = [word.form for word in sentence.words]
    if (spans := _spans(sentence.text, forms)) is not None:
        return sentence.text, spans
    return " ".join(forms), _spans(" ".join(forms), forms) or []


def _spans(text: str, forms: Sequence[str]) -> list[Span] | None:
    places = [letter.start() for letter in _LETTER.finditer(text)]
    letters, spans, done, end = _letters(text), [], 0, 0
    for form in map(_letters, forms):
        if (first := letters.find(form, done)) < 0:
            return None
        if form and first > done and places[first - 1] + 1 == places[first]:
            return None  # It was found in the middle of another word.
        done = first + len(form)
        start, end = (places[first], places[done - 1] + 1) if form else (end, end)
        spans.append((start, end))
    return spans


def _split(notation: Notation, word: GlossedWord) -> list[Word]:
    morphemes = [part._replace(gloss=notation.in_capitals(part.gloss)) for part in word.morphemes]
    worded = any(any(parse_gloss(morpheme.gloss)) for morpheme in morphemes)
    if is_punctuation(word.form) and not (
        worded and _letters(word.form) and word.form != word.gloss
    ):
        return [] if word.form in _HYPHENS else [PUNCTUATION]
    parts = list(_parts(morphemes))
    host = max(range(len(parts)), key=lambda place: max(map(_stem_rank, parts[place])))
    return [
        _word(
            word.form,
            part,
            word.word_class if place == host else "",
            "" if place == host else "proclitic" if place < host else "enclitic",
        )
        for place, part in enumerate(parts)
    ]


def _parts(morphemes: Sequence[Morpheme]) -> Iterator[Sequence[Morpheme]]:
    starts = [0] + [place for place, part in enumerate(morphemes) if place and part.boundary == "="]
    return map(morphemes.__getitem__, map(slice, starts, [*starts[1:], None]))


@lru_cache(maxsize=2**16)
def _stem_rank(morpheme: Morpheme) -> tuple[bool, bool, bool, bool, int]:
    """The stem is free, has a lexeme or stands for one, and is long."""
    lexeme, categories, _ = parse_gloss(morpheme.gloss, bound=morpheme.bound)
    stands_in = Category.DEMONSTRATIVE | Category.COPULA | Category.EXISTENTIAL | Category.PRONOUN
    main = bool(lexeme) and not _MINOR_LEXEME.fullmatch(lexeme[0])
    return not morpheme.bound, bool(lexeme), main, bool(categories & stands_in), len(morpheme.form)


def _word(
    form: str,
    morphemes: Sequence[Morpheme],
    word_class: str,
    clitic: Literal["", "proclitic", "enclitic"],
) -> Word:
    glosses = [parse_gloss(part.gloss, bound=part.bound or bool(clitic)) for part in morphemes]
    place = max(range(len(morphemes)), key=lambda place: _stem_rank(morphemes[place]))
    stem = morphemes[place]
    # Where the form is not cut, as with `to-the-house`, hyphens may only join a phrase.
    phrase = tuple(word for gloss in glosses for word in gloss.lexeme)
    return Word(
        form,
        (stem.form or form).lower(),
        glosses[place].lexeme if stem.form else phrase,
        glosses[place].categories,
        tuple(gloss.categories for gloss in glosses[:place]),
        tuple(gloss.categories for gloss in glosses[place + 1 :]),
        word_class or stem.word_class,
        clitic,
        tuple(name for gloss in glosses for name in gloss.abbreviations),
    )
