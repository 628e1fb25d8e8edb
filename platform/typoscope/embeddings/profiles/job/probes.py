"""Probe one area's vectors on each half of the families, alone and beside published ones."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from typoscope.core.progress import track
from typoscope.core.typology import MISSING, Typology
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.families import is_development
from typoscope.datasets.wals import Area
from typoscope.probing.classifiers import Classifier
from typoscope.probing.cross_validation import Probe
from typoscope.probing.folds import Protocol
from typoscope.probing.kinship import KINSHIP
from typoscope.probing.probe import on_shared_languages
from typoscope.probing.scores import Difference
from typoscope.runtime.cluster import Cluster

WALS, GRAMBANK = "WALS", "Grambank"
OURS, BASELINE, ORACLE = "ours", "baseline", "oracle"
SPLITS = DEVELOPMENT, TEST = "development split", "test split"
ORACLE_FEATURES = ("82A", "83A", "85A", "86A", "87A", "88A", "89A", "90A")

_PROTOCOLS: tuple[Protocol, ...] = ("family", "random", "strict")
_CLASSIFIERS: tuple[Classifier, ...] = ("logistic", "1nn")


class Trial(NamedTuple):
    database: str
    protocol: Protocol
    classifier: Classifier
    shared: bool  # whether it is on the languages that every published set has, beside those sets


_COLUMNS = (
    "area", *Trial._fields, "half", "languages", "rival", "rival_score", "score", "gain", "low",
    "high", "p_value",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Subjects:
    area: Area
    ours: LanguageVectors
    published: Mapping[str, LanguageVectors]
    databases: Mapping[str, Typology]
    families: Mapping[str, str]  # by language, for the splits, in place of the database's own
    seeds: int

    def trials(self) -> list[Trial]:
        """Folds by family are the main test, and get every database and classifier."""
        return [
            Trial(database, protocol, classifier, shared)
            for database in self.databases
            for protocol in _PROTOCOLS
            for classifier in _CLASSIFIERS
            for shared in (False, True)
            if protocol == "family" or database == WALS
            if protocol == "family" or classifier == "logistic" or not shared
        ]


def run_probes(cluster: Cluster, subjects: Subjects) -> pd.DataFrame:
    """Our gain over each rival, in each trial and half. What is not estimable has no rows."""
    trials, found = subjects.trials(), {}
    with track(f"Probing {subjects.area}", len(trials)) as advance:
        for trial, rows in cluster.map(_probe, cluster.share(subjects), trials):
            found[trial] = [{"area": subjects.area, **trial._asdict(), **row} for row in rows]
            advance(1)
    return pd.DataFrame([row for trial in trials for row in found[trial]], columns=list(_COLUMNS))


def _probe(subjects: Subjects, trial: Trial) -> tuple[Trial, list[dict[str, Any]]]:
    return trial, list(_comparisons(subjects, trial))


def _comparisons(subjects: Subjects, trial: Trial) -> Iterator[dict[str, Any]]:
    typology, published = subjects.databases[trial.database], subjects.published
    sets = on_shared_languages(
        {**(published if trial.shared else {}), OURS: subjects.ours}, typology
    )
    vectors = sets.pop(OURS)
    folds = Probe(
        typology,
        vectors.languages,
        area=subjects.area,
        protocol=trial.protocol,
        seeds=range(subjects.seeds),
        classifier=trial.classifier,
    )
    if not folds.folds:
        return
    if trial.shared and subjects.area == "word-order" and (oracle := _oracle(folds.typology)):
        sets[ORACLE] = oracle
    ours, rivals = folds.score(vectors), {KINSHIP: folds.kinship_scores()}
    rivals |= {name: folds.score(theirs, control=False) for name, theirs in sets.items()}
    families = zip(folds.languages, folds.typology.families, strict=True)
    development = np.array([is_development(subjects.families.get(*pair)) for pair in families])
    development = development[ours.questions["language"]]
    halves = {"all": np.ones_like(development)}
    if trial.protocol == "family" or not trial.shared:
        halves |= {DEVELOPMENT: development, TEST: ~development}
    for half, asked in halves.items():
        if asked.any():
            scores = ours.where(asked)
            own, tallies = scores.tally(), {BASELINE: scores.tally(folds.reference)}
            tallies |= {name: theirs.where(asked).tally() for name, theirs in rivals.items()}
            about = {"half": half, "languages": scores.questions["language"].nunique()}
            for name, tally in tallies.items():
                means = {"score": own.mean(folds.metric), "rival_score": tally.mean(folds.metric)}
                figures = {key: float(mean) for key, mean in means.items()}
                difference = asdict(Difference.between(own, tally, folds.metric))
                yield {**about, "rival": name, **figures, **difference}


def _oracle(typology: Typology) -> LanguageVectors | None:
    """WALS's own values for the main orders: what the probe makes of vectors that are right."""
    columns = [n for n, feature in enumerate(typology.features) if feature.id in ORACLE_FEATURES]
    if not columns:
        return None
    values = pd.DataFrame(typology.values[:, columns]).replace(MISSING, np.nan).astype("category")
    return LanguageVectors(typology.languages, pd.get_dummies(values).to_numpy(np.float32))
