"""What a language's text shows: the user's own, or else the atlas's."""

from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Self

from typoscope.prediction.atlas.table import shipped_row
from typoscope.prediction.results import FEATURES, PredictedRelation, Prediction
from typoscope.profile.results import TextFinding
from typoscope.text.evidence import RELATIONS


@dataclass(frozen=True)
class TextShown:
    name: str = ""
    evidence: str = ""
    words: int = 0
    features: dict[str, TextFinding] = field(default_factory=dict)
    relations: dict[str, PredictedRelation] = field(default_factory=dict)

    @classmethod
    def of(cls, prediction: Prediction) -> Self:
        features = {
            key: TextFinding(
                prediction.word_order[key], found.probability, found.counts, found.examples
            )
            for key, found in prediction.features.items()
        }
        # The page is for sending on, and its reader has no use for the writer's folders.
        about = (
            PurePath(prediction.corpus).name or prediction.corpus,
            prediction.evidence,
            prediction.words,
        )
        return cls(*about, features, prediction.relations)

    @classmethod
    def in_atlas(cls, code: str) -> Self:
        if (row := shipped_row(code)) is None:
            return cls()
        features = {
            key: TextFinding(row[key], round(row[f"{key}_probability"], 2))
            for key in FEATURES
            if row[key]
        }
        relations = {
            name: PredictedRelation(
                round(row[name], 2),
                round(row[f"{name}_low"], 2),
                round(row[f"{name}_high"], 2),
                True,
            )
            for name in RELATIONS
            if row.get(name) is not None
        }
        return cls(
            f"{row['text']} in {row['data_set']}", "atlas", row["words"], features, relations
        )
