"""The MLflow UI on a workspace."""

import logging
import socket
import sys

from typoscope.core.errors import TyposcopeError
from typoscope.formats.storage import Address
from typoscope.runtime.connection import connect, every_page, explaining
from typoscope.runtime.processes import run_until_stopped
from typoscope.runtime.workspace import Workspace

logger = logging.getLogger(__name__)

_HOST = "127.0.0.1"
_SERVER_SETTINGS = {
    # Only MLflow's pages for language models use these, and jobs take most of its memory.
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    "MLFLOW_ENABLE_AI_GATEWAY": "false",
    "MLFLOW_LOGGING_LEVEL": "WARNING",
    "PYTHONWARNINGS": "ignore",
}


def ui(*, workspace: "Address | None" = None, port: int = 5000) -> None:
    """Serve the MLflow UI on this machine until interrupted."""
    place = Workspace.at(workspace)
    if place.is_served:
        logger.info("Runs go to a tracking server, which has its own UI: %s", place.tracking_uri)
        return
    place.require_runs()
    try:
        socket.create_server((_HOST, port)).close()
    except OSError as error:
        raise TyposcopeError(f"Port {port} is not free. Choose another with --port.") from error
    # Left to itself, the UI opens on its pages for language-model traces.
    with explaining(place.tracking_uri, "Check the workspace."):
        client = connect(place)
        latest = {
            job.name: run.info
            for job in every_page(client.search_experiments)
            for run in client.search_runs([job.experiment_id], max_results=1)
        }
    names = sorted(latest, key=lambda name: -latest[name].start_time)
    pages = {name: f"experiments/{latest[name].experiment_id}/runs" for name in names}
    lines = [
        f"  {name}: http://{_HOST}:{port}/#/{page}?workflowType=machine_learning"
        for name, page in (pages or {"all": "experiments"}).items()
    ]
    logger.info("In a few seconds, open a job:\n%s\nCtrl-C stops the server.", "\n".join(lines))
    command = [
        *(sys.executable, "-m", "mlflow", "server", "--backend-store-uri", place.tracking_uri),
        *("--artifacts-destination", str(place / "artifacts")),
        *("--host", _HOST, "--port", str(port), "--workers", "1"),
        *("--uvicorn-opts", "--log-level warning"),
    ]
    if status := run_until_stopped(command, _SERVER_SETTINGS):
        raise TyposcopeError(
            f"The MLflow server stopped with status {status}; its output is above."
        )
