"""Find, read and check job files and the search spaces that they name."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

import typoscope
from typoscope.core.errors import TyposcopeError, listing
from typoscope.formats.storage import Address, Location
from typoscope.formats.yaml_files import Document
from typoscope.jobs.configurations import configurations, with_setting
from typoscope.jobs.errors import Keys, explain
from typoscope.jobs.kinds import kind_of
from typoscope.jobs.schema import Job, Searchable
from typoscope.runtime.search_space import Dimension

_PACKAGE = Path(typoscope.__file__).parent
# A wheel carries jobs/ and search_spaces/ inside the package; a checkout has them at its root.
_BUNDLE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]
_MAX_BASES = 16


def bundled(folder: str) -> dict[str, Location]:
    """The files of `jobs` or `search_spaces` that come with typoscope, by name."""
    return {file.stem: Location.of(file) for file in sorted((_BUNDLE / folder).glob("*.yaml"))}


def load_job(job: Address, overrides: Sequence[str] = ()) -> Job:
    """Read a job by name or path, and apply settings written as `dotted.key=value`."""
    return _load(_find(str(job), "jobs", [Location.of(job)]), overrides, 0, check_spaces=True)


def read_job(job: Address, overrides: Sequence[str] = ()) -> Job:
    """As `load_job`, but without drawing from its search spaces, which takes Ray."""
    return _load(_find(str(job), "jobs", [Location.of(job)]), overrides, 0)


def _load(file: Location, overrides: Sequence[str], depth: int, check_spaces: bool = False) -> Job:
    document = Document.read(file)
    if not isinstance(document.value, dict):
        raise TyposcopeError(f"{file}: a job is a mapping of settings. See docs/jobs.md.")
    name = re.sub(r"[^A-Za-z0-9_-]+", "-", file.plain_name.rpartition(".")[0] or file.name)
    value = {"name": name.strip("-_")[:60] or "job", **document.value}
    if base := value.pop("extends", None):
        if depth == _MAX_BASES:
            place = document.place(["extends"])
            raise TyposcopeError(f"{place}: the job extends itself. Name another.")
        inherited = _load(_find(str(base), "jobs", [file.parent / str(base)]), (), depth + 1)
        # Comparisons name systems, so they go when the systems do.
        own = {"name", "description", "then", *(["comparisons"] if "systems" in value else [])}
        value = inherited.model_dump(mode="json", exclude=own) | value
    value, origins = _with_spaces(value, file.parent), {}
    for override in overrides:
        key, setting = _parse_override(override, value)
        value = _with_spaces(with_setting(value, key, setting), file.parent)
        origins[key] = f"--set {override}"

    def place_of(path: Keys) -> str:
        key = ".".join(map(str, path))
        for changed, origin in reversed(origins.items()):
            if key and (f"{key}.".startswith(f"{changed}.") or changed.startswith(f"{key}.")):
                return origin
        return document.place(path)

    schema = kind_of(value).schema
    try:
        job = schema.model_validate(value, context={"beside": file.parent})
    except ValidationError as error:
        raise explain(error, value, place_of, schema) from error
    for path, owner in job.searches().items() if check_spaces else ():
        _check_space(owner, place_of([*path, "search", "space"]))
    return job


def _check_space(owner: Searchable, place: str) -> None:
    if owner.search is None:
        return
    try:
        configurations(owner.model, owner.search)
    except ValidationError as error:
        tried: dict[str, Any] = {}
        for key in owner.search.space:
            tried = with_setting(tried, key, None)
        raise explain(
            error, tried, lambda _: f"{place}, in the search space", type(owner.model)
        ) from error


def _parse_override(override: str, job: dict[str, Any]) -> tuple[str, Any]:
    key, equals, text = (part.strip() for part in override.partition("="))
    if not equals:
        raise TyposcopeError(f"--set {override}: write KEY=VALUE, such as --set seed=1.")
    # A misspelt name would add a system, which would then be the main one.
    named, systems = re.match(r"systems\.([^.]+)\.", key), job.get("systems")
    if named and isinstance(systems, dict) and named[1] not in systems:
        raise TyposcopeError(
            f"--set {override}: there is no system {named[1]}. Choose from "
            f"{listing(systems, most=30)}, or add one with systems.{named[1]}={{...}}."
        )
    return key, Document.parse(text, f"--set {override}").value


def _with_spaces(value: Any, beside: Location) -> Any:
    """A copy in which each search space that is given by name has been read."""
    if not isinstance(value, dict):
        return value
    return {
        key: _load_space(inner, beside)
        if key == "space" and isinstance(inner, str)
        else _with_spaces(inner, beside)
        for key, inner in value.items()
    }


def _load_space(name: str, beside: Location) -> dict[str, Any]:
    nearby = [beside / name, beside.absolute().parent / "search_spaces" / f"{name}.yaml"]
    document = Document.read(_find(name, "search_spaces", [*nearby, Location.of(name)]))
    try:
        TypeAdapter(dict[str, Dimension]).validate_python(document.value)
    except ValidationError as error:
        raise explain(error, document.value, document.place, Dimension) from error
    return document.value


def _find(name: str, folder: str, paths: Sequence[Location]) -> Location:
    for path in paths:
        if path.exists() and not path.is_folder():
            return path
    known = bundled(folder)
    if name not in known:
        raise TyposcopeError(
            f"{name} is neither a file nor one of typoscope's {folder.replace('_', ' ')}. "
            f"Give a YAML file's path, or one of {listing(known, most=40)}."
        )
    return known[name]
