"""Treebanks, and the languages synthesized from them, to a Parquet feature store."""

from collections.abc import Sequence
from dataclasses import replace

from typoscope.core.errors import TyposcopeError, require_choice
from typoscope.datasets.download import folder_or_data_set
from typoscope.directionality.statistics.records import Extra
from typoscope.directionality.store.filling import Featurized, fill_store
from typoscope.formats.storage import Address
from typoscope.formats.treebanks import Split
from typoscope.galactic.names import Language
from typoscope.galactic.sources import Treebanks, find_sources, read_treebanks
from typoscope.galactic.synthesis import Synthetic, prepare_synthesis
from typoscope.runtime.cluster import Cluster
from typoscope.runtime.feature_store import FeatureStore


def featurize(
    *,
    treebanks: Treebanks,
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
    """Make a Parquet store hold a row of statistics for each real and each synthetic language.

    Args:
        treebanks: A folder of treebanks, the name of a data set, or a dict from each code to its
            trees in any form that `measure` takes. A code with `~` is a synthetic language's.
        out: The feature store to make or update.
        split: `all` of a treebank's files, or only those for training (`train`).
        synthetic: `all` the languages that can be synthesized from the real ones, `none`, or the
            size of a sample.
        orderings: A folder or data set of ordering models. By default they are fitted.
        release_filter: Whether to leave out the sentences that the Galactic Dependencies release
            does. By default they are left out if `orderings` is given.
        extras: More columns: `short` for sentences of up to 10 words, `tag-pairs` for gold counts
            by pair of tags.
        seed: Of the sample, and of each language's draw.
        workers: How many processes to use. By default one a core, and with 0 only this one.
        data: The folder of data sets. By default TYPOSCOPE_DATA, or else the user's cache.
    """
    for extra in extras:
        require_choice("An extra", extra, Extra)
    if synthetic not in ("all", "none") and not isinstance(synthetic, int):
        raise TyposcopeError(f"synthetic cannot be {synthetic!r}. Give 'all', 'none' or a number.")
    found, _ = find_sources(treebanks, split, data)
    orderings = None if orderings is None else folder_or_data_set(orderings, data)
    store = FeatureStore(out)
    store.shards()  # A folder that is no store is refused before the long work.
    real_files = [treebank for treebank in found if treebank.kind == "real"]
    for treebank in real_files:
        if Language.parse(code := treebank.code) != Language(code):
            raise TyposcopeError(
                f"{treebank.files[0]}: {code} is a synthetic language's name. Call the file "
                f"{code}-gd-train.conllu, as the GD release does."
            )
    real = read_treebanks(real_files)
    on_disk = [
        replace(treebank, files=tuple(file.absolute() for file in treebank.files))
        for treebank in found
        if treebank.kind == "synthetic"
    ]
    with Cluster(workers=workers) as cluster:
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
