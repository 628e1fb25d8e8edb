"""A corpus or a language as the few numbers that a ranking compares."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus
from typoscope.core.errors import TyposcopeError
from typoscope.directionality.models.labeller.model import Labeller
from typoscope.directionality.models.labeller.sample import Sample
from typoscope.directionality.sizes import BOUNDARY, LABELLED_LENGTH, SYMBOLS, require_evidence
from typoscope.formats.tagged.quotation import TaggedText
from typoscope.prediction.from_text import from_text
from typoscope.prediction.text_model import open_text_model, shipped_labeller
from typoscope.transfer.estimates import Status
from typoscope.transfer.ranking.languages import Language
from typoscope.transfer.ranking.spelling import Spelling
from typoscope.transfer.text import RELATIONS

if TYPE_CHECKING:
    from typoscope.core.typology import Lect
    from typoscope.formats.storage import Address
    from typoscope.prediction.text_model import TextModel
    from typoscope.transfer.languages import Finder

logger = logging.getLogger(__name__)

Floats = NDArray[np.float64]
Evidence = Literal["code", "tags", "raw"]  # what a summary's word order comes from
View = Literal["language", "spelling", "tags"]  # what it may have besides

_LABELLED_WORDS, _SPELT_WORDS = 16_000, 30_000  # of a larger corpus, to answer quickly
_FEW_WORDS = 500  # of plain text


@dataclass(frozen=True, eq=False)
class Summary:
    name: str  # of what was summarised
    evidence: Evidence
    right: Floats  # [RELATIONS], the directionalities
    shares: Floats | None = None  # [RELATIONS], of its arcs
    tags: Floats | None = None  # [SYMBOLS ** 3], the frequencies of its tag trigrams
    spelling: Spelling | None = None
    language: Language | None = None
    sentences: int | None = None
    estimated: frozenset[View] = frozenset()  # from similar languages
    ordered: bool = True  # If not, it may as well be shuffled, and `right` says nothing.

    @property
    def views(self) -> frozenset[View]:
        names: tuple[View, ...] = ("language", "spelling", "tags")
        return frozenset(name for name in names if getattr(self, name) is not None)


def known_orders(lects: Sequence["Lect"], finder: "Finder", data: "Address | None") -> Floats:
    """[lects, RELATIONS] As `vectors --kind text` gives them, or else 0.5, as in sign languages."""
    from typoscope.transfer.kinds import Sources

    found = Sources(lects, finder, data).estimates("text")
    return np.where(found.status == Status.INAPPLICABLE, 0.5, found.means).astype(np.float64)


class Summariser:
    """Reads corpora with the shipped models, each of which is loaded when it is first needed."""

    def tagged(self, name: str, text: TaggedText) -> Summary:
        corpus = text.corpus
        require_evidence(corpus, name, LABELLED_LENGTH)
        output = self.labeller.read_sample(Sample.of(corpus).first(_LABELLED_WORDS))
        if not output.ordered:
            message = "%s shows no word order: its tags cannot be told from the same tags shuffled."
            logger.warning(message, name)
        arcs = output.inner_arcs[[output.relations.index(relation) for relation in RELATIONS]]
        totals = arcs.sum(axis=1)
        spelling = Spelling.of(" ".join(text.forms(0, min(corpus.words, _SPELT_WORDS))))
        return Summary(
            name,
            "tags",
            right=arcs[:, 1] / totals,
            shares=totals / totals.sum(),
            tags=tag_trigrams(corpus),
            spelling=spelling,
            sentences=corpus.sentences,
            ordered=output.ordered,
        )

    def plain(self, name: str, segments: Sequence[str]) -> Summary:
        if (spelling := Spelling.of(" ".join(segments))) is None:
            raise TyposcopeError(
                f"{name}: too little text to rank sources for. Give a few pages, or name the "
                "language in place of the text."
            )
        assert self._text_model.raw is not None
        evidence = self._text_model.raw.evidence(segments)
        found = from_text(self._text_model, self.labeller, name, "raw", evidence, nearest=0)
        right = np.array([found.relations[relation].right for relation in RELATIONS])
        ordered = any(relation.attested for relation in found.relations.values())
        if ordered and found.words < _FEW_WORDS:
            logger.info(
                "%s has only %d words, so its word order is rough. Give a few pages, or name the "
                "language in place of the text.",
                *(name, found.words),
            )
        return Summary(name, "raw", right, spelling=spelling, ordered=ordered)

    @cached_property
    def labeller(self) -> Labeller:
        return shipped_labeller()

    @cached_property
    def _text_model(self) -> "TextModel":
        return open_text_model()


def tag_trigrams(corpus: Corpus) -> Floats:
    """[SYMBOLS ** 3] Their frequencies, with one boundary between two sentences."""
    symbols = np.insert(corpus.tags.astype(np.uint16), corpus.starts, BOUNDARY)
    trigrams = (symbols[:-2] * SYMBOLS + symbols[1:-1]) * SYMBOLS + symbols[2:]
    return np.bincount(trigrams, minlength=SYMBOLS**3) / len(trigrams)
