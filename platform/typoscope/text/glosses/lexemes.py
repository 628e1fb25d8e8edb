"""What the lexemes of glosses are likely to be, before their sentences are seen."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from typoscope.core.tags import TAG_INDEX
from typoscope.text.glosses.abbreviations import Category
from typoscope.text.glosses.basic_words import CATEGORIES, ENGLISH_TAGS
from typoscope.text.glosses.metalanguages import ENGLISH, Metalanguage, Probabilities, shares

_BEFORE_VERBS = {"to", "will", "i", "he", "she", "it", "we", "they", "you", "did", "do"}
_ARTICLES = {"the", "a", "an", "my", "your", "his", "her", "its", "our", "their"}
_CONTENT = [TAG_INDEX[tag] for tag in ("NOUN", "VERB", "ADJ", "ADV", "NUM")]
_ADP, _AUX, _PRON, _VERB = (TAG_INDEX[tag] for tag in ("ADP", "AUX", "PRON", "VERB"))


class Lexeme(NamedTuple):
    head: str  # the word to look for in the translation, in lower case
    tags: Probabilities
    fixed: bool  # whether the tag stands, whatever the text shows
    category: Category = Category.NONE


def describe_lexemes(
    counts: Mapping[tuple[str, ...], int], metalanguage: Metalanguage
) -> dict[tuple[str, ...], Lexeme]:
    """From how often the text has each."""
    spellings = Counter[str]()
    for lexeme, count in counts.items():
        spellings.update(dict.fromkeys(lexeme, count))

    @cache
    def alone(word: str) -> Lexeme:
        return _word(word, metalanguage)

    is_english = ENGLISH in metalanguage.names
    described = {}
    for lexeme in counts:
        first, words = lexeme[0], [alone(word.lower()) for word in lexeme]
        capital = first.istitle() and (
            len(lexeme) > 1 or spellings[first.lower()] < spellings[first]
        )
        if capital and _is_content(words[0]) and not words[0].fixed:
            described[lexeme] = Lexeme(words[0].head, shares("PROPN"), True)
        else:
            described[lexeme] = _phrase(words, is_english) if words[1:] else words[0]
    return described


def _word(word: str, metalanguage: Metalanguage) -> Lexeme:
    categories = (CATEGORIES.get((name, word)) for name in metalanguage.names)
    category, tags = next(filter(None, categories), Category.NONE), metalanguage.tags(word)
    if word.isdecimal():
        return Lexeme(word, shares("NUM"), True)
    if word in ENGLISH_TAGS and (metalanguage.language_of(word) or ENGLISH) == ENGLISH:
        return Lexeme(word, shares(ENGLISH_TAGS[word]), True, category)
    if tags[_AUX] and category != Category.COPULA:  # A gloss gives the full sense of `avoir`.
        tags = tags + tags[_AUX] * 0.7 * (shares("VERB") - shares("AUX"))
    return Lexeme(word, tags, tags[_PRON] > 0.5 and word != "that", category)


def _is_content(word: Lexeme) -> bool:
    return bool(word.tags[_CONTENT].sum() > 0.5)


def _phrase(words: Sequence[Lexeme], is_english: bool) -> Lexeme:
    first, second = words[:2]
    content = list(filter(_is_content, words))
    main = content[0] if content else words[-1]
    as_verb = main._replace(tags=shares("VERB"), fixed=True)
    announces = first.category == Category.COPULA or (is_english and first.head in _BEFORE_VERBS)
    if announces and second.head not in _ARTICLES and (content or first.tags[_PRON] < 0.5):
        return as_verb  # to.eat, be.at
    nouns = [word for word in content if word.tags.argmax() == TAG_INDEX["NOUN"]]
    if first.tags[_ADP] > 0.5 and words[-1].tags[_ADP] > 0.5:
        return first._replace(head=main.head, category=Category.NONE)  # in.front.of
    if first.tags[_ADP] > 0.5 and not nouns and main.tags[_VERB] < 0.5:
        return Lexeme(main.head, shares("ADV"), True)  # like.this, at.all
    if not content or first.category == Category.NEGATIVE or second.head == "one":
        return first._replace(head=main.head) if content else first  # not.yet, that.one
    if is_english and first.head in _ARTICLES:
        return content[-1]._replace(tags=shares("NOUN"), fixed=False)
    of_nouns = second.category == Category.GENITIVE or second.head == "in"
    particle = first is main and not _is_content(second) and not of_nouns
    if main.tags[_VERB] > (0.1 if particle else 0.5) and not main.head.endswith("ing"):
        return as_verb  # look.for, cut.wood
    compound = is_english and all(map(_is_content, words[-len(content) :]))
    return (content[-1] if compound else (nouns or content)[0])._replace(fixed=False)
