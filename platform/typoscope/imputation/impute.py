"""The values that WALS lacks for a language."""

import logging
from typing import TYPE_CHECKING

import numpy as np

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.languages import match_languages
from typoscope.core.results import Results
from typoscope.core.typology import MISSING, Lect, Typology
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.download import fetch
from typoscope.datasets.language_data import load_vectors
from typoscope.datasets.wals import is_conditional
from typoscope.formats.cldf import read_structure
from typoscope.formats.feature_tables import FeatureObject, feature_file, read_feature_table
from typoscope.formats.outputs import noting_inputs
from typoscope.formats.storage import Address, Location, is_address
from typoscope.formats.tagged.objects import CorpusObject
from typoscope.formats.vectors.objects import VectorObject
from typoscope.imputation.cache import cached_imputer
from typoscope.imputation.completed_table import completed_folder, write_completed
from typoscope.imputation.completion import Completion, Observation, complete
from typoscope.imputation.imputer import no_vectors
from typoscope.imputation.kernels import Matrix, unit_vectors
from typoscope.imputation.lookup import Lookup
from typoscope.imputation.requests import Asked, Request, gather
from typoscope.imputation.results import AttestedValue, Imputation, PredictedValue

if TYPE_CHECKING:
    from typoscope.prediction.results import Prediction

logger = logging.getLogger(__name__)

_FEWEST_VECTORS = 20


@noting_inputs()
def impute(
    *languages: str,
    known: "Address | FeatureObject | None" = None,
    corpus: "Address | CorpusObject | Prediction | None" = None,
    vectors: "Address | VectorObject | None" = None,
    out: "Address | None" = None,
    data: "Address | None" = None,
) -> Results[Imputation]:
    """Predict the features that WALS lacks for some languages, with one result for each, in order.

    Args:
        *languages: ISO 639 codes, Glottocodes or names. With none, those of `known`.
        known: The user's own values: a table, a CLDF data set, a data frame, what `impute` returns,
            a dict such as `{"fao": {"81A": "SVO"}}`, or `{"81A": "SVO"}` for one named language.
        corpus: The one language's tagged text, in any form that `predict` takes, or what `predict`
            returned for it.
        vectors: Vectors of these languages and of many in WALS, in any form that `probe` takes and
            that names its languages.
        out: A folder for the result as CSV and CLDF. If no language is named it holds all of WALS.
        data: The folder of data sets. By default TYPOSCOPE_DATA, or else the user's cache.
    """
    if not all(isinstance(language, str) for language in languages):
        raise TyposcopeError('Give each language as an argument: impute("deu", "fra").')
    if corpus is not None and len(languages) != 1:
        raise TyposcopeError("A corpus is of one language. Name it, with a code or any new name.")
    if not languages and known is None and out is None:
        raise TyposcopeError("Name a language, or a folder for the whole completed table (--out).")
    wals = read_structure(fetch("wals", data=data))
    table = None if known is None else read_feature_table(feature_file(known, "known"))
    options = {"described": corpus is not None, "everything": out is not None}
    request = gather(wals, Lookup(wals, data), languages, table, **options)
    observed = {} if corpus is None else _observe(_prediction(corpus), wals)
    if differing := [
        wals.features[column].id
        for column, seen in observed.items()
        if (number := request.table.values[0, column]) != MISSING
        and seen.likelihoods[number] < max(seen.likelihoods.values())
    ]:
        logger.warning(
            "The corpus suggests other values than those known for %s.", listing(differing)
        )
    if vectors is None:
        of_wals, of_asked = no_vectors(wals), no_vectors(request.table)
    else:
        source = str(vectors) if is_address(vectors) else "vectors"
        of_wals, of_asked = _aligned(load_vectors(vectors, wals, data), source, wals, request.table)
    if out is not None:
        completed_folder(Location.of(out)).check()
    completion = complete(
        cached_imputer(wals, of_wals), request.table, request.given, of_asked, observed
    )
    if out is not None:
        write_completed(completion, request.entries, Location.of(out))
    return Results(_imputation(completion, request, asked) for asked in request.asked)


