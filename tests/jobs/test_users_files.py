"""No command destroys a file of the user's, and each can be run again."""

import io
import json
import shutil
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from typoscope import TyposcopeError, impute, predict, run
from typoscope.datasets.artificial import write_artificial_treebanks
from typoscope.datasets.sigtyp import submission_text
from typoscope.directionality.models import SHIPPED
from typoscope.jobs.files import load_job
from typoscope.runtime.cluster import Cluster

TURKISH = Path(__file__).parents[2] / "examples/turkish.txt"
RELEASED = Path(__file__).with_name("written-by-0.1.0")
DIRECTIONALITY = """
data: {treebanks: artificial, synthetic: none}
train: [artificial01, artificial02]
systems: {constant: {model: {kind: constant}}}
"""
VECTORS = b"2 2\nartificial01 0.5 1.0\nartificial02 -0.25 2.0\n"


class WorkBeganError(Exception):
    pass


def begin_work(*_):
    raise WorkBeganError


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("job.yaml").write_text(DIRECTIONALITY)


@pytest.fixture
def no_work(monkeypatch):
    """A job that passes its checks stops as it claims the workspace."""
    monkeypatch.setattr(Cluster, "claim", begin_work)


def everything():
    return {file: file.is_file() and file.read_bytes() for file in Path().rglob("*")}


def put(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def refused(message, command, *arguments, **options):
    before = everything()
    with pytest.raises(TyposcopeError, match=message):
        command(*arguments, **options)
    assert everything() == before


def her_figure(kind):
    figure, picture = Figure(figsize=(1, 1)), io.BytesIO()
    figure.text(0, 0, "hers")
    figure.savefig(picture, format=kind)
    return picture.getvalue()


@pytest.mark.parametrize("target", ["corpus/tr.txt", "new/../corpus/tr.txt", "mine/model.json"])
def test_vectors_never_replace_a_file_of_an_input_folder(target):
    put("corpus/tr.txt", TURKISH.read_bytes())
    shutil.copytree(SHIPPED, "mine")
    refused(f"{target} is .* input", predict, "corpus", model="mine", write_vectors=target)


@pytest.mark.parametrize(
    "content",
    [b"notes\n", b"1 2\n", b"1 2\ndeu 0.500000 1.000000\n", VECTORS + b"# mine\n", b"\xff\xfe"],
)
def test_vectors_never_replace_another_kind_of_file(content):
    put("mine.txt", content)
    refused("mine.txt exists, and is not", predict, TURKISH, write_vectors="mine.txt")


def test_vectors_never_replace_those_that_gensim_wrote_in_the_same_layout():
    put("mine.vec", VECTORS)
    refused("mine.vec exists, and is not", predict, TURKISH, write_vectors="mine.vec")
    refused("uncompressed. Name a.vec", predict, TURKISH, write_vectors="a.vec.gz")


def test_vectors_that_the_released_version_wrote_are_replaced_by_the_same_command():
    predict(TURKISH, write_vectors="a.vec")
    written = Path("a.vec").read_text()
    edit("a.vec", "\t", "")
    predict(TURKISH, write_vectors="a.vec")
    assert Path("a.vec").read_text() == written


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_a_plot_replaces_only_a_plot_of_ours(kind):
    put("corpus/tr.txt", TURKISH.read_bytes())
    put(plot := f"corpus/order.{kind}", her_figure(kind))
    refused("is not a plot", predict, "corpus", plot=plot, write_vectors="a.vec")
    Path(plot).write_bytes(b"")  # as mktemp leaves it
    predict(TURKISH, plot=plot, write_vectors="a.vec")
    first = Path(plot).read_bytes()
    predict("corpus", TURKISH, plot=plot, write_vectors="a.vec")
    assert Path(plot).read_bytes() != first
    assert Path("a.vec").read_text().startswith("2 ")


@pytest.mark.parametrize("known", ["d/cldf", "d/cldf/values.csv", "d/completed.csv", "link"])
def test_impute_never_replaces_what_it_is_told(cut_down_data, known):
    impute("deu", out="d", data=cut_down_data)
    Path("link").hardlink_to("d/completed.csv")
    refused("is .* input", impute, known=known, out="d", data=cut_down_data)


def test_impute_never_replaces_her_cldf(cut_down_data):
    put("d/cldf/values.csv", b"ID,Language_ID,Parameter_ID,Value\n1,deu,81A,2\n")
    refused("d/cldf/values.csv is in the way", impute, "deu", out="d", data=cut_down_data)


def test_impute_replaces_its_own_table_until_she_edits_it(cut_down_data):
    shutil.copytree(RELEASED / "completed", "d")
    for language in ("German", "Irish"):
        impute(language, out="d", data=cut_down_data)
        assert f"\n{language}," in Path("d/completed.csv").read_text()
    edit("d/cldf/languages.csv", "Celtic", "Goidelic")
    refused("languages.csv is in the way", impute, "deu", out="d", data=cut_down_data)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("completed.csv", ",Some,", ",None,"),
        ("completed.csv", "conditional", "conditional,notes"),
        ("cldf/values.csv", "2X,2,", "2X,1,"),
        ("cldf/StructureDataset-metadata.json", "WALS with", "My"),
    ],
)
def test_an_edit_shows_in_a_table_without_a_record(cut_down_data, name, old, new):
    shutil.copytree(RELEASED / "completed", "d")
    edit(f"d/{name}", old, new)
    refused("is in the way", impute, "deu", out="d", data=cut_down_data)


