"""From glossed text to evidence of its word order."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from typoscope.core.corpus import Corpus, starts_of
from typoscope.core.errors import TyposcopeError
from typoscope.core.glossed_text import GlossedText
from typoscope.core.tags import TAG_INDEX
from typoscope.directionality.word_order import CLAUSE_ORDERS, VALUES
from typoscope.formats.tag_maps import TagMap, unknown_classes
from typoscope.text import english
from typoscope.text.analysis import Analysis
from typoscope.text.evidence import RELATIONS, Arcs, Evidence, Examples
from typoscope.text.glosses import morphology
from typoscope.text.glosses.arcs import shown_arcs
from typoscope.text.glosses.lexemes import describe_lexemes
from typoscope.text.glosses.links import link
from typoscope.text.glosses.metalanguages import ENGLISH
from typoscope.text.glosses.notation import Notation
from typoscope.text.glosses.projection import Projector
from typoscope.text.glosses.sentences import Arc, TaggedSentence
from typoscope.text.glosses.tagging import Tagger
from typoscope.text.glosses.tokens import PUNCTUATION, Token, tokenise

logger = logging.getLogger(__name__)

FEWEST_WORDS = 50  # in a text that is mostly unglossed
_FEWEST_GLOSSED = 0.5  # of a sentence's words


def gloss_evidence(text: GlossedText, tag_map: TagMap | None = None) -> Evidence:
    """Sentences in which most words have no gloss are left out.

    The parts of an example are the dependent and its head; for 81A the subject, object and verb.
    """
    notation = Notation.of(Counter(word.gloss for x in text.sentences for word in x.words))
    texts, sentences, translations = _usable(text, notation)
    words = [token.word for tokens in sentences for token in tokens]
    lexemes = describe_lexemes(Counter(w.lexeme for w in words if w.lexeme), notation.metalanguage)
    in_english = ENGLISH in notation.metalanguage.names

    links: list[list[list[int]]] = [[[] for _ in tokens] for tokens in sentences]
    analysis = (
        english.analyse(translations) if in_english and english.is_english(translations) else None
    )
    if analysis:
        links = link(sentences, lexemes, analysis)

    tagger = Tagger(lexemes, tag_map or TagMap())
    if unknown := tagger.unknown_classes(words):
        logger.warning(
            "%s: %s Until then, their glosses decide.", text.name, unknown_classes(unknown)
        )
    own = {word: tagger.categories(word) for word in set(words)}
    tagged = [
        TaggedSentence(tokens, tags, [own[token.word] for token in tokens])
        for tokens, tags in zip(
            sentences, tagger.tags(sentences, _translated_tags(links, analysis)), strict=True
        )
    ]
    projector = Projector(analysis) if analysis else None
    arcs = [
        _surest([*shown, *(projector.arcs(sentence, linked) if projector else ())])
        for sentence, shown, linked in zip(tagged, shown_arcs(tagged), links, strict=True)
    ]
    corpus = Corpus(
        np.array([TAG_INDEX[tag] for sentence in tagged for tag in sentence.tags], np.uint8),
        starts_of(np.array(list(map(len, sentences)))),
    )
    return Evidence(
        sentences=texts,
        translations=translations if any(translations) else None,
        words=corpus.words,
        arcs=_packed(arcs),
        examples=_examples(tagged, arcs),
        tags=corpus,
        places=np.array(
            [(number, *token.span) for number, tokens in enumerate(sentences) for token in tokens],
            np.int32,
        ),
    )


def _usable(
    text: GlossedText, notation: Notation
) -> tuple[list[str], list[list[Token]], list[str]]:
    """The texts, tokens and translations of the sentences in which most words have a gloss."""
    usable = [
        (written, tokens, sentence.translation)
        for (written, tokens), sentence in zip(
            tokenise(text.sentences, notation), text.sentences, strict=True
        )
        if _is_glossed(tokens)
    ]
    total = len(text.sentences) + text.unglossed
    words = sum(token.word is not PUNCTUATION for _, tokens, _ in usable for token in tokens)
    if 2 * len(usable) < total and words < FEWEST_WORDS:
        raise TyposcopeError(
            f"{text.name}: too little is glossed to show word order. In {total - len(usable):,} of "
            f"{total:,} sentences most words have no gloss, and the rest have {words} words. Gloss "
            f"at least {FEWEST_WORDS} words in whole sentences, or use --translation or --raw."
        )
    if len(usable) < total:
        logger.info(
            "%s: %d of %d sentences are left out, since most of their words have no gloss.",
            *(text.name, total - len(usable), total),
        )
    texts, sentences, translations = map(list, zip(*usable, strict=True))
    return texts, sentences, translations


def _is_glossed(tokens: Sequence[Token]) -> bool:
    hosts = [word for word, _ in tokens if word is not PUNCTUATION and not word.clitic]
    glossed = sum(word.is_glossed or bool(word.word_class) for word in hosts)
    return glossed >= max(_FEWEST_GLOSSED * len(hosts), 1)


def _translated_tags(
    links: list[list[list[int]]], analysis: Analysis | None
) -> list[list[int | None]]:
    """The tag on which each token's matches agree."""
    tags = analysis.trees.tags.tolist() if analysis else []
    # A translation may make a name of Rabbit or the Sun, and only the gloss tells.
    tags = [TAG_INDEX["NOUN"] if tag == TAG_INDEX["PROPN"] else tag for tag in tags]
    found = ([{tags[word] for word in words} for words in linked] for linked in links)
    return [[min(agreed) if len(agreed) == 1 else None for agreed in row] for row in found]


