"""Logs reports to MLflow. MLflow is output only: whatever it holds can be rebuilt from the store."""

import logging
import math
import os
import re
import ssl
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import urlopen

from filelock import FileLock

from pipeline.cells import show
from pipeline.errors import RunFailed, redact, unknown
from pipeline.support.environment import temporary_environment
from pipeline.support.messages import note
from pipeline.support.provenance import provenance

if TYPE_CHECKING:
    from pipeline.output.report import Report, TrackedRun

EXPERIMENT = "battleship"
NIGHTLY_EXPERIMENT = "battleship-nightly"
QUIET = {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_MODEL_CATALOG_URI": ""}
_DEFAULTS = {
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "10",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
}
_KEY = "battleship.key"
_PARENT = "mlflow.parentRunId"
_NAME = "mlflow.runName"
_HEALTH_SECONDS = 5


@dataclass(frozen=True)
class Labels:
    key: str
    """The same for the same results."""
    name: str | None
    """The user's name for the run, if any."""
    tags: Mapping[str, str]


def database_path(uri: str) -> Path | None:
    return Path(uri.removeprefix("sqlite:///")) if uri.startswith("sqlite:///") else None


def unreachable(uri: str) -> str | None:
    """Why a server can't be reached, if it can't. It must answer: a hung one still accepts connections."""
    if database_path(uri):
        return None
    try:
        parts = urlsplit(uri)
        if not parts.hostname or parts.port == 0 or "@" in parts.path + parts.query + parts.fragment:
            raise ValueError
    except ValueError:  # Its own message could quote part of a password.
        return "the address is malformed; in a password, write / ? # as %2F %3F %23"
    try:
        host = parts.netloc.rpartition("@")[2]
        urlopen(f"{parts.scheme}://{host}{parts.path.rstrip('/')}/health", timeout=_HEALTH_SECONDS).close()
    except HTTPError as error:
        error.close()
        return str(error) if error.code >= 500 else None  # A refusal is an answer: no credentials were sent.
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        # MLflow has settings of its own for certificates, and may well accept this one.
        return None if isinstance(cause, ssl.SSLError) else str(cause)
    return None


@contextmanager
def _connected(uri: str) -> Iterator[Any]:
    """A quiet client. The environment and the loggers are afterwards as they were."""
    with temporary_environment(_DEFAULTS | dict(os.environ) | QUIET), ExitStack() as stack:
        loggers = [logging.getLogger(name) for name in ("alembic", "urllib3")]
        for logger in loggers:
            stack.callback(logger.setLevel, logger.level)
        import mlflow

        own = logging.getLogger("mlflow")  # It has no level to go back to until the import.
        stack.callback(own.setLevel, own.level)
        for logger in (*loggers, own):
            logger.setLevel(logging.CRITICAL)
        yield mlflow.MlflowClient(uri)


def runs_link(base: str, experiment_id: str) -> str:
    """Without the query, the UI opens on its view for language models, which has no runs."""
    return f"{base.rstrip('/')}/#/experiments/{experiment_id}/runs?workflowType=machine_learning"


def find_experiment(uri: str, name: str | None) -> str:
    """The id of the named experiment, or else of the usual one, or else of the newest."""
    try:
        with _connected(uri) as client:
            ids = {found.name: found.experiment_id for found in client.search_experiments()}
    except Exception as error:
        raise RunFailed(redact(f"Can't read MLflow's runs at {uri}: {_brief(error)}")) from None
    if name and name not in ids:
        raise unknown("MLflow experiment", name, ids)
    return ids.get(name or EXPERIMENT) or next(iter(ids.values()), "0")


def _brief(error: Exception) -> str:
    return " ".join(str(error).split()[:40])


def log_report(
    uri: str, experiment: str, labels: Labels, report: "Report", out: Path, files: Sequence[Path]
) -> tuple[str, str]:
    """Logs a parent run and its children, and returns the experiment's id and the parent's.

    A parent with this key is not logged twice: if it was left unfinished, only what it lacks is added. A name
    or tags that it doesn't have yet are given to it, with the files that show them.
    """
    try:
        if reason := unreachable(uri):
            raise OSError(reason)
        if database := database_path(uri):
            database.parent.mkdir(parents=True, exist_ok=True)
        # Two first users of one SQLite file would crash its migration, and two loggers would miss each other's runs.
        with FileLock(f"{database}.lock") if database else nullcontext(), _connected(uri) as client:
            experiment_id = _experiment_id(client, experiment, database)
            return experiment_id, _log_family(client, experiment_id, labels, report, out, files)
    except Exception as error:  # MLflow passes on the errors of SQLAlchemy, requests and boto3.
        raise RunFailed(redact(f"Can't log to MLflow at {uri}: {_brief(error)}")) from None


def _experiment_id(client: Any, name: str, database: Path | None) -> str:
    if not (found := client.get_experiment_by_name(name)):
        artifacts = (database.parent / "mlartifacts").as_uri() if database else None
        try:
            return client.create_experiment(name, artifacts, {"mlflow.experimentKind": "custom_model_development"})
        except Exception:
            if not (found := client.get_experiment_by_name(name)):  # Unless another driver has just made it.
                raise
    if found.lifecycle_stage == "deleted":  # Its name can't be used again.
        client.restore_experiment(found.experiment_id)
    return found.experiment_id


def _search(client: Any, experiment_id: str, tag: str, value: str) -> Iterator[Any]:
    token = None
    while True:
        runs = client.search_runs([experiment_id], f"tags.`{tag}` = '{value}'", page_token=token)
        yield from runs
        if not (token := runs.token):
            return


def _log_family(
    client: Any, experiment_id: str, labels: Labels, report: "Report", out: Path, files: Sequence[Path]
) -> str:
    key, name = labels.key, labels.name or report.run.name[:250]
    parent = next(_search(client, experiment_id, _KEY, key), None)
    if parent and (changes := _changes(parent, labels)):
        _log_files(client, parent.info.run_id, out, files)
        for tag, value in changes.items():
            client.set_tag(parent.info.run_id, tag, value)
        note(f"These results were already in MLflow as '{parent.info.run_name}'. That run is brought up to date.")
    if parent and parent.info.status == "FINISHED":
        return parent.info.run_id
    tags = {_KEY: key, "mlflow.note.content": _markdown(report.findings), **labels.tags}
    tags |= {f"battleship.{name}": value for name, value in provenance().items()}
    parent_id = (parent or client.create_run(experiment_id, tags=tags, run_name=name)).info.run_id
    if not (parent and parent.data.params):
        _log(client, parent_id, report.run)

    earlier = {run.data.tags.get(_KEY): run.info for run in _search(client, experiment_id, _PARENT, parent_id)}
    for number, child in enumerate(report.children):
        tags = {_KEY: f"{key}-{number}", _PARENT: parent_id}
        info = earlier.get(tags[_KEY]) or client.create_run(experiment_id, tags=tags, run_name=child.name[:250]).info
        if info.status != "FINISHED":
            _log(client, info.run_id, child)
            client.set_terminated(info.run_id)
    _log_files(client, parent_id, out, files)
    client.set_terminated(parent_id)
    return parent_id


def _changes(run: Any, labels: Labels) -> dict[str, str]:
    wanted = {**labels.tags, **({_NAME: labels.name} if labels.name else {})}
    return {tag: value for tag, value in wanted.items() if run.data.tags.get(tag) != value}


def _log_files(client: Any, run_id: str, out: Path, files: Sequence[Path]) -> None:
    for file in files:
        client.log_artifact(run_id, str(file), "/".join(file.relative_to(out).parts[:-1]) or None)


def _markdown(findings: Sequence[str]) -> str:
    return "\n".join("- " + re.sub(r"([\\`*_\[\]<>!])", r"\\\1", line) for line in findings)[:5000]


def _safe_name(name: str) -> str:
    return re.sub(r"\.\.+|[^\w.\- ]", "_", name)[:250]


def _log(client: Any, run_id: str, run: "TrackedRun") -> None:
    from mlflow.entities import Metric, Param

    now = int(time.time() * 1000)
    points = [(name, 0, value) for name, value in run.metrics.items()]
    points += [(name, step, value) for name, values in run.series.items() for step, value in values.items()]
    metrics = [
        Metric(_safe_name(name), value, now, step)
        for name, step, value in points
        if value is not None and math.isfinite(value)
    ]
    params = {_safe_name(name): redact(show(value))[:500] for name, value in run.params.items() if value is not None}
    client.log_batch(run_id, metrics, [Param(*param) for param in params.items()])
