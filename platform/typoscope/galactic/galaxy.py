"""Real treebanks and ordering models, from which any synthetic language is drawn by name."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from typoscope.core.corpus import Treebank
from typoscope.galactic.substrate import Orderings, Substrate, usable_sentences


@dataclass(frozen=True, eq=False)
class Galaxy:
    treebanks: Mapping[str, Treebank]
    orderings: Orderings
    release_filter: bool  # leave out the sentences that the GD release does
    _substrates: dict[str, Substrate] = field(default_factory=dict, init=False, repr=False)

    def substrate(self, code: str) -> Substrate:
        if code not in self._substrates:
            treebank = self.treebanks[code]
            keep, _ = usable_sentences(treebank, release_filter=self.release_filter)
            self._substrates[code] = Substrate(treebank.select(keep))
        return self._substrates[code]

    def only(self, codes: Collection[str]) -> "Galaxy":
        """The part that derives from these treebanks alone."""
        return Galaxy(
            {code: treebank for code, treebank in self.treebanks.items() if code in codes},
            {key: model for key, model in self.orderings.items() if key[0] in codes},
            self.release_filter,
        )
