"""The search driver, on a task whose loss is a formula."""

import math
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pydantic import Field, ValidationError

from typoscope import TyposcopeError
from typoscope.core.settings import Settings, fingerprint
from typoscope.formats.storage import Location
from typoscope.jobs.configurations import configurations
from typoscope.jobs.schema import Search
from typoscope.jobs.search import Driver
from typoscope.jobs.trials import Objective
from typoscope.runtime.cluster import Cluster

FOLDS = [-50, 3, 20, -4, 9]  # what each adds to every trial's loss: the first is far the easiest
PLANE = {"x": {"uniform": [-5, 5]}, "y": {"loguniform": [0.01, 100]}}


class Bowl(Settings):
    x: float = 4
    y: float = Field(1, gt=0)
    shape: str = "round"
    count: int = 0

    def height(self):
        return math.nan if self.x == 99 else (self.x - 1) ** 2 + math.log10(self.y) ** 2


def plan_in(folder, fail_after=None):
    def plan(bowl):
        place, height = folder / fingerprint(bowl), bowl.height()

        def run(_, step):
            if fail_after == len(list(folder.glob("*/step-*"))):
                raise TyposcopeError("cut off")
            place.mkdir(exist_ok=True)
            (place / f"step-{step}").touch(exist_ok=False)  # Nothing may be trained twice.

        return SimpleNamespace(
            settings=bowl.model_dump(),
            folder=Location.of(place),
            steps=len(FOLDS),
            independent_steps=True,
            is_done=lambda step: (place / f"step-{step}").exists(),
            run=run,
            loss=lambda steps, folds=FOLDS: height + sum(folds[:steps]) / steps,
        )

    return plan


def search(folder, space, *, cluster=None, own=None, seed=0, fail_after=None, **options):
    """The trials in the order in which they were proposed."""
    cluster, heard = cluster or Cluster(workers=0), []
    folder.mkdir(exist_ok=True)
    objective = Objective(
        own or Bowl(), Search(space=space, **options), plan_in(folder, fail_after)
    )
    driver = Driver(cluster, Location.of(folder / "tune"), lambda: cluster.share(None))
    ranked = driver.search({"bowl": objective}, seed, "Searching", heard.append)["bowl"]
    assert sorted(heard, key=ranked.index) == ranked
    losses = [trial.loss for trial in ranked if not math.isnan(trial.loss)]
    assert losses == sorted(losses) == [trial.loss for trial in ranked[: len(losses)]]
    return sorted(ranked, key=lambda trial: trial.number)


def outline(trials):
    return [(trial.task.settings, trial.steps) for trial in trials]


def steps_of(folder, values, **options):
    return [trial.steps for trial in search(folder, {"x": {"grid": values}}, **options)]


def test_random_search_tries_each_draw_with_each_cell_of_the_grids(tmp_path):
    space = PLANE | {"shape": {"grid": ["a", "b"]}}
    own, *others = (trial.task.settings for trial in search(tmp_path, space, samples=3))
    assert own == Bowl().model_dump()
    assert [settings["shape"] for settings in others] == ["a", "b"] * 3
    assert len({settings["x"] for settings in others}) == 3
    wider = search(tmp_path, space | {"count": {"randint": [1, 9]}}, samples=3)[1:]
    assert [trial.task.settings["x"] for trial in wider] == [settings["x"] for settings in others]
    grids_only = search(tmp_path, space, samples=0)
    assert [trial.task.settings["x"] for trial in grids_only] == [4, 4, 4]


def test_random_search_draws_what_version_0_1_0_drew(tmp_path):
    space = PLANE | {"shape": {"choice": ["a", "b", "c"]}, "count": {"randint": [1, 100]}}
    trials = search(tmp_path, space, samples=3, seed=7)[1:]
    assert [tuple(trial.task.settings.values()) for trial in trials] == [
        (-1.18, 0.13, "c", 99),
        (-0.59, 1.79, "c", 44),
        (-2.41, 0.018, "a", 11),
    ]


def test_the_median_rule_stops_poor_trials_however_easy_the_first_fold(tmp_path):
    # Heights 9 (the job's own), 16, 25, then 36, 0 and 49.
    assert steps_of(tmp_path, [5, 6, 7, 1, 8]) == [5, 5, 5, 2, 5, 2]
    assert steps_of(tmp_path, [5, 6, 7, 1, 8], early_stopping=False) == [5] * 6


def test_asha_stops_all_but_the_best_third_from_the_first_step(tmp_path):
    assert steps_of(tmp_path, [5, 1, 7, 1.1], scheduler="asha") == [5, 1, 5, 1, 5]


