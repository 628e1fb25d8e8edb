"""The only importer of Ray and MLflow: cluster, feature store, search and tracking."""

import os

from typoscope.runtime.isolation import NO_REPORTING, confine_ray

# Both libraries read these as they are imported, which happens only below this package.
os.environ.update(NO_REPORTING)
confine_ray()
# A minute rides out a server's restart. MLflow's own default would wait four.
os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "5")
# MLflow's own progress bars and hints would break into a job's output.
os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
os.environ.setdefault("MLFLOW_DISABLE_AGENT_HINT", "true")
