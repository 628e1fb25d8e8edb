"""Imputers on disk. One is fitted once for each table, set of vectors and version of the code."""

import hashlib
import logging

from platformdirs import user_cache_path

from typoscope.core.errors import TyposcopeError
from typoscope.core.settings import fingerprint
from typoscope.core.typology import Typology
from typoscope.core.versions import source_digest
from typoscope.formats.model_files import ModelFormat, has_model
from typoscope.formats.storage import Location
from typoscope.imputation.imputer import Imputer
from typoscope.imputation.kernels import Matrix
from typoscope.imputation.settings import ImputerSettings

logger = logging.getLogger(__name__)

FORMAT = ModelFormat("typoscope-imputer/2")


def save_imputer(imputer: Imputer, folder: Location) -> None:
    """The weights, which mean something only beside the table that they name."""
    description = {"settings": imputer.settings.model_dump(), "table": imputer.table.digest()}
    FORMAT.write(folder, description, imputer.arrays)


def cached_imputer(table: Typology, vectors: Matrix) -> Imputer:
    settings, of_vectors = ImputerSettings(), hashlib.sha256(vectors.tobytes()).hexdigest()
    key = fingerprint(table.digest(), of_vectors, source_digest())
    folder = Location.of(user_cache_path("typoscope") / "imputers" / key)
    if has_model(folder):
        try:
            return FORMAT.read(folder, lambda _, arrays: Imputer(table, vectors, settings, arrays))
        except TyposcopeError:
            logger.warning("%s is damaged, and is being made again.", folder)
    imputer = Imputer.fit(table, settings, vectors)
    try:
        save_imputer(imputer, folder)
    except TyposcopeError as error:
        logger.warning("The model will be fitted again next time: %s", error)
    return imputer
