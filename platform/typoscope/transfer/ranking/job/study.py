"""Rankers fitted to one table: to all of it, or without a target."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np

from typoscope.datasets.transfer_tables import TransferTable
from typoscope.transfer.ranking.fitting import fit_ranker
from typoscope.transfer.ranking.job.schema import TableSettings
from typoscope.transfer.ranking.job.summarising import Summarised
from typoscope.transfer.ranking.model import ranker_name
from typoscope.transfer.ranking.ranker import Comparison, Ranker
from typoscope.transfer.ranking.summaries import Evidence, Floats, Summary, View

_VIEWS: dict[Evidence, tuple[View, ...]] = {
    "code": ("language", "spelling"),
    "raw": ("language", "spelling"),
    "tags": ("language", "spelling", "tags"),
}


class Study:
    def __init__(self, table: TransferTable, settings: TableSettings, known: Summarised) -> None:
        self.settings, self.known = settings, known
        self.targets = sorted({target for target, _ in table.accuracies})
        self.sources = sorted({source for _, source in table.accuracies})
        self.accuracies = np.array(
            [[table.accuracies.get((t, s), np.nan) for s in self.sources] for t in self.targets]
        )
        languages = (known.given["code"][target].language for target in self.targets)
        self.families = [language.family for language in languages if language]
        self._groups = np.array(self.families if settings.held_out == "family" else self.targets)

    @cached_property
    def candidates(self) -> list[Summary]:
        """[sources] From the library."""
        return [self._shipped(key) for key in self.sources]

    def without(self, target: str) -> Floats:
        """The accuracies, less those of the target's group, and those of it as a source."""
        accuracies = self.accuracies.copy()
        accuracies[self._groups == self._groups[self.targets.index(target)]] = np.nan
        accuracies[:, [source == target for source in self.sources]] = np.nan
        return accuracies

    def fit(self, accuracies: Floats, evidence: Evidence, views: frozenset[View]) -> Ranker:
        comparison, has_evidence = self._training[evidence]
        accuracies = np.where(has_evidence[:, None], accuracies, np.nan)
        return fit_ranker(comparison, accuracies, self.families, views, self.settings.grid)

    def final_rankers(self, task: str) -> Iterator[tuple[str, Ranker]]:
        """With their names, one for whatever a user may give."""
        for evidence, possible in _VIEWS.items():
            for count in range(len(possible) + 1):
                for views in map(frozenset, combinations(possible, count)):
                    # A tagged target and its candidates always have tags.
                    if ("tags" in views) == (evidence == "tags"):
                        ranker = self.fit(self.accuracies, evidence, views)
                        yield ranker_name(task, evidence, views), ranker

    @cached_property
    def _training(self) -> dict[Evidence, tuple[Comparison, Floats]]:
        """With the targets that have that evidence. The library stands in for the unlicensed."""
        found = {}
        for evidence, given in self.known.given.items():
            targets = [
                given[key]
                if key in given and given[key].name not in self.known.unlicensed
                else self._as_target(key)
                for key in self.targets
            ]
            comparison = Comparison.of(targets, self.candidates, self.known.library)
            found[evidence] = comparison, np.array([key in given for key in self.targets])
        return found

    def _shipped(self, key: str) -> Summary:
        return self.known.library.candidate(key, self.known.sentences.get(key))

    def _as_target(self, key: str) -> Summary:
        summary = self._shipped(key)
        assert summary.tags is not None
        return replace(summary, tags=summary.tags / summary.tags.sum())
