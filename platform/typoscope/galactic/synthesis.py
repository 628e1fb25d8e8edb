"""Choose synthetic languages, and read or fit their ordering models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from typoscope.core.corpus import Treebank
from typoscope.core.errors import TyposcopeError
from typoscope.core.progress import track
from typoscope.core.settings import fingerprint
from typoscope.core.versions import source_digest
from typoscope.formats.storage import Address, Location
from typoscope.galactic.galaxy import Galaxy
from typoscope.galactic.model import OrderingModel
from typoscope.galactic.names import HeadKind, Language, galaxy_languages, galaxy_size
from typoscope.galactic.sources import (
    check_substrates,
    filter_setting,
    needed_orderings,
    read_matching_orderings,
)
from typoscope.galactic.substrate import Orderings
from typoscope.runtime.cluster import Cluster

Synthetic: TypeAlias = Literal["all", "none"] | int

MAX_LANGUAGES = 2_000_000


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
    substrates = {
        code: treebanks[code] for code in sorted({drawn.substrate for drawn in languages})
    }
    kept = check_substrates(substrates, release_filter=release_filter)
    words = {code: int(treebanks[code].lengths[keep].sum()) for code, keep in kept.items()}
    keys = needed_orderings(languages)
    if orderings is not None:
        models = read_matching_orderings(orderings, keys, treebanks)
    else:
        models = _fitted_orderings(cluster, treebanks, keys, fitted)
    return Synthesis(Galaxy(treebanks, models, release_filter), languages, words, seed)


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
