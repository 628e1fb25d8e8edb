"""Word order predicted from tags alone."""

import logging
import re
from collections.abc import Sequence
from os import PathLike

from typoscope.core.corpus import Corpus
from typoscope.core.errors import TyposcopeError
from typoscope.directionality.models import SHIPPED
from typoscope.directionality.recorded import open_model
from typoscope.formats.outputs import noting_inputs
from typoscope.formats.storage import Address, Location, legible
from typoscope.formats.tagged.text import read_corpus
from typoscope.formats.treebanks import TAGGED_SUFFIXES, find_corpora
from typoscope.prediction.results import Prediction, describe

logger = logging.getLogger(__name__)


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
    predictor = open_model(model or SHIPPED, workspace)
    if write_vectors is not None:
        from typoscope.formats.vectors.output import vector_output

        vector_file = vector_output(write_vectors)
    if plot is not None:
        from typoscope.prediction.plot import draw_predictions, plot_output

        plot_output(Location.of(plot), len(found))
    if subtypes and predictor.vocabulary.labels == "universal":
        logger.warning("This model has no subtypes, so it gives the universal relations.")
    predictions = [
        describe(predictor, name, text, subtypes=subtypes, nearest=nearest) for name, text in found
    ]
    if write_vectors is not None:
        from typoscope.core.vectors import LanguageVectors

        if (hidden := predictor.embed([text for _, text in found])) is None:
            raise TyposcopeError(f"{model} has no hidden layer. Leave out --write-vectors.")
        vectors = LanguageVectors(_keys([name for name, _ in found]), hidden)
        vector_file.write(vectors.to_word2vec().encode())
    if plot is not None:
        draw_predictions(predictions, Location.of(plot))
    return predictions


def _read(corpus: "Address | Sequence[Sequence[str]]", number: int) -> list[tuple[str, Corpus]]:
    if isinstance(corpus, Corpus):
        return [(f"corpus {number}", corpus)]
    if not isinstance(corpus, str | PathLike | Location):
        return [(f"corpus {number}", Corpus.from_tags(corpus))]
    found = find_corpora(corpus, other_suffixes=TAGGED_SUFFIXES)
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
