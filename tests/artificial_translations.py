"""Artificial parallel text: English-like trees, and a made-up language with a known order."""

import random
from dataclasses import dataclass, field

import numpy as np

from typoscope.core.corpus import NO_HEAD, Treebank, starts_of
from typoscope.core.tags import TAG_INDEX
from typoscope.text.analysis import Analysis, Feature

ENGLISH = (
    "case", "det", "nummod", "amod", "nsubj", "advmod", "head", "obj", "obl", "nmod", "acl:relcl",
)  # fmt: skip
HEAD_FINAL = (
    "acl:relcl", "nmod", "det", "nummod", "amod", "nsubj", "obl", "obj", "head", "advmod", "case",
)  # fmt: skip
_LEMMAS = {"NOUN": 40, "VERB": 15, "ADJ": 10, "NUM": 3, "ADP": 3, "DET": 2, "PART": 1}


@dataclass
class Node:
    tag: str
    lemma: str
    relation: str
    children: list["Node"] = field(default_factory=list)

    def in_order(self, order: tuple[str, ...]) -> list["Node"]:
        parts = [(child.relation, child.in_order(order)) for child in self.children]
        parts = sorted([*parts, ("head", [self])], key=lambda part: order.index(part[0]))
        return [node for _, nodes in parts for node in nodes]


def clauses(count: int, seed: int = 0) -> list[Node]:
    rng = random.Random(seed)

    def word(tag: str, relation: str, *children: Node) -> Node:
        return Node(tag, f"{rng.randrange(_LEMMAS[tag])}{tag.lower()}", relation, list(children))

    def some(chance: float, *nodes: Node) -> list[Node]:
        return [node for node in nodes if rng.random() < chance]

    def phrase(relation: str, *more: Node) -> Node:
        modifiers = word("DET", "det"), word("NUM", "nummod"), word("ADJ", "amod")
        larger = word("NOUN", "nmod"), word("VERB", "acl:relcl")
        return word("NOUN", relation, *more, *some(0.3, *modifiers), *some(0.15, *larger))

    return [
        word(
            "VERB",
            "root",
            phrase("nsubj"),
            *some(0.6, phrase("obj"), phrase("obl", word("ADP", "case"))),
            *some(0.3, word("PART", "advmod")),
        )
        for _ in range(count)
    ]


def analysis(
    roots: list[Node], order: tuple[str, ...] = ENGLISH, *, per_segment: int = 1
) -> Analysis:
    """With `per_segment` sentences in a segment."""
    sentences = [root.in_order(order) for root in roots]
    nodes = [node for sentence in sentences for node in sentence]
    heads = {id(child): place for place, node in enumerate(nodes) for child in node.children}
    names = tuple(sorted({node.relation for node in nodes}))
    trees = Treebank(
        np.array([TAG_INDEX[node.tag] for node in nodes], np.uint8),
        starts_of(np.array([len(sentence) for sentence in sentences])),
        np.array([heads.get(id(node), NO_HEAD) for node in nodes], np.int32),
        np.array([names.index(node.relation) for node in nodes], np.uint16),
        names,
        demonstratives=np.array([node.tag == "DET" for node in nodes]),
    )
    texts, spans = [""] * -(-len(roots) // per_segment), []
    for number, sentence in enumerate(sentences):
        for node in sentence:
            start = len(texts[number // per_segment])
            spans.append((start, start + len(node.lemma)))
            texts[number // per_segment] += f"{node.lemma} "
    lemmas = [node.lemma for node in nodes]
    features = np.array([Feature.NEGATIVE * (node.tag == "PART") for node in nodes], np.uint8)
    segments = np.arange(len(roots), dtype=np.int32) // per_segment
    return Analysis(trees, segments, lemmas, lemmas, np.array(spans, np.int32), features, texts)


def spelling(lemma: str) -> str:
    rng = random.Random(lemma)
    syllables = 1 if lemma.endswith(("adp", "part")) else 3
    return "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(syllables))


def translated(roots: list[Node], order: tuple[str, ...], *, inflected: bool = True) -> list[str]:
    """Nouns and verbs take a suffix at random, so that few whole words recur."""
    rng = random.Random(0)

    def form(node: Node) -> str:
        inflects = inflected and node.tag in ("NOUN", "VERB")
        return spelling(node.lemma) + (rng.choice(["", "x", "qa", "hy", "cw"]) if inflects else "")

    return [" ".join(map(form, root.in_order(order))) for root in roots]
