"""The translation's dependencies, carried over to the glossed words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from typoscope.core.corpus import NO_HEAD
from typoscope.core.tags import universal_relation
from typoscope.directionality.word_order import PATTERNS, roles_of
from typoscope.text.analysis import Analysis
from typoscope.text.glosses.sentences import NOMINALS, NOUNS, Arc, TaggedSentence

# The tags that the two ends must have in the language itself, to be an example of a feature.
_ENDS = {
    "82A": (NOUNS, ("VERB",)), "83A": (NOUNS, ("VERB",)), "85A": (("ADP",), NOMINALS),
    "86A": (NOUNS, NOUNS), "87A": (("ADJ", "VERB"), NOUNS), "88A": (("DET",), NOUNS),
    "89A": (("NUM",), NOUNS), "90A": (("VERB", "ADJ", "AUX"), NOUNS),
}  # fmt: skip
_WITHIN_PHRASES = {"amod", "case", "compound", "det", "nmod", "nummod", "flat"}
_PHRASE_REACH, _CLAUSE_REACH = 4, 12  # in words: farther apart, two matches are likely unrelated
_MOST_MATCHES = 4
_ARGUMENTS = {"iobj", "nmod", "nsubj", "obj", "obl"}
_BETWEEN_CLAUSES = {"advcl", "appos", "ccomp", "conj", "discourse", "parataxis", "vocative"}
_ACROSS_PUNCTUATION = 0.3  # the weight of any other arc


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
                if relation in _ARGUMENTS and ends[0] not in (*NOMINALS, "ADJ", "DET", "NUM"):
                    continue
                weight = self._confidence[word] / len(pairs) ** 0.5
                if "PUNCT" in sentence.tags[min(dependent, head) : max(dependent, head)]:
                    weight *= 1 if relation in _BETWEEN_CLAUSES else _ACROSS_PUNCTUATION
                yield Arc(dependent, head, relation, feature if fits else None, weight)
