"""The versions of the code that made a result."""

import hashlib
import json
import platform
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from typing import Self

from typoscope.core import source

# Any other library that the package imports is taken to affect results.
_COMPUTE_NOTHING = {
    "jinja2", "matplotlib", "mlflow", "platformdirs", "psutil", "ray", "requests", "rich",
    "sqlalchemy", "typer",
}  # fmt: skip
_REPORTED = ("numpy", "numba", "torch", "ray", "mlflow", "pyarrow")
# Looking these up would mean reading the file list of everything that is installed.
_DISTRIBUTIONS = {"iso639": "iso639-lang", "sklearn": "scikit-learn", "yaml": "pyyaml"}
# Parsing every file would take longer than a small command does.
_IMPORT = re.compile(rb"\n *(?:import (\w+)|from (\w+)[\w.]* import )")


@dataclass(frozen=True)
class Code:
    """All the code that a process may compute with."""

    files: Mapping[str, str]  # a hash of each
    libraries: Mapping[str, str]  # the version of each

    @classmethod
    @cache
    def running(cls) -> Self:
        python = (content for path, content in source.FILES.items() if path.endswith(".py"))
        found = {b"".join(match) for text in python for match in _IMPORT.findall(b"\n" + text)}
        names = {name.decode() for name in found} - sys.stdlib_module_names - {source.PACKAGE}
        libraries = library_versions(names - _COMPUTE_NOTHING)
        language = ".".join(platform.python_version_tuple()[:2])
        return cls(source.digests(source.FILES), {"python": language, **libraries})

    def differences(self) -> list[str]:
        """The libraries and files that differ in this process, of those that it may come to use."""
        own = self.running()
        loaded = [name for name in tuple(sys.modules) if source.file_of(name)]
        # A module that is not loaded yet would come from the disk as it is now.
        files = source.digests(source.read_files())
        files |= {path: own.files[path] for path in map(source.file_of, loaded) if path}
        changed = _unequal(self.files, files)
        usable = source.reachable(loaded) if changed else ()
        data = [path for path in self.files if not path.endswith(".py")]
        return _unequal(self.libraries, own.libraries) + sorted({*changed} & {*usable, *data})


@cache
def source_digest() -> str:
    """A hash of the whole package and of its libraries' versions, for the key of a stored result.

    A list of the files that matter to each result could leave one out.
    """
    code = Code.running()
    return hashlib.sha256(json.dumps([code.files, code.libraries]).encode()).hexdigest()[:24]


def code_versions() -> dict[str, str]:
    from typoscope import __version__

    own = {"typoscope": __version__, "source": source_digest(), "python": platform.python_version()}
    return own | {library: metadata.version(library) for library in _REPORTED}


def library_versions(modules: Iterable[str]) -> dict[str, str]:
    """By the name that pip knows. A build's mark, such as `+cpu`, is no part of a version."""
    versions = {}
    for module in sorted(modules):
        name = _DISTRIBUTIONS.get(module, module)
        try:
            versions[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            with suppress(KeyError):  # It is not installed, and so computes nothing.
                versions |= {name: metadata.version(name) for name in _providers()[module]}
    return {name: version.partition("+")[0] for name, version in versions.items()}


@cache
def _providers() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


def _unequal(first: Mapping[str, str], second: Mapping[str, str]) -> list[str]:
    return sorted({name for name, _ in first.items() ^ second.items()})
