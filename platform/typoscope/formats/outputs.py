"""The rule for every writer: never replace an input, nor anything that typoscope did not write.

A command runs under `noting_inputs`, which counts every file that it opens as an input. It names
each output as an `OutputFile` or an `OutputFolder`, checks it before the long work, and writes
through it, which checks again.
"""

import hashlib
import json
import os
import posixpath
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from typoscope.core.errors import TyposcopeError
from typoscope.formats.storage import Location, files_read

RECORD, FORMAT = ".typoscope-outputs.json", "typoscope-outputs/1"
_MAX_RECOGNISED_BYTES = 2**28

Digests = dict[str, list[str]]  # the contents that typoscope may have left under each name


@contextmanager
def noting_inputs() -> Iterator[None]:
    """Wraps a command that writes. One that it calls adds to the same inputs."""
    outer = files_read.get()
    with _noting(set() if outer is None else outer):
        yield


@contextmanager
def _noting(inputs: set[Location] | None) -> Iterator[None]:
    token = files_read.set(inputs)
    try:
        yield
    finally:
        files_read.reset(token)


@dataclass(frozen=True)
class OutputFile:
    """A file that the user names. It may replace an empty file, or an output of the same kind."""

    file: Location
    kind: str  # for messages, such as "a plot"
    recognise: Callable[[bytes], bool]

    def check(self) -> None:
        remedy, target = "Name another file", _real(self.file)
        _require_writable(target.parent)
        if source := _Inputs().same_as(target):
            raise _is_input(self.file, source, remedy)
        if self.file.exists() or target.exists():
            with _noting(None):
                content = content_of(target)
            if content is None or (content and not self.recognise(content)):
                raise TyposcopeError(
                    f"{self.file} exists, and is not {self.kind} that typoscope wrote. {remedy}, "
                    "or move this one away."
                )

    def write(self, content: bytes) -> None:
        self.check()
        _real(self.file).write(content)


@dataclass(frozen=True)
class OutputFolder:
    """A folder that may also hold the user's files. A hidden record tells typoscope's from hers."""

    folder: Location
    names: Collection[str]  # of the files that the command may write
    recognise: Callable[[Location], Iterable[str]] = lambda _: ()  # ours, if none is on record
    remedy: str = "Name another folder (--out)"
    subfolders: Collection[str] = ()  # for files whose names only the work will tell

    def check(self) -> None:
        with _noting(None):
            recorded = _read_record(_real(self.folder))
        self._checked([*self.names, *self._in_subfolders(recorded)])

    def write(self, files: Mapping[str, bytes | Location], outdated: Collection[str] = ()) -> None:
        """Write or copy the files in order, and delete those of `outdated` that are not among them.

        Outdated files belong together, so all of them stay if one is an input or is the user's.
        What an earlier write left in the `subfolders` goes too, if it is still as it was written.
        """
        folder, digests = _real(self.folder), self._checked(files)
        stale = [name for name in outdated if name not in files and _is_taken(folder / name)]
        inputs = _Inputs()

        def may_go(name: str) -> bool:
            return _is_ours(folder / name, digests.get(name)) and not inputs.same_as(folder / name)

        with _noting(None):
            if not all(map(may_go, stale)):
                stale = []
            stale += filter(may_go, self._in_subfolders(digests.keys() - files.keys()))
            written = {name: [_digest(content)] for name, content in files.items()}
            # Until all is written the record allows both versions, so a kill disowns no file.
            either = {name: sorted({*digests.get(name, ()), *new}) for name, new in written.items()}
            _write_record(folder, digests | either)
            for name in stale:
                (folder / name).delete()
                del digests[name]
            for name, content in files.items():
                (folder / name).write(content if isinstance(content, bytes) else _bytes(content))
            _write_record(folder, digests | written)

    def _in_subfolders(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if posixpath.dirname(name) in self.subfolders]

    def _checked(self, names: Iterable[str]) -> Digests:
        folder, inputs = _real(self.folder), _Inputs()
        for name in names:
            _require_writable((folder / name).parent)
            if source := inputs.same_as(folder / name):
                raise _is_input(self.folder / name, source, self.remedy)
        with _noting(None):
            digests = _read_record(folder)
            if digests.keys().isdisjoint(self.names):
                digests |= {name: [_digest(folder / name)] for name in self.recognise(folder)}
            for name in names:
                if _is_taken(folder / name) and not _is_ours(folder / name, digests.get(name)):
                    raise not_ours(self.folder / name, self.remedy)
        return digests


