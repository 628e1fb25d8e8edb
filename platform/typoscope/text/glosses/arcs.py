"""The dependencies that glosses show by themselves. Every rule treats left and right alike."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from typoscope.text.glosses.abbreviations import Category
from typoscope.text.glosses.sentences import NOMINALS, NOUNS, Arc, TaggedSentence, nearest

_PHRASE_EDGES = (*NOMINALS, "ADJ", "DET", "NUM")
_SIDES = (-1, 1)
_FEATURES = {"nsubj": "82A", "obj": "83A"}
_OF_VERBS = {"ADV": "advmod", "AUX": "aux", "INTJ": "discourse", "PART": "discourse"}
_WEIGHT = 0.7  # of an arc that rests on no translation
_OTHER_ADPOSITIONS = 3  # what they are worth, in clear examples of this one


def shown_arcs(sentences: Sequence[TaggedSentence]) -> list[list[Arc]]:
    usual = _usual_sides(sentences)
    return [[*_arcs(sentence, usual), *_of_verbs(sentence)] for sentence in sentences]


def _usual_sides(sentences: Sequence[TaggedSentence]) -> dict[str, int]:
    """For each adposition, the side that has twice as many of its clear examples, if one has."""
    seen = defaultdict[str, Counter[int]](Counter)
    for sentence in sentences:
        for place, tag in enumerate(sentence.tags):
            if tag == "ADP":
                sides = _phrase_sides(sentence, place)
                seen[sentence.tokens[place].word.stem].update(sides if len(sides) == 1 else ())
    overall = sum(seen.values(), Counter[int]())
    prior = {
        side: _OTHER_ADPOSITIONS * overall[side] / (overall.total() + _OTHER_ADPOSITIONS)
        for side in _SIDES
    }
    return {
        stem: side
        for stem, own in seen.items()
        for side in _SIDES
        if own[side] + prior[side] > 2 * (own[-side] + prior[-side]) + 1
    }


def _phrase_sides(sentence: TaggedSentence, place: int) -> list[int]:
    """Where an adposition's phrase may be: where it leans, or else on any side that has one."""
    sides = [side for side in _SIDES if sentence.tag(place + side) in (*_PHRASE_EDGES, "X")]
    lean = sentence.tokens[place].word.lean
    if lean and sentence.tag(place + lean) != "CCONJ":
        return [lean] * (lean in sides)
    return sides


def _arcs(sentence: TaggedSentence, usual: Mapping[str, int]) -> Iterator[Arc]:
    categories = list(map(sentence.categories, range(len(sentence.tags))))
    cases = [named & Category.CASE for named in categories]
    markers = {}  # the adposition of each noun
    for place, tag in enumerate(sentence.tags):
        if tag == "ADP" and (noun := _governed(sentence, place, usual)) is not None:
            cases[noun] |= cases[place] or Category.OBLIQUE
            markers[noun] = place
            yield Arc(place, noun, "case", "85A", _WEIGHT)
    bare = []
    for place, (tag, named) in enumerate(zip(sentence.tags, categories, strict=True)):
        possessor = cases[place] & Category.GENITIVE or (
            tag == "PRON" and named & Category.POSSESSED
        )
        if tag in NOMINALS and possessor:
            modifies = "nmod", "86A" if tag in NOUNS else None
        elif tag == "DET":
            modifies = "det", "88A" if named & Category.DEMONSTRATIVE else None
        elif named & Category.RELATIVE and tag in ("VERB", "SCONJ", "PRON"):
            modifies = "acl", "90A"
        elif tag in ("ADJ", "NUM"):
            modifies = ("amod", "87A") if tag == "ADJ" else ("nummod", "89A")
        else:
            bare += [place] * (tag in NOMINALS)
            continue
        if (noun := _modified(sentence, place, markers.get(place, place))) is not None:
            yield Arc(place, noun, *modifies, _WEIGHT)
    possessors = dict(_possessors(sentence, bare, cases))
    yield from (Arc(*pair, "nmod", "86A", _WEIGHT) for pair in possessors.items())
    yield from _arguments(sentence, [place for place in bare if place not in possessors], cases)


def _governed(sentence: TaggedSentence, place: int, usual: Mapping[str, int]) -> int | None:
    """An adposition's noun. Between two phrases, it is on the side that is usual in the text."""
    sides, habit = _phrase_sides(sentence, place), usual.get(sentence.tokens[place].word.stem)
    sides = [side for side in sides if habit in (side, None)]
    if len(sides) != 1 or sentence.tag(edge := place + sides[0]) == "X":
        return None
    noun = edge
    while sentence.tag(noun) in ("ADJ", "DET", "NUM"):
        noun += sides[0]
    return noun if sentence.tag(noun) in NOMINALS else edge


