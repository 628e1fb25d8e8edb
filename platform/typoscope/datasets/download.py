"""Fetch a data set: downloaded, checked and unpacked whole, or not at all."""

import hashlib
import os
import shutil
import tarfile
import tempfile
import zlib
from pathlib import Path, PurePosixPath

from typoscope.core.errors import TyposcopeError
from typoscope.core.progress import track
from typoscope.datasets.catalogue import (
    CATALOGUE,
    INCOMPLETE,
    DataSet,
    data_folder,
    data_set,
    is_present,
)
from typoscope.formats.outputs import OutputFolder, files_under, not_ours, noting_inputs
from typoscope.formats.storage import Address, Location

MAX_UNPACKED_BYTES = 2**35
_TIMEOUT_SECONDS = 60
_CHUNK_BYTES = 2**20
_REMEDY = "Name another folder for the data (--data)"


def is_offline() -> bool:
    return os.environ.get("TYPOSCOPE_OFFLINE", "").lower() not in ("", "0", "false", "no")


def fetch(name: str, *, data: "Address | None" = None) -> Location:
    """The folder of a data set, which is downloaded if it is missing.

    Args:
        name: One that `list_data` shows.
        data: The folder of data sets. By default TYPOSCOPE_DATA, or else the user's cache.
    """
    wanted, folder = data_set(name), data_folder(data) / name
    if is_present(name, data=data):
        return folder
    by_hand = (
        f"To supply it, download {wanted.source} and unpack it so that "
        f"{folder / wanted.contents} exists, or set TYPOSCOPE_DATA to a folder that holds {name}/."
    )
    obstacles = {
        "it is too large to fetch": not wanted.downloadable,
        "TYPOSCOPE_OFFLINE forbids downloads": is_offline(),
    }
    for obstacle, applies in obstacles.items():
        if applies:
            raise TyposcopeError(f"The data set {name} is missing, and {obstacle}. {by_hand}")
    if folder.is_local and folder.exists():  # It holds no data, but may hold hidden files.
        for entry in Path(str(folder)).iterdir():
            raise not_ours(Location.of(entry), _REMEDY)
    folder.parent.make_folder()
    beside = str(folder.parent) if folder.is_local else None
    try:
        with tempfile.TemporaryDirectory(prefix=f".{name}-", dir=beside) as scratch:
            archive, unpacked = Path(scratch, "archive"), Path(scratch, "unpacked")
            _download(wanted, archive)
            with tarfile.open(archive) as tar:
                _unpack(tar, wanted, unpacked)
            _install(unpacked, folder)
    except (OSError, ValueError, EOFError, tarfile.TarError, zlib.error) as error:
        if not is_present(name, data=data):  # Another process may have finished first.
            raise TyposcopeError(
                f"Could not fetch {name}: {error}. Try again. {by_hand}"
            ) from error
    return folder


def locate(source: str, *, data: "Address | None" = None) -> Location:
    """The folder of a data set given by name, or else the path itself."""
    return fetch(source, data=data) if source in CATALOGUE else Location.of(source)


def folder_or_data_set(source: Address, data: "Address | None") -> Location:
    """As `locate`, for a command's argument, where a folder at hand comes before a name."""
    return place if (place := Location.of(source)).exists() else locate(str(source), data=data)


@noting_inputs()
def _install(unpacked: Path, folder: Location) -> None:
    if folder.is_local:
        unpacked.rename(str(folder))  # This replaces nothing but an empty folder.
        return
    files = files_under(Location.of(unpacked))

    def begun(place: Location) -> list[str]:
        return [name for name in files if (place / INCOMPLETE).exists() and (place / name).exists()]

    output = OutputFolder(folder, files, begun, _REMEDY)
    output.check()
    (folder / INCOMPLETE).write(b"")  # An object store cannot rename a folder into place.
    output.write(files)
    (folder / INCOMPLETE).delete()


def _download(wanted: DataSet, archive: Path) -> None:
    import requests

    with requests.get(wanted.source, stream=True, timeout=_TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        size = int(response.headers.get("Content-Length", 0))
        with archive.open("wb") as file, track(f"Downloading {wanted.name}", size) as advance:
            for chunk in response.iter_content(_CHUNK_BYTES):
                advance(file.write(chunk))
    if wanted.checksum:
        algorithm, expected = wanted.checksum.split(":")
        with archive.open("rb") as downloaded:
            actual = hashlib.file_digest(downloaded, algorithm).hexdigest()
        if actual != expected:
            raise ValueError(f"its {algorithm} checksum is {actual}, not {expected}")


def _unpack(tar: tarfile.TarFile, wanted: DataSet, folder: Path) -> None:
    """Copy out the plain files, without the top folder. Links, devices and modes are not data."""
    total = 0
    for member in tar:
        path = PurePosixPath(*PurePosixPath(member.name).parts[1:])
        if member.isfile() and path.parts and any(map(path.is_relative_to, wanted.keep or ".")):
            if ".." in path.parts:
                raise ValueError(f"{member.name} would be unpacked outside its folder")
            total += member.size
            if total > MAX_UNPACKED_BYTES:
                raise ValueError(f"it unpacks to over the limit of {MAX_UNPACKED_BYTES:,} bytes")
            file, content = folder / wanted.into / path, tar.extractfile(member)
            assert content is not None
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("wb") as copy:
                shutil.copyfileobj(content, copy)
    if not total:
        raise ValueError("the archive does not hold the expected files")
