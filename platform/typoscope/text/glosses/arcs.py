"""Dependencies between glossed words: carried over from the translation, or shown by glosses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from typoscope.core.corpus import NO_HEAD
from typoscope.core.tags import universal_relation
from typoscope.directionality.word_order import PATTERNS, roles_of
from typoscope.text.analysis import Analysis
from typoscope.text.glosses.abbreviations import Category
from typoscope.text.glosses.tokens import Token

NOUNS = ("NOUN", "PROPN")
_NOMINALS = (*NOUNS, "PRON")
_PHRASE_EDGES = (*_NOMINALS, "ADJ", "DET", "NUM")
_CLAUSE_EDGES = ("PUNCT", "SCONJ")
# The tags that the two ends must have in the language itself, to be an example of a feature.
_ENDS = {
    "82A": (NOUNS, ("VERB",)), "83A": (NOUNS, ("VERB",)), "85A": (("ADP",), _NOMINALS),
    "86A": (NOUNS, NOUNS), "87A": (("ADJ", "VERB"), NOUNS), "88A": (("DET",), NOUNS),
    "89A": (("NUM",), NOUNS), "90A": (("VERB", "ADJ", "AUX"), NOUNS),
}  # fmt: skip
_WITHIN_PHRASES = {"amod", "case", "compound", "det", "nmod", "nummod", "flat"}
_PHRASE_REACH, _CLAUSE_REACH = 4, 12  # in words: farther apart, two matches are likely unrelated
_MOST_MATCHES = 4
_BY_POSITION = 0.7  # the weight of an arc that rests only on what stands beside a word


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

    def clause(self, place: int) -> range:
        """The words around this one, up to punctuation or a subordinator."""
        return self._clauses[place]

    @cached_property
    def _clauses(self) -> list[range]:
        clauses, start = [], 0
        for place, tag in enumerate([*self.tags, "PUNCT"]):
            if tag in _CLAUSE_EDGES:
                clauses += [range(start, place)] * (place + 1 - start)
                start = place + 1
        return clauses


class Projector:
    """Carries the translation's arcs over to the words whose glosses match their two ends."""

    def __init__(self, translation: Analysis) -> None:
        trees, sure = translation.trees, translation.confidence
        names = list(map(universal_relation, trees.relation_names))
        features = [feature for feature, _ in PATTERNS] + [None]
        self._heads = trees.heads.tolist()
        self._relations = [names[relation] for relation in trees.relations.tolist()]
        self._features = [features[role] for role in roles_of(trees).tolist()]
        self._confidence = [1.0] * trees.words if sure is None else sure.tolist()

    def arcs(self, sentence: TaggedSentence, links: Sequence[Sequence[int]]) -> Iterator[Arc]:
        places = defaultdict(list)
        for place, words in enumerate(links):
            for word in words if len(words) <= _MOST_MATCHES else ():
                places[word].append(place)
        for word, dependents in places.items():
            heads = places.get(self._heads[word], []) if self._heads[word] != NO_HEAD else []
            if not heads or max(len(dependents), len(heads)) > _MOST_MATCHES:
                continue
            pairs = sorted((abs(a - b), a, b) for a, b in product(dependents, heads) if a != b)
            relation, feature = self._relations[word], self._features[word]
            reach = _PHRASE_REACH if relation in _WITHIN_PHRASES else _CLAUSE_REACH
            nearest = [pair for pair in pairs if pair[0] == pairs[0][0] <= reach]
            if len({a < b for _, a, b in nearest}) == 1:  # A tie between the sides shows nothing.
                _, dependent, head = nearest[0]
                ends = sentence.tags[dependent], sentence.tags[head]
                fits = feature and all(map(tuple.__contains__, _ENDS[feature], ends))
                weight = self._confidence[word] / len(pairs) ** 0.5
                yield Arc(dependent, head, relation, feature if fits else None, weight)


def shown_arcs(sentence: TaggedSentence) -> Iterator[Arc]:
    """What the glosses show by themselves. Every rule treats left and right alike."""
    cases = [token.word.categories & Category.CASE for token in sentence.tokens]
    marked = set()
    for place, tag in enumerate(sentence.tags):
        if tag == "ADP" and (host := _host(sentence, place)) is not None:
            cases[host] |= cases[place]
            marked.add(host)
            yield Arc(place, host, "case", "85A", _BY_POSITION)
    for place, (token, tag) in enumerate(zip(sentence.tokens, sentence.tags, strict=True)):
        categories = token.word.categories | sentence.own[place]
        if tag in _NOMINALS and cases[place] & Category.GENITIVE:
            modifies = "nmod", "86A" if tag in NOUNS else None
        elif tag == "DET":
            modifies = "det", "88A" if categories & Category.DEMONSTRATIVE else None
        elif categories & Category.RELATIVE and tag in ("VERB", "SCONJ", "PRON"):
            modifies = "acl", "90A"
        elif tag in ("ADJ", "NUM"):
            modifies = ("amod", "87A") if tag == "ADJ" else ("nummod", "89A")
        else:
            if tag in _NOMINALS and cases[place]:
                yield from _argument(sentence, place, cases)
            continue
        if (noun := _only_noun_beside(sentence, place)) is not None:
            yield Arc(place, noun, *modifies, _BY_POSITION)


def _host(sentence: TaggedSentence, place: int) -> int | None:
    """The phrase of an adposition: where it leans, or else on the only side that has one."""
    lean = {"proclitic": [1], "enclitic": [-1], "": [-1, 1]}[sentence.tokens[place].word.clitic]
    sides = [side for side in lean if sentence.tag(place + side) in (*_PHRASE_EDGES, "X")]
    return place + sides[0] if len(sides) == 1 and sentence.tag(place + sides[0]) != "X" else None


def _only_noun_beside(sentence: TaggedSentence, place: int) -> int | None:
    """Its own clitics, and those of the noun, may stand between."""
    nouns = []
    for side in (-1, 1):
        other = place + side
        while sentence.tag(other) not in ("PUNCT", *NOUNS) and sentence.tokens[other].word.clitic:
            other += side
        nouns += [other] * (sentence.tag(other) in NOUNS)
    return nouns[0] if len(nouns) == 1 else None


def _argument(sentence: TaggedSentence, place: int, cases: Sequence[Category]) -> Iterator[Arc]:
    """A subject or object, by its case, if its clause has verbs on only one side of it."""
    clause = sentence.clause(place)
    verbs = [other for other in clause if sentence.tags[other] == "VERB"]
    if not verbs or verbs[0] < place < verbs[-1]:
        return
    verb = verbs[0] if place < verbs[0] else verbs[-1]
    transitive = any(cases[other] & Category.ERGATIVE for other in clause)
    if cases[place] in (Category.ERGATIVE, Category.NOMINATIVE):
        relation, feature = "nsubj", "82A"
    elif cases[place] == Category.ACCUSATIVE or (
        cases[place] == Category.ABSOLUTIVE and transitive
    ):
        relation, feature = "obj", "83A"
    else:
        return
    yield Arc(
        place, verb, relation, feature if sentence.tags[place] in NOUNS else None, _BY_POSITION
    )
