"""Ray, embedded or joined, started only when there is work for it."""

import logging
import math
import os
import pickle
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from typoscope.core.errors import RESUME, TyposcopeError, listing
from typoscope.core.versions import Code
from typoscope.formats.storage import Location, legible
from typoscope.runtime.embedded import embedded_ray
from typoscope.runtime.in_process import as_worker, usable_cpus
from typoscope.runtime.isolation import is_confined, ray_address
from typoscope.runtime.lease import lease

logger = logging.getLogger(__name__)

Value = TypeVar("Value")
Item = TypeVar("Item")
Result = TypeVar("Result")

RETRIES = 3  # for a worker or node that dies
_GIVE_WORKERS = "Give a number of CPUs, or 0 to work without Ray."


@dataclass(frozen=True)
class Shared(Generic[Value]):
    """A value in Ray's object store. The workers of a node read its arrays from one copy."""

    reference: Any
    claims: Sequence[Location]
    code: Code  # the driver's, by which results are named
    in_process: bool = False  # Then `reference` is the value itself.

    def check_worker(self) -> None:
        """Before each piece of work, since nodes may join and files change while a job runs."""
        _require_sight(self.claims)
        if differences := self.code.differences():
            raise TyposcopeError(
                f"A worker on {socket.gethostname()} has other code than the job began with: "
                f"{listing(differences)}. Its results would be stored as that code's. Undo the "
                "change or start the job anew; on a cluster, give every node the same versions."
            )

    def get(self) -> Value:
        self.check_worker()
        if self.in_process:
            return self.reference
        import ray

        return ray.get(self.reference)


class Cluster:
    """The cluster at RAY_ADDRESS, or else one of `workers` CPUs inside this machine.

    With no workers, the work is done in this process, one piece at a time and without Ray. Their
    default number is TYPOSCOPE_WORKERS, or else all of the machine's CPUs.
    """

    def __init__(self, *, workers: int | None = None) -> None:
        if workers is None and (default := os.environ.get("TYPOSCOPE_WORKERS")):
            if not default.isdecimal():
                raise TyposcopeError(f"TYPOSCOPE_WORKERS cannot be {default!r}. {_GIVE_WORKERS}")
            workers = int(default)
        if workers is not None and (not isinstance(workers, int) or workers < 0):
            raise TyposcopeError(f"workers cannot be {workers!r}. {_GIVE_WORKERS}")
        self._workers, self._claims = workers, dict[Location, Location]()
        self._cleanup, self._warned = ExitStack(), set[str]()
        self._errand: Callable[[], object] | None = None

    @property
    def in_process(self) -> bool:
        return self._workers == 0

    def __enter__(self) -> Self:
        if not self.in_process:
            _require_names_in_utf8()
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def expect_work(self, errand: Callable[[], object]) -> None:
        """Start Ray at the first claim, and fill the wait with an errand that may fail unheard."""
        self._errand = errand

    def claim(self, folder: Location, holder: str) -> None:
        """Be the folder's only writer until the end. Every node must be able to see it."""
        if folder in self._claims:
            return
        self._claims[folder] = self._cleanup.enter_context(lease(folder, holder))
        if self.in_process:
            return
        if self._errand:
            import ray  # noqa: F401  (first, so that two threads do not import its libraries)

            with ThreadPoolExecutor(1) as thread:
                thread.submit(self._errand)
                self.start()
        if ray_address() != "local":
            self.start()
            self._check_nodes()

    def start(self) -> None:
        if self.in_process:
            return
        import ray

        if not ray.is_initialized():
            on_term = signal.getsignal(signal.SIGTERM)
            self._connect()
            # Ray's handler prints a stack trace, and would end the process without cleaning up.
            if on_term is not None and threading.current_thread() is threading.main_thread():
                signal.signal(signal.SIGTERM, on_term)
        hosts = {node["NodeManagerAddress"] for node in ray.nodes()}
        if is_confined() and not all(host.startswith(("127.", "::1")) for host in hosts):
            raise TyposcopeError(
                "Other nodes cannot reach this process, which typoscope has kept to loopback. Set "
                "RAY_ADDRESS before Python starts, and not RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER."
            )

    def _connect(self) -> None:
        import ray

        quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
        if (address := ray_address()) == "local":
            self._cleanup.enter_context(embedded_ray(self._workers, **quiet))
            return
        self._cleanup.callback(ray.shutdown)
        try:
            ray.init(address=address, **quiet)
        except (ConnectionError, ray.exceptions.AuthenticationError) as error:
            raise TyposcopeError(
                f"Cannot join the Ray cluster at RAY_ADDRESS={address}: {error} Unset "
                "RAY_ADDRESS to run on this machine."
            ) from error

    def _check_nodes(self) -> None:
        import ray
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        if not ray.cluster_resources().get("CPU"):  # Trials are sized by the nodes that are there.
            logger.info("Waiting for a worker to join the cluster.")
            ray.get(ray.remote(lambda: None).remote())
        look = ray.remote(_caught).options
        checks = [
            look(
                num_cpus=0, scheduling_strategy=NodeAffinitySchedulingStrategy(node["NodeID"], True)
            ).remote(_require_sight, tuple(self._claims.values()))
            for node in ray.nodes()
            if node["Alive"] and node["Resources"].get("CPU")
        ]
        for outcome in ray.get(checks):
            if outcome:
                raise outcome

    def share(self, value: Value) -> Shared[Value]:
        if self.in_process:
            return Shared(value, (), Code.running(), in_process=True)
        import ray

        self.start()
        return Shared(ray.put(value), tuple(self._claims.values()), Code.running())

    def node_cpus(self) -> int:
        """The most CPUs that one worker can have."""
        if self.in_process:
            return usable_cpus()
        return int(max(node.get("CPU", 0) for node in self._nodes())) or 1

    def _gpu_share(self) -> float:
        """The part of a GPU that a one-CPU worker gets, or 0 if the cluster has none."""
        crowds = [node.get("CPU", 1) / node["GPU"] for node in self._nodes() if node.get("GPU")]
        return max(math.floor(100 / math.ceil(max(crowds))), 1) / 100 if crowds else 0

    def reservation(self, *, gpu: bool, memory: int) -> tuple[float, int]:
        """The part of a GPU, and the bytes of memory, that Ray is to set aside for a task."""
        if self.in_process:
            return 0, 0
        import ray

        gpus = self._gpu_share() if gpu else 0
        if gpus:  # Said now, and not after hours on the CPU.
            self.warn(ray.get(ray.remote(gpu_warning).options(num_gpus=gpus).remote()))
        able = [node for node in self._nodes() if node.get("CPU") and (node.get("GPU") or not gpus)]
        # A task that asked for more than any node has would wait for ever. It gets a whole node.
        return gpus, min(memory, int(max((node.get("memory", 0) for node in able), default=0)))

    def warn(self, message: str | None) -> None:
        """Pass on a worker's warning, once."""
        if message and message not in self._warned:
            self._warned.add(message)
            logger.warning("%s", message)

    def _nodes(self) -> list[dict[str, float]]:
        """The resources of each."""
        import ray

        self.start()
        return [node["Resources"] for node in ray.nodes() if node["Alive"]]

    def map(
        self,
        function: Callable[[Value, Item], Result],
        shared: Shared[Value],
        items: Sequence[Item],
        *,
        gpu: bool = False,
        memory: int = 0,
    ) -> Iterator[Result]:
        """Run a task for each item, and yield the results as they come.

        Items should be small, such as names; whatever is large goes in `shared`. No more tasks
        run together than fit, if each takes `memory` bytes.
        """
        if self.in_process:
            value = shared.get()
            for item in items:
                shared.check_worker()
                yield as_worker(partial(function, value, item), torch=gpu)
            return
        import ray

        from typoscope.runtime.tasks import run_tasks

        def run_task(item: bytes) -> bytes:
            outcome = _caught(lambda: function(shared.get(), pickle.loads(item)))
            return pickle.dumps((outcome, gpu_warning()))

        gpus, memory = self.reservation(gpu=gpu, memory=memory)
        resources = {"num_cpus": 1, "num_gpus": gpus, "memory": memory or None}
        pickled = list(map(pickle.dumps, items))
        try:
            with closing(run_tasks(run_task, pickled, RETRIES, **resources)) as outcomes:
                for outcome, warning in map(pickle.loads, outcomes):
                    self.warn(warning)
                    if isinstance(outcome, TyposcopeError):
                        raise outcome
                    yield outcome
        except ray.exceptions.RayError as error:
            raise explained(error) from error


