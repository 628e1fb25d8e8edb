"""Which typological features language vectors encode."""

import difflib
import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from typoscope.core.errors import TyposcopeError, listing, require_choice
from typoscope.core.languages import Spellings, candidates, plain_name
from typoscope.core.typology import Typology
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.language_data import DATABASES, database_named, load_features, load_vectors
from typoscope.datasets.wals import AREAS, Area
from typoscope.formats.feature_tables import FeatureObject, feature_file
from typoscope.formats.storage import Address, is_address
from typoscope.formats.vectors.objects import VectorObject, names_languages
from typoscope.probing.classifiers import classifier_named
from typoscope.probing.cross_validation import Probe
from typoscope.probing.folds import MIN_FAMILIES, MIN_LANGUAGES, MIN_STRICT_FAMILIES, Protocol
from typoscope.probing.kinship import KINSHIP
from typoscope.probing.results import FamilyResult, FeatureResult, ProbeResult
from typoscope.probing.scores import Difference, Metric, ProbeScores, System, Tally, interval

logger = logging.getLogger(__name__)

_MOST_HINTS = 20


def probe(
    vectors: "Address | VectorObject",
    *others: "Address | VectorObject",
    area: Area = "all",
    protocol: Protocol = "strict",
    family: str | None = None,
    classifier: object = "1nn",
    features: "Address | FeatureObject | None" = None,
    languages: Iterable[str] | None = None,
    seeds: int = 3,
    data: "Address | None" = None,
) -> ProbeResult:
    """Predict each typological feature from language vectors, to find what they encode.

    Args:
        vectors: A file, a published set such as `ostling2017_l1`, what `export` returns, a data
            frame, a dict from language to vector, or an array with `languages`. Of what `predict`
            or `measure` returns, the vectors are the directionalities.
        *others: More sets to compare with the first. All are probed on the languages they share.
        area: The features to predict: `phonology`, `morphology`, `word-order` or `all`.
        protocol: Train on other families and macroareas (`strict`), on other families (`family`),
            on all families but one (`one-family`), or on any other languages (`random`).
        family: Under `one-family`, the family to hold out, such as `Austronesian`. By default,
            each is held out in turn.
        classifier: `1nn`, `logistic`, a scikit-learn estimator, or one that is named as
            `my_probe.py:Forest` or `sklearn.svm:LinearSVC`.
        features: What to predict in place of WALS: `grambank`, a CLDF data set, a table, a data
            frame, a dict such as `{"deu": {"tone": "no"}}`, or the attested values of what `impute`
            returns.
        languages: The language of each row, for every set that is an array or a list.
        seeds: How often to repeat, with other folds or other shuffles for the control.
        data: The folder of data sets. By default TYPOSCOPE_DATA, or else the user's cache.
    """
    require_choice("area", area, Area)
    require_choice("protocol", protocol, Protocol)
    classifier = classifier_named(classifier)
    if family is not None and protocol != "one-family":
        raise TyposcopeError(
            f"The protocol {protocol} cannot hold out {family} alone. Add --protocol one-family."
        )
    if seeds < 1:
        raise TyposcopeError(f"seeds cannot be {seeds}. Give at least 1.")
    database = database_named(features)
    table = database if database or features is None else feature_file(features, "features")
    typology, source = load_features(table, data), DATABASES.get(database, str(table))
    if area != "all" and not any(feature.area in AREAS[area] for feature in typology.features):
        raise TyposcopeError(f"{source} has no features in the area {area}. Leave out --area.")
    sets = _load((vectors, *others), languages, typology, data)
    for name, loaded in sets.items():
        _report_matches(name, loaded, typology, source)
    first, *rest = compare(sets, typology, area, protocol, classifier, range(seeds), family)
    if first.languages < MIN_LANGUAGES:
        raise TyposcopeError(
            f"{listing(sets)}: {first.languages} languages match {source}, and a feature needs "
            f"{MIN_LANGUAGES}. Give vectors for more languages, keyed by ISO 639 code, Glottocode "
            "or English name."
        )
    first.others = rest
    return first


def _load(
    sources: Sequence["Address | VectorObject"],
    languages: Iterable[str] | None,
    typology: Typology,
    data: "Address | None",
) -> dict[str, LanguageVectors]:
    """By their paths, or as `vectors 1`, `vectors 2` and so on."""
    if languages is not None and all(map(names_languages, sources)):
        raise TyposcopeError(
            "`languages` names the rows of an array or a list, and these vectors name their own. "
            "Leave it out."
        )
    rows, sets = None if languages is None else list(languages), {}
    for number, source in enumerate(sources, start=1):
        name = str(source) if is_address(source) else f"vectors {number}"
        sets[name] = load_vectors(source, typology, data, name=name, languages=rows)
    return sets


