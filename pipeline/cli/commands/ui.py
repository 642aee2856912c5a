"""`ui`: serves MLflow's UI on loopback until it is stopped."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import psutil

from pipeline.cli.serving import HOST, announce, listening
from pipeline.config.request import Request
from pipeline.credentials import without_credentials
from pipeline.errors import RunFailed
from pipeline.output import tracking
from pipeline.support.activity import busy
from pipeline.support.messages import note


def run(request: Request) -> None:
    uri, port = request.settings.tracking.uri, request.settings.port
    if not (database := tracking.database_path(uri)):
        return print(f"These runs are on a server, which has the UI: {without_credentials(uri)}")
    with busy("Starting the MLflow UI"), tracking.viewable(database) as served:
        listening(port).close()
        experiment_id = tracking.find_experiment(served, request.settings.tracking.experiment)
        link = tracking.runs_link(f"http://{HOST}:{port}", experiment_id)
        _serve(tracking.engine_uri(served), tracking.artifacts_folder(database), port, link)


def _serve(uri: str, artifacts: Path, port: int, link: str) -> None:
    command = [sys.executable, "-P", "-m", "mlflow", "server", "--backend-store-uri", uri, "--workers", "1"]
    command += ["--host", HOST, "--port", str(port), "--no-serve-artifacts"]
    command += ["--default-artifact-root", artifacts.as_uri()]  # For experiments that are made in the UI.
    environment = os.environ | tracking.QUIET | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    environment["MLFLOW_TRACKING_URI"] = uri
    note("Starting the MLflow UI. Ctrl-C stops it.")
    with tempfile.TemporaryFile("w+") as log, tempfile.TemporaryDirectory() as empty:
        server = psutil.Popen(command, env=environment, cwd=empty, stdout=log, stderr=subprocess.STDOUT)
        try:
            while server.poll() is None and not _is_up(port):
                time.sleep(0.3)
            if server.poll() is None:
                announce(link)
            with busy(lambda: None):  # From here on, silence is no sign of trouble.
                server.wait()
        finally:
            with suppress(psutil.Error):
                for process in (*server.children(recursive=True), server):
                    process.terminate()
        log.seek(0)
        raise RunFailed(f"The MLflow UI stopped. Its last words were:\n{''.join(log.readlines()[-5:])}")


def _is_up(port: int) -> bool:
    connection = HTTPConnection(HOST, port, timeout=2)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()
