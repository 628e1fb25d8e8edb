"""Folds that are made from the treebanks' families, and not typed."""

import logging
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Literal

from pydantic import Field

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.settings import Settings
from typoscope.datasets.families import family_folds

logger = logging.getLogger(__name__)


class FoldRule(Settings):
    by: Literal["family"]
    count: int = Field(5, ge=2, le=1000)
    exclude: tuple[str, ...] = ()
    """Treebanks or families to leave out of the job."""
    relatives: Literal["keep", "exclude"] | None = None
    """For treebanks of the same family as one in `test` or `train`. If unset, keep and warn."""

    def apply(
        self, families: Mapping[str, str], apart: Collection[str], split_languages: Collection[str]
    ) -> tuple[list[list[str]], dict[str, tuple[str, ...]]]:
        """The folds, and their treebanks by family, from each treebank's family.

        Those `apart` are the job's `test` and `train`, which join no fold.
        """
        if unknown := sorted(set(self.exclude) - {*families, *families.values()}):
            raise TyposcopeError(
                f"folds.exclude names {listing(unknown)}, which is neither a treebank nor a "
                f"family of one. Choose from {listing(sorted(families), most=40)}."
            )
        pool = {
            code: family
            for code, family in families.items()
            if code not in apart and {code, family}.isdisjoint(self.exclude)
        }
        languages = {language_of(code) for code in apart} - set(split_languages)
        if same := [code for code in pool if language_of(code) in languages]:
            logger.info("Left out, as their language is in test or train: %s.", listing(same))
        pool = {code: family for code, family in pool.items() if code not in same}
        for code in self._relatives_to_exclude(pool, {families.get(code) for code in apart}):
            del pool[code]
        members = defaultdict(list)
        for code in sorted(pool):
            members[pool[code]].append(code)
        grouped = {family: tuple(members[family]) for family in sorted(members)}
        return family_folds(pool, self.count), grouped

    def _relatives_to_exclude(
        self, pool: Mapping[str, str], families: Collection[str | None]
    ) -> list[str]:
        relatives = [code for code, family in pool.items() if family in families]
        if relatives and self.relatives is None:
            logger.warning(
                "The folds hold relatives of languages in test or train (%s), so those families "
                "are not unseen. Set folds.relatives to exclude, or to keep.",
                listing(relatives),
            )
        return relatives if self.relatives == "exclude" else []


def language_of(code: str) -> str:
    """`la` for `la_itt`."""
    return code.partition("_")[0]