def compare(
    sets: dict[str, LanguageVectors],
    typology: Typology,
    area: Area,
    protocol: Protocol,
    classifier: object,
    seeds: Sequence[int],
    family: str | None = None,
) -> list[ProbeResult]:
    shared = on_shared_languages(sets, typology)
    common = next(iter(shared.values())).languages
    held_out = None if family is None else [_family_named(family, typology, common)]
    folds = Probe(typology, common, area=area, protocol=protocol, seeds=seeds, held_out=held_out)
    metric = folds.metric
    settings: dict[str, str | int] = {"area": area, "protocol": protocol, "metric": metric}
    settings |= {"classifier": str(classifier_named(classifier)), "seeds": len(seeds)}
    settings |= {"family": held_out[0]} if held_out else {}
    results, tallies = [], {}
    kinship = folds.kinship_scores(classifier).tally() if folds.folds else None
    for name, vectors in sets.items():
        matches = typology.match(vectors.languages)
        unmatched = [code for code in vectors.languages if code not in matches]
        results.append(result := ProbeResult(name, settings, len(common), unmatched))
        if kinship is None:
            result.not_estimable = _why_not(folds)
            continue
        scores = folds.score(shared[name], classifier)
        _fill(result, scores, kinship, metric, folds.reference)
        tallies[name] = scores.tally()
    for result in results if tallies else ():
        for name in (other for other in tallies if other != result.vectors):
            result.against[name] = Difference.between(
                tallies[result.vectors], tallies[name], metric
            )
    return results


def on_shared_languages(
    sets: Mapping[str, LanguageVectors], typology: Typology
) -> dict[str, LanguageVectors]:
    """Each set's vectors for the typology's languages that all of them have, under its codes."""
    matches = {name: typology.match(vectors.languages) for name, vectors in sets.items()}
    common = sorted(set.intersection(*(set(matched.values()) for matched in matches.values())))
    return {
        name: replace(sets[name].select(matched), languages=tuple(matched.values())).select(common)
        for name, matched in matches.items()
    }


def _family_named(name: str, typology: Typology, languages: Sequence[str]) -> str:
    family_of = dict(zip(typology.languages, typology.families, strict=True))
    sizes = Counter(family_of[code] for code in languages)
    for family in sizes:
        if plain_name(family) == plain_name(name):
            return family
    largest = [family for family, _ in sizes.most_common()]
    raise TyposcopeError(
        f"None of the {len(languages)} languages is of the family {name!r}. Choose from "
        f"{listing(difflib.get_close_matches(name, largest) or largest)}."
    )


def _fill(
    result: ProbeResult, scores: ProbeScores, kinship: Tally, metric: Metric, reference: System
) -> None:
    systems: list[System] = ["accuracy", "baseline", "control"]
    own, *_ = tallies = [scores.tally(system) for system in systems[: len(scores.answers)]]
    accuracies, f1s = ([float(t.mean(m)) for t in tallies] + [None] for m in ("accuracy", "f1"))
    result.accuracy, result.baseline, result.control = accuracies[:3]
    result.f1, result.f1_baseline, result.f1_control = f1s[:3]
    result.low, result.high = interval(own.resampled(metric))
    result.against[reference] = Difference.between(own, tallies[systems.index(reference)], metric)
    result.kinship_and_place = float(kinship.mean(metric))
    result.against[KINSHIP] = Difference.between(own, kinship, metric)
    columns = (tally.by_feature("f1").tolist() for tally in tallies)
    rows = zip(scores.by_feature().itertuples(name=None), *columns, strict=True)
    result.features = [
        replace(FeatureResult(*row, *f1), kinship_and_place=control)
        for (row, *f1), control in zip(rows, kinship.by_feature(metric).tolist(), strict=True)
    ]
    result.families = [FamilyResult(*row) for row in scores.families.itertuples(name=None)]


def _why_not(folds: Probe) -> str:
    lects = folds.typology.lects
    families, macroareas = (
        {lect.family for lect in lects},
        {lect.macroarea for lect in lects} - {""},
    )
    counts = f"{len(lects)} languages of {len(families)} families in {len(macroareas)} macroareas"
    need = f"{MIN_LANGUAGES} languages of {MIN_FAMILIES} families"
    if not folds.strict:
        return f"There are {counts}, and no feature to be tested is known for {need}."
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
