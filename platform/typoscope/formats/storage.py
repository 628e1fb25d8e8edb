"""One interface to files, whether on a local disk or behind an address such as `s3://`.

`write`, `move` and `delete` ask no questions, and are for typoscope's own places: drafts, caches
and folders named by a hash. What goes where a user says goes through `outputs`.
"""

import bz2
import gzip
import io
import lzma
import os
import posixpath
import re
import shutil
import stat
import uuid
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self, TypeAlias, TypeGuard

from pyarrow import fs

from typoscope.core.errors import TyposcopeError, cause_of

_DECOMPRESSORS: dict[str, Callable[[BinaryIO], Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
NOT_TEXT = (
    "not UTF-8 text. It may be in UTF-16 or another encoding, or a binary file such as .xlsx, .npy "
    "or .zip. Save it as text, in UTF-8."
)
_S3_SECONDS = 30  # A small server can be silent for longer than Arrow's 3 s as it starts.

Address: TypeAlias = "str | os.PathLike[str] | Location"

# While a command runs, the files that it has opened.
files_read: ContextVar["set[Location] | None"] = ContextVar("files_read", default=None)
_observers: list[Callable[["Location", str], None]] = []


@contextmanager
def observing(observer: Callable[["Location", str], None]) -> Iterator[None]:
    """Tell it of each place before any thread's `read` or `list` of it, and after a `change`."""
    _observers.append(observer)
    try:
        yield
    finally:
        _observers.remove(observer)


def _notify(place: "Location", how: str) -> None:
    for observer in tuple(_observers):
        observer(place, how)


def legible(text: str) -> str:
    r"""The text, with the bytes of a file name that are not UTF-8 written out, as in caf\xe9."""
    return text.encode(errors="surrogateescape").decode(errors="backslashreplace")


class _Info(NamedTuple):
    exists: bool = False
    is_folder: bool = False
    size: int = 0
    mtime_ns: int = 0


@dataclass(frozen=True, order=True)
class Location:
    """A file or folder. It keeps the address as the user gave it, for messages."""

    address: str

    @classmethod
    def of(cls, address: Address) -> "Location":
        if isinstance(address, MemoryFile):
            return address
        if not is_address(address):
            raise TyposcopeError(
                f"Expected a path, not a {type(address).__name__}. Save it to a file first."
            )
        return cls(str(address) if "://" in str(address) else str(Path(str(address)).expanduser()))

    def __str__(self) -> str:
        return self.address

    def __fspath__(self) -> str:
        """So that `open` and pandas take the folders that `fetch` returns, and their files."""
        return self.address

    def __truediv__(self, name: str) -> Self:
        return type(self)(posixpath.join(self.address, name))

    @property
    def is_local(self) -> bool:
        return "://" not in self.address

    @property
    def name(self) -> str:
        return posixpath.basename(self.address.rstrip("/"))

    @property
    def plain_name(self) -> str:
        """The name as legible text, without a compression suffix."""
        stem, suffix = posixpath.splitext(self.name)
        return legible(stem if suffix.lower() in _DECOMPRESSORS else self.name)

    @property
    def parent(self) -> Self:
        return type(self)(posixpath.dirname(self.address.rstrip("/")) or ".")

    def relative_to(self, folder: "Location") -> str:
        return self.address.removeprefix(folder.address).lstrip("/")

    def absolute(self) -> Self:
        """The same place, named so that a process in another folder finds it."""
        return type(self)(str(Path(self.address).absolute())) if self.is_local else self

    def resolve(self) -> tuple[fs.FileSystem, str]:
        """The Arrow filesystem, and the path within it. Arrow takes only names in UTF-8."""
        if legible(self.address) != self.address:
            raise TyposcopeError(f"{legible(self.address)}: the name is not UTF-8. Give another.")
        if self.is_local:
            return fs.LocalFileSystem(), self.absolute().address
        scheme, _, path = self.address.partition("://")
        host = path.partition("/")[0]
        return _filesystem(f"{scheme}://{host}/"), path.rstrip("/")

    def _info(self) -> _Info:
        with self._explaining("read"):
            if self.is_local:
                with suppress(FileNotFoundError, NotADirectoryError):
                    status = Path(self.address).stat()
                    is_folder = stat.S_ISDIR(status.st_mode)
                    return _Info(True, is_folder, status.st_size, status.st_mtime_ns)
                return _Info()
            filesystem, path = self.resolve()
            info = filesystem.get_file_info(path)
        exists, is_folder = info.type != fs.FileType.NotFound, info.type == fs.FileType.Directory
        return _Info(exists, is_folder, info.size or 0, info.mtime_ns or 0)

    def exists(self) -> bool:
        return self._info().exists

    def is_folder(self) -> bool:
        return self._info().is_folder

    def stamp(self) -> tuple[int, int]:
        """Size and modification time: a cheap sign of whether the file has changed."""
        info = self._info()
        return info.size, info.mtime_ns

    def files(self, *, recursive: bool = False) -> list[Self]:
        """The files in this folder, sorted, hidden ones aside. A missing folder has none."""
        with self._explaining("list"):
            if self.is_local:
                return sorted(self / name for name in _local_names(Path(self.address), recursive))
            filesystem, path = self.resolve()
            selector = fs.FileSelector(path, recursive=recursive, allow_not_found=True)
            found = filesystem.get_file_info(selector)
        names = (info.path[len(path) :].lstrip("/") for info in found if info.is_file)
        return sorted(self / name for name in names if "/." not in f"/{name}")

    def find(self, name: str) -> Self:
        """The file with this name in this folder, compressed or not."""
        for file in (self / (name + suffix) for suffix in ("", *_DECOMPRESSORS)):
            if file.exists():
                return file
        raise TyposcopeError(
            f"{self}: {name} is missing. Check the folder, or fetch the data again."
        )

    def read_text(self, *, limit: int, most_lines: int | None = None) -> str:
        content = self.read(limit=limit)
        if most_lines and max(map(content.count, b"\n\r")) > most_lines:
            raise TyposcopeError(f"{self}: over the limit of {most_lines:,} lines for its kind.")
        try:
            return content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = 1 + content.count(b"\n", 0, error.start)
            raise TyposcopeError(f"{self}:{line}: {NOT_TEXT}") from error

    def read_lines(self, *, limit: int, most_lines: int | None = None) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, with their numbers."""
        lines = re.finditer(
            r"([^\r\n]*)(?:\r\n?|\n|$)", self.read_text(limit=limit, most_lines=most_lines)
        )
        return ((number, line[1]) for number, line in enumerate(lines, start=1) if line[1].strip())

    @contextmanager
    def open(self, *, decompressed: bool = True) -> Iterator[BinaryIO]:
        """Read the file, decompressed if its name ends in .gz, .xz or .bz2."""
        decompress = _DECOMPRESSORS.get(posixpath.splitext(self.name)[1].lower())
        if (noted := files_read.get()) is not None:
            noted.add(self.absolute())
        with self._explaining("read"), self._open() as stream:
            yield decompress(stream) if decompress and decompressed else stream

    def _open(self) -> BinaryIO:
        if self.is_local:
            return Path(self.address).open("rb")
        filesystem, path = self.resolve()
        return filesystem.open_input_file(path)

    def read(self, *, limit: int | None = None) -> bytes:
        """The file's decompressed content, refused if longer than `limit` bytes."""
        with self.open() as stream:
            content = stream.read() if limit is None else stream.read(limit + 1)
        if limit is not None and len(content) > limit:
            raise TyposcopeError(f"{self}: larger than the limit of {limit:,} bytes for its kind.")
        return content

    def write(self, content: bytes | memoryview) -> None:
        """Write the file whole or not at all, making its folder if need be."""
        with self._explaining("write"):
            if not self.is_local:
                # An object appears when its upload is closed, which Arrow does even to one that is
                # interrupted. Ctrl-C interrupts only the main thread.
                with ThreadPoolExecutor(1) as uploader:
                    return uploader.submit(self._put, content).result()
            self.parent.make_folder()
            draft = self.parent / f".{uuid.uuid4().hex}.part"
            try:
                Path(draft.address).write_bytes(content)
                Path(draft.address).replace(self.address)
            finally:
                draft.delete()

    def _put(self, content: bytes | memoryview) -> None:
        filesystem, path = self.resolve()
        with filesystem.open_output_stream(path, compression=None) as stream:
            stream.write(content)

    def make_folder(self) -> None:
        if self.is_local:  # Object stores have no folders to make.
            with self._explaining("make the folder"):
                Path(self.address).mkdir(parents=True, exist_ok=True)

    def move(self, target: "Location") -> None:
        target.parent.make_folder()
        with self._explaining("move"):
            if self.is_local:
                Path(self.address).replace(target.address)
            else:
                filesystem, path = self.resolve()
                filesystem.move(path, target.resolve()[1])

    def copy_files(self, target: "Location") -> None:
        """Copy everything under this folder into another, as it is."""
        for file in self.files(recursive=True):
            with file.open(decompressed=False) as stream:
                content = stream.read()
            (target / file.relative_to(self)).write(content)

    def delete(self) -> None:
        """Delete the file, if there is one."""
        with self._explaining("delete"), suppress(FileNotFoundError):
            if self.is_local:
                Path(self.address).unlink()
            else:
                filesystem, path = self.resolve()
                filesystem.delete_file(path)

    def delete_folder(self) -> None:
        with self._explaining("delete"), suppress(FileNotFoundError):
            if self.is_local:
                shutil.rmtree(self.address)
            else:
                filesystem, path = self.resolve()
                filesystem.delete_dir(path)

    @contextmanager
    def _explaining(self, action: str) -> Iterator[None]:
        if only_looks := action in ("read", "list"):
            _notify(self, action)
        try:
            yield
        except FileNotFoundError as error:
            raise TyposcopeError(f"{self}: no such file or folder. Check the path.") from error
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise TyposcopeError(f"{self}: cannot {action}: {cause_of(error)}") from error
        if not only_looks:
            _notify(self, "change")


@dataclass(frozen=True)
class MemoryFile(Location):
    """What a file would hold of an object, to be read as that file. Its address only names it."""

    content: bytes = field(repr=False)

    def _info(self) -> _Info:
        # It has no time of change, for which a checksum stands in.
        return _Info(exists=True, size=len(self.content), mtime_ns=zlib.crc32(self.content))

    def absolute(self) -> Self:
        return self

    @contextmanager
    def open(self, *, decompressed: bool = True) -> Iterator[BinaryIO]:
        yield io.BytesIO(self.content)


def is_address(value: object) -> TypeGuard[Address]:
    """Whether an argument names a place, and is not the data itself."""
    return isinstance(value, str | os.PathLike)


def _local_names(folder: Path, recursive: bool, above: tuple[Path, ...] = ()) -> Iterator[str]:
    """Links are followed, except back to a folder that is being listed."""
    if (real := Path(os.path.realpath(folder))) in above:
        return
    _notify(Location(str(folder)), "list")
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith("."):
                continue
            if entry.is_file():
                yield entry.name
            elif recursive and entry.is_dir():
                inner = _local_names(folder / entry.name, recursive, (*above, real))
                yield from (f"{entry.name}/{name}" for name in inner)


@lru_cache
def _filesystem(root: str) -> fs.FileSystem:
    try:
        if root.startswith("s3://") and (endpoint := os.environ.get("AWS_ENDPOINT_URL")):
            # Left to itself, the client asks Amazon for the bucket's region and for credentials.
            os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")
            region = os.environ.get("AWS_DEFAULT_REGION", "us-east-1")
            return fs.S3FileSystem(
                endpoint_override=endpoint, region=region, request_timeout=_S3_SECONDS
            )
        return fs.FileSystem.from_uri(root)[0]
    except (ValueError, OSError) as error:
        raise TyposcopeError(f"{root}: {error}. Give a path or an s3:// address.") from error
