"""The versions of the code that made a result."""

import hashlib
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

_LIBRARIES = ("numpy", "numba", "torch", "ray", "mlflow", "pyarrow")


@cache
def source_digest() -> str:
    """A hash of the whole package, since a list of the files that matter could leave one out."""
    root, digest = Path(__file__).parent, hashlib.sha256()
    for file in sorted([*root.rglob("*.py"), *root.rglob("*.jinja")]):
        digest.update(file.relative_to(root).as_posix().encode())
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:24]


def code_versions() -> dict[str, str]:
    from typoscope import __version__

    own = {"typoscope": __version__, "source": source_digest(), "python": platform.python_version()}
    return own | {library: version(library) for library in _LIBRARIES}
