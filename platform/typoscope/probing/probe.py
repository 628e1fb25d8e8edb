"""Which typological features files of language vectors encode."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

from typoscope.core.errors import TyposcopeError, listing, require_choice
from typoscope.core.languages import Spellings, candidates
from typoscope.core.typology import Typology
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.language_data import load_features, load_vectors
from typoscope.datasets.wals import AREAS, Area
from typoscope.formats.storage import Address
from typoscope.probing.classifiers import Classifier
from typoscope.probing.cross_validation import Probe
from typoscope.probing.folds import MIN_FAMILIES, MIN_LANGUAGES, MIN_STRICT_FAMILIES, Protocol
from typoscope.probing.scores import Difference, Metric, ProbeScores, System, interval

logger = logging.getLogger(__name__)

_MOST_HINTS = 20


@dataclass(frozen=True)
class FeatureResult:
    feature: str
    name: str
    area: str
    languages: int
    accuracy: float
    baseline: float
    f1: float
    f1_baseline: float
    f1_control: float | None = None


@dataclass(frozen=True)
class FamilyResult:
    family: str
    accuracy: float
    baseline: float
    languages: int


@dataclass
class ProbeResult:
    """Scores are means over features, from 0 to 1. They are None if they are not estimable."""

    vectors: str
    settings: dict[str, str | int]
    languages: int  # those that were probed
    unmatched: list[str]  # those that have no features
    not_estimable: str | None = None  # why
    accuracy: float | None = None
    baseline: float | None = None  # of the most frequent value
    control: float | None = None  # of the same probe with shuffled labels, if strict
    f1: float | None = None  # macro-averaged
    f1_baseline: float | None = None
    f1_control: float | None = None
    low: float | None = None  # a 95% interval for the protocol's metric
    high: float | None = None
    against: dict[str, Difference] = field(default_factory=dict)  # its rival, and other files
    features: list[FeatureResult] = field(default_factory=list)
    families: list[FamilyResult] = field(default_factory=list)
    others: list["ProbeResult"] = field(default_factory=list)  # for the files after the first


def probe(
    vectors: Address,
    *others: Address,
    area: Area = "all",
    protocol: Protocol = "strict",
    classifier: Classifier = "1nn",
    features: "Address | None" = None,
    seeds: int = 3,
    data: "Address | None" = None,
) -> ProbeResult:
    """Probe one or more files of vectors, on the languages that all of them and the features have.

    `features` is a CLDF data set or a table to use in place of WALS.
    """
    require_choice("area", area, Area)
    require_choice("protocol", protocol, Protocol)
    require_choice("classifier", classifier, Classifier)
    if seeds < 1:
        raise TyposcopeError(f"seeds cannot be {seeds}. Give at least 1.")
    typology, source = load_features(features, data), str(features or "WALS")
    if area != "all" and not any(each.area in AREAS[area] for each in typology.features):
        raise TyposcopeError(f"{source} has no features in the area {area}. Leave out --area.")
    sets = {str(file): load_vectors(file, typology, data) for file in (vectors, *others)}
    for name, each in sets.items():
        _report_matches(name, each, typology, source)
    first, *rest = compare(sets, typology, area, protocol, classifier, range(seeds))
    if first.languages < MIN_LANGUAGES:
        raise TyposcopeError(
            f"{listing(sets)}: {first.languages} languages match {source}, and a feature needs "
            f"{MIN_LANGUAGES}. Give vectors for more languages, keyed by ISO 639 code, Glottocode "
            "or English name."
        )
    first.others = rest
    return first


def compare(
    sets: dict[str, LanguageVectors],
    typology: Typology,
    area: Area,
    protocol: Protocol,
    classifier: Classifier,
    seeds: Sequence[int],
) -> list[ProbeResult]:
    matches = {name: typology.match(vectors.languages) for name, vectors in sets.items()}
    common = sorted(set.intersection(*(set(each.values()) for each in matches.values())))
    folds = Probe(typology, common, area=area, protocol=protocol, seeds=seeds)
    metric = folds.metric
    settings: dict[str, str | int] = {"area": area, "protocol": protocol, "metric": metric}
    settings |= {"classifier": classifier, "seeds": len(seeds)}
    results, tallies = [], {}
    for name, each in sets.items():
        unmatched = [code for code in each.languages if code not in matches[name]]
        results.append(result := ProbeResult(name, settings, len(common), unmatched))
        if not folds.folds:
            result.not_estimable = _why_not(folds)
            continue
        renamed = LanguageVectors(tuple(matches[name].values()), each.select(matches[name]).values)
        scores = folds.score(renamed, classifier)
        _fill(result, scores, metric, folds.rival)
        tallies[name] = scores.tally()
    for result in results if tallies else ():
        for name in (other for other in tallies if other != result.vectors):
            result.against[name] = Difference.between(
                tallies[result.vectors], tallies[name], metric
            )
    return results


def _fill(result: ProbeResult, scores: ProbeScores, metric: Metric, rival: System) -> None:
    systems: list[System] = ["accuracy", "baseline", "control"]
    own, *_ = tallies = [scores.tally(each) for each in systems[: len(scores.answers)]]
    accuracies, f1s = ([float(t.mean(m)) for t in tallies] + [None] for m in ("accuracy", "f1"))
    result.accuracy, result.baseline, result.control = accuracies[:3]
    result.f1, result.f1_baseline, result.f1_control = f1s[:3]
    result.low, result.high = interval(own.resampled(metric))
    result.against[rival] = Difference.between(own, tallies[systems.index(rival)], metric)
    columns = (each.by_feature("f1").tolist() for each in tallies)
    rows = zip(scores.by_feature().itertuples(name=None), *columns, strict=True)
    result.features = [FeatureResult(*row, *f1) for row, *f1 in rows]
    result.families = [FamilyResult(*row) for row in scores.families.itertuples(name=None)]


def _why_not(folds: Probe) -> str:
    lects = folds.typology.lects
    families, macroareas = {e.family for e in lects}, {e.macroarea for e in lects} - {""}
    counts = f"{len(lects)} languages of {len(families)} families in {len(macroareas)} macroareas"
    need = f"{MIN_LANGUAGES} languages of {MIN_FAMILIES} families"
    if not folds.strict:
        return f"There are {counts}, and no feature is known for {need}."
    return (
        f"There are {counts}. A feature needs {need} to train on outside a tested family's "
        f"macroarea, for half of the families and at least {MIN_STRICT_FAMILIES}. Try the protocol "
        "`family`, which does not rule out contact."
    )


def _report_matches(name: str, vectors: LanguageVectors, typology: Typology, source: str) -> None:
    matches = typology.match(vectors.languages)
    unmatched = [code for code in vectors.languages if code not in matches]
    counts = len(matches), *vectors.values.shape
    missing = f" Not matched: {listing(unmatched)}." if unmatched else ""
    logger.info(
        "%s: %s has %d of its %d languages, of %d dimensions.%s", name, source, *counts, missing
    )
    if names := [key for key in unmatched if len(key) > 3 or key.istitle()][:_MOST_HINTS]:
        spellings = Spellings((lect.name, lect.code) for lect in typology.lects if lect.code)
        for key in names:
            if meanings := candidates(key) or spellings.near(key):
                logger.warning("%s: %r may mean %s. Give its code.", name, key, listing(meanings))