def _surest(arcs: list[Arc]) -> list[Arc]:
    """At most one for each dependent: the surest, and one that shows a feature before others."""
    ranked = sorted(arcs, key=lambda arc: (arc.feature is not None, arc.weight))
    return sorted({arc.dependent: arc for arc in ranked if arc.relation in RELATIONS}.values())


def _packed(arcs: list[list[Arc]]) -> Arcs:
    flat = [arc for sentence in arcs for arc in sentence]
    return Arcs(
        np.repeat(np.arange(len(arcs), dtype=np.int32), list(map(len, arcs))),
        np.array([RELATIONS.index(arc.relation) for arc in flat], np.uint8),
        np.array([arc.dependent > arc.head for arc in flat], np.float32),
        np.array([arc.weight for arc in flat], np.float32),
    )


def _examples(sentences: list[TaggedSentence], arcs: list[list[Arc]]) -> dict[str, Examples]:
    found: dict[str, list[morphology.Sighting]] = defaultdict(list)
    for number, own in enumerate(arcs):
        for dependent, head, _, feature, weight in own:
            if feature:
                found[feature].append((int(dependent > head), number, (dependent, head), weight))
        objects = {arc.head: arc for arc in own if arc.feature == "83A"}
        for subject in own:
            if subject.feature == "82A" and (arc := objects.pop(subject.head, None)):
                places = subject.dependent, arc.dependent, arc.head
                order = "".join(part for _, part in sorted(zip(places, "SOV", strict=True)))
                weight = min(subject.weight, arc.weight)
                found["81A"].append((CLAUSE_ORDERS.index(order), number, places, weight))
    found |= morphology.sightings(sentences)
    examples = {}
    for feature, values in (VALUES | morphology.SHOWN).items():
        if found[feature]:
            value, numbers, places_of, weights = zip(*found[feature], strict=True)
            spans = [
                [sentences[number].tokens[place].span for place in parts]
                for number, parts in zip(numbers, places_of, strict=True)
            ]
            examples[feature] = Examples(
                values,
                np.array(value, np.uint8),
                np.array(numbers, np.int32),
                np.array(spans, np.int32),
                np.array(weights, np.float32),
            )
    return examples
