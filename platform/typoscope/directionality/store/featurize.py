"""Treebanks, and the languages synthesized from them, to a Parquet feature store."""

from collections.abc import Sequence
from dataclasses import replace

from typoscope.core.errors import TyposcopeError, require_choice
from typoscope.datasets.download import folder_or_data_set
from typoscope.directionality.statistics.records import Extra
from typoscope.directionality.store.filling import Featurized, fill_store
from typoscope.formats.storage import Address
from typoscope.formats.treebanks import Split, find_treebanks
from typoscope.galactic.names import Language
from typoscope.galactic.sources import read_treebanks
from typoscope.galactic.synthesis import Synthetic, prepare_synthesis
from typoscope.runtime.cluster import Cluster
from typoscope.runtime.feature_store import FeatureStore
from typoscope.runtime.file_names import names_fit_for_ray


def featurize(
    *,
    treebanks: Address,
    out: Address,
    split: Split = "all",
    synthetic: Synthetic = "none",
    orderings: "Address | None" = None,
    release_filter: bool | None = None,
    extras: Sequence[Extra] = (),
    seed: int = 0,
    workers: int | None = None,
    data: "Address | None" = None,
) -> Featurized:
    """Make `out` hold a row for each treebank in a folder, and for each synthetic language.

    `synthetic` is all of the real treebanks' galaxy, none of it, or a sample of that size. Without
    a folder of `orderings` they are fitted. `release_filter` leaves out the sentences that the GD
    release does; by default it is on when `orderings` is given.
    """
    require_choice("split", split, Split)
    treebanks = folder_or_data_set(treebanks, data)
    orderings = None if orderings is None else folder_or_data_set(orderings, data)
    store, found = FeatureStore(out), find_treebanks(treebanks, split=split)
    store.shards()
    for each in found:
        if each.kind == "real" and Language.parse(each.code) != Language(each.code):
            raise TyposcopeError(
                f"{each.files[0]}: {each.code} is a synthetic language's name. Call the file "
                f"{each.code}-gd-train.conllu, as the GD release does."
            )
    real = read_treebanks([each for each in found if each.kind == "real"])
    on_disk = [
        replace(each, files=tuple(file.absolute() for file in each.files))
        for each in found
        if each.kind == "synthetic"
    ]
    with names_fit_for_ray(), Cluster(workers=workers) as cluster:
        cluster.claim(store.folder, "featurize")
        synthesis = prepare_synthesis(
            cluster,
            real,
            synthetic=synthetic,
            orderings=orderings,
            fitted=store.folder / "_orderings",
            release_filter=release_filter,
            seed=seed,
        )
        return fill_store(cluster, store, synthesis, extras=extras, on_disk=on_disk)
