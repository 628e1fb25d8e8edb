"""Find treebanks in a folder laid out as a UD or GD release, and the files of each."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.tags import ud_version
from typoscope.formats.storage import Address, Location

Kind = Literal["real", "synthetic"]
Split = Literal["all", "train"]

_RELEASE_NAME = re.compile(r"(?P<code>.+?)-(?P<release>ud|gd)-(?P<part>[^-]+)(-.*)?")
_SUFFIXES = (".conllu", ".conllup", ".cupt", ".conllx", ".conll")  # in order of preference
TAGGED_SUFFIXES = (".txt", ".tsv", ".csv", ".vert", ".vrt")  # of tagged text in other forms


@dataclass(frozen=True)
class TreebankFiles:
    kind: Kind  # GD's files are synthetic
    code: str
    files: tuple[Location, ...]

    @property
    def language(self) -> str:
        """The name in a UD release's folder, such as `Old Irish`, or else the code."""
        match = re.fullmatch(r"UD_([^-]+)(?:-(Bokmaal|Nynorsk)|-.*)?", self.files[0].parent.name)
        return " ".join(filter(None, match.groups())).replace("_", " ") if match else self.code


def find_treebanks(folder: Address, *, split: Split = "all") -> list[TreebankFiles]:
    """The treebanks under a folder, sorted by kind and code.

    `<code>-ud-<part>.conllu` and `<code>-gd-<part>.conllu` are grouped by code; any other CoNLL-U
    file is a treebank named after itself. The split `train` takes a treebank's train files, or
    all its files if it has none.
    """
    groups: dict[tuple[Kind, str], list[Location]] = defaultdict(list)
    training = set()
    for file in _conllu_files(Location.of(folder)):
        match = _RELEASE_NAME.fullmatch(_stem(file))
        kind: Kind = "synthetic" if match and match["release"] == "gd" else "real"
        groups[kind, match["code"] if match else _stem(file)].append(file)
        if match and match["part"] == "train":
            training.add(file)
    treebanks = []
    for (kind, code), files in sorted(groups.items()):
        if len(places := sorted({file.parent for file in files})) > 1:
            raise TyposcopeError(
                f"Two treebanks are named {code!r}, in {listing(places)}. Give a folder with only "
                "one of them, or name each one's files <code>-ud-<part>.conllu with its own code."
            )
        if split == "train":
            files = [file for file in files if file in training] or files
        treebanks.append(TreebankFiles(kind, code, tuple(files)))
    return treebanks


def find_corpora(
    corpus: Address, *, other_suffixes: tuple[str, ...] = ()
) -> dict[str, tuple[Address, ...]]:
    """The files of a file, a folder or `-`, by corpus name.

    A folder is one corpus, unless it holds several treebanks of a release. Outside a release, files
    with the `other_suffixes` count too, unless they share a CoNLL-U file's name.
    """
    location = Location.of(corpus)
    if str(corpus) == "-" or not location.is_folder():
        return {str(corpus): (corpus,)}
    names = {file: file.plain_name.lower() for file in location.files(recursive=True)}
    stems = {_stem(file) for file, name in names.items() if name.endswith(_SUFFIXES)}
    others = tuple(
        file
        for file, name in names.items()
        if name.endswith(other_suffixes)
        and not name.startswith(("readme", "licen"))
        and _stem(file) not in stems
    )
    files = _conllu_files(location) if stems or not others else []
    matches = (_RELEASE_NAME.fullmatch(_stem(file)) for file in files)
    if len(released := {match.group("code", "release") for match in matches if match}) < 2:
        return {str(corpus): tuple(files) if released else (*files, *others)}
    corpora: dict[str, tuple[Address, ...]] = {}
    for found in find_treebanks(location):
        name = f"{found.code} ({found.kind})" if found.code in corpora else found.code
        corpora[name] = found.files
    return corpora


def require_one_ud_version(relations: Mapping[str, Iterable[str]]) -> None:
    """Refuse a mix of UD v1 and v2. `relations` holds the labels of each named source."""
    sources = defaultdict(list)
    for name, labels in relations.items():
        sources[ud_version(labels)].append(name)
    if sources[1] and sources[2]:
        raise TyposcopeError(
            f"UD v1 ({listing(sources[1], most=3)}) and UD v2 ({listing(sources[2], most=3)}) "
            "cannot share an experiment: dobj/obj and nmod/obl do not line up. Use one version."
        )


def _stem(file: Location) -> str:
    return posixpath.splitext(file.plain_name)[0]


def _conllu_files(folder: Location) -> list[Location]:
    if not folder.is_folder():
        problem = "not a folder" if folder.exists() else "no such folder"
        raise TyposcopeError(f"{folder}: {problem}. Give a folder that holds CoNLL-U files.")
    # UD's repositories keep working copies of their data in not-to-release/.
    files = [
        file
        for file in folder.files(recursive=True)
        if "/not-to-release/" not in file.address[len(folder.address) - 1 :]
    ]
    # A file beside its own compressed or CoNLL-X copy counts once.
    chosen: dict[tuple[Location, str], Location] = {}
    for suffix in _SUFFIXES:
        for file in files:
            if file.plain_name.lower().endswith(suffix):
                chosen.setdefault((file.parent, _stem(file)), file)
    if not chosen:
        raise TyposcopeError(
            f"{folder}: no CoNLL-U files. Give a folder with files named like en-ud-train.conllu."
        )
    return sorted(chosen.values(), key=lambda file: (file.parent, _stem(file)))