def gpu_warning() -> str | None:
    """What to tell the user, if this worker holds a GPU that it cannot use."""
    import ray

    if not ray.is_initialized() or not ray.get_gpu_ids():
        return None
    from typoscope.core.neural import gpu_fault

    if (fault := gpu_fault()) is None:
        return None
    return (
        f"A task on {socket.gethostname()} holds a GPU that torch cannot use, and runs on the CPU: "
        f"{fault.rstrip('.')}. Install an NVIDIA driver and a build of torch that suit each other."
    )


def explained(error: BaseException) -> BaseException:
    """Ray's report of workers that kept dying as a message. A fault in our code stays as it is."""
    from ray.exceptions import RayError, RayTaskError

    if not isinstance(error, RayError) or isinstance(error, RayTaskError):
        return error
    return TyposcopeError(
        f"A worker died {RETRIES + 1} times over the same task ({type(error).__name__}). Most "
        f"often it ran out of memory: give each more, or use fewer --workers. {RESUME}"
    )


def _require_names_in_utf8() -> None:
    """Ray passes on the working folder and the command line as text."""
    for name in (str(Path.cwd()), *sys.orig_argv):
        if (shown := legible(name)) != name:
            raise TyposcopeError(
                f"{shown}: Ray cannot start if its folder or command line is not UTF-8. Use "
                "another name, such as a link's, or work without Ray (--workers 0)."
            )


def _caught(function: Callable[..., Any], *arguments: Any) -> Any:
    """A user's mistake is handed back, so that it is neither retried nor traced."""
    try:
        return function(*arguments)
    except TyposcopeError as error:
        return error


def _require_sight(claims: Sequence[Location]) -> None:
    for claim in claims:
        if not claim.exists():
            raise TyposcopeError(
                f"A worker on {socket.gethostname()} cannot see {claim.parent.parent}, so its "
                "results would be lost. Give an s3:// address, or a disk that every node mounts."
            )
