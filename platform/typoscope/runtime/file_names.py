"""Ray passes on the command line and the working folder as text, which a name may not be."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from typoscope.core.errors import TyposcopeError
from typoscope.formats.storage import legible


@contextmanager
def names_fit_for_ray() -> Iterator[None]:
    """Wraps whatever may start Ray, or join it."""
    if (name := legible(folder := str(Path.cwd()))) != folder:
        raise TyposcopeError(
            f"{name}: Ray cannot start in a folder whose path is not UTF-8. Run this from another."
        )
    if (shown := legible(command := shlex.join(sys.orig_argv))) == command:
        yield
        return
    from unittest.mock import patch

    # It is only a label for the job, and ray.init has no option for it.
    with patch("ray._private.utils.get_entrypoint_name", return_value=shown):
        yield
