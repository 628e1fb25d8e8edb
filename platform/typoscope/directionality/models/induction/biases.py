"""The two kinds of prior knowledge that steer the dependency model."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import logit

from typoscope.core.corpus import Corpus
from typoscope.core.tags import TAG_INDEX, TAGS
from typoscope.directionality.models.induction.dmv import LEFT, RIGHT, Grammar, expected_counts
from typoscope.directionality.sizes import MAX_LENGTH

_LONGEST_SPAN, _SHORTEST_REST = 3, 3
_MEAN_STOP = 2 / 3  # A word stops twice, and is taken as a dependent once.

# After Naseem et al. 2010, with auxiliaries and adpositions as dependents, as UD has them.
_NOUNS = ("NOUN", "PROPN")
_ROOT_RULES = ("VERB", "AUX")
_RULES = {
    "VERB": (*_NOUNS, "PRON", "ADV", "VERB", "AUX"),
    **dict.fromkeys(_NOUNS, (*_NOUNS, "ADJ", "DET", "NUM", "ADP")),
    "ADJ": ("ADV",),
}
ROOT_FOLLOWS_RULE = np.isin(TAGS, _ROOT_RULES)
ARC_FOLLOWS_RULE = np.array([np.isin(TAGS, _RULES.get(head, ())) for head in TAGS])
_COUNTED = np.arange(len(TAGS)) != TAG_INDEX["PUNCT"]  # No rule covers punctuation.
_MAX_BONUS, _MAX_PASSES, _TOLERANCE = 8.0, 8, 0.002


def stop_estimates(corpus: Corpus) -> NDArray[np.float64]:
    """[side, tag] How likely a tag is to take no dependent there, after Mareček & Straka 2013.

    A span is reducible if deleting it leaves the tags of another sentence. Tags that begin (end)
    reducible spans are at the left (right) edge of subtrees.
    """
    tags = corpus.tags.tobytes()
    sentences = [tags[a:b] for a, b in pairwise(corpus.starts.tolist()) if b - a <= MAX_LENGTH]
    known = set(sentences)
    spans, reducible = np.zeros((2, 2, len(TAGS)))
    for sentence in sentences:
        for size in range(1, min(_LONGEST_SPAN, len(sentence) - _SHORTEST_REST) + 1):
            starts = range(len(sentence) - size + 1)
            removable = [sentence[:i] + sentence[i + size :] in known for i in starts]
            for side, edges in ((LEFT, sentence[: len(starts)]), (RIGHT, sentence[size - 1 :])):
                spans[side] += np.bincount(list(edges), minlength=len(TAGS))
                reducible[side] += np.bincount(list(edges), removable, minlength=len(TAGS))
    if not reducible.any():
        return np.full_like(spans, _MEAN_STOP)
    raw = (reducible + reducible.sum() / spans.sum()) / (spans + 1)
    # Squash the rates into probabilities with the mean that every tree has.
    scale = brentq(lambda s: np.average(raw / (raw + s), weights=spans) - _MEAN_STOP, 1e-12, 1e3)
    return raw / (raw + scale)


def rule_share(counts: Grammar) -> float:
    """The share of expected arcs that follow a universal rule, punctuation aside."""
    following = (counts.attach * ARC_FOLLOWS_RULE).sum() + counts.root @ ROOT_FOLLOWS_RULE
    return float(following / max((counts.attach.sum((0, 1)) + counts.root) @ _COUNTED, 1e-9))


def counts_under_rules(
    grammar: Grammar, corpus: Corpus, max_length: int, share: float, bonus: float
) -> tuple[Grammar, float]:
    """Posterior regularization: expected counts in which `share` of the arcs follow a rule.

    The nearest such posterior multiplies each rule's arc by exp(bonus). The search for the least
    bonus that suffices starts from the one given, and the result is returned for next time.
    """
    low, high = 0.0, _MAX_BONUS
    for _ in range(_MAX_PASSES):
        root = grammar.root * np.exp(bonus * ROOT_FOLLOWS_RULE)
        favoured = Grammar(root, grammar.attach * np.exp(bonus * ARC_FOLLOWS_RULE), grammar.decide)
        counts, _ = expected_counts(favoured, corpus.tags, corpus.starts, max_length)
        reached = rule_share(counts)
        if abs(reached - share) < _TOLERANCE or bonus == (0 if reached > share else _MAX_BONUS):
            break
        low, high = (low, bonus) if reached > share else (bonus, high)
        # The share's log-odds rise a little more slowly than the bonus.
        step = 1.5 * (logit(max(share, 1e-9)) - logit(np.clip(reached, 1e-9, 1 - 1e-9)))
        guess = float(np.clip(bonus + step, 0, _MAX_BONUS))
        bonus = guess if low <= guess <= high else (low + high) / 2
    return counts, bonus
