"""The public data sets that typoscope knows, and the folder in which they are kept."""

import os
from dataclasses import dataclass

from platformdirs import user_cache_path

from typoscope.core.errors import TyposcopeError, listing
from typoscope.formats.storage import Address, Location

INCOMPLETE = ".incomplete"  # marks a data set that is still being copied to an object store
_LINDAT = "https://lindat.mff.cuni.cz/repository/server/api/core/bitstreams/handle"


@dataclass(frozen=True)
class DataSet:
    name: str  # also its folder's name
    title: str
    version: str
    licence: str
    source: str  # an archive with one top folder, or a page if `downloadable` is false
    contents: str  # what its folder holds, for someone who supplies it by hand
    checksum: str | None = None  # `algorithm:digest`, where one has been published
    keep: tuple[str, ...] = ()  # the paths under the top folder to unpack; all if empty
    into: str = "."  # where they go within its folder
    downloadable: bool = True


def _github(repository: str, revision: str) -> str:
    return f"https://github.com/{repository}/archive/{revision}.tar.gz"


CATALOGUE = {
    data_set.name: data_set
    for data_set in (
        DataSet(
            name="ud-1.2",
            title="Universal Dependencies",
            version="1.2",
            licence="by treebank; some are non-commercial",
            source=f"{_LINDAT}/11234/1-1548/ud-treebanks-v1.2.tgz",
            contents="UD_English/en-ud-train.conllu",
        ),
        DataSet(
            name="ud-2",
            title="Universal Dependencies",
            version="2.15",
            licence="by treebank; some are non-commercial",
            source=f"{_LINDAT}/11234/1-5787/ud-treebanks-v2.15.tgz",
            contents="UD_English-EWT/en_ewt-ud-train.conllu",
            checksum="md5:1ebca6a1cf594ea689c1687a56fbb9d4",  # from a third party, not from UD
        ),
        DataSet(
            name="gd-orderings",
            title="Galactic Dependencies ordering models",
            version="1.0",
            licence="as the UD 1.2 treebank of each; tools GPL-3.0-or-later",
            source=_github("gdtreebank/gdtreebank", "d83bbaa92fc0"),
            contents="models/GD_English/en@N.orm",
            keep=("models", "LICENSE.txt"),
        ),
        DataSet(
            name="wals",
            title="World Atlas of Language Structures",
            version="2020.4",
            licence="CC BY 4.0",
            source=_github("cldf-datasets/wals", "v2020.4"),
            contents="cldf/values.csv",
            keep=("cldf", "LICENSE"),
        ),
        DataSet(
            name="grambank",
            title="Grambank",
            version="1.0.3",
            licence="CC BY 4.0",
            source=_github("grambank/grambank", "v1.0.3"),
            contents="cldf/values.csv",
            keep=("cldf", "LICENSE"),
        ),
        DataSet(
            name="glottolog",
            title="Glottolog",
            version="5.1",
            licence="CC BY 4.0",
            source=_github("glottolog/glottolog-cldf", "v5.1"),
            contents="cldf/classification.nex",
            keep=("cldf/languages.csv", "cldf/classification.nex", "LICENSE"),
        ),
        DataSet(
            name="asjp",
            title="ASJP word lists",
            version="17",
            licence="CC BY 4.0",
            source=_github("lexibank/asjp", "v17"),
            contents="cldf/forms.csv",
            keep=("cldf", "LICENSE", "CONTRIBUTORS.md"),
        ),
        DataSet(
            name="wikipron",
            title="WikiPron pronunciations",
            version="185dfcf514fe",
            licence="CC BY-SA, as Wiktionary",
            source=_github("CUNY-CL/wikipron", "185dfcf514fe"),
            contents="data/scrape/tsv/deu_latn_broad.tsv",
            keep=("data/scrape/tsv", "LICENSE.txt"),
        ),
        DataSet(
            name="sigmorphon2017",
            title="CoNLL-SIGMORPHON inflections",
            version="2017",
            licence="by language; mostly CC BY-SA 3.0",
            source=_github("sigmorphon/conll2017", "519bb1677a7c"),
            contents="all/task1/german-train-high",
            keep=("all/task1", "answers/task1", "LICENSE.md"),
        ),
        DataSet(
            name="udhr",
            title="Universal Declaration of Human Rights",
            version="f93dd614154c",
            licence="none stated; published as part of the commons",
            source=_github("eric-muller/udhr", "f93dd614154c"),
            contents="data/udhr/udhr_eng.xml",
            keep=("data/udhr", "LICENSE.md"),
        ),
        DataSet(
            name="sib-200",
            title="SIB-200 parallel sentences",
            version="593cea885199",
            licence="CC BY-SA 4.0, as FLORES-200",
            source=_github("dadelani/sib-200", "593cea885199"),
            contents="data/annotated/eng_Latn/train.tsv",
            keep=("data/annotated", "LICENSE"),
        ),
        DataSet(
            name="bible-corpus",
            title="The Bible in 100 languages",
            version="44e5fca1bfb3",
            licence="declared CC0; the rights of single translations are not verified",
            source=_github("christos-c/bible-corpus", "44e5fca1bfb3"),
            contents="bibles/English-WEB.xml",
            keep=("bibles", "metadata.csv", "LICENSE"),
        ),
        DataSet(
            name="vectors",
            title="Östling's language vectors",
            version="24e806e0fc95",
            licence="GPL-3.0, as their repository",
            source=_github("robertostling/parallel-text-typology", "24e806e0fc95"),
            contents="ostling/language-vectors/ostling2017_l1.lang",
            keep=("language-vectors", "LICENSE"),
            into="ostling",
        ),
        DataSet(
            name="sigtyp2020",
            title="SIGTYP 2020 shared task",
            version="b585e4954b84",
            licence="see its LICENSE.md; the values are WALS's",
            source=_github("sigtyp/ST2020", "b585e4954b84"),
            contents="data/test_blinded.csv",
            keep=("data", "LICENSE.md"),
        ),
        DataSet(
            name="langrank",
            title="LangRank's results of transfer",
            version="6e1df730a6a9",
            licence="none stated",
            source=_github("Masonshipton25/URIELPlus-LangRank", "6e1df730a6a9"),
            contents="experiment_csvs/URIEL/dep.csv",
            keep=("experiment_csvs/URIEL/dep.csv", "experiment_csvs/URIEL/pos.csv"),
        ),
        DataSet(
            name="xpos",
            title="XLM-R's results of transfer in tagging",
            version="4edb3a9163a6",
            licence="none stated",
            source=_github("wietsedv/xpos", "4edb3a9163a6"),
            contents="results/udpos-ft-10000.csv",
            keep=("results/udpos-ft-10000.csv",),
        ),
        DataSet(
            name="gd",
            title="Galactic Dependencies treebanks (700 GB; no job needs them)",
            version="1.0",
            licence="as the UD 1.2 treebank of each",
            source="https://doi.org/10.7910/DVN/8ZT5KF",
            contents="GD_English/en~fr@N~hi@V/en~fr@N~hi@V-gd-train.conllu",
            downloadable=False,
        ),
    )
}


def data_set(name: str) -> DataSet:
    if name not in CATALOGUE:
        raise TyposcopeError(
            f"No data set is named {name!r}. Choose from {listing(CATALOGUE, most=30)}."
        )
    return CATALOGUE[name]


def data_folder(folder: "Address | None" = None) -> Location:
    """The given folder, or else TYPOSCOPE_DATA, or else the user's cache folder."""
    return Location.of(
        folder or os.environ.get("TYPOSCOPE_DATA") or user_cache_path("typoscope") / "data"
    )


def is_present(name: str, *, data: "Address | None" = None) -> bool:
    folder = data_folder(data) / name
    return bool(folder.files(recursive=True)) and not (folder / INCOMPLETE).exists()
