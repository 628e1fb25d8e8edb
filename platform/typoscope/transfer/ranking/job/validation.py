"""Rank each target of a table as a user would, with a ranker that has seen none of its results."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from typoscope.transfer.ranking.job.metrics import ndcg, regret
from typoscope.transfer.ranking.job.study import Study
from typoscope.transfer.ranking.library import is_own_language
from typoscope.transfer.ranking.ranker import PROPERTIES, Comparison, Ranker, shared_views
from typoscope.transfer.ranking.similarities import SIMILARITIES
from typoscope.transfer.ranking.summaries import Evidence, Floats, Summary, View

RANK, AVERAGE = "rank", "best on average"


class Use(NamedTuple):
    """A way of calling `rank`."""

    evidence: Evidence
    has_language: bool = True
    has_corpora: bool = False  # as candidates, in place of the library's summaries


USES = {
    "tags, among corpora": Use("tags", has_corpora=True),
    "tags, among corpora, no language": Use("tags", has_language=False, has_corpora=True),
    "tags": Use("tags"),
    "code": Use("code"),
    "plain text": Use("raw"),
    "plain text, no language": Use("raw", has_language=False),
}


def held_out_choices(study: Study, target: str) -> pd.DataFrame:
    """A row for each use, and each system: `rank` and its baselines."""
    row, training = study.targets.index(target), study.without(target)
    seen = ~np.isnan(study.accuracies[row])
    accuracies, keys = study.accuracies[row, seen], np.array(study.sources)[seen]
    rankers, rows = dict[tuple[Evidence, frozenset[View]], Ranker](), list[dict[str, Any]]()
    for name, use in USES.items():
        if (wanted := _target(study, target, use)) is None:
            continue
        sources = [s for s, kept in zip(_sources(study, use), seen, strict=True) if kept]
        kind = use.evidence, shared_views(wanted, sources)
        if kind not in rankers:
            rankers[kind] = study.fit(training, *kind)
        comparison = Comparison.of([wanted], sources, study.known.library)
        # A text that is taken for a source's language loses that source.
        is_own = [is_own_language(wanted, source) for source in sources]
        systems = {RANK: np.where(is_own, -np.inf, rankers[kind].scores(comparison))}
        systems |= _baselines(training[:, seen], comparison, use)
        about = {"use": name, "target": target, "family": study.families[row]}
        about["taken for"] = wanted.language.key if wanted.language else ""
        for system, scores in systems.items():
            found = {"ndcg": ndcg(scores, accuracies), "regret": regret(scores, accuracies)}
            chosen = {"chosen": keys[scores.argmax()], "best": keys[accuracies.argmax()]}
            rows.append(about | {"system": system} | found | chosen)
    return pd.DataFrame(rows)


def _target(study: Study, key: str, use: Use) -> Summary | None:
    if (summary := study.known.given[use.evidence].get(key)) is None:
        return None
    if not use.has_language:
        return replace(summary, language=None)
    if use.evidence == "raw" and summary.spelling:
        language = study.known.library.recognise(summary.spelling, ignoring=summary.name)
        return study.known.library.in_language(summary, language)
    return summary


def _sources(study: Study, use: Use) -> Sequence[Summary]:
    """A treebank counts at its full size, even if the folder has only a part of it."""
    corpora = study.known.given["tags"] if use.has_corpora else {}
    return [
        replace(corpora[key], sentences=shipped.sentences) if key in corpora else shipped
        for key, shipped in zip(study.sources, study.candidates, strict=True)
    ]


def _baselines(training: Floats, comparison: Comparison, use: Use) -> Iterator[tuple[str, Floats]]:
    frame = pd.DataFrame(training)
    gains = frame.sub(frame.mean(axis=1), axis=0).mean()
    yield AVERAGE, gains.fillna(-np.inf).to_numpy()
    sizes = comparison.properties[:, PROPERTIES.index("size")]
    yield from (("largest", sizes), ("smallest", -sizes))
    alone = {"same side": "word order alone", "spelling": "spelling alone"}
    alone |= {"tag likelihood": "tags alone (KLcpos3)"} if use.evidence == "tags" else {}
    alone |= {"kinship": "family alone"} if use.has_language else {}
    for similarity, system in alone.items():
        yield (
            system,
            np.nan_to_num(comparison.similarities[0, :, [*SIMILARITIES].index(similarity)]),
        )
