"""Fill a feature store with real and synthetic languages."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from typoscope.core.results import Record, Result
from typoscope.directionality.statistics.records import TAG_ORDER, Extra
from typoscope.directionality.store.shards import RowInputs, make_rows, plan_shards
from typoscope.formats.tagged.conllu import read_treebank
from typoscope.formats.treebanks import TreebankFiles
from typoscope.galactic.names import Language
from typoscope.galactic.synthesis import Synthesis
from typoscope.runtime.cluster import Cluster
from typoscope.runtime.feature_store import FeatureStore


@dataclass(frozen=True, repr=False)
class Featurized(Result):
    """How many languages a store holds. `to_frame()` has these counts as its one row."""

    store: str
    real: int
    synthetic: int
    computed: int  # the rows that were not there already

    def records(self) -> list[Record]:
        return [asdict(self)]

    def _summary(self) -> str:
        return f"{self.store}: {self.real:,} real and {self.synthetic:,} synthetic languages"


def fill_store(
    cluster: Cluster,
    store: FeatureStore,
    synthesis: Synthesis,
    *,
    extras: Sequence[Extra] = (),
    on_disk: Sequence[TreebankFiles] = (),
) -> Featurized:
    """A synthetic treebank that is on disk takes the place of a draw with the same name."""
    real = synthesis.galaxy.treebanks
    labels = {code: treebank.relation_names for code, treebank in real.items()}
    if on_disk and not real:
        labels = {str(on_disk[0].files[0]): read_treebank(*on_disk[0].files).relation_names}
    stored = {Language.parse(files.code) for files in on_disk}
    drawn = [language for language in synthesis.languages if language not in stored]
    inputs = RowInputs(synthesis.galaxy, tuple(sorted(set(extras))), synthesis.seed, labels)
    shards = plan_shards(inputs, drawn, on_disk, synthesis.substrate_words)
    computed = store.update(cluster, shards, make_rows, inputs, {"tags": TAG_ORDER})
    return Featurized(str(store.folder), len(real), len(drawn) + len(on_disk), computed)
