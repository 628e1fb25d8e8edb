"""Fit the stackers, and answer for each text by the stacker that never saw its family."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from typoscope.core.errors import TyposcopeError
from typoscope.prediction.directionalities import Typological
from typoscope.prediction.job.data import TREEBANKS, Text
from typoscope.prediction.job.tallying import Tallied
from typoscope.prediction.settings import StackerSettings
from typoscope.prediction.stacker import Stacker, TrainingText
from typoscope.prediction.tallies import TextEvidence


def fit_stacker(
    evidence: TextEvidence,
    settings: StackerSettings,
    tallied: Sequence[Tallied],
    texts: Sequence[Text],
    held_out: int | None,
) -> Stacker:
    """From the licensed texts outside a fold."""
    rows = [row for row in tallied if row.evidence == evidence and _is_training(row.text, held_out)]
    if not any(row.text.trees and row.tally.ordered for row in rows):
        place = "" if held_out is None else f" outside fold {held_out + 1}"
        raise TyposcopeError(
            f"No licensed treebank{place} has the evidence `{evidence}`. Add some, or take it "
            "out of the job's `evidence`."
        )
    training = [
        TrainingText(row.tally, text.fold, weight, text.trees, {**text.measured, **text.wals})
        for row, weight in zip(rows, _weights([row.text for row in rows]), strict=True)
        for text in [row.text]
    ]
    return Stacker.fit(settings, training, Typological.fit(*_gold(texts, held_out)))


def held_out_answers(
    evidence: TextEvidence,
    settings: StackerSettings,
    tallied: Sequence[Tallied],
    texts: Sequence[Text],
    fold: int,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """For a fold's texts, a row for each relation of each treebank, and for each value in WALS.

    Beside each answer stands a `baseline`: the mean side, or the commonest value, in other folds.
    """
    rows = [row for row in tallied if row.evidence == evidence and row.text.fold == fold]
    rows = [row for row in rows if _has_the_evidence(row)]
    if not rows:
        return pd.DataFrame(), pd.DataFrame()
    stacker = fit_stacker(evidence, settings, tallied, texts, fold)
    right, shares, weights = _gold(texts, fold)
    mean_right = (weights @ (shares * right) + 1e-9) / (weights @ shares + 2e-9)
    others = {text.language: text.wals for text in texts if text.fold != fold}
    commonest = pd.DataFrame(others.values()).mode().head(1).to_dict("records") or [{}]
    relations, labels = [pd.DataFrame()], []
    for row in rows:
        text, found = row.text, stacker.labels(row.tally)
        about = {"evidence": evidence, "data_set": text.data_set, "text": text.name}
        about |= {"language": text.language, "family": text.family}
        sizes = {"sample": row.sample, "sentences": row.sentences}
        if text.trees and text.data_set == TREEBANKS:
            truth = {"right": text.trees.right, "share": text.trees.shares, "baseline": mean_right}
            table = pd.DataFrame(about | sizes | truth | stacker.relations(row.tally))
            relations.append(table[table["share"] > 0])
        for feature, value in text.wals.items():
            answer: dict[str, object] = {"predicted": None, "probability": np.nan}
            if label := found.get(feature):
                answer = {"predicted": label.value, "probability": label.probabilities[label.value]}
            truths = {"feature": feature, "wals": value, "baseline": commonest[0].get(feature)}
            labels.append(about | sizes | truths | answer)
    return pd.concat(relations), pd.DataFrame(labels)


def _has_the_evidence(row: Tallied) -> bool:
    """English is not its own translation, and a gloss here and there makes no glossed text."""
    if row.evidence == "translation":
        return row.text.language != "eng"
    return row.evidence != "glosses" or bool(row.tally.arcs.any())


def _is_training(text: Text, held_out: int | None) -> bool:
    return text.licensed and text.fold != held_out


def _gold(texts: Iterable[Text], held_out: int | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The training treebanks' directionalities, shares and weights."""
    parsed = [t for t in texts if t.data_set == TREEBANKS and _is_training(t, held_out)]
    trees = [text.trees for text in parsed if text.trees]
    right, shares = np.array([t.right for t in trees]), np.array([t.shares for t in trees])
    return right, shares, np.array(_weights(parsed))


def _weights(texts: Sequence[Text]) -> list[float]:
    """A language's texts count as about one, and a family of n languages as √n."""
    repeats = Counter(text.language for text in texts)
    sizes = Counter(family for family, _ in {(text.family, text.language) for text in texts})
    return [(repeats[text.language] * sizes[text.family]) ** -0.5 for text in texts]
