# One image for Ray's nodes, the driver and MLflow. From the checkout's root:
#   docker build -f deploy/Dockerfile -t battleship-pipeline .
ARG PYTHON_VERSION=3.11
FROM python:${PYTHON_VERSION}-slim

WORKDIR /opt/battleship
COPY requirements.lock .
RUN pip install --no-cache-dir --no-deps -r requirements.lock
COPY . .
RUN pip install --no-cache-dir --no-deps --no-build-isolation . && useradd --create-home --uid 1000 battleship

USER 1000
WORKDIR /home/battleship
# Without that file, a Ray head asks the clouds' metadata services where it is running.
RUN echo '{}' > ray_bootstrap_config.yaml && mkdir results

ENV RAY_AUTH_MODE=token \
    RAY_USAGE_STATS_ENABLED=0 \
    RAY_USAGE_STATS_REPORT_URL=disabled \
    MLFLOW_DISABLE_TELEMETRY=true \
    MLFLOW_MODEL_CATALOG_URI="" \
    PYTHONUNBUFFERED=1

CMD ["python", "-m", "pipeline", "--help"]
