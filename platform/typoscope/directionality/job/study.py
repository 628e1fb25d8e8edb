"""The training side of a job: its feature store, and the one copy of it that workers share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from typoscope.core.corpus import Treebank
from typoscope.core.settings import fingerprint
from typoscope.directionality.job.schema import DirectionalityJob
from typoscope.directionality.settings import ModelSettings
from typoscope.directionality.sizes import SHORT_LENGTH
from typoscope.directionality.statistics.records import Extra
from typoscope.directionality.store.filling import fill_store
from typoscope.directionality.store.training_data import load_training_set
from typoscope.directionality.training_set import TrainingSet
from typoscope.galactic.synthesis import Synthesis
from typoscope.runtime.cluster import Cluster, Shared
from typoscope.runtime.feature_store import FeatureStore
from typoscope.runtime.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Material:
    """What workers are given."""

    everything: TrainingSet  # every training language, real and synthetic
    retagged: Mapping[str, Treebank]


@dataclass(frozen=True, eq=False)
class Study:
    """It is never given the test languages."""

    job: DirectionalityJob
    cluster: Cluster
    workspace: Workspace
    synthesis: Synthesis
    lengths: tuple[int, ...]  # the length thresholds whose statistics some model reads
    retagged: Mapping[str, Treebank]

    @cached_property
    def digest(self) -> str:
        """Names what models learn from and are scored on, whichever columns are stored."""
        retagged = {code: treebank.digest for code, treebank in self.retagged.items()}
        return fingerprint(
            self.synthesis.digest, self.job.relations, retagged, self.job.data.max_in_memory
        )

    def memory_needed(self, models: Iterable[ModelSettings]) -> int:
        """Bytes to reserve for a fit of any of these."""
        treebanks = self.synthesis.galaxy.treebanks.values()
        return max((model.memory_needed(treebanks) for model in models), default=0)

    @cached_property
    def material(self) -> Shared[Material]:
        """The first use fills the feature store."""
        extras: list[Extra] = ["short"] if SHORT_LENGTH in self.lengths else []
        extras += ["tag-pairs"] if self.job.relations == "tag_pairs" else []
        store = FeatureStore(
            self.workspace / "features" / fingerprint(self.synthesis.digest, extras)
        )
        fill_store(self.cluster, store, self.synthesis, extras=extras)
        everything = load_training_set(
            store,
            self.synthesis.galaxy,
            self.job.relations,
            self.lengths,
            max_in_memory=self.job.data.max_in_memory,
        )
        return self.cluster.share(Material(everything, self.retagged))
