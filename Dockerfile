# One image serves Ray's head and workers, the job submitter and MLflow, so their versions agree.
# It has CUDA's libraries, which come with torch.
FROM python:3.11.7-slim-bookworm

# KubeRay's probes call wget.
RUN apt-get update && apt-get install --yes --no-install-recommends wget \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml constraints.txt README.md LICENSE /source/
COPY platform /source/platform
COPY jobs /source/jobs
COPY search_spaces /source/search_spaces
RUN pip install --no-cache-dir --constraint /source/constraints.txt '/source[server]' \
    && rm -rf /source

# Without this file, Ray asks the cloud's metadata server where it is.
RUN useradd --uid 1000 --create-home ray && echo '{}' > /home/ray/ray_bootstrap_config.yaml
USER 1000
WORKDIR /tmp
# GKE mounts the NVIDIA driver's libraries here, and leaves it to the image to find them.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
ENV HOME=/home/ray \
    RAY_USAGE_STATS_ENABLED=0 \
    RAY_USAGE_STATS_REPORT_URL=disabled \
    MLFLOW_DISABLE_TELEMETRY=true \
    MLFLOW_MODEL_CATALOG_URI= \
    RAY_JOB_STOP_WAIT_TIME_S=30 \
    NUMBA_CACHE_DIR=/tmp/numba \
    MPLCONFIGDIR=/tmp/matplotlib \
    XDG_CACHE_HOME=/tmp/cache
CMD ["typoscope", "--help"]
