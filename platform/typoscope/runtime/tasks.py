"""Run a function over items on Ray's workers, giving up on an item that keeps killing them."""

import logging
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from typing import Any

import ray
from ray.exceptions import WorkerCrashedError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

# Items and results travel as bytes, so that no result holds on to Ray's object store.
Task = Callable[[bytes], bytes]

# Ray Data holds back tasks until there is room for them, but takes seconds to start.
MOST_AT_ONCE = 32


def run_tasks(
    task: Task, items: Sequence[bytes], retries: int, **resources: Any
) -> Generator[bytes, None, None]:
    """Yield the results as they come."""
    run = _all_at_once if len(items) <= MOST_AT_ONCE else _streamed
    return run(task, items, retries, resources)


def _all_at_once(
    task: Task, items: Sequence[bytes], retries: int, resources: dict
) -> Generator[bytes, None, None]:
    remote = ray.remote(_run_task).options(max_retries=retries, **resources)
    pending = [remote.remote(task, item) for item in items]
    try:
        while pending:
            (done,), pending = ray.wait(pending)
            yield ray.get(done)
    finally:
        for reference in pending:
            ray.cancel(reference)


def _run_task(task: Task, item: bytes) -> bytes:
    return task(item)


class _Attempts:
    """Ray Data has no limit of its own, and would retry for ever a task that runs out of memory."""

    def __init__(self) -> None:
        self._counts = Counter[int]()

    def earlier(self, number: int) -> int:
        self._counts[number] += 1
        return self._counts[number] - 1


def _streamed(
    task: Task, items: Sequence[bytes], retries: int, resources: dict
) -> Generator[bytes, None, None]:
    import ray.data

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    # By default Ray holds CPUs back for later operators, and there are none.
    context.op_resource_reservation_enabled = False
    # By default Ray gives up if no task ends for half an hour, and a fit may take longer.
    context.execution_no_progress_timeout_s = -1
    here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=True)
    lasting = {"max_restarts": -1, "max_task_retries": -1, "scheduling_strategy": here}
    attempts: Any = ray.remote(_Attempts).options(num_cpus=0, **lasting).remote()

    def run_row(row: dict[str, Any]) -> dict[str, Any]:
        given_up = ray.get(attempts.earlier.remote(int(row["number"]))) > retries
        return {"given_up": given_up, "result": b"" if given_up else task(row["item"])}

    rows = [{"number": number, "item": item} for number, item in enumerate(items)]
    tasks = ray.data.from_items(rows, override_num_blocks=len(rows))
    try:
        for row in tasks.map(run_row, **resources).iter_rows():
            if row["given_up"]:
                raise WorkerCrashedError
            yield row["result"]
    finally:
        ray.kill(attempts)
