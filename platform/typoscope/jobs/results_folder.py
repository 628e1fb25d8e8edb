"""The files that a job leaves in its results folder, and how to tell them without a record."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from typoscope.formats.model_files import MODEL_FILES
from typoscope.formats.outputs import OutputFolder, content_of
from typoscope.formats.storage import Address, Location
from typoscope.jobs.kinds import kind_of
from typoscope.jobs.schema import Job
from typoscope.reporting.tables import TABLES
from typoscope.runtime.workspace import Workspace, lasting

FORMAT = "typoscope-results/1"
REPORT, RESULTS = "report.html", "results.json"
MODEL = tuple(f"model/{name}" for name in MODEL_FILES)

_REPORT_FORM = re.compile(
    rb"<!doctype html>\n.*? \xc2\xb7 typoscope</title>.*</details>\n</body>\n</html>\n?", re.DOTALL
)


def results_place(job: Job, workspace: Workspace, out: "Address | None") -> Location:
    return lasting(out) if out else workspace / "results" / job.name


def results_folder(job: Job, folder: Location) -> OutputFolder:
    settings = job.model_dump()
    names = [*(file.name for file in kind_of(settings).files_of(settings)), REPORT, RESULTS]
    return OutputFolder(folder, names, _recognise, subfolders=[TABLES])


def _recognise(folder: Location) -> Iterator[str]:
    """A model or vectors might be a copy that the user keeps, unless the results describe them."""
    if _holds(folder / REPORT, _REPORT_FORM.fullmatch):
        yield REPORT
    results = _document(folder / RESULTS)
    if results.get("format") != FORMAT:
        return
    yield RESULTS
    with suppress(KeyError, TypeError, AttributeError):
        chosen = [part.get("settings") for part in (results, *results.get("systems", {}).values())]
        described = _document(folder / "model/model.json").get("settings", {}) in chosen
        kind = kind_of(dict.fromkeys(results["job"]))  # Its values might name code to run.
        for file in kind.files_of(results["job"]):
            if (described or file.name not in MODEL) and _holds(folder / file.name, file.has_form):
                yield file.name


def _holds(file: Location, has_form: Callable[[bytes], object]) -> bool:
    content = content_of(file)
    return bool(content and has_form(content))


def _document(file: Location) -> dict[str, Any]:
    """Empty unless it is JSON, laid out as typoscope does."""
    with suppress(ValueError, TypeError, RecursionError):
        document = dict(json.loads(content := content_of(file) or b""))
        if json.dumps(document, indent=1).encode() == content.rstrip(b"\n"):
            return document
    return {}
