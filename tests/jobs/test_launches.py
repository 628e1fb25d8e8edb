"""What MLflow shows of a launch."""

import json
from types import SimpleNamespace

import pytest
from mlflow import MlflowClient

from typoscope import run
from typoscope.core.progress import track
from typoscope.datasets.artificial import LANGUAGES
from typoscope.directionality.job import launch
from typoscope.jobs.launch_names import Differences
from typoscope.runtime.recorded import recorded_runs
from typoscope.runtime.tracking import EarlierLaunch

BEFORE = {"job.seed": "0", "job.systems.a.rate": "1", "job.systems.b.rate": "1"}
VERSIONS = {"version.source": "s", "version.data": "d"}


@pytest.mark.parametrize(
    ("settings", "versions", "name"),
    [
        ({}, {}, "j-2"),
        ({"job.seed": "1"}, {"version.source": "t"}, "j-2 seed=1"),
        ({"job.systems.b.rate": "2"}, {}, "j-2 b.rate=2"),
        ({"job.test": "['de', 'fr']"}, {}, "j-2 test=[de,fr]"),
        ({}, {"version.source": "t"}, "j-2 other code"),
        ({}, {"version.data": "e"}, "j-2 other data"),
        ({"job.seed": "1", "job.test": "x" * 200}, {}, "j-2 seed=1 …"),
    ],
)
def test_a_launch_is_named_by_how_it_differs_from_the_first(settings, versions, name):
    first = EarlierLaunch("j-1", BEFORE, VERSIONS)
    assert Differences(first, BEFORE | settings, VERSIONS | versions).name("j", 2) == name


@pytest.mark.slow
def test_launches_show_their_differences_and_their_stage(artificial, tmp_path, monkeypatch):
    job = tmp_path / "j.yaml"
    systems = {"c": {"model": {"kind": "constant"}}}
    folds = [[code] for code in LANGUAGES[:2]]
    data = {"treebanks": str(artificial)}
    job.write_text(json.dumps({"data": data, "folds": folds, "systems": systems}))
    seen, refit = SimpleNamespace(), launch.refit

    def launches():
        client = MlflowClient(f"sqlite:///{tmp_path}/mlflow.db")
        experiment = client.get_experiment_by_name("j").experiment_id
        return client.search_runs([experiment], "tags.`typoscope.role` = 'launch'")

    def looking(*arguments):
        with track("Counting", 7):
            seen.stage = launches()[0].data.tags["typoscope.stage"]
        return refit(*arguments)

    monkeypatch.setattr(launch, "refit", looking)
    for seed in (0, 5):
        run(job, overrides=[f"seed={seed}"], workspace=tmp_path, workers=0)
    assert seen.stage == "Counting: 0 of 7"
    second, first = launches()
    assert (first.info.run_name, second.info.run_name) == ("j-1", "j-2 seed=5")
    assert second.data.tags["typoscope.stage"] == "Done"
    assert "- `seed` is `5`, not `0`" in second.data.tags["mlflow.note.content"]
    with recorded_runs("j-2 seed=5", tmp_path) as (final,):
        assert final.tags["mlflow.parentRunId"] == second.info.run_id
