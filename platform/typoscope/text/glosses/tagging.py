"""A universal tag for each glossed word: from its class, its abbreviations or its lexeme."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from typoscope.core.tags import TAGS
from typoscope.formats.tag_maps import TagMap, names_demonstratives
from typoscope.text.glosses.abbreviations import Category, parse_gloss
from typoscope.text.glosses.disambiguation import disambiguate
from typoscope.text.glosses.lexemes import Lexeme
from typoscope.text.glosses.metalanguages import Probabilities, shares
from typoscope.text.glosses.tokens import Token, Word

# The tag of a word with no lexeme is that of the first of these that its gloss names.
_FUNCTION_WORDS = (
    (Category.PUNCTUATION, "PUNCT"), (Category.INTERJECTION, "INTJ"), (Category.NAME, "PROPN"),
    (Category.EXISTENTIAL, "VERB"), (Category.COPULA, "AUX"), (Category.DEMONSTRATIVE, "DET"),
    (Category.RELATIVE, "SCONJ"), (Category.ARTICLE, "DET"), (Category.PRONOUN, "PRON"),
    (Category.NEGATIVE, "PART"), (Category.TENSE, "AUX"), (Category.PERSON, "PRON"),
    (Category.SUBORDINATOR | Category.NOMINALISER | Category.CONVERB, "SCONJ"),
    (Category.COORDINATOR, "CCONJ"),
    (Category.CASE | Category.ADPOSITION | Category.POSSESSED, "ADP"),
    (Category.CLASSIFIER, "NOUN"), (Category.ADVERBIALISER, "ADV"),
)  # fmt: skip
_NOUNISH = ("NOUN", "PROPN", "ADJ", "NUM")


class Tagger:
    def __init__(self, lexemes: Mapping[tuple[str, ...], Lexeme], tag_map: TagMap) -> None:
        self._lexemes, self._class_tag = lexemes, cache(tag_map.tag_of_name)

    def tags(
        self, sentences: Sequence[Sequence[Token]], translated: Sequence[Sequence[int | None]]
    ) -> list[list[str]]:
        """`translated` has, for each token, the tag of its match in the translation, if any."""
        words = [[token.word for token in tokens] for tokens in sentences]
        likeliest = disambiguate(words, self._possible_tags, translated)
        corrected = cache(self._corrected)
        rows = [
            (row, list(map(corrected, row, tags)))
            for row, tags in zip(words, likeliest, strict=True)
        ]
        pronouns = {clitic for row in rows for clitic in _unglossed_on_adpositions(*row)}
        return [self._in_place(*row, pronouns) for row in rows]

    def categories(self, word: Word) -> Category:
        """With what its lexeme or class says in other words: `not` for NEG, `dem` for DEM."""
        named = self._lexemes[word.lexeme].category if word.lexeme else Category.NONE
        if word.word_class and names_demonstratives(word.word_class):
            named |= Category.DEMONSTRATIVE
        elif word.word_class.casefold() == "neg":
            named |= Category.NEGATIVE
        return word.own | named

    def unknown_classes(self, words: Iterable[Word]) -> Counter[str]:
        """Those that are neither in the map, nor abbreviations such as NEG."""
        unknown = Counter[str]()
        for name, count in Counter(word.word_class for word in words).items():
            abbreviation = parse_gloss(name.upper()).categories & ~Category.OTHER
            if any(map(str.isalnum, name)) and not self._class_tag(name) and not abbreviation:
                unknown[name] += count
        return unknown

    def _possible_tags(self, word: Word) -> Probabilities:
        if known := self._class_tag(word.word_class):
            return shares(known)
        if not word.lexeme:
            return shares(_function_tag(word))
        lexeme = self._lexemes[word.lexeme]
        tag = TAGS[lexeme.tags.argmax()]
        if not lexeme.fixed:
            return lexeme.tags
        inflected = word.categories & Category.VERBAL and tag not in (
            "AUX",
            "PRON",
            "SCONJ",
            "PROPN",
        )
        return shares("VERB" if inflected else tag)

    def _corrected(self, word: Word, tag: str) -> str:
        """By what the word's own affixes make of its stem."""
        if not word.lexeme or self._class_tag(word.word_class):
            return tag
        categories, named = word.categories, self._lexemes[word.lexeme].category
        if word.own & Category.DEMONSTRATIVE and tag in ("ADP", "ADV"):  # DEM.up
            return "DET"
        if categories & Category.NOMINALISER and tag == "VERB":
            return "NOUN" if categories & Category.NOMINAL else "VERB"
        if categories & Category.VERBAL and tag in ("ADJ", "ADV", "ADP"):
            return "VERB"
        if named & Category.NEGATIVE and tag not in ("INTJ", "VERB"):
            return "PART"
        if named & Category.DEMONSTRATIVE and tag not in ("SCONJ", "VERB"):
            return "DET"
        if categories & Category.ADVERBIALISER and tag in ("ADJ", "NOUN"):
            return "ADV"
        return "PART" if word.clitic and tag in ("NOUN", "ADJ") else tag

    def _in_place(self, words: Sequence[Word], tags: list[str], pronouns: set[str]) -> list[str]:
        """A demonstrative is a determiner only beside a noun phrase."""
        for place, word in enumerate(words):
            if tags[place] == "DET" and self.categories(word) & Category.DEMONSTRATIVE:
                sides = (range(place - 1, -1, -1), range(place + 1, len(words)))
                beside = (
                    next((tags[x] for x in side if tags[x] != "DET" or not words[x].clitic), "")
                    for side in sides
                )
                tags[place] = "DET" if any(tag in _NOUNISH for tag in beside) else "PRON"
            elif tags[place] == "X" and word.clitic:
                tags[place] = "PRON" if word.stem in pronouns else "X"
            elif tags[place] == "X" and place and word.form.istitle():
                tags[place] = "PROPN"
        return tags


def _unglossed_on_adpositions(words: Sequence[Word], tags: Sequence[str]) -> Iterator[str]:
    """The forms of such clitics. They are the adpositions' objects, and so pronouns."""
    for place, (word, tag) in enumerate(zip(words, tags, strict=True)):
        if tag == "X" and word.clitic and tags[place + word.lean] == "ADP":
            yield word.stem


def _function_tag(word: Word) -> str:
    """That of a word that has no lexeme."""
    if not word.categories:
        return "X"
    if word.own & Category.NEGATIVE and word.categories & (Category.TENSE | Category.PERSON):
        return "AUX" if word.prefixes or word.suffixes else "PART"
    if word.own & Category.PERSON and word.own & Category.SUBORDINATOR:  # as in 3SG.COND
        return "AUX"
    if word.own & Category.DEMONSTRATIVE and word.own & Category.OBLIQUE:
        return "ADV"
    named = (word.own, word.categories)
    return next((tag for x in named for kind, tag in _FUNCTION_WORDS if x & kind), "PART")
