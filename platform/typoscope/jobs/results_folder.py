"""The files that a job leaves in its results folder, and how to tell them without a record."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from typoscope.formats.model_files import MODEL_FILES
from typoscope.formats.outputs import OutputFolder, content_of
from typoscope.formats.storage import Location
from typoscope.formats.vectors.output import is_own_word2vec
from typoscope.jobs.schema import Job

FORMAT = "typoscope-results/1"
REPORT, RESULTS = "report.html", "results.json"
MODEL = tuple(f"model/{name}" for name in MODEL_FILES)

_DESCRIPTION, _WEIGHTS, _CARD = MODEL
# What else a job writes, by a setting that only its kind has.
_FILES = {
    "task": (_DESCRIPTION, _WEIGHTS, "languages.vec"),
    "impute": (_DESCRIPTION, _WEIGHTS, "submission.tab"),
    "areas": ("phonology.vec", "morphology.vec", "word-order.vec"),
    "systems": (_DESCRIPTION, _WEIGHTS),
    "release": (_CARD,),
}
_TEXTS = {
    REPORT: rb"<!doctype html>\n.*? \xc2\xb7 typoscope</title>.*</details>\n</body>\n</html>\n?",
    _CARD: rb"# Model card: [^\n]*\n\nThe job `[^`]*` trained this model and wrote this card.*",
    "submission.tab": rb"wals_code\tname\tlatitude\tlongitude\tgenus\tfamily\t.*",
}


def results_folder(job: Job, folder: Location) -> OutputFolder:
    return OutputFolder(folder, [*_files_of(job.model_dump()), REPORT, RESULTS], _recognise)


def _files_of(job: dict[str, Any]) -> list[str]:
    return [name for key, names in _FILES.items() if job.get(key) for name in names]


def _recognise(folder: Location) -> Iterator[str]:
    """A model or vectors might be a copy that the user keeps, unless the results describe them."""
    if _has_its_form(folder, REPORT):
        yield REPORT
    results = _document(folder / RESULTS)
    if results.get("format") != FORMAT:
        return
    yield RESULTS
    with suppress(KeyError, TypeError, AttributeError):
        chosen = [part.get("settings") for part in (results, *results.get("systems", {}).values())]
        described = _document(folder / _DESCRIPTION).get("settings", {}) in chosen
        for name in _files_of(results["job"]):
            if (described or name not in MODEL) and _has_its_form(folder, name):
                yield name


def _has_its_form(folder: Location, name: str) -> bool:
    if not (content := content_of(folder / name)):
        return False
    if name.endswith(".vec"):
        return is_own_word2vec(content)
    return name not in _TEXTS or bool(re.fullmatch(_TEXTS[name], content, re.DOTALL))


def _document(file: Location) -> dict[str, Any]:
    """Empty unless it is JSON, laid out as typoscope does."""
    with suppress(ValueError, TypeError, RecursionError):
        document = dict(json.loads(content := content_of(file) or b""))
        if json.dumps(document, indent=1).encode() == content.rstrip(b"\n"):
            return document
    return {}
