import json
import subprocess
import sys

import pytest

from typoscope import TyposcopeError
from typoscope.jobs.files import bundled, load_job

JOB = """\
data:
  treebanks: somewhere
folds: [[no, nan], [on, en]]
systems:
  first: &shared
    model:
      kind: hand
      training: {learning_rate: 1e-3}
  second:
    <<: *shared
    synthetic: no
"""


@pytest.fixture
def load(tmp_path):
    def load(text, *overrides):
        (tmp_path / "job.yaml").write_bytes(text.encode() if isinstance(text, str) else text)
        return load_job(tmp_path / "job.yaml", overrides)

    return load


@pytest.mark.parametrize("name", bundled("jobs"))
def test_every_bundled_job_and_its_spaces_are_valid(name):
    assert load_job(name).name == name


@pytest.mark.parametrize("text", [JOB, "\ufeff" + JOB.replace("\n", "\r\n"), JOB.encode("utf-16")])
def test_no_is_norwegian_in_a_list_and_false_for_a_switch(load, text):
    job = load(text)
    assert job.folds == (("no", "nan"), ("on", "en"))
    assert job.systems["second"].synthetic is False
    assert job.systems["first"].model.training.learning_rate == 0.001


def test_an_override_changes_one_setting_even_under_an_alias(load):
    job = load(JOB, "systems.first.model.training.epochs=2", "test=[de]", "data.synthetic=50")
    assert [system.model.training.epochs == 2 for system in job.systems.values()] == [True, False]
    assert (job.test, job.data.synthetic) == (("de",), 50)


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            JOB.replace("learning_rate", "lerning_rate"),
            r"yaml:8: .*lerning_rate. Did you mean learning_rate",
        ),
        (
            JOB.replace("1e-3", "fast"),
            r"yaml:8: systems.first.model.training.learning_rate is 'fast'",
        ),
        (JOB.replace("treebanks", "split"), r"yaml:1: the setting data.treebanks is missing"),
        (JOB.replace("kind: hand", "kind: foot"), r"yaml:7: .*'foot'.*Choose from .*hand"),
        (JOB + "test: [en]\n", r"one fold or to test, unlike en"),
        (JOB + "data: {}\n", r"yaml:12: this key is given twice"),
        (JOB.replace("  treebanks", "\ttreebanks"), r"yaml:2: not valid YAML"),
        (JOB + "seed: !!python/object/apply:os.getpid []\n", r"yaml:12: not valid YAML"),
        ("", "a job is a mapping"),
        ("a: " + "[" * 5000, "over the limit"),
        (BOMB, "over the limit"),
    ],
    ids=range(11),
)
def test_a_mistake_in_a_job_names_its_line(load, text, message):
    with pytest.raises(TyposcopeError, match=message):
        load(text)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("sead=1", "--set sead=1: there is no setting sead. Did you mean seed"),
        ("data.synthetic=some", "--set data.synthetic=some: .*'all' or 'none'; or .*integer"),
        ("seed", "write KEY=VALUE"),
        ("systems.frist.model.kind=constant", "there is no system frist"),
        ("folds=[a, b]", "should be a list in brackets"),
        ("systems.first.search.space=nowhere", "nowhere is neither a file nor"),
    ],
)
def test_a_mistake_in_an_override_names_the_option(load, override, message):
    with pytest.raises(TyposcopeError, match=message):
        load(JOB, override)


def test_a_space_beside_the_job_is_found(load, tmp_path):
    space = "network.depth: {grid: [0, 1]}\ntraining.learning_rate: {loguniform: [1e-4, 1e-2]}\n"
    (tmp_path / "space.yaml").write_text(space)
    job = load(JOB, "systems.first.search={space: space.yaml, samples: 2}")
    assert list(job.systems["first"].search.space) == ["network.depth", "training.learning_rate"]


def test_a_misspelt_setting_in_a_space_is_refused_before_any_work(load):
    search = "    search:\n      space: {network.hiden: {choice: [1]}}\n"
    with pytest.raises(TyposcopeError, match=r"yaml:13, in the search space: .*mean hidden"):
        load(JOB + search)


def test_one_dimension_of_a_named_space_can_be_overridden():
    job = load_job("quickstart", ["systems.hand.search.space.network.dropout={grid: [0.1, 0.2]}"])
    system = job.systems["hand"]
    assert len(system.search.space) == 3
    assert system.search.points == 2 * system.search.samples


def test_extending_a_job_excuses_only_the_languages_that_it_splits(load):
    extended = "extends: directionality\nfolds: [[en_ewt], [la]]\ntest: [la_itt]\n"
    assert load(extended).data.treebanks == "ud-1.2"
    with pytest.raises(TyposcopeError, match="treebanks of en are in different folds"):
        load(extended, "test=[en_gum]")
    with pytest.raises(TyposcopeError, match="extends itself"):
        load("extends: job.yaml")


@pytest.mark.parametrize(
    ("job", "key", "typo"),
    [
        ("quickstart-embeddings", "task", "taks"),
        ("quickstart", "systems", "system"),
        ("imputation", "impute", "imptue"),
        ("embeddings-best", "areas", "area"),
    ],
)
def test_the_key_that_shows_a_jobs_kind_is_named_if_misspelt_or_missing(load, job, key, typo):
    settings = load_job(job).model_dump(mode="json")
    settings[typo] = settings.pop(key)
    with pytest.raises(TyposcopeError, match=rf"no setting {typo}\. Did you mean {key}\?"):
        load(json.dumps(settings))
    del settings[typo]
    with pytest.raises(TyposcopeError, match=f"the setting {key} is missing"):
        load(json.dumps(settings))


def test_a_job_loads_no_other_kinds_modules():
    script = "import sys, typoscope.jobs.files as f; f.load_job('quickstart'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "typoscope.directionality.job.schema" in loaded
    assert {"typoscope.embeddings", "typoscope.imputation"}.isdisjoint(loaded)
