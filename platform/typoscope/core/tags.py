"""The universal part-of-speech tags and relations, and how files spell them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Literal

# Stored statistics are indexed by this order: changing it changes their format.
TAGS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip

# UD v1 has CONJ, and NLTK's older universal tags have all three.
_OLDER_TAGS = {"CONJ": "CCONJ", "PRT": "PART", ".": "PUNCT"}
TAG_INDEX = {tag: TAGS.index(_OLDER_TAGS.get(tag, tag)) for tag in (*TAGS, *_OLDER_TAGS)}

SPACE = len(TAGS)  # spaCy's tag for runs of white space, which are not words
TAG_CODES = TAG_INDEX | {"SPACE": SPACE}
JOINERS = "/_|"  # between a word and its tag
_MOST_FACTORS = 4  # parts after the word, as in `cats|NOUN|cat|NNS`

_ONLY_IN_V1 = frozenset({"dobj", "nsubjpass", "csubjpass", "auxpass", "mwe", "name", "remnant"})
_ONLY_IN_V2 = frozenset({"obj", "obl", "fixed", "flat", "orphan", "clf"})
_IN_BOTH = frozenset({
    "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "compound", "conj",
    "cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "goeswith", "iobj", "list",
    "mark", "nmod", "nsubj", "nummod", "parataxis", "punct", "reparandum", "root", "vocative",
    "xcomp",
})  # fmt: skip
# v1 has `neg` and `foreign` too, but they are no proof of its version.
UD_RELATIONS = _IN_BOTH | _ONLY_IN_V1 | _ONLY_IN_V2 | {"neg", "foreign"}


def is_tag(text: str) -> bool:
    return text.upper() in TAG_CODES


def tag_reader(tokens: Sequence[str]) -> Callable[[str], str]:
    """What takes the tag from tokens spelt like these: `NOUN`, `cat/NOUN`, `cats_NOUN_cat`.

    One text has one spelling, so its words may hold any of the joiners.
    """
    joiners = sorted(JOINERS, key=lambda mark: -sum(mark in token for token in tokens))
    places = range(1, _MOST_FACTORS + 1)
    readers = [partial(_factor, mark, place) for place in places for mark in joiners]
    return max(readers, key=lambda read: sum(is_tag(read(token)) for token in tokens))


def form_of(token: str, tag: str) -> str:
    """What stands before the tag: `cat` in `cat/NOUN`, and nothing in `NOUN`."""
    return token[: max(0, *(token.rfind(joiner + tag) for joiner in JOINERS))]


def _factor(joiner: str, place: int, token: str) -> str:
    """Counted from the end. A token with too few parts is returned whole."""
    if place == 1:
        return token.rpartition(joiner)[2] or token
    parts = token.rsplit(joiner, place)
    return (len(parts) > place and parts[1]) or token


def universal_relation(relation: str) -> str:
    """The relation without its subtype: `nmod` for `nmod:poss`."""
    return relation.partition(":")[0]


def ud_version(relations: Iterable[str]) -> Literal[1, 2] | None:
    """The version of UD that these relation labels come from, or None if they do not show it."""
    universal = {universal_relation(relation) for relation in relations}
    lead = len(universal & _ONLY_IN_V2) - len(universal & _ONLY_IN_V1)
    return None if lead == 0 else 2 if lead > 0 else 1
