"""A schema's complaints as one message that names the place and the remedy."""

import difflib
from collections.abc import Callable, Sequence
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from typoscope.core.errors import TyposcopeError

Keys = Sequence[str | int]

_PLAINLY = {
    "tuple_type": "it should be a list in brackets, such as [a, b]",
    "union_tag_not_found": "it needs a kind, such as `kind: hand`; see docs/models.md",
    "string_pattern_mismatch": "a name holds only letters, digits, - and _; a code, no ~ or @",
    "model_type": "it should be a mapping of settings",
    "dict_type": "it should be a mapping of settings",
}


def explain(
    error: ValidationError, value: Any, place_of: Callable[[Keys], str], kind: type[BaseModel]
) -> TyposcopeError:
    """`value` is what was validated, and `place_of` says where a path of keys in it was written."""
    # An unknown key is usually the misspelling that explains a missing one.
    problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    path = _path_in(value, problem)
    place, key = place_of(path), ".".join(map(str, path))
    if problem["type"] == "extra_forbidden":
        close = difflib.get_close_matches(str(path[-1]), _known_keys(kind) - {path[-1]}, n=1)
        hint = f"Did you mean {close[0]}?" if close else "See docs/jobs.md."
        return TyposcopeError(f"{place}: there is no setting {key}. {hint}")
    if problem["type"] == "missing":
        return TyposcopeError(f"{place}: the setting {key} is missing. Add it.")
    alternatives = [other for other in error.errors() if _path_in(value, other) == path]
    texts = (_PLAINLY.get(other["type"], other["msg"]) for other in alternatives)
    message = "; or ".join(text.removeprefix("Value error, ") for text in texts)
    given = f" is {problem['input']!r}" if isinstance(problem["input"], str | int | float) else ""
    return TyposcopeError(f"{place}: {key or 'the job'}{given}: {message}.")


def _path_in(value: Any, problem: ErrorDetails) -> list[str | int]:
    """The problem's keys, without the labels that pydantic adds for the branches of a union."""
    path = []
    for depth, step in enumerate(problem["loc"], start=1):
        keys = (
            value
            if isinstance(value, dict)
            else range(len(value) if isinstance(value, list) else 0)
        )
        if step in keys:
            path.append(step)
            value = value[step]
        elif problem["type"] == "missing" and depth == len(problem["loc"]):
            path.append(step)
    return path


def _known_keys(kind: type[BaseModel]) -> set[str]:
    schema = kind.model_json_schema()
    models = schema, *schema.get("$defs", {}).values()
    return {key for model in models for key in model.get("properties", ())}