@pytest.mark.parametrize("scheduler", ["median", "asha"])
def test_the_jobs_own_settings_are_never_stopped(tmp_path, scheduler):
    assert steps_of(tmp_path, [99, 1], own=Bowl(x=99), scheduler=scheduler) == [5, 5]
    assert steps_of(tmp_path / "other", [99, 1], scheduler=scheduler) == [5, 1, 5]


@pytest.mark.parametrize("scheduler", ["median", "asha"])
@pytest.mark.parametrize("searcher", ["random", "optuna"])
def test_a_search_cut_off_or_extended_ends_as_one_that_ran_through(tmp_path, searcher, scheduler):
    options = {"searcher": searcher, "scheduler": scheduler}
    whole = outline(search(tmp_path / "whole", PLANE, samples=12, **options))
    assert any(steps < len(FOLDS) for _, steps in whole)
    with pytest.raises(TyposcopeError, match="cut off"):
        search(tmp_path / "parts", PLANE, samples=8, fail_after=12, **options)
    for samples in (8, 12, 12, 3):
        trials = search(tmp_path / "parts", PLANE, samples=samples, **options)
        assert outline(trials) == whole[: samples + 1]


def test_the_points_are_those_of_optuna_used_directly(tmp_path):
    import optuna  # Another test imports this module, and then looks for Optuna.

    study = optuna.create_study()
    trials = search(tmp_path, PLANE, searcher="optuna", samples=9, early_stopping=False)
    for index, trial in enumerate(trials[1:]):
        (seed,) = np.random.SeedSequence([0, index]).generate_state(1)
        study.sampler = optuna.samplers.TPESampler(seed=int(seed), n_startup_trials=5)
        asked = study.ask()
        x, y = asked.suggest_float("0", -5, 5), asked.suggest_float("1", 0.01, 100, log=True)
        bowl = Bowl(**trial.task.settings)
        assert (bowl.x, bowl.y) == pytest.approx((x, y), rel=0.005)
        study.tell(asked, bowl.height())


def test_optuna_may_choose_the_same_settings_again(tmp_path):
    trials = search(tmp_path, {"x": {"grid": [1, 4]}}, searcher="optuna", samples=9)
    assert [trial.task.settings["x"] for trial in trials] == [4, 1]


def test_a_search_that_has_ended_is_read_back_without_ray_or_optuna(tmp_path):
    before = outline(search(tmp_path, PLANE, searcher="optuna"))
    script = f"""
import sys, pathlib
sys.path.insert(0, {str(Path(__file__).parent)!r})
from test_search import *
print(outline(search(pathlib.Path({str(tmp_path)!r}), PLANE, searcher="optuna", cluster=Cluster())))
assert not {{"ray", "optuna", "torch"}} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stderr, done.stdout) == ("", f"{before}\n")


@pytest.mark.parametrize("early_stopping", [True, False])
def test_tune_gives_what_this_process_gives(cluster, tmp_path, early_stopping):
    options = {"searcher": "optuna", "samples": 7, "early_stopping": early_stopping}
    here = search(tmp_path / "here", PLANE, **options)
    tuned = search(tmp_path / "tuned", PLANE, cluster=cluster, max_concurrent=1, **options)
    assert outline(tuned) == outline(here)


def test_searches_that_share_settings_train_them_once(cluster, tmp_path):
    objectives = {
        name: Objective(Bowl(), Search(space={"x": {"grid": values}}), plan_in(tmp_path))
        for name, values in {"a": [1, 2], "b": [2, 3]}.items()
    }
    driver = Driver(cluster, Location.of(tmp_path / "tune"), lambda: cluster.share(None))
    ranked = driver.search(objectives, 0, "Searching")
    assert [trial.name for trial in ranked["b"]] == ["b-02", "b-03", "b-01"]
    assert len(list(tmp_path.glob("*/step-*"))) == 4 * len(FOLDS)


def test_settings_that_the_model_refuses_are_named(tmp_path):
    space = {"y": {"uniform": [-1, 1]}}
    with pytest.raises(ValidationError, match="greater than 0"):
        configurations(Bowl(), Search(space=space))
    with pytest.raises(TyposcopeError, match=r"chose y=-0\.\d+, which the model refuses"):
        search(tmp_path, space)
    assert len(configurations(Bowl(), Search(space={"y": {"uniform": [0, 1]}}))) == 3


def test_a_grid_too_large_to_run_is_refused():
    with pytest.raises(ValidationError, match="1,000,000,000,000 trials"):
        Search(space={name: {"grid": list(range(1000))} for name in "abcd"})
