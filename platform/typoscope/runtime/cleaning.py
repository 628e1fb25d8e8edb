"""A workspace's size, and the removal of what no recorded run needs."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import nullcontext, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from pyarrow import fs

from typoscope.core.errors import TyposcopeError
from typoscope.core.results import Record, Result
from typoscope.formats.storage import Address, Location
from typoscope.runtime import usage
from typoscope.runtime.connection import explaining
from typoscope.runtime.interrupts import uninterrupted
from typoscope.runtime.lease import lease
from typoscope.runtime.needs import RecordedRuns
from typoscope.runtime.usage import PIECE, Usage
from typoscope.runtime.workspace import ANOTHER_WORKSPACE, PARTS, Workspace

OTHER = "other"

# The files that jobs store in a piece of work. One that holds any other is left whole.
_STORED = re.compile(
    r"""(fit|history|model|trial|search-[0-9a-f]+)\.json | model-address\.txt | MODEL_CARD\.md
    | (weights|checkpoint-\d+)\.safetensors | [^@]+@[NV]\.orm | shard-[0-9a-f]+\.(parquet|spare)
    | (predictions-[a-z-]+|fold-\d+|test-[0-9a-f]+|step-\d+|outputs|tallies|atlas)\.parquet
    | \.[0-9a-f]{32}\.part""",
    re.VERBOSE,
)
# Tune's state is never restored, and only version 0.1.0 read the marks of stopped trials.
_LEFT_BY_TUNE = re.compile(r"tune/state/[0-9a-f]{12}(?=/)|tune/stopped/[0-9a-f]{24}$")
_USAGE = re.compile(rf"{usage.FOLDER}/([0-9a-f]{{32}})\.json")
_LINK = -1  # in place of a size


@dataclass(frozen=True)
class WorkspacePart:
    """A folder or file at the top of a workspace. Sizes are in bytes."""

    name: str
    holds: str
    size: int
    unneeded: int


@dataclass(frozen=True, repr=False)
class Cleaning(Result):
    """A workspace as it was found."""

    workspace: str
    parts: list[WorkspacePart]
    unneeded: list[str]  # the paths within it that no recorded run needs
    removed: bool

    def records(self) -> list[Record]:
        return [asdict(part) for part in self.parts]

    def _summary(self) -> str:
        size = sum(part.size for part in self.parts) / 1e6
        unneeded = sum(part.unneeded for part in self.parts) / 1e6
        fate = "removed" if self.removed else "unneeded"
        return f"of {self.workspace}: {size:,.1f} MB, {unneeded:,.1f} MB {fate}"


def clean(*, workspace: "Address | None" = None, remove: bool = False) -> Cleaning:
    """Measure each part of a workspace, and find what no recorded run needs.

    That is stored work which only deleted runs or other versions of typoscope used, and the files
    of deleted runs. Nothing goes unless `remove` is true, which is refused while a job is running.
    """
    place = Workspace.at(workspace)
    if not (place / "identity.txt").exists():
        raise TyposcopeError(f"{place.root} is not a workspace. {ANOTHER_WORKSPACE}.")
    place.require_runs()
    with (
        lease(place.root, "the command clean") if remove else nullcontext(),
        explaining(place.tracking_uri, "Nothing more was removed."),
    ):
        sizes, runs = dict(_sizes(place.root)), RecordedRuns(place)
        stored = _unneeded_work(place, sizes, runs.live())
        purgeable = runs.purgeable()
        of_runs = _files_in(place.root, purgeable.values(), sizes)
        if remove:
            for path, files in stored.items():
                _remove(place.root, path, files)
            runs.purge(sorted(purgeable))
    unneeded = stored | of_runs
    return Cleaning(str(place.root), _parts(sizes, unneeded), sorted(unneeded), remove)


def _unneeded_work(
    workspace: Workspace, paths: Mapping[str, int], live: Collection[str]
) -> dict[str, list[str]]:
    """The files of each piece that can go."""
    found, needed, ours = defaultdict(list), set[str](), Usage.empty(workspace)
    for path in paths:
        if piece := PIECE.match(path) or _LEFT_BY_TUNE.match(path):
            found[piece[0]].append(path)
    for path in paths:
        if launch := _USAGE.fullmatch(path):
            used = Usage.read(workspace / path)
            is_deleted = used.tracking == ours.tracking and launch[1] not in live
            if used.code == ours.code and not is_deleted:
                needed.update(used.pieces)
            else:
                found[path].append(path)

    def is_ours(path: str) -> bool:
        known = not PIECE.match(path) or _STORED.fullmatch(path.rpartition("/")[2])
        return bool(known) and paths[path] != _LINK

    return {
        piece: files
        for piece, files in found.items()
        if piece not in needed and all(map(is_ours, files))
    }


@uninterrupted()
def _remove(root: Location, path: str, files: Collection[str]) -> None:
    # The files that mark work as done go first, so that a kill leaves it merely unfinished.
    for file in sorted(files, key=lambda file: (file.endswith(".json"), file), reverse=True):
        (root / file).delete()
    if (root / path).is_folder():
        (root / path).delete_folder()


def _files_in(
    root: Location, folders: Collection[Path], paths: Collection[str]
) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {Location.of(folder).relative_to(root): [] for folder in folders}
    for path in paths:
        if (folder := "/".join(path.split("/")[:4])) in found:  # artifacts/JOB/RUN/artifacts
            found[folder].append(path)
    return found


def _parts(sizes: Mapping[str, int], unneeded: Mapping[str, list[str]]) -> list[WorkspacePart]:
    def totals(paths: Collection[str]) -> Counter[str]:
        counted = Counter[str]()
        for path in paths:
            top = path.partition("/")[0]
            counted[top if top in PARTS else OTHER] += max(sizes[path], 0)
        return counted

    whole, spare = totals(sizes), totals([file for files in unneeded.values() for file in files])
    parts = {**PARTS, OTHER: "small records, and any files of your own"}
    return [
        WorkspacePart(name, holds, whole[name], spare[name])
        for name, holds in parts.items()
        if whole[name]
    ]


def _sizes(root: Location) -> Iterator[tuple[str, int]]:
    """Every file, hidden ones too, by its path in the workspace. No link is followed."""
    if not root.is_local:
        filesystem, base = root.resolve()
        found = filesystem.get_file_info(fs.FileSelector(base, recursive=True))
        yield from ((info.path[len(base) + 1 :], info.size) for info in found if info.is_file)
        return
    pending = [""]
    while pending:
        folder = pending.pop()
        # A running job may delete what is being listed.
        with suppress(FileNotFoundError), os.scandir((root / folder).address) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    pending.append(f"{folder}{entry.name}/")
                else:
                    yield folder + entry.name, _LINK if entry.is_symlink() else entry.stat().st_size
