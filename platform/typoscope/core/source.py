"""The package's own files, and what each of them imports."""

import ast
import hashlib
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import PurePosixPath

PACKAGE = "typoscope"
# The shipped model is a job's result, and bundled job files count through their settings.
_NOT_SOURCE = (f"{PACKAGE}/model", f"{PACKAGE}/bundled")
_EDITORS_MARKS = (".", "#", "~")
_REFERENCE = re.compile(rb'"(typoscope\.[\w.]+):\w+"')  # `module:name`, which is imported on use


def read_files() -> dict[str, bytes]:
    """Every source file as it is now, by a path such as `typoscope/core/errors.py`."""

    def walk(folder: Traversable, path: str) -> Iterator[tuple[str, bytes]]:
        for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
            name, inner = entry.name, f"{path}/{entry.name}"
            if name.startswith(_EDITORS_MARKS) or name.endswith(_EDITORS_MARKS):
                continue
            if entry.is_file():
                yield inner, entry.read_bytes()
            elif name != "__pycache__" and inner not in _NOT_SOURCE:
                yield from walk(entry, inner)

    return dict(walk(resources.files(PACKAGE), PACKAGE))


# Read at once, since a later edit does not reach the code that this process has loaded.
FILES: Mapping[str, bytes] = read_files()


def digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {path: hashlib.sha256(content).hexdigest() for path, content in files.items()}


def file_of(module: str) -> str | None:
    """None for a name that is not one of the package's modules."""
    stem = module.replace(".", "/")
    return next((path for path in (f"{stem}.py", f"{stem}/__init__.py") if path in FILES), None)


def reachable(modules: Iterable[str]) -> list[str]:
    """The files of these modules, and of all those in the package that they may import."""
    found, pending = set[str](), list(modules)
    while pending:
        module = pending.pop()
        if (path := file_of(module)) and path not in found:
            found.add(path)
            pending += [module.rpartition(".")[0], *_imports(path)]
    return sorted(found)


def libraries(paths: Iterable[str]) -> list[str]:
    """The third-party modules that these files import."""
    names = {name.partition(".")[0] for path in paths for name in _imports(path)}
    return sorted(names - sys.stdlib_module_names - {PACKAGE})


def imported_names(tree: ast.AST, package: Sequence[str]) -> set[str]:
    """Dotted names, some of which are not modules but things in them."""
    names, pending = set[str](), [tree]
    while pending:
        match node := pending.pop():
            case ast.Import(names=aliases):
                names |= {alias.name for alias in aliases}
            case ast.ImportFrom(module=module, names=aliases, level=level):
                base = [*package[: len(package) + 1 - level]] if level else []
                base += [module] if module else []
                names |= {".".join([*base, *last]) for a in aliases for last in ([], [a.name])}
            case ast.If(test=ast.Name(id="TYPE_CHECKING")):
                pending += node.orelse
            case _:
                pending += (c for c in ast.iter_child_nodes(node) if not isinstance(c, ast.expr))
    return names


@cache
def _imports(path: str) -> frozenset[str]:
    folder = PurePosixPath(path).parent
    names = imported_names(ast.parse(FILES[path]), folder.parts)
    names |= {name.decode() for name in _REFERENCE.findall(FILES[path])}
    if "importlib.import_module" in names and len(folder.parts) > 1:  # It loads modules by name.
        beside = (PurePosixPath(other) for other in FILES if other.startswith(f"{folder}/"))
        names |= {".".join(other.with_suffix("").parts) for other in beside}
    return frozenset(names)
