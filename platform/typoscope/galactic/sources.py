"""Read and check what synthetic languages are made from."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Treebank
from typoscope.core.errors import TyposcopeError, listing, require_choice
from typoscope.core.progress import track
from typoscope.datasets.download import folder_or_data_set
from typoscope.formats.storage import Address, is_address
from typoscope.formats.tagged.conllu import read_treebank
from typoscope.formats.tagged.objects import CorpusObject, named_treebanks
from typoscope.formats.treebanks import Split, TreebankFiles, find_treebanks, require_one_ud_version
from typoscope.galactic.model import read_orderings
from typoscope.galactic.names import HeadKind, Language
from typoscope.galactic.substrate import Orderings, usable_sentences

logger = logging.getLogger(__name__)

Treebanks: TypeAlias = "Address | Mapping[str, Address | CorpusObject]"

# A worker's peak as it trains a labeller.
_LABELLER_BYTES, _BYTES_A_WORD = 2**30, 50


def find_sources(
    treebanks: Treebanks, split: Split, data: "Address | None"
) -> tuple[list[TreebankFiles], Address]:
    """The treebanks that a user gives, and what to call them in messages."""
    require_choice("split", split, Split)
    if isinstance(treebanks, Mapping):
        return named_treebanks(treebanks, split=split), "treebanks"
    if not is_address(treebanks):
        raise TyposcopeError(
            f"treebanks cannot be a {type(treebanks).__name__}. Give a folder, or a dict from each "
            'code to its trees, such as {"en": sentences}.'
        )
    folder = folder_or_data_set(treebanks, data)
    return find_treebanks(folder, split=split), folder


def choose_real(
    found: Sequence[TreebankFiles], codes: Iterable[str], folder: Address
) -> list[TreebankFiles]:
    real = {treebank.code: treebank for treebank in found if treebank.kind == "real"}
    wanted = sorted(set(codes))
    if missing := [code for code in wanted if code not in real]:
        raise TyposcopeError(
            f"{folder} has no treebank {listing(missing)}. A code is the part of a file's name "
            f"before -ud-; choose from {listing(real, most=40) or 'another folder'}."
        )
    return [real[code] for code in wanted]


def read_treebanks(
    found: Sequence[TreebankFiles], already: Mapping[str, Treebank] = {}
) -> dict[str, Treebank]:
    """Read treebanks that are to share an experiment."""
    treebanks = dict(already)
    with track("Reading treebanks", len(found)) as advance:
        for source in found:
            treebanks[source.code] = read_treebank(*source.files)
            advance(1)
    require_one_ud_version({code: trees.relation_names for code, trees in treebanks.items()})
    return treebanks


def labeller_memory(treebanks: Iterable[Treebank]) -> int:
    """The bytes that a worker needs to train a labeller on variants of these."""
    return _LABELLER_BYTES + _BYTES_A_WORD * sum(treebank.words for treebank in treebanks)


def needed_orderings(languages: Iterable[Language]) -> list[tuple[str, HeadKind]]:
    return sorted({key for language in languages for key in language.orderings})


def read_matching_orderings(
    folder: Address, keys: Sequence[tuple[str, HeadKind]], treebanks: Mapping[str, Treebank]
) -> Orderings:
    """Read ordering models, which must name relations as the treebanks do."""
    orderings = read_orderings(folder, keys)
    require_one_ud_version(
        {f"{code}@{kind}.orm": model.relations for (code, kind), model in orderings.items()}
        | {code: set(treebank.relation_names) for code, treebank in treebanks.items()}
    )
    return orderings


def filter_setting(release_filter: bool | None, orderings: "Address | None") -> bool:
    """Unless told otherwise, the release's filter goes with models that are read from a folder."""
    return orderings is not None if release_filter is None else release_filter


def check_substrates(
    substrates: Mapping[str, Treebank], *, release_filter: bool
) -> dict[str, NDArray[np.bool_]]:
    """Report the sentences that synthesis leaves out, and return those that it keeps."""
    kept, left_out = {}, dict[str, int]()
    for code, treebank in substrates.items():
        keep, reasons = usable_sentences(treebank, release_filter=release_filter)
        if not keep.any():
            raise TyposcopeError(
                f"No sentence of {code} can be reordered: each has {' or '.join(reasons)}. Leave "
                f"this treebank out{', or turn the release filter off' * release_filter}."
            )
        kept[code] = keep
        for reason, count in reasons.items():
            left_out[reason] = left_out.get(reason, 0) + count
    if left_out:
        total = sum(treebank.sentences for treebank in substrates.values())
        details = ", ".join(f"{count:,} with {reason}" for reason, count in left_out.items())
        logger.info("Of %s sentences, synthesis leaves out %s.", f"{total:,}", details)
    return kept
