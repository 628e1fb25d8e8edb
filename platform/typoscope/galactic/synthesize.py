"""One synthetic treebank, as CoNLL-U."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from typoscope.core.corpus import Treebank
from typoscope.core.results import Record, Result
from typoscope.datasets.download import folder_or_data_set
from typoscope.formats.conllu_writer import sentence_tokens, write_sentences
from typoscope.formats.storage import Address
from typoscope.formats.tagged.conllu import read_treebank_with_lines
from typoscope.formats.treebanks import Split
from typoscope.galactic.names import Language
from typoscope.galactic.sources import (
    Treebanks,
    check_substrates,
    choose_real,
    filter_setting,
    find_sources,
    needed_orderings,
    read_matching_orderings,
    read_treebanks,
)
from typoscope.galactic.substrate import Substrate


class SyntheticTreebank(Result):
    """Iterating gives each sentence as CoNLL-U, afresh each time. `to_frame()` has a row a word."""

    def __init__(self, name: str, trees: Treebank, lines: Sequence[str]) -> None:
        self.name, self._trees, self._lines = name, trees, lines
        self._unread = iter(self)

    def __iter__(self) -> Iterator[str]:
        return write_sentences(self._trees, self._lines, name=self.name)

    def __next__(self) -> str:
        return next(self._unread)

    def __len__(self) -> int:
        return self._trees.sentences

    def records(self) -> list[Record]:
        sentences = enumerate(sentence_tokens(self._trees, self._lines), start=1)
        return [{"sentence_id": number, **word} for number, words in sentences for word in words]

    def _summary(self) -> str:
        return f"{self.name}: {len(self):,} sentences, {self._trees.words:,} words"


def synthesize(
    name: str,
    *,
    treebanks: Treebanks,
    split: Split = "all",
    orderings: "Address | None" = None,
    release_filter: bool | None = None,
    seed: int = 0,
    data: "Address | None" = None,
) -> SyntheticTreebank:
    """Reorder one language's trees as other languages would: the same draw that `featurize` makes.

    Args:
        name: Such as `en~fr@N~hi@V`: English trees, with the dependents of nouns ordered as in
            French and those of verbs as in Hindi.
        treebanks: A folder of treebanks, the name of a data set, or a dict from each code to its
            trees in any form that `measure` takes.
        split: `all` of a treebank's files, or only those for training (`train`).
        orderings: A folder or data set of ordering models. By default they are fitted.
        release_filter: Whether to leave out the sentences that the Galactic Dependencies release
            does. By default they are left out if `orderings` is given.
        seed: Of the random draw.
        data: The folder of data sets. By default TYPOSCOPE_DATA, or else the user's cache.
    """
    language = Language.parse(name)
    found, source = find_sources(treebanks, split, data)
    orderings = None if orderings is None else folder_or_data_set(orderings, data)
    release_filter = filter_setting(release_filter, orderings)
    (files,) = choose_real(found, [language.substrate], source)
    real, lines = read_treebank_with_lines(*files.files)
    (keep,) = check_substrates({language.substrate: real}, release_filter=release_filter).values()
    keys = needed_orderings([language])
    if orderings is not None:
        models = read_matching_orderings(orderings, keys, {language.substrate: real})
    else:
        from typoscope.galactic.fitting import fit_ordering

        others = choose_real(found, language.sources - {language.substrate}, source)
        sources = read_treebanks(others, {language.substrate: real})
        with ThreadPoolExecutor() as pool:
            fitted = pool.map(lambda key: fit_ordering(sources[key[0]], key[1]), keys)
            models = dict(zip(keys, fitted, strict=True))
    substrate = Substrate(real.select(keep))
    (positions,) = substrate.positions([language], models, seed=seed)
    source_words = np.flatnonzero(np.repeat(keep, real.lengths))[np.argsort(positions)]
    moved_lines = [lines[word] for word in source_words]
    return SyntheticTreebank(name, substrate.treebank.reorder(positions), moved_lines)
