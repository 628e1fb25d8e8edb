"""How far an analysis agrees with a treebank's own."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import NO_HEAD, Treebank
from typoscope.core.tags import universal_relation
from typoscope.text.analysis import Analysis
from typoscope.text.english.analyser import analyse, analyse_tokens
from typoscope.text.english.model import EnglishModel
from typoscope.text.english.tokens import Tokens
from typoscope.text.english.vocabulary import numbered, with_plain_marks

# Those that word order is read from. Each but the last two includes its subtypes.
RELATIONS = (
    "nsubj", "obj", "obl", "amod", "nummod", "det", "case", "nmod", "advmod", "aux", "mark",
    "nmod:poss", "acl:relcl",
)  # fmt: skip
CONFIDENT = 0.9
_BANDS = 10
_TEMPERATURES = (1.0, 1.2, 1.4, 1.6, 1.8, 2.0)


@dataclass(frozen=True, eq=False)
class Evaluation:
    scores: dict[str, float]
    relations: dict[str, dict[str, float]]


def evaluate(model: EnglishModel, gold: Analysis) -> Evaluation:
    """On the treebank's own words with predicted tags, and then from its plain text.

    As in the CoNLL 2018 shared task, punctuation counts and LAS ignores subtypes.
    """
    found = _with_gold_words(model, gold)
    assert found.confidence is not None
    attached = found.trees.heads == gold.trees.heads
    labelled = attached & (_universal(found.trees) == _universal(gold.trees))
    scores = {
        "upos": np.mean(found.trees.tags == gold.trees.tags),
        "lemmas": np.mean([a == b for a, b in zip(found.lemmas, gold.lemmas, strict=True)]),
        "uas": attached.mean(),
        "las": labelled.mean(),
        "calibration_error": _calibration_error(found, gold),
        **_from_text(analyse(gold.texts, model), gold),
    }
    relations = {}
    for relation in RELATIONS:
        given, true = found.trees.labelled(relation), gold.trees.labelled(relation)
        right, sure = given & true & attached, given & (found.confidence >= CONFIDENT)
        relations[relation] = {
            "precision": _share(right, given),
            "recall": _share(right, true),
            "confident_precision": _share(right, sure),
            "confident_recall": _share(right & sure, true),
        }
    return Evaluation({name: float(score) for name, score in scores.items()}, relations)


def calibrated(model: EnglishModel, held_out: Analysis) -> EnglishModel:
    """With the temperature at which confidence is closest to accuracy. Its trees stay the same."""
    return min(
        (replace(model, temperature=temperature) for temperature in _TEMPERATURES),
        key=lambda candidate: _calibration_error(_with_gold_words(candidate, held_out), held_out),
    )


def _with_gold_words(model: EnglishModel, gold: Analysis) -> Analysis:
    forms, types = numbered([with_plain_marks(form) for form in gold.forms])
    tokens = Tokens(forms, types, gold.spans, gold.trees.starts, gold.segments)
    return analyse_tokens(tokens, gold.texts, model)


def _calibration_error(found: Analysis, gold: Analysis) -> float:
    """The mean gap between confidence and accuracy, over bands of confidence."""
    assert found.confidence is not None
    right = (found.trees.heads == gold.trees.heads) & (_names(found.trees) == _names(gold.trees))
    bands = np.minimum(found.confidence * _BANDS, _BANDS - 1).astype(int)
    return float(abs(np.bincount(bands, found.confidence - right)).sum() / len(right))


def _from_text(found: Analysis, gold: Analysis) -> dict[str, float]:
    """F1 of words and of labelled arcs."""
    ours, theirs = _arcs(found), _arcs(gold)
    words = {word for word, _, _ in ours} & {word for word, _, _ in theirs}
    mean = (len(ours) + len(theirs)) / 2
    return {"words_f1": len(words) / mean, "las_from_text": len(ours & theirs) / mean}


def _arcs(analysis: Analysis) -> set[tuple[object, object, str]]:
    """A word is known by its segment, its form, and how many characters of words precede it."""
    segments = analysis.segment_of_word()
    before = np.cumsum([0, *map(len, analysis.forms)])[:-1]
    before -= before[np.searchsorted(segments, segments)]
    words = list(zip(segments.tolist(), analysis.forms, before.tolist(), strict=True))
    heads = (None if head == NO_HEAD else words[head] for head in analysis.trees.heads.tolist())
    return set(zip(words, heads, _universal(analysis.trees).tolist(), strict=True))


def _names(trees: Treebank) -> NDArray[np.str_]:
    return np.array(trees.relation_names)[trees.relations]


def _universal(trees: Treebank) -> NDArray[np.str_]:
    return np.array([universal_relation(name) for name in trees.relation_names])[trees.relations]


def _share(hits: NDArray[np.bool_], among: NDArray[np.bool_]) -> float:
    return float((hits & among).sum() / max(among.sum(), 1))
