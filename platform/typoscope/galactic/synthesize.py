"""One synthetic treebank, as CoNLL-U."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from typoscope.datasets.download import folder_or_data_set
from typoscope.formats.conllu_writer import write_sentences
from typoscope.formats.storage import Address
from typoscope.formats.tagged.conllu import read_treebank_with_lines
from typoscope.formats.treebanks import Split, find_treebanks
from typoscope.galactic.names import Language
from typoscope.galactic.sources import (
    check_substrates,
    choose_real,
    filter_setting,
    needed_orderings,
    read_matching_orderings,
    read_treebanks,
)
from typoscope.galactic.substrate import Substrate


def synthesize(
    name: str,
    *,
    treebanks: Address,
    split: Split = "all",
    orderings: "Address | None" = None,
    release_filter: bool | None = None,
    seed: int = 0,
    data: "Address | None" = None,
) -> Iterator[str]:
    """The sentences of a language such as `en~fr@N~hi@V`: the same draw that `featurize` makes.

    Without a folder of `orderings` they are fitted to the treebanks. `release_filter` leaves out
    the sentences that the GD release does; by default it is on when `orderings` is given.
    """
    language = Language.parse(name)
    treebanks = folder_or_data_set(treebanks, data)
    orderings = None if orderings is None else folder_or_data_set(orderings, data)
    found = find_treebanks(treebanks, split=split)
    release_filter = filter_setting(release_filter, orderings)
    (files,) = choose_real(found, [language.substrate], treebanks)
    real, lines = read_treebank_with_lines(*files.files)
    (keep,) = check_substrates({language.substrate: real}, release_filter=release_filter).values()
    keys = needed_orderings([language])
    if orderings is not None:
        models = read_matching_orderings(orderings, keys, {language.substrate: real})
    else:
        from typoscope.galactic.fitting import fit_ordering

        others = choose_real(found, language.sources - {language.substrate}, treebanks)
        sources = read_treebanks(others, {language.substrate: real})
        with ThreadPoolExecutor() as pool:
            fitted = pool.map(lambda key: fit_ordering(sources[key[0]], key[1]), keys)
            models = dict(zip(keys, fitted, strict=True))
    substrate = Substrate(real.select(keep))
    (positions,) = substrate.positions([language], models, seed=seed)
    source_words = np.flatnonzero(np.repeat(keep, real.lengths))[np.argsort(positions)]
    moved_lines = [lines[word] for word in source_words]
    return write_sentences(substrate.treebank.reorder(positions), moved_lines, name=name)
