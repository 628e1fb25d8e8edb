"""The examples in the manual and in --help. Those marked `text` or `py` need outside programs."""

import re
import shlex
import shutil
from pathlib import Path

import duckdb
import pytest
import typer
from typer.testing import CliRunner

import typoscope
from typoscope.cli import app
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.artificial import write_artificial_treebanks
from typoscope.datasets.wals import read_wals
from typoscope.jobs.files import load_job

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "benchmarks/README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.M | re.S)
    return [block for page in PAGES for block in pattern.findall(page.read_text())]


def commands(group):
    for command in group.commands.values():
        yield from commands(command) if hasattr(command, "commands") else [command]


HELP = {each.name: each.help for each in commands(typer.main.get_command(app))}
LINES = [line for block in blocks("sh") for line in block.replace("\\\n", "").splitlines()]
LINES += [text.partition("Example: ")[2].strip() for text in HELP.values()]


class CheckedError(Exception):
    """An example that would train for minutes, or serve for ever, stops once its job is read."""


@pytest.fixture(scope="module")
def folder(cut_down_data, data_set, cluster, tmp_path_factory):
    """Small stand-ins for the files and data sets that the examples name."""
    folder = tmp_path_factory.mktemp("examples")
    data = shutil.copytree(cut_down_data, folder / "data", symlinks=True)
    (data / "vectors").symlink_to(str(data_set("vectors")))
    write_artificial_treebanks(data / "ud-1.2", names=("en", "fr", "hi"), sentences=20)
    (data / "gd-orderings").mkdir()
    for name in (f"{code}@{kind}.orm" for code in ("en", "fr", "hi") for kind in "NV"):
        (data / "gd-orderings" / name).write_text("BI_det_@ 1.5\n")
    (folder / "examples").symlink_to(ROOT / "examples")
    shutil.copytree(ROOT / "examples/translation", folder, dirs_exist_ok=True)
    for name in ("UD_Irish-IDT/ga-ud-train.conllu", "tagged.conllu", "en_ewt-ud-dev.conllu"):
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(data / "ud-1.2/en-ud-train.conllu", folder / name)
    wals = read_wals(data_set("wals"))
    (folder / "languages.vec").write_text(
        LanguageVectors(wals.languages[::6], wals.values[::6, :4]).to_word2vec()
    )
    (folder / "notes.csv").write_text("feature,value\n13A,No tones\n")
    (folder / "my-job.yaml").write_text(blocks("yaml")[0])
    return folder


@pytest.mark.parametrize("name", HELP)
def test_every_command_has_an_example_of_itself(name):
    assert re.search(rf"Example: typoscope (data )?{name}\b", HELP[name])


@pytest.mark.parametrize("line", dict.fromkeys(LINES))
def test_a_command_works(line, folder, data_set, monkeypatch):
    def check(job=None, *, overrides=(), **_):
        raise CheckedError(job and load_job(job, overrides))

    whole = data_set("grambank").parent
    monkeypatch.chdir(folder)
    monkeypatch.setenv("TYPOSCOPE_DATA", str(folder / "data"))
    monkeypatch.setattr(typoscope, "run", check, raising=False)
    monkeypatch.setattr(typoscope, "ui", check, raising=False)
    monkeypatch.setattr(typoscope, "clean", check, raising=False)
    monkeypatch.setattr(typoscope, "export", lambda run, **_: check(run), raising=False)
    line = line.partition(" > ")[0]
    program, *arguments = shlex.split(line, comments=True)
    if arguments[0] in ("describe", "vectors", "distances"):  # These need the whole databases.
        monkeypatch.setenv("TYPOSCOPE_DATA", str(whole))
    if program == "make":
        assert f"\n{arguments[0]}:" in (ROOT / "Makefile").read_text()
    elif program == "duckdb":
        assert duckdb.sql(arguments[1].replace("'got'", "'en'")).fetchall()
    else:
        result = CliRunner().invoke(app, arguments)
        assert result.exit_code == 0 or isinstance(result.exception, CheckedError), result.exception


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_run(code, monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(code, names := {})
    assert "typoscope" in names


def test_the_search_space_example_is_valid(tmp_path):
    (tmp_path / "space.yaml").write_text(blocks("yaml")[1])
    job = load_job("directionality", [f"systems.hand.search.space={tmp_path}/space.yaml"])
    assert len(job.systems["hand"].search.space) == 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings
            ]
