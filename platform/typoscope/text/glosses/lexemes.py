"""What the lexemes of glosses are likely to be, before their sentences are seen."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.tags import TAG_INDEX, TAGS
from typoscope.text import english
from typoscope.text.glosses.abbreviations import Category
from typoscope.text.glosses.metalanguages import lexicons

Probabilities = NDArray[np.float64]  # [TAGS]

_KNOWN = 0.4  # of the lexemes, for a language to be taken as that of the glosses
_CLEARLY_ENGLISH = 0.7
_SURE = 0.8  # the probability of a lexicon's tag

# As glosses use them, which is not always as running text does.
_ENGLISH_TAGS = {
    word: tag
    for tag, words in {
        "ADP": "to for as like by with at in on of from until unto upon toward towards",
        "ADV": "then so thus there here now again also too just only still why how where",
        "AUX": "be is am are was were will would shall can could may might must should",
        "DET": "the a an all every each some any other another",
        "INTJ": "yes yeah oh ah eh okay ok hey uh um uhm hm",
        "NUM": "one",
        "PRON": "i you he she it we they my your his her its our their who what self own",
        "SCONJ": "when if because while whether although since",
        "VERB": "have do get go let say know want need make become give take come see look",
    }.items()
    for word in words.split()
}
# Words that say what an abbreviation would, in each of the languages.
_CATEGORIES = {
    word: category
    for category, words in {
        Category.DEMONSTRATIVE: "this that these those yonder ce cet cette ces celui ceci cela "
        "este esta ese esa eso esto aquel aquella esse essa aquele aquela isso ini itu этот тот "
        "эта это",
        Category.NEGATIVE: "not no don't doesn't didn't ne pas não tidak bukan не",
    }.items()
    for word in words.split()
}
_BEFORE_VERBS = {"to", "be", "will", "i", "he", "she", "it", "we", "they", "you", "did", "do", "is"}
_ARTICLES = {"the", "a", "an", "my", "your", "his", "her", "its", "our", "their"}
_CONTENT = [TAG_INDEX[tag] for tag in ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM")]


class Lexeme(NamedTuple):
    head: str  # the word to look for in the translation, in lower case
    tags: Probabilities
    fixed: bool  # whether the tag stands, whatever the translation has
    category: Category


def describe_lexemes(
    lexemes: Collection[tuple[str, ...]],
) -> tuple[dict[tuple[str, ...], Lexeme], bool]:
    """Also whether they are English."""
    spellings = {word for lexeme in lexemes for word in lexeme}
    words = sorted({word.lower() for word in spellings})
    common = sorted(word for word in spellings if word.islower()) or words
    probabilities = _lexicon(common)
    is_english = probabilities is _english
    tags = dict(zip(words, map(_as_common, probabilities(words)), strict=True))
    return {lexeme: _lexeme(lexeme, tags, spellings, is_english) for lexeme in lexemes}, is_english


def certain(tag: str) -> Probabilities:
    return np.eye(len(TAGS))[TAG_INDEX[tag]]


def _as_common(tags: Probabilities) -> Probabilities:
    """A gloss that is a name has a capital, so a rare word in lower case is a common noun."""
    return tags + tags[TAG_INDEX["PROPN"]] * (certain("NOUN") - certain("PROPN"))


def _english(words: Sequence[str]) -> Sequence[Probabilities]:
    found = english.tag_probabilities(words).astype(np.float64) if words else ()
    return [
        certain(_ENGLISH_TAGS[word]) if word in _ENGLISH_TAGS else tags
        for word, tags in zip(words, found, strict=True)
    ]


def _lexicon(sample: Sequence[str]) -> Callable[[Sequence[str]], Sequence[Probabilities]]:
    """The one that knows most of the words. In an unknown language, most are taken as nouns."""
    if (share := english.english_share(sample)) >= _CLEARLY_ENGLISH:
        return _english
    lexicon = max(lexicons().values(), key=lambda lexicon: lexicon.share(sample))
    if share > max(lexicon.share(sample), _KNOWN):
        return _english
    vague = 0.5 * certain("NOUN") + 0.3 * certain("VERB") + 0.2 * certain("ADV")
    sure = _SURE if lexicon.share(sample) >= _KNOWN / 2 else 0
    return lambda words: [sure * certain(lexicon.tag(word)) + (1 - sure) * vague for word in words]


def _lexeme(
    spelt: tuple[str, ...], tags: dict[str, Probabilities], spellings: set[str], is_english: bool
) -> Lexeme:
    words = [word.lower() for word in spelt]
    content = [word for word in words if tags[word][_CONTENT].sum() > 0.5]
    capital = spelt[0].istitle() and (len(spelt) > 1 or words[0] not in spellings)
    if capital and words[0] in content and words[0] not in _ENGLISH_TAGS:
        return Lexeme(words[0], certain("PROPN"), True, Category.NONE)
    if words[0].isdecimal():
        return Lexeme(words[0], certain("NUM"), True, Category.NONE)
    if len(words) == 1 or not content or words[1:] == ["one"]:
        head = words[0]
        category = _CATEGORIES.get(head, Category.NONE)
        if len(words) > 1 and is_english and head in ("be", "to") and words[1] not in _ARTICLES:
            return Lexeme(words[-1], certain("VERB"), True, Category.NONE)  # be.at
        fixed = (is_english and head in _ENGLISH_TAGS) or tags[head][TAG_INDEX["PRON"]] > 0.5
        return Lexeme(head, tags[head], fixed and head != "that", category)
    first, verb = content[0], TAG_INDEX["VERB"]
    announced = is_english and words[0] in _BEFORE_VERBS and words[1] not in _ARTICLES
    particle = words[0] == first and words[1] not in (*content, "of", "in")
    if announced or tags[first][verb] > (0.1 if particle else 0.4):  # to.eat, look.for
        return Lexeme(first, certain("VERB"), True, Category.NONE)
    head = content[-1] if is_english and words[-len(content) :] == content else first
    return Lexeme(head, tags[head], False, Category.NONE)
