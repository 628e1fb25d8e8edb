"""Builders of small inputs, and a way to run the command."""

import subprocess
import sys
from itertools import pairwise

import numpy as np
from hypothesis import strategies as st

from typoscope.core.corpus import Treebank, starts_of
from typoscope.core.tags import TAG_INDEX, TAGS

FEATURES = ("13A", "81A", "83A", "85A", "86A")  # of the cut-down WALS
COMMAND = [sys.executable, "-m", "typoscope"]


def typoscope(*arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def conllu_text(sentences):
    """Sentences are lists of (tag, head, relation)."""
    return "".join(
        "".join(
            f"{number}\tw{number}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n"
            for number, (tag, head, relation) in enumerate(sentence, start=1)
        )
        + "\n"
        for sentence in sentences
    )


def treebank_of(sentences):
    starts = starts_of(np.array([len(sentence) for sentence in sentences]))
    words = [
        (start, *word) for start, tree in zip(starts, sentences, strict=False) for word in tree
    ]
    names = sorted({relation for *_, relation in words})
    return Treebank(
        np.array([TAG_INDEX[tag] for _, tag, _, _ in words], np.uint8),
        starts,
        np.array([start + head - 1 if head else -1 for start, _, head, _ in words], np.int32),
        np.array([names.index(relation) for *_, relation in words], np.uint16),
        tuple(names),
    )


def synthesized(galaxy, language):
    substrate = galaxy.substrate(language.substrate)
    return substrate.treebank.reorder(next(substrate.positions([language], galaxy.orderings)))


def sentences_of(treebank):
    return [
        [
            (
                TAGS[treebank.tags[word]],
                int(treebank.heads[word] - start + 1) if treebank.heads[word] >= 0 else 0,
                treebank.relation_names[treebank.relations[word]],
            )
            for word in range(start, end)
        ]
        for start, end in pairwise(treebank.starts)
    ]


@st.composite
def trees(draw, max_words=9):
    """Any tree, crossing arcs included."""
    order = draw(st.permutations(range(1, draw(st.integers(1, max_words)) + 1)))
    heads = {word: draw(st.sampled_from(order[:i])) if i else 0 for i, word in enumerate(order)}
    tags = st.sampled_from(["NOUN", "VERB", "PRON", "ADJ", "PUNCT"])
    relations = st.sampled_from(["nsubj", "obj", "nmod", "nmod:poss", "punct"])
    return [(draw(tags), heads[w], draw(relations) if heads[w] else "root") for w in sorted(order)]
