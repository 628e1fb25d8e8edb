"""Keep a workspace whole when it is moved or copied: MLflow stores absolute paths to artifacts."""

import sqlite3
from contextlib import closing

from mlflow.tracking._tracking_service import utils as mlflow_state

from typoscope.runtime.workspace import Workspace

_PATH_COLUMNS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("logged_models", "artifact_location"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
)


def follow_move(workspace: Workspace) -> None:
    """Point the embedded database at the workspace's own artifacts, if it was made elsewhere."""
    # A process remembers where each run's files are, and a copy's runs have the same IDs.
    # MLflow has no public way to forget them, nor to change a stored path.
    getattr(mlflow_state, "_artifact_repos_cache", {}).clear()
    note, now = workspace / "artifacts-address.txt", workspace.artifact_uri("")
    before = note.read().decode() if note.exists() else None
    if before == now:
        return
    if before:
        with closing(sqlite3.connect(str(workspace.database))) as database, database:
            for table, column in _PATH_COLUMNS:
                database.execute(
                    f"UPDATE {table} SET {column} = :now || substr({column}, length(:before) + 1) "
                    f"WHERE instr({column}, :before) = 1",
                    {"before": before, "now": now},
                )
    note.write(now.encode())
