"""A trained English analyser, and its files."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from typoscope.formats.model_files import Arrays, ModelFormat
from typoscope.formats.storage import Address
from typoscope.text.english.lemmatiser import Lemmatiser
from typoscope.text.english.vocabulary import Vocabulary

_FORMAT = ModelFormat("typoscope-english/1")
_SHIPPED = Path(__file__).parents[2] / "model" / "english"


@dataclass(frozen=True, eq=False)
class EnglishModel:
    vocabulary: Vocabulary
    classes: NDArray[np.uint8]  # [classes, tag | features], what the tagger chooses among
    relations: tuple[str, ...]  # sorted
    weights: Mapping[str, NDArray[np.float32]]  # by the names of `Network`'s parameters
    lemmatiser: Lemmatiser
    training: Mapping[str, Any]  # the settings, seed and data that made it
    temperature: float = 1.0  # divides the scores before they become confidences

    def save(self, folder: Address) -> None:
        rules = [[*key, *edit] for key, edit in self.lemmatiser.rules.items()]
        lexicon = json.dumps([self.vocabulary.entries, rules], separators=(",", ":")).encode()
        arrays = {name: weight.astype(np.float16) for name, weight in self.weights.items()}
        _FORMAT.write(
            folder,
            {
                "training": self.training,
                "temperature": self.temperature,
                "relations": self.relations,
            },
            {**arrays, "classes": self.classes, "lexicon": np.frombuffer(lexicon, np.uint8)},
        )

    @classmethod
    def load(cls, folder: Address) -> "EnglishModel":
        return _FORMAT.read(folder, cls._build)

    @classmethod
    def _build(cls, description: dict[str, Any], arrays: Arrays) -> "EnglishModel":
        weights = dict(arrays)
        entries, rules = json.loads(weights.pop("lexicon").tobytes())
        return cls(
            Vocabulary(entries),
            weights.pop("classes"),
            tuple(description["relations"]),
            {name: weight.astype(np.float32) for name, weight in weights.items()},
            Lemmatiser({(kind, ending): (cut, added) for kind, ending, cut, added in rules}),
            description["training"],
            description["temperature"],
        )


@cache
def shipped_model() -> EnglishModel:
    return EnglishModel.load(_SHIPPED)
