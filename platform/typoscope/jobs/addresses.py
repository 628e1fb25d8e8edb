"""A job's model, wherever a user says it is."""

from collections.abc import Callable
from typing import TypeVar

from typoscope.formats.storage import Address

Model = TypeVar("Model")


def open_address(
    model: Address, workspace: "Address | None", load: Callable[[Address], Model]
) -> Model:
    """From a folder, `models:/NAME/VERSION`, `models:/NAME@ALIAS` or `runs:/ID/PATH`."""
    if not str(model).startswith(("models:/", "runs:/")):
        return load(model)
    from typoscope.runtime.recorded import recorded_model

    return recorded_model(str(model), workspace, load)
