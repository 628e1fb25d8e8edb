"""Code that a user names, as `file.py:Name` or `module:Name`.

A file is read once, with the files beside it that it imports, and then runs from that copy under a
package named by its hash. So it travels to workers, a later edit cannot reach a running job, and
two users' `utils.py` never meet. A module is imported as usual, and only its hash travels.
"""

import ast
import builtins
import importlib.util
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from operator import attrgetter
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any, Self

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.settings import fingerprint
from typoscope.core.source import PACKAGE, imported_names

MAX_FILE_BYTES = 2**20
_INSTALLED = ("site-packages", "dist-packages")
_IMPORTED: dict[str, str] = {}  # each module's digest, as of its import


@dataclass(frozen=True)
class UserCode:
    name: str  # as the user wrote it
    module: str
    attribute: str
    sources: Mapping[str, str] = field(default_factory=dict, repr=False)  # a file's, by path
    module_digest: str = ""  # an importable module's, in place of its sources
    folder: str = ""  # where the sources were read, for `__file__`

    @classmethod
    def named(cls, name: str, beside: Path) -> Self:
        """Read the code, without running it. A relative file is looked for in `beside`."""
        place, _, attribute = name.rpartition(":")
        if not place or not all(map(str.isidentifier, attribute.split("."))):
            raise TyposcopeError("name a class as my_file.py:Name or my_package.module:Name")
        if not place.endswith(".py"):
            return cls(name, place, attribute, module_digest=_digest_unless_edited(place))
        if not (file := beside / Path(place).expanduser()).is_file():
            raise TyposcopeError(f"there is no file {file}. Give its path from {beside.absolute()}")
        module = file.stem.replace(".", "_")
        sources = _with_imports({f"{module}.py": _read(file)}, file.parent, lambda _: True)
        return cls(name, module, attribute, sources, folder=str(file.parent.absolute()))

    @cached_property
    def digest(self) -> str:
        """The same wherever the files lie, and whatever their line ends."""
        return fingerprint(self.module, self.attribute, self.sources, self.module_digest)

    def imports(self) -> set[str]:
        """The dotted names that must be importable where the code runs."""
        if not self.sources:
            return {self.module}
        names = {name for path, text in self.sources.items() for name in _imports(path, text)}
        return {name for name in names if name and _top(name) not in _tops(self.sources)}

    def load(self) -> object:
        """Run the code, once in a process, and return what it names."""
        if not self.sources and _module_digest(self.module) != self.module_digest:
            raise TyposcopeError(
                f"{self.module} is not the code that the job began with. Install the same version "
                "on every node, and do not edit it while the job runs."
            )
        name = f"{_package_of(self)}.{self.module}" if self.sources else self.module
        try:
            module = importlib.import_module(name)
        except Exception as error:
            raise TyposcopeError(self._failure(error)) from error
        try:
            return attrgetter(self.attribute)(module)
        except AttributeError:
            own = [k for k, v in vars(module).items() if getattr(v, "__module__", "") == name]
            raise TyposcopeError(
                f"it defines no {self.attribute}. Choose from {listing(own) or 'another file'}"
            ) from None

    def _failure(self, error: Exception) -> str:
        files = {str(Path(self.folder, path)): path for path in self.sources}
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in files]
        place = f"{files[frames[-1].filename]}:{frames[-1].lineno}" if frames else self.module
        return f"importing it failed, at {place}: {type(error).__name__}: {error}"


def _package_of(code: UserCode) -> str:
    """The package under which a file and its siblings can now be imported."""
    package = f"_{PACKAGE}_user_{fingerprint(code.sources)}"
    if package not in sys.modules:
        sys.meta_path.append(_Importer(package, code.sources, code.folder))
        importlib.import_module(package)
    return package


