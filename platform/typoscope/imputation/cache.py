"""Imputers on disk: the one that ships, and one for each other table and set of vectors."""

import hashlib
import logging
from pathlib import Path

from platformdirs import user_cache_path

from typoscope.core.errors import TyposcopeError
from typoscope.core.settings import fingerprint
from typoscope.core.typology import Typology
from typoscope.core.versions import source_digest
from typoscope.formats.model_files import ModelFormat, description_of, has_model
from typoscope.formats.storage import Location
from typoscope.imputation.counts import Matrix
from typoscope.imputation.imputer import Imputer
from typoscope.imputation.settings import ImputerSettings
from typoscope.imputation.sources import ATLAS

logger = logging.getLogger(__name__)

FORMAT = ModelFormat("typoscope-imputer/3")
SHIPPED = Location.of(Path(__file__).parents[1] / "model" / "imputer")


def save_imputer(imputer: Imputer, folder: Location) -> None:
    """The weights, which suit any table with the same features and values."""
    description = {"settings": imputer.settings.model_dump(), "table": imputer.table.digest()}
    FORMAT.write(folder, description | {"columns": _columns(imputer)}, imputer.arrays)


def imputer_for(table: Typology, vectors: Matrix) -> Imputer:
    """The shipped one if it suits the table. Any other is fitted once, and kept in the cache."""
    if ATLAS in table.sources and not vectors.size:
        shipped = _read(SHIPPED, table)
        if _columns(shipped) == description_of(SHIPPED)["columns"]:
            return shipped
    of_vectors = hashlib.sha256(vectors.tobytes()).hexdigest()
    key = fingerprint(table.digest(), of_vectors, source_digest())
    folder = Location.of(user_cache_path("typoscope") / "imputers" / key)
    if has_model(folder):
        try:
            return _read(folder, table)
        except TyposcopeError:
            logger.warning("%s is damaged, and is being made again.", folder)
    imputer = Imputer.fit(table, ImputerSettings(), vectors, databases_of(table))
    try:
        save_imputer(imputer, folder)
    except TyposcopeError as error:
        logger.warning("The model will be fitted again next time: %s", error)
    return imputer


def databases_of(table: Typology) -> list[str]:
    """The sources that can be imputed. The atlas is only evidence."""
    return [source for source in table.sources if source != ATLAS]


def _read(folder: Location, table: Typology) -> Imputer:
    return FORMAT.read(
        folder, lambda about, arrays: Imputer(table, ImputerSettings(**about["settings"]), arrays)
    )


def _columns(imputer: Imputer) -> str:
    numbers = [own.tolist() for own in imputer.counts.numbers]
    return fingerprint([feature.id for feature in imputer.table.features], numbers)