@pytest.mark.usefixtures("no_work")
@pytest.mark.parametrize(
    ("job", "name"),
    [
        ("job.yaml", "report.html"),
        ("job.yaml", "results.json"),
        ("job.yaml", "model/weights.safetensors"),
        ("quickstart", "quickstart-embeddings/languages.vec"),
        ("directionality-release", "model/MODEL_CARD.md"),
        ("embeddings-best", "word-order.vec"),
        ("sigtyp-2020", "submission.tab"),
    ],
)
def test_a_job_is_refused_at_once_if_it_would_replace_her_file(job, name):
    put(f"mine/{name}", VECTORS)
    refused(f"mine/{name} is in the way", run, job, out="mine")


@pytest.mark.usefixtures("no_work")
@pytest.mark.parametrize("beside_results", [False, True])
def test_her_copy_of_a_model_is_hers(beside_results):
    if beside_results:
        shutil.copytree(RELEASED / "results", "mine")
    shutil.copytree(SHIPPED, "mine/model", dirs_exist_ok=True)
    refused("mine/model/model.json is in the way", run, "job.yaml", out="mine")


@pytest.mark.usefixtures("no_work")
def test_code_that_earlier_results_name_is_not_run():
    put("trap.py", b"open('ran', 'w').close()")
    results = {"format": "typoscope-results/1", "job": {"probe": {"classifier": "trap.py:Trap"}}}
    put("d/results.json", json.dumps(results, indent=1).encode())
    with pytest.raises(WorkBeganError):
        run("job.yaml", out="d")
    assert not Path("ran").exists()


@pytest.mark.usefixtures("no_work")
def test_a_job_never_replaces_its_own_file():
    put("mine/results.json", json.dumps({"extends": "../job.yaml"}).encode())
    refused("results.json is .* input", run, "mine/results.json", out="mine")


@pytest.mark.usefixtures("no_work")
@pytest.mark.parametrize("folder", ["d", "d/quickstart-embeddings"])
def test_vectors_of_an_earlier_job_are_replaced_unless_a_job_starts_from_them(folder):
    put(f"{folder}/languages.vec", VECTORS)
    results = {"format": "typoscope-results/1", "job": {"task": "pos"}}
    put(f"{folder}/results.json", json.dumps(results, indent=1).encode())
    settings = ["then=[quickstart-embeddings]", "probe={}"]
    with pytest.raises(WorkBeganError):
        run("quickstart-embeddings", overrides=settings, out="d")
    settings.append(f"start={folder}/languages.vec")
    refused("languages.vec is .* input", run, "quickstart-embeddings", overrides=settings, out="d")


@pytest.mark.usefixtures("no_work")
@pytest.mark.parametrize(
    "name",
    ["artificial/artificial03-ud-train.conllu", "artifacts-address.txt", "results/job/report.html"],
)
def test_a_workspace_keeps_her_files_too(name):
    put(f"mine/{name}", b"hers\n")
    refused(f"mine/{name} is in the way", run, "job.yaml", workspace="mine")


@pytest.mark.usefixtures("cluster")
def test_a_job_replaces_its_own_results_and_only_those():
    write_artificial_treebanks("workspace/artificial")
    shutil.copytree(RELEASED / "results", out := Path("workspace/results/job"))
    put(out / "model/notes.txt", b"hers")
    document = run("job.yaml", overrides=["train=[artificial03]"]).document
    assert json.loads((out / "results.json").read_text()) == document
    assert (out / "model/model.json").read_text() != (
        RELEASED / "results/model/model.json"
    ).read_text()
    settings = ["systems.constant.final=no", "folds=[[artificial03], [artificial04]]"]
    run("job.yaml", overrides=settings)
    assert list((out / "model").iterdir()) == [out / "model/notes.txt"]
    edit(out / "report.html", "<h1>", "<h1>My ")
    refused("report.html is in the way", run, "job.yaml")


@pytest.mark.parametrize("job", ["directionality-release", "embeddings-best", "sigtyp-2020"])
def test_each_kind_of_results_is_told_without_a_record(job, monkeypatch):
    shutil.copytree(RELEASED / "results", "d")
    results = json.loads(Path("d/results.json").read_text())
    results["job"] = load_job(job).model_dump(mode="json")
    put("d/results.json", json.dumps(results, indent=1).encode())
    shutil.copy(SHIPPED / "MODEL_CARD.md", "d/model")
    put("d/submission.tab", submission_text({}).encode())
    for area in ("phonology", "morphology", "word-order"):
        put(f"d/{area}.vec", VECTORS)
    monkeypatch.setattr(Cluster, "__enter__", begin_work)
    with pytest.raises(WorkBeganError):
        run(job, out="d")
