"""Word order predicted from tags alone."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike

import numpy as np
from numpy.typing import NDArray

from typoscope.data.corpus import Corpus
from typoscope.data.outputs import noting_inputs
from typoscope.data.storage import Address, Location, legible
from typoscope.data.tagged_text import read_corpus
from typoscope.data.tags import universal_relation
from typoscope.data.treebanks import find_corpora
from typoscope.directionality.gold import UNKNOWN
from typoscope.directionality.labeller.model import Labeller, Reading
from typoscope.directionality.models import SHIPPED, load_model
from typoscope.directionality.predictor import Predictor
from typoscope.directionality.release import Release
from typoscope.directionality.settings import longest_read
from typoscope.directionality.sizes import require_evidence
from typoscope.errors import TyposcopeError

logger = logging.getLogger(__name__)

_NOTABLE_SHARE = 0.2


@dataclass(frozen=True)
class PredictedRelation:
    """Only a released model gives more than `right`."""

    right: float  # the share of dependents that follow their head
    low: float | None = None  # the 90% interval
    high: float | None = None
    attested: bool | None = None  # whether the corpus gives any sign of the relation


@dataclass(frozen=True)
class Neighbour:
    language: str
    treebank: str
    family: str
    distance: float  # the share of arcs that differ in relation or side


@dataclass(frozen=True)
class Prediction:
    corpus: str
    sentences: int
    words: int
    relations: dict[str, PredictedRelation]  # the most frequent first
    word_order: dict[str, str] = field(default_factory=dict)  # by WALS feature
    nearest: list[Neighbour] = field(default_factory=list)


@noting_inputs()
def predict(
    *corpora: "Address | Sequence[Sequence[str]]",
    model: "Address | None" = None,
    subtypes: bool = False,
    nearest: int = 5,
    plot: "Address | None" = None,
    write_vectors: "Address | None" = None,
    workspace: "Address | None" = None,
) -> list[Prediction]:
    """Predict for each corpus: a file of tagged text, a folder, `-`, or lists of tags.

    `model` replaces the one that comes with typoscope. It is a folder, or a `models:/` or `runs:/`
    address in the workspace's MLflow. `plot` names a picture to draw, and `write_vectors` a file
    for the model's hidden layer on each corpus, as word2vec text.
    """
    found = [entry for number, corpus in enumerate(corpora, 1) for entry in _read(corpus, number)]
    predictor = _load(model or SHIPPED, workspace)
    if write_vectors is not None:
        from typoscope.data.vector_output import vector_output

        vector_file = vector_output(write_vectors)
    if plot is not None:
        from typoscope.reports.prediction_plot import draw_predictions, plot_output

        plot_output(Location.of(plot), len(found))
    if subtypes and predictor.vocabulary.labels == "universal":
        logger.warning("This model has no subtypes, so it gives the universal relations.")
    predictions = [
        describe(predictor, name, text, subtypes=subtypes, nearest=nearest) for name, text in found
    ]
    if write_vectors is not None:
        from typoscope.data.vectors import LanguageVectors

        if (hidden := predictor.embed([text for _, text in found])) is None:
            raise TyposcopeError(f"{model} has no hidden layer. Leave out --write-vectors.")
        vectors = LanguageVectors(_keys([name for name, _ in found]), hidden)
        vector_file.write(vectors.to_word2vec().encode())
    if plot is not None:
        draw_predictions(predictions, Location.of(plot))
    return predictions


def describe(
    model: Predictor, name: str, text: Corpus, *, subtypes: bool = False, nearest: int = 5
) -> Prediction:
    require_evidence(text, name, longest_read(model.settings))
    longest = longest_read(model.settings)
    if (skipped := text.lengths[text.lengths > longest].sum() / text.words) > _NOTABLE_SHARE:
        message = "%s: %.0f%% of the words are in sentences of over %d words, which are not read."
        logger.warning(message, name, 100 * skipped, longest)
    size = name, text.sentences, text.words
    if not isinstance(model, Labeller):
        shares = np.array(model.vocabulary.shares)
        return Prediction(*size, _bare(model, model.predict([text])[0], shares, subtypes))
    reading = model.read(text)
    if model.release is None:
        relations = _bare(model, reading.right, reading.counts, subtypes)
        return Prediction(*size, relations, reading.word_order)
    known = [
        Neighbour(each.language, each.treebank, each.family, each.distance(reading.arcs))
        for each in model.release.known
    ]
    neighbours = sorted(known, key=lambda each: each.distance)[: max(nearest, 0)]
    return Prediction(*size, _bounded(model.release, reading), reading.word_order, neighbours)


def _read(corpus: "Address | Sequence[Sequence[str]]", number: int) -> list[tuple[str, Corpus]]:
    if isinstance(corpus, Corpus):
        return [(f"corpus {number}", corpus)]
    if not isinstance(corpus, str | PathLike | Location):
        return [(f"corpus {number}", Corpus.from_tags(corpus))]
    found = find_corpora(corpus, other_suffixes=(".txt", ".tsv", ".csv"))
    for name, files in found.items():
        if len(files) > 1 and not all("-ud-" in str(file) for file in files):
            logger.info(
                "%s: its %d files are one corpus. Name each to compare them.", name, len(files)
            )
    return [(name, read_corpus(*files)) for name, files in found.items()]


def _keys(corpora: Sequence[str]) -> tuple[str, ...]:
    """Names that `probe` can match, if all differ: de for de.txt, and Irish for UD_Irish-IDT."""
    stems = (Location.of(each).plain_name.partition(".")[0] for each in corpora)
    keys = tuple(re.sub(r"^UD_([^-]+).*", r"\1", stem) for stem in stems)
    return keys if len(set(keys) - {""}) == len(keys) else tuple(map(legible, corpora))


def _load(model: Address, workspace: "Address | None") -> Predictor:
    if not str(model).startswith(("models:/", "runs:/")):
        return load_model(model)
    from typoscope.runtime.recorded import recorded_model

    return recorded_model(str(model), workspace)


def _bounded(release: Release, reading: Reading) -> dict[str, PredictedRelation]:
    columns = (reading.right, *release.calibration.bounds(reading.evidence), reading.attested)
    return {
        reading.relations[row]: PredictedRelation(*(column[row].item() for column in columns))
        for row in np.lexsort((-reading.counts, ~reading.attested))
        if reading.relations[row] != UNKNOWN
    }


def _bare(
    model: Predictor, right: NDArray[np.float64], weights: NDArray[np.float64], subtypes: bool
) -> dict[str, PredictedRelation]:
    """Subtypes fold into their relation."""
    members = defaultdict(list)
    for index, name in enumerate(model.relations):
        if name != UNKNOWN:
            members[name if subtypes else universal_relation(name)].append(index)
    return {
        name: PredictedRelation(float(np.average(right[each], weights=weights[each])))
        for name, each in sorted(members.items(), key=lambda item: -weights[item[1]].sum())
    }
