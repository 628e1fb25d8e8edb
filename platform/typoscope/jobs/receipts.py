"""What a finished job printed, kept so that the same command need not load the job's libraries.

A receipt holds while the job's settings, the code, MLflow's database and every file and folder that
the job looked at are as they were. Only the command uses them: in a longer-lived process a cache
could hide what a job reads, and the libraries are loaded already.
"""

import json
import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typoscope.core.errors import TyposcopeError
from typoscope.core.settings import fingerprint
from typoscope.core.versions import code_versions
from typoscope.datasets.catalogue import data_folder
from typoscope.formats.storage import Location, observing
from typoscope.jobs.files import read_job
from typoscope.jobs.results_folder import RESULTS, results_place
from typoscope.reporting.tables import Table
from typoscope.runtime.workspace import STORED_WORK, Workspace

if TYPE_CHECKING:
    from typoscope.jobs.launch import JobResults

_FORMAT = "typoscope-receipt/1"

Look = tuple[str, str]  # how a place was looked at, and its path


@dataclass(frozen=True)
class Summary:
    """What the command prints for a job."""

    description: str
    tables: Sequence[Table]
    folder: Location

    @property
    def document(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / RESULTS).read()))


class Receipt:
    """Of a job and those in its `then`. The arguments are those of `run`."""

    def __init__(
        self,
        job: str,
        overrides: Sequence[str],
        out: str | None,
        workspace: str | None,
        data: str | None,
    ) -> None:
        first, self._workspace = read_job(job, overrides), Workspace.at(workspace)
        self._jobs = [first, *map(read_job, first.then)]
        self._folder = results_place(first, self._workspace, out)
        self._file = self._workspace / "receipts" / f"{fingerprint(str(self._folder))}.json"
        settings = json.dumps([job.model_dump(mode="json") for job in self._jobs])
        places = map(str, (Path.cwd(), Path.home(), self._workspace.root, data_folder(data)))
        self._key = fingerprint(_FORMAT, settings, code_versions(), list(places))

    @property
    def _is_possible(self) -> bool:
        """A server's runs, or the files that a user's code reads, could change unseen."""
        if any(job.reads_through_users_code for job in self._jobs):
            return False
        return self._workspace.root.is_local and not self._workspace.tracking_server

    def summaries(self) -> list[Summary] | None:
        """Those of the last run, if nothing has changed since."""
        with suppress(TyposcopeError, ValueError, KeyError, TypeError):
            kept = json.loads(self._file.read()) if self._is_possible else {}
            if kept["key"] == self._key and all(_state(*look) == was for look, was in kept["seen"]):
                return [
                    Summary(description, [Table(*parts) for parts in tables], Location(folder))
                    for description, tables, folder in kept["summaries"]
                ]
        return None

    def issue(self, run: Callable[[], "JobResults"]) -> list[Summary]:
        """Run the job, and keep a receipt unless something changed under it."""
        with observing((seen := _Seen()).notice):
            first = run()
        launches = [first, *first.following]
        summaries = [
            Summary(results.job.description, results.summary, results.folder)
            for results in launches
        ]
        with suppress(TyposcopeError):  # The job's results are safe without it.
            if self._is_possible and (states := self._final_states(seen, launches)):
                kept = {"key": self._key, "seen": states, "summaries": list(map(_plain, summaries))}
                self._file.write(json.dumps(kept, default=lambda number: number.item()).encode())
        return summaries

    def _final_states(self, seen: "_Seen", launches: Sequence["JobResults"]) -> list | None:
        from typoscope.runtime.tracking import is_intact

        root, states = self._workspace, {}
        # Workers and MLflow write these too.
        own = tuple(f"{root / part}/" for part in (*STORED_WORK, "tune", "_leases", "mlflow.db"))
        for look, noted in seen.states.items():
            now, path = _state(*look), look[1]
            if "://" in path:
                return None
            if now is None and path in seen.changed and not path.startswith(f"{self._folder}/"):
                continue  # a draft
            if now != noted and not f"{path}/".startswith(own):
                return None
            states[look] = now
        records = [("tree", str(root / "artifacts" / job.name)) for job in self._jobs]
        states |= {look: _state(*look) for look in [("read", str(root.database)), *records]}
        # Only now, since a run or model may be deleted at any time while the job goes on.
        if all(is_intact(root, results.document) for results in launches):
            return list(states.items())
        return None


@dataclass
class _Seen:
    """Each place as it was when the job first looked at it, or last changed it."""

    states: dict[Look, object] = field(default_factory=dict)
    changed: set[str] = field(default_factory=set)

    def notice(self, place: Location, how: str) -> None:
        path = place.absolute().address
        if how != "change":
            if (how, path) not in self.states:
                self.states[how, path] = _state(how, path)
            return
        self.changed.add(path)
        self.states["read", path] = _state("read", path)
        for folder in map(str, Path(path).parents):  # They may have been made along with it.
            self.changed.add(folder)
            if self.states.get(("read", folder), True) is None:
                self.states["read", folder] = _state("read", folder)


def _state(how: str, path: str) -> object:
    """None if nothing is there."""
    with suppress(OSError):
        if how == "list":
            names = sorted(entry.name for entry in Path(path).glob("[!.]*"))
            return fingerprint(names) if names else None
        if how == "tree":
            return fingerprint(sorted(_names_under(path)))
        status = Path(path).stat()
        # The time of the last change of status shows an edit whose author restored the other.
        marks = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
        return "folder" if stat.S_ISDIR(status.st_mode) else marks
    return None


def _names_under(path: str) -> Iterator[str]:
    for folder, _, names in os.walk(path):
        yield from (f"{folder}/{name}" for name in names)


def _plain(summary: Summary) -> list[object]:
    tables = [
        [table.title, list(table.columns), list(map(list, table.rows)), table.note, table.decimals]
        for table in summary.tables
    ]
    return [summary.description, tables, str(summary.folder)]
