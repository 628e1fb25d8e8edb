"""A function run a step at a time by the search driver, for tests of the runtime under it."""

from types import SimpleNamespace

from typoscope.formats.storage import Location
from typoscope.jobs.search import Driver


def run_steps(cluster, folder, shared, function, steps=1, memory=0):
    """Call `function(inputs, 1, step)` on a worker, and return the steps that were reported."""
    heard, place = [], Location.of(folder)
    task = SimpleNamespace(
        folder=place / "task",
        steps=steps,
        independent_steps=False,
        is_done=lambda step: False,
        run=lambda inputs, step: function(inputs, 1, step),
    )
    driver = Driver(cluster, place, lambda: shared, memory=memory)
    driver.complete([task], "Training", lambda _, step: heard.append(step))
    return heard
