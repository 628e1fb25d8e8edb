"""The English side of a parallel text, which many languages share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import NO_HEAD
from typoscope.core.tags import TAGS
from typoscope.text.analysis import Analysis
from typoscope.text.runs import Indices, interned

Mask = NDArray[np.bool_]
Strings = NDArray[np.str_]


@dataclass(frozen=True, eq=False)
class English:
    """Arrays are [words]."""

    analysis: Analysis

    @cached_property
    def tags(self) -> Strings:
        return np.array(TAGS)[self.analysis.trees.tags]

    @cached_property
    def relations(self) -> Strings:
        return np.array(self.analysis.trees.relation_names)[self.analysis.trees.relations]

    @cached_property
    def forms(self) -> Strings:
        return np.array([form.lower() for form in self.analysis.forms])

    @cached_property
    def lemmas(self) -> Indices:
        return interned(self.analysis.lemmas)[1]

    def spelt(self, forms: str) -> Mask:
        """Those that are one of these forms, which spaces separate."""
        return np.isin(self.forms, forms.split())

    def related(self, *relations: str) -> Mask:
        return np.isin(self.relations, relations)

    def heading(self, dependents: Mask) -> Mask:
        """Those on which one of these words depends."""
        heads = self.analysis.trees.heads
        return np.isin(np.arange(len(heads)), heads[dependents & (heads != NO_HEAD)])
