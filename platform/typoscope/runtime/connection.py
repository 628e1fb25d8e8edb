"""A client for a workspace's MLflow, and its failures as messages.

MLflow takes seconds to import, so it waits until it is used: workers import these modules too.
"""

import logging
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import md5
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typoscope.core.errors import TyposcopeError
from typoscope.runtime.workspace import Workspace, is_served, sqlite_uri

if TYPE_CHECKING:
    from mlflow import MlflowClient


def connect(workspace: Workspace) -> "MlflowClient":
    from typoscope.runtime.relocation import follow_move

    require_server(uri := workspace.tracking_uri)
    if workspace.needs_database:
        workspace.database.write(empty_database())
    client = _client(uri)
    if not workspace.tracking_server:
        follow_move(workspace)
    return client


@cache
def empty_database() -> bytes:
    """Made aside, since MLflow cannot finish one that a killed job began."""
    with tempfile.TemporaryDirectory() as scratch:
        _client(uri := sqlite_uri(file := Path(scratch, "mlflow.db")))
        lock = f"db_init_lock-{md5(uri.encode(), usedforsecurity=False).hexdigest()}"
        Path(scratch).with_name(lock).unlink(missing_ok=True)  # MLflow leaves it behind.
        return file.read_bytes()


def _client(uri: str) -> "MlflowClient":
    from mlflow import MlflowClient

    logging.getLogger("mlflow").setLevel(logging.CRITICAL)  # It logs with a trace what it raises.
    return MlflowClient(uri, uri)


def every_page(search: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
    """All that one of the client's searches finds."""
    yield from (page := search(*arguments))
    while page.token:
        yield from (page := search(*arguments, page_token=page.token))


def require_server(uri: str) -> None:
    import requests

    if not is_served(uri):
        return
    try:
        requests.get(f"{uri.rstrip('/')}/health", timeout=10)
    except requests.exceptions.SSLError:
        pass  # It answers, and MLflow has its own settings for certificates.
    except requests.RequestException as error:
        raise TyposcopeError(
            f"No MLflow server answers at {_without_password(uri)}. Start it, or unset "
            "MLFLOW_TRACKING_URI to record in the workspace."
        ) from error


@contextmanager
def explaining(uri: str, remedy: str) -> Iterator[None]:
    from mlflow import MlflowException
    from requests import RequestException
    from sqlalchemy.exc import SQLAlchemyError

    try:
        yield
    except (MlflowException, SQLAlchemyError, RequestException) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise TyposcopeError(_without_password(f"MLflow at {uri}: {cause}. {remedy}")) from error


def _without_password(text: str) -> str:
    return re.sub(r"://[^/@\s]+@", "://", text)
