"""The values that WALS, Grambank or any other data set lacks for a language."""

import logging
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.languages import match_languages
from typoscope.core.results import Results
from typoscope.core.typology import MISSING, Lect, Typology
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.download import fetch
from typoscope.datasets.language_data import database_named, load_vectors
from typoscope.datasets.wals import chapters, is_conditional
from typoscope.formats.cldf_sources import read_bibliography, read_citations, references
from typoscope.formats.cldf_tables import is_cldf
from typoscope.formats.feature_tables import FeatureObject, feature_file, read_feature_table
from typoscope.formats.outputs import noting_inputs
from typoscope.formats.storage import Address, Location, is_address
from typoscope.formats.tagged.objects import CorpusObject
from typoscope.formats.vectors.objects import VectorObject
from typoscope.imputation.cache import imputer_for
from typoscope.imputation.completed_table import Credit, completed_folder, write_completed
from typoscope.imputation.completion import Completion, Observation, complete
from typoscope.imputation.counts import Matrix
from typoscope.imputation.imputer import no_vectors
from typoscope.imputation.lookup import Lookup
from typoscope.imputation.requests import Asked, Request, gather
from typoscope.imputation.results import AttestedValue, Imputation, PredictedValue
from typoscope.imputation.sources import OWN, TITLES, Sources, own_source, public_sources

if TYPE_CHECKING:
    from typoscope.prediction.results import Prediction

logger = logging.getLogger(__name__)

_FEWEST_VECTORS = 20


@noting_inputs()
def impute(
    *languages: str,
    features: "Address | FeatureObject | None" = None,
    known: "Address | FeatureObject | None" = None,
    corpus: "Address | CorpusObject | Prediction | None" = None,
    vectors: "Address | VectorObject | None" = None,
    out: "Address | None" = None,
    data: "Address | None" = None,
) -> Results[Imputation]:
    """Predict the features that a data set lacks for languages, with a result for each, in order.

    Args:
        *languages: ISO 639 codes, Glottocodes or names. With none, those of `known`.
        features: The data set to complete in place of WALS: `grambank`, a CLDF data set, a table,
            a data frame, or a dict such as `{"deu": {"tone": "no"}}`.
        known: The user's own values: a table, a CLDF data set, a data frame, what `impute` returns,
            a dict such as `{"fao": {"81A": "SVO"}}`, or `{"81A": "SVO"}` for one named language.
        corpus: The one language's tagged text, in any form that `predict` takes, or what `predict`
            returned for it.
        vectors: Vectors of these languages and of many in the data set, in any form that `probe`
            takes and that names its languages.
        out: A folder for the result as CSV and CLDF. With no language, the whole data set.
        data: The folder of data sets. By default TYPOSCOPE_DATA, or else the user's cache.
    """
    if not all(isinstance(language, str) for language in languages):
        raise TyposcopeError('Give each language as an argument: impute("deu", "fra").')
    if corpus is not None and len(languages) != 1:
        raise TyposcopeError("A corpus is of one language. Name it, with a code or any new name.")
    if not languages and known is None and out is None:
        raise TyposcopeError("Name a language, or a folder for the whole completed table (--out).")
    if name := database_named(features):
        sources, title = public_sources([name], data), TITLES[name]
        place = fetch(name, data=data)
    else:
        assert features is not None
        place = feature_file(features, "features")
        name, sources, title = OWN, own_source(place, data), str(place)
    table, joined = sources.tables[name], sources.joined
    own = None if known is None else read_feature_table(feature_file(known, "known"))
    lookup = Lookup(table, data, title, sources.glottolog)
    options = {"described": corpus is not None, "everything": out is not None}
    request = gather(table, lookup, languages, own, **options)
    question = _question(sources, name, request)
    observed = {} if corpus is None else _observe(_prediction(corpus), question, title)
    if vectors is None:
        of_table, of_asked = no_vectors(joined), no_vectors(question)
    else:
        source = str(vectors) if is_address(vectors) else "vectors"
        loaded = load_vectors(vectors, table, data)
        of_table, of_asked = _aligned(loaded, source, joined, question)
    if out is not None:
        completed_folder(Location.of(out)).check()
    guesses = complete(imputer_for(joined, of_table), question, [name], of_asked, observed)
    first = joined.sources[name].start
    completion = Completion(
        request.table, request.given, {column - first: found for column, found in guesses.items()}
    )
    wals_ids = [entry * (name == "wals") for entry in request.entries]
    cited = _cited(place, request) if is_cldf(place) else {}
    if out is not None:
        credit = Credit(name, cited, read_bibliography(place) if cited else b"")
        write_completed(completion, credit, wals_ids, Location.of(out))
    evidence = [title if key == OWN else key for key in sources.tables]
    return Results(
        _imputation(completion, request, asked, wals_ids[asked.row], title, evidence, cited)
        for asked in request.asked
    )


