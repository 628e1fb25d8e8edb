"""The kinds of vector, and where each comes from."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal, cast, get_args

import numpy as np

from typoscope.core.errors import TyposcopeError, listing, require_choice
from typoscope.core.typology import Lect
from typoscope.formats.storage import Address
from typoscope.imputation.feature_values import FeatureValues, feature_values
from typoscope.transfer.estimates import Estimates, Matrix, Status
from typoscope.transfer.family import Lineage, clade_heights, family_distances, family_estimates
from typoscope.transfer.geography import geography_estimates
from typoscope.transfer.grammar import AREAS, grammar_estimates
from typoscope.transfer.languages import Finder
from typoscope.transfer.text import Measured, regress, similarity, text_estimates

Kind = Literal["syntax", "morphology", "phonology", "family", "geography", "text"]
DEFAULT_KINDS: tuple[Kind, ...] = ("syntax", "morphology", "phonology")


def kinds_of(kind: str | Iterable[str]) -> tuple[Kind, ...]:
    """Several may be joined by `+`, as in lang2vec."""
    given = kind if isinstance(kind, Iterable) and not isinstance(kind, str) else [kind]
    names = dict.fromkeys(name.strip() for joined in given for name in str(joined).split("+"))
    if not names:
        raise TyposcopeError(f"Give a kind. Choose from {listing(get_args(Kind))}.")
    for name in names:
        require_choice("kind", name, Kind)
    return cast(tuple[Kind, ...], tuple(names))


class Sources:
    """What Glottolog, WALS, Grambank and the atlas say of some lects. Each is read if needed."""

    def __init__(self, lects: Sequence[Lect], finder: Finder, data: "Address | None") -> None:
        self.lects, self._finder, self._data = lects, finder, data
        self._glottolog = finder.glottolog

    def estimates(self, kind: Kind) -> Estimates:
        if kind == "family":
            return family_estimates(self._lineages(self.lects), self._glottolog.names)
        if kind == "geography":
            return geography_estimates(self.lects, self._glottolog)
        if kind == "text":
            return self._text()
        return grammar_estimates(self._databases, AREAS[kind])

    def family_distances(self) -> Matrix:
        return self._family_distances(self.lects)

    def _text(self) -> Estimates:
        atlas = Measured.from_atlas(self._finder)
        measured = atlas.of(self.lects, self._glottolog.language_of)
        if not np.isnan(measured).any():  # Predicting would need the values of the whole atlas.
            return text_estimates(measured, measured, 0 * measured, np.ones(len(measured), bool))
        count, lects = len(atlas.lects), [*atlas.lects, *self.lects]
        word_order = grammar_estimates(self._values(lects), ["Word Order"])
        kernel = similarity(word_order, self._family_distances(lects)[:count], count)
        spoken = (word_order.status[count:] != Status.INAPPLICABLE).any(axis=1)
        return text_estimates(measured, *regress(kernel, atlas.values), spoken)

    @cached_property
    def _databases(self) -> list[FeatureValues]:
        return self._values(self.lects)

    def _values(self, lects: Sequence[Lect]) -> list[FeatureValues]:
        return feature_values(lects, ["wals", "grambank"], self._glottolog, self._data)

    def _family_distances(self, lects: Sequence[Lect]) -> Matrix:
        heights = clade_heights(self._lineages(self._glottolog.languages()))
        return family_distances(self._lineages(lects), heights)

    def _lineages(self, lects: Sequence[Lect]) -> list[Lineage]:
        return [self._glottolog.descent(lect.glottocode) for lect in lects]