def _modified(sentence: TaggedSentence, place: int, marker: int) -> int | None:
    """The noun on the only side that has one. Clitics may stand between.

    A phrase with an adposition, at `marker`, is joined to its noun by that.
    """
    lean = sentence.tokens[place].word.lean
    nouns = []
    for side in [1 if marker > place else -1] if marker != place else [lean] if lean else _SIDES:
        other = marker + side
        while sentence.tag(other) not in ("PUNCT", "ADP", "CCONJ", *NOUNS) and (
            sentence.tokens[other].word.clitic
        ):
            other += side
        nouns += [other] * (sentence.tag(other) in NOUNS)
    return nouns[0] if len(nouns) == 1 else None


def _possessors(
    sentence: TaggedSentence, nominals: Sequence[int], cases: Sequence[Category]
) -> Iterator[tuple[int, int]]:
    """Where possession is marked on the head, as in `3SG-house man`: possessor and possessed."""
    for place in nominals:
        word = sentence.tokens[place].word
        third = any("3" in name for name in word.abbreviations)
        if third and sentence.tags[place] == "NOUN" and word.categories & Category.PERSON:
            other = _modified(sentence, place, place)
            if other is not None and not cases[other] and _is_animate(sentence, other):
                yield other, place


def _is_animate(sentence: TaggedSentence, place: int) -> bool:
    if sentence.tags[place] == "PRON":
        return not sentence.own[place] & Category.DEMONSTRATIVE
    is_name = sentence.tags[place] == "PROPN" and bool(sentence.tokens[place].word.lexeme)
    return is_name or bool(sentence.own[place] & Category.ANIMATE)


def _arguments(
    sentence: TaggedSentence, nominals: Sequence[int], cases: Sequence[Category]
) -> Iterator[Arc]:
    """Subjects and objects, of those nominals whose clause has verbs on only one side of them."""
    by_verb = defaultdict(list)
    for place in nominals:
        if (verb := sentence.verb_of(place)) is not None:
            by_verb[verb].append(place)
    for verb, places in by_verb.items():
        for place, relation in _roles(sentence, verb, places, cases):
            shown = _FEATURES.get(relation) if sentence.tags[place] in NOUNS else None
            yield Arc(place, verb, relation, shown, _WEIGHT)


def _roles(
    sentence: TaggedSentence, verb: int, places: Sequence[int], cases: Sequence[Category]
) -> Iterator[tuple[int, str]]:
    """By case; or else by meaning, since people come and go, and things are made and eaten."""
    subjects = [x for x in places if cases[x] in (Category.ERGATIVE, Category.NOMINATIVE)]
    ergative = any(cases[place] == Category.ERGATIVE for place in subjects)
    of_objects = (Category.ACCUSATIVE, Category.ABSOLUTIVE if ergative else None)
    objects = [place for place in places if cases[place] in of_objects]
    unmarked = [x for x in places if cases[x] in (Category.NONE, Category.ABSOLUTIVE)]
    unmarked = sorted(set(unmarked) - set(objects))
    people = [place for place in unmarked if _is_animate(sentence, place)]
    things = [x for x in unmarked if sentence.tags[x] == "NOUN" and not _is_animate(sentence, x)]
    valency = sentence.categories(verb) & (Category.INTRANSITIVE | Category.TRANSITIVE)
    if not objects and (ergative or valency == Category.TRANSITIVE):
        objects = [x for x in things if x == nearest(things, verb)]
    if not subjects and (objects or valency == Category.INTRANSITIVE):
        subjects = [x for x in people if x == nearest(people, verb)]
    yield from ((place, "nsubj") for place in subjects)
    yield from ((place, "obj") for place in objects)
    yield from ((place, "obl") for place in places if cases[place] == Category.OBLIQUE)


def _of_verbs(sentence: TaggedSentence) -> Iterator[Arc]:
    """Adverbs, auxiliaries and particles; and the verbs and clitics that mark a subordinate."""
    verbs = [place for place, tag in enumerate(sentence.tags) if tag == "VERB"]
    marked = Category.CONVERB | Category.SUBORDINATOR
    main = [place for place in verbs if not sentence.categories(place) & marked]
    for place, tag in enumerate(sentence.tags):
        named, lean = sentence.categories(place), sentence.tokens[place].word.lean
        if tag == "VERB" and named & marked:
            relation, head = "advcl", nearest(main, place)
        elif lean and (tag == "SCONJ" or named & Category.LINKER):
            relation, head = "mark", place + lean
        elif tag in _OF_VERBS and not named & (Category.LINKER | Category.COPULA):
            relation = "advmod" if named & Category.NEGATIVE else _OF_VERBS[tag]
            head = sentence.verb_of(place)
        else:
            continue
        if head is not None:
            yield Arc(place, head, relation, None, _WEIGHT)