def _cited(place: Location, request: Request) -> dict[tuple[int, int], str]:
    """The data set's sources, by row and column, for the values that the user has not replaced."""
    cited, features = read_citations(place, set(request.entries)), request.table.features
    kept = (request.attested != MISSING) & ~request.given
    return {
        (row, column): works
        for row, column in np.argwhere(kept).tolist()
        if (works := cited.get((request.entries[row], features[column].id)))
    }


def _question(sources: Sources, name: str, request: Request) -> Typology:
    """The request's values for the source of this name, beside what the others have."""
    places = {lect.id: row for row, lect in enumerate(sources.tables[name].lects)}
    entries = np.array([places.get(entry, -1) for entry in request.entries], np.int64)
    question = sources.question(request.table.lects, {name: entries})
    question.values[:, question.sources[name]] = request.table.values
    return question


def _prediction(corpus: "Address | CorpusObject | Prediction") -> "Prediction":
    from typoscope.prediction.predict import one_prediction

    prediction = one_prediction(corpus)
    if not all(feature.probabilities for feature in prediction.features.values()):
        raise TyposcopeError(
            "This prediction has no probabilities, since its model is not a released one. Give the "
            "corpus itself."
        )
    return prediction


def _observe(prediction: "Prediction", asked: Typology, title: str) -> dict[int, Observation]:
    """What a text says of the first language's features, which it knows by WALS's IDs."""
    from typoscope.directionality.label_probabilities import OTHER

    if not (chapters(asked.features) >= 0).any():
        raise TyposcopeError(
            f"A corpus tells of WALS's features, and {title} has none. Leave out --corpus."
        )
    observed, differing = {}, []
    for column, feature in enumerate(asked.features):
        if found := prediction.features.get(feature.id):
            # What the text alone says, p(value | text) / p(value), to join with another prior.
            ratios = {name: p / found.priors[name] for name, p in found.probabilities.items()}
            likelihoods = {
                number: ratios.get(name, ratios[OTHER]) for number, name in feature.values
            }
            observed[column], known = Observation(likelihoods), asked.values[0, column]
            if known != MISSING and likelihoods[known] < max(likelihoods.values()):
                differing.append(feature.id)
    if differing:
        logger.warning(
            "The corpus suggests other values than those known for %s.", listing(differing)
        )
    return observed


def _aligned(
    vectors: LanguageVectors, source: str, known: Typology, asked: Typology
) -> tuple[Matrix, Matrix]:
    """A row for each lect of the two tables, of zeros if it has no vector."""
    centred = vectors.values - vectors.values.mean(axis=0)
    unit = centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-12)
    values = np.vstack([unit, np.zeros_like(unit[:1])])
    row_of, tables = {code: row for row, code in enumerate(vectors.languages)}, []

    def vector_row(language: str, lect: Lect) -> int:
        """One at a time, since Serbian and Croatian may both take Serbo-Croatian's vector."""
        matches = (match_languages([code], row_of).get(code) for code in (language, *lect.covers))
        return next((row_of[match] for match in matches if match), -1)

    for table in (known, asked):
        tables.append(values[list(map(vector_row, table.languages, table.lects))])
    if (count := int(tables[0].any(axis=1).sum())) < _FEWEST_VECTORS:
        raise TyposcopeError(
            f"{source} has {count} languages with known values, and what vectors say is learnt "
            f"from at least {_FEWEST_VECTORS}. Give vectors for more languages, keyed by ISO code."
        )
    if not tables[1].any():
        raise TyposcopeError(
            f"{source} has no vector for {asked.lects[0].name}. Leave out --vectors."
        )
    return tables[0], tables[1]


def _imputation(
    completion: Completion,
    request: Request,
    asked: Asked,
    wals_id: str,
    title: str,
    evidence: list[str],
    cited: Mapping[tuple[int, int], str],
) -> Imputation:
    lect = completion.known.lects[row := asked.row]
    keys = lect.name, lect.code, lect.glottocode, wals_id
    result = Imputation(
        *keys, lect.family, lect.genus, requested=asked.key, informed_by=[*evidence]
    )
    for column, feature in enumerate(completion.known.features):
        names, guesses = dict(feature.values), completion.guesses.get(column)
        if (number := completion.known.values[row, column]) in names:
            source = "user" if completion.given[row, column] else title
            replaced = names.get(request.attested[row, column]) if source == "user" else None
            works = references(cited.get((row, column), ""))
            result.attested[feature.id] = AttestedValue(
                feature.name, names[number], source, replaced, works
            )
        elif guesses is not None and row in guesses.rows:  # The feature may not apply to it.
            probabilities = guesses.probabilities[np.searchsorted(guesses.rows, row)]
            order = np.argsort(-probabilities, kind="stable")
            ranked = {names[guesses.numbers[n]]: float(probabilities[n]) for n in order}
            result.predicted[feature.id] = PredictedValue(
                feature.name, *next(iter(ranked.items())), ranked, is_conditional(feature.id)
            )
    return result