def not_ours(file: Location, remedy: str) -> TyposcopeError:
    return TyposcopeError(
        f"{file} is in the way: typoscope did not write it, or it has been changed since. "
        f"{remedy}, or move it away."
    )


def content_of(file: Location) -> bytes | None:
    """What a file is recognised by. None if it is missing, no plain file, or unlike any in size."""
    return _bytes(file) if _is_file(file) and file.stamp()[0] <= _MAX_RECOGNISED_BYTES else None


def files_under(folder: Location) -> dict[str, bytes | Location]:
    """A draft's files, for `OutputFolder.write`."""
    return {file.relative_to(folder): file for file in folder.files(recursive=True)}


class _Inputs:
    """The files that the command has read so far."""

    def __init__(self) -> None:
        if (noted := files_read.get()) is None:
            raise RuntimeError("A command that writes must run under noting_inputs().")
        self._files = {_identity(file): file for file in sorted(noted)}

    def same_as(self, file: Location) -> Location | None:
        return self._files.get(_identity(file))


def _is_input(file: Location, source: Location, remedy: str) -> TyposcopeError:
    alias = "" if source == file.absolute() else f" (as {source})"
    return TyposcopeError(
        f"{file} is a corpus or other input{alias}, and would be replaced. {remedy}."
    )


def _identity(file: Location) -> object:
    """The same for every spelling of a file's path, and every link to it."""
    if (real := _real(file)).is_local:
        with suppress(OSError):
            status = Path(real.address).stat()
            return status.st_dev, status.st_ino
    return real


def _real(place: Location) -> Location:
    """Where a write would land: new/../old is old, even before the folder new is made."""
    scheme, _, path = place.address.rpartition("://")
    if scheme in ("", "file"):
        return Location(os.path.realpath(path))
    return Location(f"{scheme}://{posixpath.normpath(path)}")


def _require_writable(folder: Location) -> None:
    if not folder.is_local:
        return
    while not folder.exists():
        folder = folder.parent
    if not folder.is_folder():
        raise TyposcopeError(f"{folder} is a file, where a folder is needed. Name another place.")
    if not os.access(folder.address, os.W_OK):
        raise TyposcopeError(f"{folder}: cannot write in this folder. Name another place.")


def _is_link(file: Location) -> bool:
    return file.is_local and Path(file.address).is_symlink()


def _is_taken(file: Location) -> bool:
    return _is_link(file) or file.exists()


def _is_file(file: Location) -> bool:
    return Path(file.address).is_file() if file.is_local else file.exists() and not file.is_folder()


def _is_ours(file: Location, digests: list[str] | None) -> bool:
    return (
        digests is not None and not _is_link(file) and _is_file(file) and _digest(file) in digests
    )


def _bytes(file: Location) -> bytes:
    with file.open(decompressed=False) as stream:
        return stream.read()


def _digest(content: bytes | Location) -> str:
    return hashlib.sha256(content if isinstance(content, bytes) else _bytes(content)).hexdigest()


def _read_record(folder: Location) -> Digests:
    file = folder / RECORD
    if not file.exists() or (content := content_of(file)) == b"":  # as after a power cut
        return {}
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        if (record := json.loads(content or b""))["format"] == FORMAT:
            return {name: list(digests) for name, digests in record["sha256"].items()}
    raise TyposcopeError(
        f"{file} is no record in the format {FORMAT}. Upgrade typoscope if a newer version wrote "
        "it, or else delete it."
    )


def _write_record(folder: Location, digests: Digests) -> None:
    record = {"format": FORMAT, "sha256": digests}
    (folder / RECORD).write(json.dumps(record, indent=1, sort_keys=True).encode() + b"\n")
