"""What `predict` says of one corpus."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

import typoscope
from typoscope.core.results import Record, Result
from typoscope.directionality.models.labeller.disagreement import Part
from typoscope.directionality.word_order import MORPHOLOGY, NAMES
from typoscope.formats.model_files import Arrays
from typoscope.prediction.quoting import Example

EvidenceKind = Literal["tags", "translation", "glosses", "raw"]
FEATURES = NAMES | MORPHOLOGY


@dataclass(frozen=True)
class PredictedRelation:
    """Only a released model gives more than `right`."""

    right: float  # the share of dependents that follow their head
    low: float | None = None  # the 90% interval
    high: float | None = None
    attested: bool | None = None  # whether the corpus gives any sign of the relation


Relations = Mapping[str, PredictedRelation]  # the most frequent first


@dataclass(frozen=True)
class PredictedFeature:
    """Only a released model gives probabilities."""

    counts: dict[str, float]  # the expected number of examples of each order
    probability: float | None = None  # that the label is the language's value
    probabilities: dict[str, float] = field(default_factory=dict)  # of every value
    priors: dict[str, float] = field(default_factory=dict)  # of every value, before any text
    examples: list[Example] = field(default_factory=list)


@dataclass(frozen=True)
class Neighbour:
    """A language with a treebank, whose word order is like the corpus's."""

    language: str
    treebank: str
    family: str
    distance: float  # the share of arcs that differ in relation or side


@dataclass(frozen=True, repr=False)
class Prediction(Result):
    """The word order of one corpus. `to_frame()` has a row for each relation."""

    corpus: str
    sentences: int
    words: int
    relations: dict[str, PredictedRelation]  # the most frequent first
    word_order: dict[str, str] = field(default_factory=dict)  # by WALS feature
    nearest: list[Neighbour] = field(default_factory=list)
    features: dict[str, PredictedFeature] = field(default_factory=dict)  # those of `word_order`
    disagreeing_parts: list[Part] = field(default_factory=list)
    evidence: EvidenceKind = "tags"
    model_version: str = ""

    def records(self) -> list[Record]:
        """Each repeats what is known of the whole corpus."""
        labels: Record = {feature: self.word_order.get(feature) for feature in FEATURES}
        whole: Record = {feature: labels.pop(feature) for feature in list(FEATURES)[:6]}
        whole |= {"nearest": "; ".join(known.language for known in self.nearest), **labels}
        for feature in FEATURES:
            whole[f"{feature}_probability"] = getattr(
                self.features.get(feature), "probability", None
            )
        whole |= {"evidence": self.evidence, "model_version": self.model_version}
        return [
            {"corpus": self.corpus, "relation": name, **asdict(relation), **whole}
            for name, relation in self.relations.items()
        ]

    def _summary(self) -> str:
        order = f", {self.word_order['81A']}" if "81A" in self.word_order else ""
        return f"{self.corpus}: {self.sentences:,} sentences, from {self.evidence}{order}"


def model_version(description: Mapping[str, Any], arrays: Arrays) -> str:
    """typoscope's version, and a hash of a model's description and weights."""
    digest = hashlib.sha256(json.dumps(description).encode())
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    return f"{typoscope.__version__}+{digest.hexdigest()[:8]}"
