"""`predict`: word order from tags, a translation, glosses or plain text."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from typoscope.core.corpus import Corpus
from typoscope.core.errors import TyposcopeError
from typoscope.core.plugins import CodeName
from typoscope.core.results import Results
from typoscope.directionality.models import SHIPPED
from typoscope.directionality.models.labeller.model import Labeller
from typoscope.directionality.models.predictor import Predictor
from typoscope.directionality.recorded import open_model
from typoscope.formats.outputs import noting_inputs
from typoscope.formats.storage import Address, Location, is_address
from typoscope.formats.tagged.quotation import TaggedText
from typoscope.prediction.corpora import Glossed, Plain, Source, Text, read_corpora
from typoscope.prediction.from_tags import from_tags
from typoscope.prediction.results import Prediction, model_version

if TYPE_CHECKING:
    from typoscope.prediction.text_model import TextModel

logger = logging.getLogger(__name__)


@noting_inputs()
def predict(
    *corpora: Source,
    translation: "Address | Sequence[str] | None" = None,
    raw: bool = False,
    tag_map: "Address | Mapping[str, str] | None" = None,
    language: str | None = None,
    model: "Address | None" = None,
    code: CodeName = None,
    subtypes: bool = False,
    nearest: int = 5,
    plot: "Address | None" = None,
    write_vectors: "Address | None" = None,
    workspace: "Address | None" = None,
) -> Results[Prediction]:
    """Predict the word order of some corpora, with one result for each.

    Args:
        *corpora: Each is a file, a folder or `-`, of tagged or glossed text; or tagged text as
            lists of tags or of (word, tag) pairs, a data frame, or a tagger's documents. With
            `translation` or `raw`, each is untagged: a path, a list of sentences, a dict of them
            by ID, or a data frame.
        translation: The corpora in English, in any of those forms; or in any language, as a
            CoNLL-U file with trees.
        raw: Whether the corpora are plain text, with nothing else to go on.
        tag_map: A file or dict that gives each of the corpora's word classes a universal tag.
        language: Of a CLDF data set with examples in several, the `Language_ID` to read.
        model: In place of the one that comes with typoscope, a job's `model` folder, or a
            `models:/` or `runs:/` address in the workspace's MLflow.
        code: For a `model` of the user's own kind, its file or module, or "stored" for the copy
            that the model keeps.
        subtypes: Whether to keep a subtype such as `nmod:poss` apart, if the model has them.
        nearest: How many similar languages to name.
        plot: A .png, .svg or .pdf file to draw the directionalities in.
        write_vectors: A file for the model's hidden layer on each corpus, as word2vec text.
        workspace: By default TYPOSCOPE_WORKSPACE, or else ./workspace.
    """
    found = list(
        read_corpora(corpora, translation=translation, raw=raw, tag_map=tag_map, language=language)
    )
    models = _Models(model, workspace, code, subtypes, max(nearest, 0))
    answers = [models.answer(name, text) for name, text in found]
    # Both files are checked before either is written, and after every input has been read.
    if write_vectors is not None:
        from typoscope.formats.vectors.output import vector_output

        vector_file = vector_output(write_vectors)
    if plot is not None:
        from typoscope.prediction.plot import draw_predictions, plot_output

        plot_output(Location.of(plot), len(found))
    if write_vectors is not None:
        from typoscope.core.vectors import LanguageVectors
        from typoscope.formats.vectors.keys import corpus_keys

        tagged = all(isinstance(text, TaggedText) for _, text in found)
        network = models.for_tags if tagged else models.labeller
        if (hidden := network.embed([tags for _, tags in answers if tags])) is None:
            raise TyposcopeError(f"{model} has no hidden layer. Leave out --write-vectors.")
        vectors = LanguageVectors(corpus_keys([name for name, _ in found]), hidden)
        vector_file.write(vectors.to_word2vec().encode())
    predictions = Results(prediction for prediction, _ in answers)
    if plot is not None:
        draw_predictions(predictions, Location.of(plot))
    return predictions


def one_prediction(corpus: "Source | Prediction", **options: Any) -> Prediction:
    """For one language's text, with `predict`'s options, unless it is what `predict` returned."""
    given = corpus if isinstance(corpus, list) else [corpus]
    predictions = [item for item in given if isinstance(item, Prediction)]
    first, *others = predictions or predict(corpus, **options)
    if others:
        name = corpus if is_address(corpus) else "corpus"
        raise TyposcopeError(f"{name} holds several treebanks. Give those of one language.")
    return first


@dataclass(frozen=True)
class _Models:
    """Each is loaded when a corpus first needs it."""

    chosen: "Address | None"
    workspace: "Address | None"
    code: CodeName
    subtypes: bool
    nearest: int

    def answer(self, name: str, text: Text) -> tuple[Prediction, Corpus | None]:
        """And the tags that it rests on."""
        if isinstance(text, TaggedText):
            found = from_tags(
                self.for_tags, name, text, subtypes=self.subtypes, nearest=self.nearest
            )
            return replace(found, model_version=self._version_for_tags), text.corpus
        from typoscope.prediction.from_text import from_text
        from typoscope.prediction.tallies import TextEvidence

        kind: TextEvidence = (
            "raw"
            if isinstance(text, Plain)
            else "glosses"
            if isinstance(text, Glossed)
            else "translation"
        )
        self.for_text.stacker(kind)  # A model that lacks it has no network either.
        network = self.for_text.raw
        if isinstance(text, Plain):
            assert network is not None
            evidence = network.evidence(text.segments)
        else:
            evidence = text.evidence
        found = from_text(self.for_text, self.labeller, name, kind, evidence, nearest=self.nearest)
        return replace(found, model_version=self._version_for_text), evidence.tags

    @cached_property
    def for_tags(self) -> Predictor:
        model = open_model(self.chosen or SHIPPED, self.workspace, code=self.code)
        if self.subtypes and model.vocabulary.labels == "universal":
            logger.warning("This model has no subtypes, so it gives the universal relations.")
        return model

    @cached_property
    def for_text(self) -> "TextModel":
        from typoscope.prediction.text_model import open_text_model

        if self.subtypes:
            logger.warning("Untagged text shows no subtypes, so these are the universal relations.")
        return open_text_model(self.chosen, self.workspace)

    @cached_property
    def labeller(self) -> Labeller:
        from typoscope.prediction.text_model import shipped_labeller

        return shipped_labeller()

    @cached_property
    def _version_for_tags(self) -> str:
        release = self.for_tags.release
        return model_version(release.model_dump() if release else {}, self.for_tags.arrays)

    @cached_property
    def _version_for_text(self) -> str:
        return model_version(self.for_text.description(), self.labeller.arrays)
