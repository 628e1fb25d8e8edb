import os
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from tiers import is_slow, on_ray

for name in ("RAY_ADDRESS", "MLFLOW_TRACKING_URI", "TYPOSCOPE_WORKSPACE"):
    os.environ.pop(name, None)
os.environ["TYPOSCOPE_OFFLINE"] = "1"

# Before any test imports Ray or MLflow, this keeps them to this machine.
import typoscope.runtime  # noqa: E402, F401
from helpers import FEATURES  # noqa: E402
from typoscope.datasets.artificial import LANGUAGES, write_artificial_treebanks  # noqa: E402
from typoscope.formats.storage import Location  # noqa: E402
from typoscope.runtime.cluster import Cluster  # noqa: E402

# Run in the background, the tests and the commands that they start would ignore Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    for item in items:
        if on_ray(item):
            item.add_marker("ray")
        if on_ray(item) or is_slow(item):
            item.add_marker("slow")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Jobs that give no number of workers, and commands too, skip Ray unless it is the point."""
    os.environ["TYPOSCOPE_WORKERS"] = "2" if on_ray(item) else "0"


def folder_from(variable, entry):
    if not os.environ.get(variable) or not Path(os.environ[variable], entry).exists():
        pytest.skip(f"{variable} does not name a folder that holds {entry}")
    return Path(os.environ[variable]).absolute()


@pytest.fixture(scope="session")
def ud12():
    return folder_from("TYPOSCOPE_DATA", "ud-1.2") / "ud-1.2"


@pytest.fixture(scope="session")
def ud2():
    return folder_from("TYPOSCOPE_DATA", "ud-2") / "ud-2"


@pytest.fixture(scope="session")
def released():
    return folder_from("TYPOSCOPE_DATA", "gd-orderings") / "gd-orderings"


@pytest.fixture(scope="session")
def reference():
    return folder_from("TYPOSCOPE_REFERENCE", "ordering-scores.tsv")


@pytest.fixture(scope="session")
def ray_cluster():
    """One embedded Ray, which the package's functions join."""
    with Cluster(workers=2) as running:
        running.start()
        yield running


@pytest.fixture(scope="module")
def cluster(request):
    """Real Ray in a file that runs on Ray, and otherwise this process."""
    if on_ray(request.node):
        yield request.getfixturevalue("ray_cluster")
        return
    with Cluster(workers=0) as in_process:
        yield in_process


@pytest.fixture(autouse=True)
def _share_ray(request):
    if request.node.get_closest_marker("ray") and not on_ray(request.node.parent):
        request.getfixturevalue("ray_cluster")


@pytest.fixture(scope="session")
def artificial(tmp_path_factory):
    """Six small artificial treebanks."""
    folder = tmp_path_factory.mktemp("artificial")
    write_artificial_treebanks(folder, names=LANGUAGES[:6], sentences=80)
    return folder


@pytest.fixture(scope="session")
def data_set():
    """The folder of a data set, by name."""
    return lambda name: Location.of(folder_from("TYPOSCOPE_DATA", name) / name)


@pytest.fixture(scope="session")
def cut_down_data(data_set, tmp_path_factory):
    """Glottolog, and a WALS of five features, which is quick to learn from."""
    folder = tmp_path_factory.mktemp("data")
    (folder / "glottolog").symlink_to(str(data_set("glottolog")))
    shutil.copytree(str(data_set("wals")), folder / "wals", copy_function=shutil.copyfile)
    rows = [f"{code},Feature {code},{code[:-1]}" for code in FEATURES]
    (folder / "wals/cldf/parameters.csv").write_text("\n".join(["ID,Name,Chapter_ID", *rows]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        yield folder


def pytest_make_parametrize_id(val, argname):
    """A compressed file's bytes hold the time, and parallel workers must agree on tests' names."""
    return argname if isinstance(val, bytes) else None
