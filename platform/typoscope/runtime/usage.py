"""Which of a workspace's stored work each launch has used, so that the rest can be removed."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field

from typoscope.core.errors import TyposcopeError
from typoscope.core.settings import fingerprint
from typoscope.core.versions import source_digest
from typoscope.formats.storage import Location, observing
from typoscope.runtime.workspace import STORED_WORK, Workspace

FOLDER, FORMAT = "usage", "typoscope-usage/1"
# A piece of work is a folder that is named by a hash of all that went into it.
PIECE = re.compile(rf"(?:{'|'.join(STORED_WORK)})/[0-9a-f]{{24}}(?=/|$)")


@dataclass
class Usage:
    code: str  # Only the same code can reuse the work.
    tracking: str  # names the store that holds the launch's run
    pieces: list[str] = field(default_factory=list)

    @classmethod
    def empty(cls, workspace: Workspace) -> "Usage":
        return cls(source_digest(), fingerprint(workspace.tracking_server))

    @classmethod
    def read(cls, file: Location) -> "Usage":
        with suppress(ValueError, TypeError, KeyError, AttributeError):
            if (record := json.loads(file.read())).pop("format") == FORMAT:
                return cls(**record)
        raise TyposcopeError(
            f"{file} is no record in the format {FORMAT}. Upgrade typoscope if a newer version "
            "wrote it, or else delete it."
        )

    def write(self, file: Location) -> None:
        file.write(json.dumps({"format": FORMAT, **asdict(self)}).encode())


class _Noter:
    """Writes as it goes, so that the work of a killed launch is kept too."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._pieces = workspace, set[str]()
        self._file: Location | None = None

    def notice(self, place: Location, _: str) -> None:
        piece = PIECE.match(place.address.removeprefix((self._workspace / "").address))
        if piece and piece[0] not in self._pieces:
            self._pieces.add(piece[0])
            self._save()

    def attach(self, run_id: str) -> None:
        self._file = self._workspace / FOLDER / f"{run_id}.json"
        if self._file.exists():
            self._pieces.update(Usage.read(self._file).pieces)
        self._save()

    def _save(self) -> None:
        if self._file:
            usage = Usage.empty(self._workspace)
            usage.pieces = sorted(self._pieces)
            usage.write(self._file)


_noter: ContextVar[_Noter | None] = ContextVar("noter", default=None)


@contextmanager
def noting_usage(workspace: Workspace) -> Iterator[None]:
    """Wraps a launch. Each piece that it looks at counts as used."""
    token = _noter.set(noter := _Noter(workspace))
    try:
        with observing(noter.notice):
            yield
    finally:
        _noter.reset(token)


def name_launch(run_id: str) -> None:
    if noter := _noter.get():
        noter.attach(run_id)
