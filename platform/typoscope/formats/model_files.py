"""A model's folder: a description in JSON that names its format, and weights in safetensors."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import safetensors.numpy
from numpy.typing import NDArray

from typoscope.core.errors import TyposcopeError
from typoscope.formats.storage import Address, Location

Model = TypeVar("Model")
Arrays = Mapping[str, NDArray[Any]]

CARD = "MODEL_CARD.md"
_DESCRIPTION, WEIGHTS = "model.json", "weights.safetensors"
MODEL_FILES = (_DESCRIPTION, WEIGHTS, CARD)


@dataclass(frozen=True)
class ModelFormat:
    name: str

    def write(self, folder: Address, description: Mapping[str, Any], arrays: Arrays) -> None:
        place, document = Location.of(folder), {"format": self.name, **description}
        (place / WEIGHTS).write(safetensors.numpy.save(dict(arrays)))
        (place / _DESCRIPTION).write(json.dumps(document, indent=1).encode() + b"\n")

    def read(self, folder: Address, build: Callable[[dict[str, Any], Arrays], Model]) -> Model:
        """Read the model in a folder, or in the MLflow model that wraps one."""
        place = Location.of(folder)
        if (place / "MLmodel").exists():
            place = place / "artifacts" / "model"
        if not place.is_folder() or not has_model(place):
            raise TyposcopeError(
                f"{folder} is not a model's folder, which holds {_DESCRIPTION} or MLmodel. Give "
                "the `model` folder among a job's results, or an address such as models:/NAME/1."
            )
        try:
            description = description_of(place)
            if description["format"] != self.name:
                raise ValueError(f"its format is {description['format']}, not {self.name}")
            return build(description, safetensors.numpy.load((place / WEIGHTS).read()))
        except (ValueError, KeyError, TypeError, safetensors.SafetensorError) as error:
            raise TyposcopeError(
                f"{place}: cannot read this model: {error}. Give a model that a job wrote, or "
                "upgrade typoscope if a newer version wrote it."
            ) from error


def description_of(folder: Location) -> dict[str, Any]:
    return json.loads((folder / _DESCRIPTION).read())


def has_model(folder: Location) -> bool:
    return (folder / _DESCRIPTION).exists()


def delete_model(folder: Location) -> None:
    for name in MODEL_FILES:
        (folder / name).delete()
