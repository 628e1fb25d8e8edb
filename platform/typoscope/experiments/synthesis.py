"""Choose synthetic languages, get their ordering models, and fill a feature store with them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from typoscope.data.conllu_reader import read_treebank
from typoscope.data.corpus import Treebank
from typoscope.data.storage import Address, Location
from typoscope.data.treebanks import TreebankFiles
from typoscope.directionality.records import Extra
from typoscope.errors import TyposcopeError
from typoscope.experiments.shards import RowInputs, make_rows, plan_shards
from typoscope.experiments.sources import (
    check_substrates,
    filter_setting,
    needed_orderings,
    read_matching_orderings,
)
from typoscope.galactic.galaxy import Galaxy
from typoscope.galactic.model import OrderingModel
from typoscope.galactic.names import HeadKind, Language, galaxy_languages, galaxy_size
from typoscope.galactic.substrate import Orderings
from typoscope.progress import track
from typoscope.runtime.cluster import Cluster
from typoscope.runtime.feature_store import FeatureStore
from typoscope.settings import fingerprint
from typoscope.versions import source_digest

Synthetic: TypeAlias = Literal["all", "none"] | int

MAX_LANGUAGES = 2_000_000


@dataclass(frozen=True)
class Featurized:
    store: str
    real: int
    synthetic: int
    computed: int  # the rows that were not there already


@dataclass(frozen=True, eq=False)
class Synthesis:
    """Synthetic languages, with everything that they are drawn from."""

    galaxy: Galaxy
    languages: Sequence[Language]
    substrate_words: Mapping[str, int]
    seed: int

    @property
    def digest(self) -> str:
        return fingerprint(
            source_digest(),
            {code: treebank.digest for code, treebank in self.galaxy.treebanks.items()},
            [model.digest for model in self.galaxy.orderings.values()],
            [self.galaxy.release_filter, len(self.languages), self.seed],
        )


def prepare_synthesis(
    cluster: Cluster,
    treebanks: Mapping[str, Treebank],
    *,
    synthetic: Synthetic,
    orderings: "Address | None",
    fitted: Location,
    release_filter: bool | None,
    seed: int,
) -> Synthesis:
    """Choose the synthetic languages, and read their ordering models or fit them into `fitted`."""
    size = galaxy_size(len(treebanks))
    count = size if synthetic == "all" else 0 if synthetic == "none" else min(synthetic, size)
    if not 0 <= count <= MAX_LANGUAGES:
        raise TyposcopeError(
            f"{count:,} synthetic languages were asked for, and a store holds from 0 to "
            f"{MAX_LANGUAGES:,}. Ask for a sample, such as --synthetic 50000."
        )
    languages = galaxy_languages(treebanks, sample=count, seed=seed)
    release_filter = filter_setting(release_filter, orderings)
    substrates = {code: treebanks[code] for code in sorted({each.substrate for each in languages})}
    kept = check_substrates(substrates, release_filter=release_filter)
    words = {code: int(treebanks[code].lengths[keep].sum()) for code, keep in kept.items()}
    keys = needed_orderings(languages)
    if orderings is not None:
        models = read_matching_orderings(orderings, keys, treebanks)
    else:
        models = _fitted_orderings(cluster, treebanks, keys, fitted)
    return Synthesis(Galaxy(treebanks, models, release_filter), languages, words, seed)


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
    stored = {Language.parse(each.code) for each in on_disk}
    drawn = [language for language in synthesis.languages if language not in stored]
    inputs = RowInputs(synthesis.galaxy, tuple(sorted(set(extras))), synthesis.seed, labels)
    shards = plan_shards(inputs, drawn, on_disk, synthesis.substrate_words)
    computed = store.update(cluster, shards, make_rows, inputs)
    return Featurized(str(store.folder), len(real), len(drawn) + len(on_disk), computed)


def _fitted_orderings(
    cluster: Cluster,
    treebanks: Mapping[str, Treebank],
    keys: Sequence[tuple[str, HeadKind]],
    folder: Location,
) -> Orderings:
    files = {
        (code, kind): folder
        / fingerprint(source_digest(), treebanks[code].digest)
        / f"{code}@{kind}.orm"
        for code, kind in keys
    }
    if tasks := [(*key, file) for key, file in files.items() if not file.exists()]:
        with track("Fitting ordering models", len(tasks)) as advance:
            for _ in cluster.map(_fit, cluster.share(treebanks), tasks):
                advance(1)
    return {key: OrderingModel.read(file) for key, file in files.items()}


def _fit(treebanks: Mapping[str, Treebank], task: tuple[str, HeadKind, Location]) -> None:
    from typoscope.galactic.fitting import fit_ordering

    code, kind, file = task
    fit_ordering(treebanks[code], kind).write(file)
