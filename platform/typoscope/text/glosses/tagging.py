"""A universal tag for each glossed word: from its class, its abbreviations or its lexeme."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from typoscope.core.tags import TAG_INDEX, TAGS
from typoscope.formats.tag_maps import TagMap, names_demonstratives
from typoscope.text.glosses.abbreviations import Category, parse_gloss
from typoscope.text.glosses.lexemes import Lexeme, Probabilities, certain
from typoscope.text.glosses.tokens import Token, Word

# The tag of a word with no lexeme is that of the first of these that its gloss names.
_FUNCTION_WORDS = (
    (Category.PUNCTUATION, "PUNCT"), (Category.INTERJECTION, "INTJ"), (Category.NAME, "PROPN"),
    (Category.EXISTENTIAL, "VERB"), (Category.COPULA, "AUX"), (Category.DEMONSTRATIVE, "DET"),
    (Category.RELATIVE, "SCONJ"), (Category.ARTICLE, "DET"), (Category.PRONOUN, "PRON"),
    (Category.NEGATIVE, "PART"), (Category.TENSE, "AUX"), (Category.PERSON, "PRON"),
    (Category.SUBORDINATOR | Category.NOMINALISER, "SCONJ"), (Category.COORDINATOR, "CCONJ"),
    (Category.CASE | Category.ADPOSITION | Category.POSSESSED, "ADP"),
    (Category.CLASSIFIER, "NOUN"), (Category.ADVERBIALISER, "ADV"),
)  # fmt: skip
_VERBAL = Category.TENSE | Category.VERB_FORM
_NOMINAL = Category.CASE | Category.POSSESSED | Category.ARTICLE
_NOUN, _VERB = TAG_INDEX["NOUN"], TAG_INDEX["VERB"]
_LEXEME_VOTES = 2.0  # what a lexeme out of context is worth, in occurrences of its stem
_OWN_TRANSLATION = 3.0  # how far a word's own translation outweighs those of its stem elsewhere


class Tagger:
    """`translated` has, for each token, the tag of its match in the translation, if any."""

    def __init__(
        self,
        sentences: Sequence[Sequence[Token]],
        translated: Sequence[Sequence[int | None]],
        lexemes: Mapping[tuple[str, ...], Lexeme],
        tag_map: TagMap,
    ) -> None:
        self._lexemes, self._class_tag = lexemes, cache(tag_map.tag_of_name)
        self._tag = cache(self._tag_alone)
        self._seen = Counter(
            (token.word, tag)
            for tokens, tags in zip(sentences, translated, strict=True)
            for token, tag in zip(tokens, tags, strict=True)
        )
        self._votes: dict[object, Probabilities] = defaultdict(lambda: np.zeros(len(TAGS)))
        for (word, tag), count in self._seen.items():
            votes = self._votes[word.stem, word.lexeme]
            if known := self._class_tag(word.word_class):
                votes += count * certain(known)
            elif word.categories & _VERBAL:
                votes[_VERB] += count
            elif word.categories & _NOMINAL and not word.categories & Category.NOMINALISER:
                votes[_NOUN] += count / 2
            if tag is not None:
                votes[tag] += count

    def tags(self, tokens: Sequence[Token], translated: Sequence[int | None]) -> list[str]:
        tags = [self._tag(token.word, tag) for token, tag in zip(tokens, translated, strict=True)]
        for place, token in enumerate(tokens):
            if tags[place] == "DET" and self.is_demonstrative(token.word):
                beside = {*tags[max(place - 1, 0) : place + 2]}
                tags[place] = (
                    "PRON" if beside.isdisjoint(("NOUN", "PROPN", "ADJ", "NUM")) else "DET"
                )
            elif tags[place] == "X" and place and token.word.form.istitle():
                tags[place] = "X" if token.word.clitic else "PROPN"
        return tags

    def categories(self, word: Word) -> Category:
        """With what its lexeme or class says in other words: `not` for NEG, `dem` for DEM."""
        named = self._lexemes[word.lexeme].category if word.lexeme else Category.NONE
        if word.word_class and names_demonstratives(word.word_class):
            named |= Category.DEMONSTRATIVE
        elif word.word_class.casefold() == "neg":
            named |= Category.NEGATIVE
        return word.own | named

    def is_demonstrative(self, word: Word) -> bool:
        return bool(self.categories(word) & Category.DEMONSTRATIVE)

    def unknown_classes(self) -> Counter[str]:
        """Those that are neither in the map, nor abbreviations such as NEG."""
        unknown = Counter[str]()
        for (word, _), count in self._seen.items():
            name = word.word_class
            abbreviation = parse_gloss(name.upper()).categories & ~Category.OTHER
            if any(map(str.isalnum, name)) and not self._class_tag(name) and not abbreviation:
                unknown[name] += count
        return unknown

    def _tag_alone(self, word: Word, translated: int | None) -> str:
        if known := self._class_tag(word.word_class):
            return known
        if word.lexeme:
            return self._content_tag(word, self._lexemes[word.lexeme], translated)
        if not word.categories:
            return "X"
        if word.own & Category.NEGATIVE and word.categories & (Category.TENSE | Category.PERSON):
            return "AUX" if word.prefixes or word.suffixes else "PART"
        if word.own & Category.DEMONSTRATIVE and word.own & Category.OBLIQUE:
            return "ADV"
        named = (word.own, word.categories)
        return next((tag for x in named for kind, tag in _FUNCTION_WORDS if x & kind), "PART")

    def _content_tag(self, word: Word, lexeme: Lexeme, translated: int | None) -> str:
        categories = word.categories
        scores = _LEXEME_VOTES * lexeme.tags
        if not lexeme.fixed:
            scores = scores + self._votes[word.stem, word.lexeme]
            if translated is not None:
                scores[translated] *= _OWN_TRANSLATION
        tag = TAGS[scores.argmax()]
        if categories & Category.NOMINALISER and tag == "VERB":
            return "NOUN" if categories & _NOMINAL else "VERB"
        if categories & _VERBAL and tag not in ("AUX", "PRON", "SCONJ", "PROPN"):
            return "VERB"
        if lexeme.category & Category.NEGATIVE and tag != "INTJ":
            return "PART"
        if lexeme.category & Category.DEMONSTRATIVE and (tag != "SCONJ" or translated is None):
            return "DET"
        if categories & Category.ADVERBIALISER and tag in ("ADJ", "NOUN"):
            return "ADV"
        if word.clitic and tag in ("NOUN", "ADJ"):
            return "PART"
        return tag
