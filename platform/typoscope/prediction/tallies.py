"""Evidence about a text as a few counts, which is all that the stacker sees of it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from typoscope.directionality.models.labeller.model import Labeller
from typoscope.directionality.models.labeller.output import LabellerOutput
from typoscope.directionality.models.labeller.sample import MOST_WORDS, Sample
from typoscope.directionality.word_order import PATTERNS, VALUES
from typoscope.text.evidence import RELATIONS, Evidence
from typoscope.text.raw.model import RawModel

TextEvidence = Literal["translation", "glosses", "raw"]

# The evidence's own arcs; those that the tag labeller finds in the evidence's tags; and, beside a
# translation, those that the plain-text network finds in the text alone.
DIRECT, LABELLED, PLAIN = SOURCES = range(3)
_LABELLED_WORDS, _PLAIN_CHARACTERS = 8000, 40_000


@dataclass(frozen=True, eq=False)
class Tally:
    words: int
    ordered: bool  # whether the text can be told from its own sentences shuffled
    arcs: NDArray[np.float64]  # [SOURCES, RELATIONS, left | right]
    patterns: NDArray[np.float64]  # [SOURCES, PATTERNS]
    morphology: dict[str, dict[str, float]]  # by feature and value, for what is no word order

    @classmethod
    def of(
        cls, evidence: Evidence, output: LabellerOutput | None, plain: Evidence | None = None
    ) -> Self:
        """`output` is the labeller's, on the evidence's tags."""
        arcs = np.zeros((len(SOURCES), len(RELATIONS), 2))
        patterns = np.zeros((len(SOURCES), len(PATTERNS)))
        arcs[DIRECT], patterns[DIRECT] = _counted(evidence)
        if plain:
            arcs[PLAIN], patterns[PLAIN] = _counted(plain)
        ordered = evidence.ordered
        if output is not None:
            for relation, right, count in zip(
                output.relations, output.right, output.counts, strict=True
            ):
                if relation in RELATIONS:
                    arcs[LABELLED, RELATIONS.index(relation)] = count * (1 - right), count * right
            patterns[LABELLED] = output.patterns
            if evidence.nearness is None:  # The evidence has no test of its own.
                ordered = output.ordered
        morphology = {name: n for name, n in _by_value(evidence).items() if name not in VALUES}
        return cls(max(evidence.words, 1), ordered, arcs, patterns, morphology)

    @classmethod
    def empty(cls) -> Self:
        arcs = np.zeros((len(SOURCES), len(RELATIONS), 2))
        return cls(1, False, arcs, np.zeros((len(SOURCES), len(PATTERNS))), {})

    def to_row(self) -> dict[str, Any]:
        """For a table."""
        flat = {"arcs": self.arcs.ravel(), "patterns": self.patterns.ravel()}
        return vars(self) | flat | {"morphology": json.dumps(self.morphology)}

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        arcs = row["arcs"].reshape(len(SOURCES), -1, 2)
        patterns = row["patterns"].reshape(len(SOURCES), -1)
        morphology = json.loads(row["morphology"])
        return cls(row["words"], row["ordered"], arcs, patterns, morphology)


def read_evidence(
    kind: TextEvidence, evidence: Evidence, labeller: Labeller, network: RawModel | None
) -> tuple[Tally, LabellerOutput | None]:
    """The tally from every source, and what the labeller made of the evidence's tags."""
    if kind != "translation":
        output = labelled(evidence, labeller)
        return Tally.of(evidence, output), output
    # Beside a translation the networks only second the links, and more text would not help them.
    output, segments = labelled(evidence, labeller, _LABELLED_WORDS), evidence.sentences
    step = 1 + sum(map(len, segments)) // _PLAIN_CHARACTERS
    plain = network.evidence(segments[::step]) if network else None
    return Tally.of(evidence, output, plain), output


def labelled(
    evidence: Evidence, labeller: Labeller, most_words: int = MOST_WORDS
) -> LabellerOutput | None:
    """Its counts are scaled up for the words beyond `most_words`, which it does not read."""
    if not (evidence.tags and evidence.tags.words):
        return None
    sample = Sample.of(evidence.tags)
    output = labeller.read_sample(sample.first(most_words))
    scale = max(sample.text.words / output.words, 1)
    return replace(output, counts=scale * output.counts, patterns=scale * output.patterns)


def _counted(evidence: Evidence) -> tuple[NDArray[np.float64], list[float]]:
    """[RELATIONS, left | right] and [PATTERNS]"""
    found, counts = evidence.arcs, _by_value(evidence)
    sides = (
        np.bincount(found.relations, chances * found.weights, len(RELATIONS))
        for chances in (1 - found.right, found.right)
    )
    patterns = [counts.get(feature, {}).get(value, 0) for feature, value in PATTERNS]
    return np.column_stack(list(sides)).astype(np.float64), patterns


def _by_value(evidence: Evidence) -> dict[str, dict[str, float]]:
    return {
        feature: dict(zip(examples.values, examples.counts.tolist(), strict=True))
        for feature, examples in evidence.examples.items()
    }
