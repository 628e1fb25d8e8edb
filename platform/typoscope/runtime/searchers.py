"""Ray Tune's searchers, which choose the points of a search, and its schedulers, which stop trials.

Both work in the driver, with or without a cluster. A search may be taken up again at any trial, so
each can be told of trials that an earlier launch ran.
"""

import math
import zlib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from ray import tune
from ray.tune.schedulers import ASHAScheduler, MedianStoppingRule, TrialScheduler
from ray.tune.search.sample import Domain

from typoscope.runtime.search_space import Dimension, Point, Space

if TYPE_CHECKING:
    from ray.tune.search.optuna import OptunaSearch

_LOSS, _STEP = "loss", "training_iteration"
_MEDIAN_GRACE = 0.4  # the share of its steps that every trial runs
_ASHA_REDUCTION = 3
_RANDOM_STARTS = 5  # Optuna's own 10 would leave nothing of a short search to TPE.


class RandomSearch:
    """Draws from Tune's distributions, each tried with every cell of the grids.

    Tune's variant generator has one random stream. Here each dimension has its own, so adding a
    dimension or more samples changes no earlier value.
    """

    def __init__(self, space: Space, seed: int) -> None:
        self._grids = {name: len(values.grid) for name, values in space.items() if values.grid}
        self._streams = {
            name: (_domain(dimension), np.random.default_rng([seed, zlib.crc32(name.encode())]))
            for name, dimension in space.items()
            if not dimension.grid
        }
        self._samples: list[Point] = []

    def suggest(self, index: int) -> Point:
        sample, cell = divmod(index, math.prod(self._grids.values()))
        while len(self._samples) <= sample:
            self._samples.append(
                {name: dom.sample(random_state=rng) for name, (dom, rng) in self._streams.items()}
            )
        options = map(int, np.unravel_index(cell, tuple(self._grids.values())))
        return {**self._samples[sample], **dict(zip(self._grids, options, strict=True))}

    def tell(self, index: int, point: Point, loss: float, steps: int, *, complete: bool) -> None:
        """It learns nothing."""


class TpeSearch:
    """Optuna's tree-structured Parzen estimator, through Tune's `OptunaSearch`.

    Each suggestion has a seed of its own, so it depends only on the trials before it, and not on
    whether the search was interrupted among them.
    """

    def __init__(self, space: Space, seed: int) -> None:
        import optuna
        from ray.tune.search.optuna import OptunaSearch

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        # Tune would read a name with a slash as a path, so dimensions go by number.
        self._names, self._seed = {str(n): name for n, name in enumerate(sorted(space))}, seed
        self._distributions = OptunaSearch.convert_search_space(
            {key: _domain(space[name]) for key, name in self._names.items()}
        )
        self._study = optuna.storages.InMemoryStorage()
        self._asked: dict[int, OptunaSearch] = {}

    def suggest(self, index: int) -> Point:
        self._asked[index] = self._searcher(index)
        suggestion = self._asked[index].suggest(str(index)) or {}
        return {self._names[key]: coordinate for key, coordinate in suggestion.items()}

    def tell(self, index: int, point: Point, loss: float, steps: int, *, complete: bool) -> None:
        """A loss over fewer steps is not comparable, so Optuna ranks that trial as pruned."""
        losses = [] if math.isnan(loss) else [loss] * steps
        pruned = not (complete and losses)
        if searcher := self._asked.pop(index, None):
            for step, value in enumerate(losses):
                searcher.on_trial_result(str(index), {_LOSS: value, _STEP: step})
            searcher.on_trial_complete(str(index), None if pruned else {_LOSS: loss})
        else:
            parameters = {key: point[name] for key, name in self._names.items()}
            self._searcher(index).add_evaluated_point(
                parameters, loss if losses else math.inf, pruned=pruned, intermediate_values=losses
            )

    def _searcher(self, index: int) -> "OptunaSearch":
        from optuna.samplers import TPESampler
        from ray.tune.search.optuna import OptunaSearch

        (seed,) = np.random.SeedSequence([self._seed, index]).generate_state(1)
        sampler = TPESampler(seed=int(seed), n_startup_trials=_RANDOM_STARTS)
        return OptunaSearch(self._distributions, _LOSS, "min", sampler=sampler, storage=self._study)


SEARCHERS: dict[str, type[RandomSearch | TpeSearch]] = {"random": RandomSearch, "optuna": TpeSearch}


@dataclass(frozen=True)
class _Handle:
    """All that these schedulers read of a trial."""

    trial_id: int


class EarlyStopping:
    """One of Tune's schedulers, for trials of `steps` steps."""

    def __init__(self, kind: Literal["median", "asha"], steps: int) -> None:
        goal: dict[str, Any] = {"time_attr": _STEP, "metric": _LOSS, "mode": "min"}
        self._scheduler: Any
        if kind == "asha":
            self._first = 1
            self._scheduler = ASHAScheduler(**goal, max_t=steps, reduction_factor=_ASHA_REDUCTION)
        else:
            # The rule judges a trial by its best loss so far. Told of the first fold alone, it
            # would let every trial pass whenever that fold is an easy one.
            self._first = math.ceil(_MEDIAN_GRACE * steps)
            goal |= {"grace_period": self._first, "min_time_slice": math.inf}  # It never pauses.
            self._scheduler = MedianStoppingRule(**goal)

    def record(self, trial: int, steps: int, loss: float) -> None:
        """Let a trial's loss after `steps` count against other trials, and ask for no verdict."""
        if steps >= self._first and math.isfinite(loss):
            self._scheduler.on_trial_add(None, _Handle(trial))
            self._scheduler.on_trial_complete(None, _Handle(trial), {_STEP: steps, _LOSS: loss})

    def stops(self, trial: int, steps: int, loss: float) -> bool:
        """Record a trial's loss, and say whether the trial should end there."""
        if not math.isfinite(loss):
            return True
        if steps < self._first:
            return False
        self._scheduler.on_trial_add(None, _Handle(trial))
        verdict = self._scheduler.on_trial_result(None, _Handle(trial), {_STEP: steps, _LOSS: loss})
        return bool(verdict == TrialScheduler.STOP)


def _domain(dimension: Dimension) -> Domain:
    if dimension.options:
        return tune.choice(range(len(dimension.options)))
    ((method, bounds),) = dimension.model_dump(exclude_none=True).items()
    return getattr(tune, method)(*bounds)
