"""Probe our vectors on each half of the families, and beside published ones."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any, get_args

import pandas as pd

from typoscope.core.progress import track
from typoscope.core.typology import Typology
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.families import is_development
from typoscope.datasets.wals import Area
from typoscope.probing.classifiers import Classifier
from typoscope.probing.cross_validation import Probe
from typoscope.probing.folds import Protocol
from typoscope.probing.probe import compare
from typoscope.probing.scores import Difference
from typoscope.runtime.cluster import Cluster

OURS = "ours"
SPLITS = DEVELOPMENT, TEST = "development split", "test split"

Records = list[dict[str, Any]]


@dataclass(frozen=True, eq=False)
class Subjects:
    ours: Mapping[Area, LanguageVectors]
    published: Mapping[str, LanguageVectors]
    wals: Typology
    seeds: int


def half_of(family: str) -> str:
    """Methods were chosen on one half of the families, by a hash that was fixed beforehand."""
    return DEVELOPMENT if is_development(family) else TEST


def run_probes(cluster: Cluster, subjects: Subjects) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Our scores by area, protocol, classifier and half; and every set's on common languages."""
    tasks = list(product(subjects.ours, get_args(Protocol)))
    own, common = [], []
    with track("Probing", len(tasks)) as advance:
        for ours, compared in cluster.map(_probe, cluster.share(subjects), tasks):
            own += ours
            common += compared
            advance(1)
    order = ["area", "protocol"]
    first, second = (pd.DataFrame(rows) for rows in (own, common))
    return first.sort_values(order, kind="stable"), second.sort_values(order, kind="stable")


def _probe(subjects: Subjects, task: tuple[Area, Protocol]) -> tuple[Records, Records]:
    (area, protocol), seeds = task, range(subjects.seeds)
    vectors, about = subjects.ours[area], {"area": area, "protocol": protocol}
    folds = Probe(subjects.wals, vectors.languages, area=area, protocol=protocol, seeds=seeds)
    own, families = [], set(folds.typology.families)
    halves = {h: {f for f in families if half_of(f) == h} for h in SPLITS}
    classifiers: tuple[Classifier, ...] = get_args(Classifier) if folds.folds else ()
    for classifier in classifiers:
        everything = folds.score(vectors, classifier)
        for half, members in {"all": families, **halves}.items():
            if len((scores := everything.within(members)).questions):
                ours = scores.tally()
                found = Difference.between(ours, scores.tally(folds.reference), folds.metric)
                figures = {"score": float(ours.mean(folds.metric)), **asdict(found)}
                size = {"languages": scores.questions["language"].nunique()}
                own.append(about | {"classifier": classifier, "half": half} | size | figures)
    common = [
        about
        | {"vectors": scored.vectors, "languages": scored.languages}
        | {"score": scored.f1 if folds.strict else scored.accuracy}
        | {"baseline": scored.f1_baseline if folds.strict else scored.baseline}
        | {"p_value": scored.against[OURS].p_value if OURS in scored.against else None}
        for scored in compare(
            {OURS: vectors, **subjects.published}, subjects.wals, area, protocol, "logistic", seeds
        )
    ]
    return own, common