class _Importer(MetaPathFinder, Loader):
    def __init__(self, package: str, sources: Mapping[str, str], folder: str) -> None:
        self._package, self._sources, self._folder = package, sources, folder
        self._tops = _tops(sources)

    def find_spec(self, fullname: str, path: object, target: object = None) -> ModuleSpec | None:
        if _top(fullname) != self._package:
            return None
        stem = "/".join(fullname.split(".")[1:])
        is_package = not stem or any(file.startswith(f"{stem}/") for file in self._sources)
        found = is_package or f"{stem}.py" in self._sources
        return ModuleSpec(fullname, self, is_package=is_package) if found else None

    def exec_module(self, module: ModuleType) -> None:
        if path := self._path(module.__name__):  # A folder need have no __init__.py.
            module.__file__ = file = str(Path(self._folder, path))
            vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._import}
            exec(compile(self._sources[path], file, "exec", dont_inherit=True), vars(module))

    def get_source(self, fullname: str) -> str | None:
        """For a traceback's lines, on a node that lacks the file."""
        return self._sources.get(self._path(fullname) or "")

    def _path(self, fullname: str) -> str | None:
        paths = _paths_of(fullname.partition(".")[2])
        return next((path for path in paths if path in self._sources), None)

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        """`import helper` finds the sibling, as it would in a script."""
        if level or _top(name) not in self._tops:
            return __import__(name, globals, locals, fromlist, level)
        module = __import__(f"{self._package}.{name}", fromlist=fromlist)
        return module if fromlist else sys.modules[f"{self._package}.{_top(name)}"]


def _digest_unless_edited(module: str) -> str:
    """After an edit, there is no telling which version runs: a notebook may have reloaded it."""
    digest = _module_digest(module)
    if module not in sys.modules:
        _IMPORTED[module] = digest
    if _IMPORTED.setdefault(module, digest) != digest:
        raise TyposcopeError(
            f"{module} has been edited since it was imported. Restart Python, or name its file "
            "(my_file.py:Name), which is read anew for each job"
        )
    return digest


def _module_digest(module: str) -> str:
    """Of a module, and of what it imports from its own package or, unless installed, folder."""
    top = _top(module)
    if not top.isidentifier() or (spec := importlib.util.find_spec(top)) is None:
        raise TyposcopeError(
            f"no module {top} is installed. Install it, or name a file: {top}.py:Name"
        )
    root = Path(next(iter(spec.submodule_search_locations or [spec.origin or ""]))).parent
    installed = root.name in _INSTALLED
    start = {"": f"import {module}"}
    return fingerprint(_with_imports(start, root, lambda name: name == top or not installed))


def _with_imports(
    start: Mapping[str, str], root: Path, follow: Callable[[str], bool]
) -> dict[str, str]:
    """These sources, and those under `root` that they come to import."""
    sources, pending = dict(start), list(start)
    while pending:
        path = pending.pop()
        for name in _imports(path, sources[path]):
            if not name or _top(name) == PACKAGE or not follow(_top(name)):
                continue
            parts = name.split(".")
            for depth in range(1, len(parts) + 1):
                for other in _paths_of(".".join(parts[:depth])):
                    if other not in sources and (root / other).is_file():
                        sources[other] = _read(root / other)
                        pending.append(other)
    return dict(sorted(sources.items()))


def _read(file: Path) -> str:
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise TyposcopeError(f"{file} is over the limit of 1 MiB. Keep data out of the code")
        return importlib.util.decode_source(file.read_bytes())
    except OSError as error:
        raise TyposcopeError(f"{file}: {error.strerror}") from error
    except (SyntaxError, UnicodeError) as error:
        raise TyposcopeError(f"{file} is not UTF-8 text. Save it in UTF-8") from error


@cache  # A large package takes seconds to parse.
def _imports(path: str, text: str) -> frozenset[str]:
    try:
        return frozenset(imported_names(ast.parse(text), PurePosixPath(path).parent.parts))
    except (SyntaxError, ValueError) as error:
        line, cause = getattr(error, "lineno", 1), getattr(error, "msg", error)
        raise TyposcopeError(f"{path}:{line} is not valid Python: {cause}") from error


def _paths_of(module: str) -> tuple[str, str]:
    stem = module.replace(".", "/")
    return f"{stem}/__init__.py", f"{stem}.py"


def _top(module: str) -> str:
    return module.partition(".")[0]


def _tops(sources: Mapping[str, str]) -> set[str]:
    return {path.partition("/")[0].removesuffix(".py") for path in sources}
