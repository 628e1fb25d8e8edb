import shutil
from pathlib import Path

import pytest

from typoscope.core import plugins

EXAMPLE = Path(__file__).parents[2] / "examples/own-model"


@pytest.fixture
def example(tmp_path):
    """A copy of the example, far from the checkout."""
    return shutil.copytree(EXAMPLE, tmp_path / "her work")


@pytest.fixture
def forget(monkeypatch):
    """Leave the process as if no job had named any code in it."""
    return lambda: monkeypatch.setattr(plugins, "_LOADED", {})