def _prediction(corpus: "Address | CorpusObject | Prediction") -> "Prediction":
    from typoscope.prediction.predict import predict
    from typoscope.prediction.results import Prediction

    if isinstance(corpus, Prediction):
        corpus = [corpus]
    given = corpus if isinstance(corpus, list) else []
    predictions = [item for item in given if isinstance(item, Prediction)] or predict(corpus)
    if len(predictions) > 1:
        name = corpus if is_address(corpus) else "corpus"
        raise TyposcopeError(f"{name} holds several treebanks. Give those of one language.")
    if not all(feature.probabilities for feature in predictions[0].features.values()):
        raise TyposcopeError(
            "This prediction has no probabilities, since its model is not a released one. Give the "
            "corpus itself."
        )
    return predictions[0]


def _observe(prediction: "Prediction", wals: Typology) -> dict[int, Observation]:
    from typoscope.directionality.label_probabilities import OTHER

    observed = {}
    for column, feature in enumerate(wals.features):
        if found := prediction.features.get(feature.id):
            # What the text alone says, p(value | text) / p(value), to join with another prior.
            ratios = {name: p / found.priors[name] for name, p in found.probabilities.items()}
            observed[column] = Observation(
                {number: ratios.get(name, ratios[OTHER]) for number, name in feature.values}
            )
    return observed


def _aligned(
    vectors: LanguageVectors, source: str, wals: Typology, asked: Typology
) -> tuple[Matrix, Matrix]:
    """A row for each lect of the two tables, of zeros if it has no vector."""
    values = np.vstack([unit_vectors(vectors.values), np.zeros_like(vectors.values[:1])])
    row_of, tables = {code: row for row, code in enumerate(vectors.languages)}, []

    def vector_row(language: str, lect: Lect) -> int:
        """One at a time, since Serbian and Croatian may both take Serbo-Croatian's vector."""
        matches = (match_languages([code], row_of).get(code) for code in (language, *lect.covers))
        return next((row_of[match] for match in matches if match), -1)

    for table in (wals, asked):
        tables.append(values[list(map(vector_row, table.languages, table.lects))])
    if (count := int(tables[0].any(axis=1).sum())) < _FEWEST_VECTORS:
        raise TyposcopeError(
            f"{source} has {count} of WALS's languages, and what vectors say is learnt from at "
            f"least {_FEWEST_VECTORS}. Give vectors for more languages, keyed by ISO 639 code."
        )
    if not tables[1].any():
        raise TyposcopeError(
            f"{source} has no vector for {asked.lects[0].name}. Leave out --vectors."
        )
    return tables[0], tables[1]


def _imputation(completion: Completion, request: Request, asked: Asked) -> Imputation:
    lect = completion.known.lects[row := asked.row]
    keys = lect.name, lect.code, lect.glottocode, request.entries[row]
    result = Imputation(*keys, lect.family, lect.genus, requested=asked.key)
    for column, feature in enumerate(completion.known.features):
        names, guesses = dict(feature.values), completion.guesses.get(column)
        if (number := completion.known.values[row, column]) in names:
            source = "user" if completion.given[row, column] else "WALS"
            replaced = names.get(request.attested[row, column]) if source == "user" else None
            result.attested[feature.id] = AttestedValue(
                feature.name, names[number], source, replaced
            )
        elif guesses is not None and row in guesses.rows:  # The feature may not apply to it.
            probabilities = guesses.probabilities[np.searchsorted(guesses.rows, row)]
            order = np.argsort(-probabilities, kind="stable")
            ranked = {names[guesses.numbers[n]]: float(probabilities[n]) for n in order}
            result.predicted[feature.id] = PredictedValue(
                feature.name, *next(iter(ranked.items())), ranked, is_conditional(feature.id)
            )
    return result
