"""The kinds of job. Each is declared in its own folder, which is imported only when it is needed.

To add one, give its folder a module `kind` that holds a `KIND`, and name the folder in `_FOLDERS`.
"""

import difflib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from pydantic import ValidationError

from typoscope.formats.model_files import MODEL_FILES
from typoscope.jobs.schema import Job

# A job's kind shows in a key of its file: the first of these that it has.
_FOLDERS = {
    "task": "embeddings.job",
    "impute": "imputation.job",
    "areas": "embeddings.profiles.job",
    "english": "text.english.job",
    "evidence": "prediction.job",
    "atlas": "prediction.atlas",
    "transfer": "transfer.ranking.job",
    "systems": "directionality.job",
}


@dataclass(frozen=True)
class ResultFile:
    """A file that a job leaves in its results folder, beside the report and the tables."""

    name: str
    has_form: Callable[[bytes], object] = bool  # tells it from the user's, if no record does
    setting: str | None = None  # Only a job with this setting writes it.


MODEL = tuple(ResultFile(f"model/{name}") for name in MODEL_FILES[:2])


@dataclass(frozen=True)
class Kind:
    schema: type[Job]
    launch: str  # `module:function`, imported on use, which takes the job and its `Launch`
    files: Sequence[ResultFile] = ()

    def files_of(self, settings: Mapping[str, Any]) -> list[ResultFile]:
        return [file for file in self.files if not file.setting or settings.get(file.setting)]


def kind_of(settings: Mapping[str, Any]) -> Kind:
    """The kind of a job with these settings. If none shows it, the kind that they suit best."""
    for key, folder in _FOLDERS.items():
        if key in settings:
            return _declared_in(folder)

    def suitability(key: str) -> tuple[bool, int, int]:
        schema = _declared_in(_FOLDERS[key]).schema
        unknown = settings.keys() - schema.model_fields.keys()
        is_misspelt = bool(difflib.get_close_matches(key, unknown, cutoff=0.7))
        return is_misspelt, -len(unknown), -_mistakes(schema, settings)

    return _declared_in(_FOLDERS[max(reversed(_FOLDERS), key=suitability)])


def _mistakes(schema: type[Job], settings: Mapping[str, Any]) -> int:
    try:
        schema.model_validate(settings)
    except ValidationError as error:
        return sum(problem["type"] != "missing" for problem in error.errors())
    return 0


def _declared_in(folder: str) -> Kind:
    return resolve_name(f"typoscope.{folder}.kind:KIND")
