"""A glossed sentence whose words have tags, and the arcs between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from typoscope.text.glosses.abbreviations import Category
from typoscope.text.glosses.tokens import Token

NOUNS = ("NOUN", "PROPN")
NOMINALS = (*NOUNS, "PRON")


class Arc(NamedTuple):
    """Between two places in a sentence."""

    dependent: int
    head: int
    relation: str
    feature: str | None  # of WALS, if it is an example of one
    weight: float


@dataclass(frozen=True)
class TaggedSentence:
    tokens: Sequence[Token]
    tags: Sequence[str]
    own: Sequence[Category]  # of each stem

    def tag(self, place: int) -> str:
        return self.tags[place] if 0 <= place < len(self.tags) else "PUNCT"

    def categories(self, place: int) -> Category:
        return self.tokens[place].word.categories | self.own[place]

    def clause(self, place: int) -> range:
        """The words around this one, up to punctuation or a conjunction."""
        return self._clauses[place]

    def verb_of(self, place: int) -> int | None:
        """The nearest verb, if the word's clause has verbs on only one side of it."""
        return nearest(self._verbs[self.clause(place)], place)

    @cached_property
    def _verbs(self) -> dict[range, list[int]]:
        return {x: [place for place in x if self.tags[place] == "VERB"] for x in {*self._clauses}}

    @cached_property
    def _clauses(self) -> list[range]:
        clauses, start = [], 0
        for place, tag in enumerate([*self.tags, "PUNCT"]):
            if tag in ("PUNCT", "SCONJ") or (tag == "CCONJ" and not self._on_nominal(place)):
                clauses += [range(start, place)] * (place + 1 - start)
                start = place + 1
        return clauses

    def _on_nominal(self, place: int) -> bool:
        return self.tag(place + self.tokens[place].word.lean) in NOMINALS


def nearest(places: Sequence[int], target: int) -> int | None:
    """Of places in ascending order. None if they lie on both sides of the target."""
    if not places or places[0] < target < places[-1]:
        return None
    return places[0] if target < places[0] else places[-1]
