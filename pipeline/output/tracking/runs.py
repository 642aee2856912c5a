"""Logs a report as a parent run and its children.

A run is marked as finished only once it is whole. Logging the same results again adds what an unfinished one lacks.
"""

import re
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.output.tracking.artifacts import local_path
from pipeline.output.tracking.entries import KEY, PARENT, Labels, name_of, params_of, points_of
from pipeline.output.tracking.ownership import MLFLOW_VERSION
from pipeline.support.activity import counting
from pipeline.support.messages import note
from pipeline.support.provenance import provenance

if TYPE_CHECKING:
    from pipeline.output.report import Report, TrackedRun

_PAGE_RUNS = 250  # Each comes with all its metrics.


def log_family(
    client: Any, experiment_id: str, labels: Labels, report: "Report", out: Path, files: Sequence[Path]
) -> str:
    """Returns the parent's id. One that is there already gets any new name or tags, with the files that show them."""
    parent = next((run for run in _search(client, experiment_id, KEY, labels.key) if not _is_deleted(run)), None)
    if parent and (changes := labels.missing_from(parent.data.tags)):
        _log_files(client, parent, out, files)
        for tag, value in changes.items():
            client.set_tag(parent.info.run_id, tag, value)
        note(f"These results were already in MLflow as '{parent.info.run_name}'. That run is brought up to date.")
    if parent and _is_finished(parent):
        return parent.info.run_id
    if not parent:
        tags = {KEY: labels.key, "mlflow.note.content": _markdown(report.opening.findings), **labels.tags}
        tags |= {f"battleship.{name}": value for name, value in provenance().items()}
        tags[MLFLOW_VERSION] = version("mlflow")
        began = labels.began and int(labels.began * 1000)
        parent = client.create_run(experiment_id, began, tags, labels.name or name_of(report.run))

    _log_values(client, parent, report.run)
    children = {f"{labels.key}-{number}": child for number, child in enumerate(report.children)}
    _log_children(client, experiment_id, parent.info.run_id, children)
    _log_files(client, parent, out, files)
    client.set_terminated(parent.info.run_id)
    return parent.info.run_id


def _search(client: Any, experiment_id: str, tag: str, value: str) -> Iterator[Any]:
    """The runs with this tag, deleted ones included."""
    from mlflow.entities import ViewType

    token = None
    while True:
        runs = client.search_runs(
            [experiment_id], f"tags.`{tag}` = '{value}'", ViewType.ALL, max_results=_PAGE_RUNS, page_token=token
        )
        yield from runs
        if not (token := runs.token):
            return


def _is_finished(run: Any) -> bool:
    return run.info.status == "FINISHED"


def _is_deleted(run: Any) -> bool:
    return run.info.lifecycle_stage == "deleted"


def _log_children(client: Any, experiment_id: str, parent_id: str, children: Mapping[str, "TrackedRun"]) -> None:
    """`children` are by key."""
    due, begun = dict(children), {}
    for run in _search(client, experiment_id, PARENT, parent_id):
        if _is_finished(run) or _is_deleted(run):
            due.pop(run.data.tags.get(KEY), None)
        else:
            begun[run.data.tags.get(KEY)] = run
    for key, child in counting(due.items(), "Logging runs to MLflow"):
        tags = {KEY: key, PARENT: parent_id}
        run = begun.get(key) or client.create_run(experiment_id, tags=tags, run_name=name_of(child))
        _log_values(client, run, child)
        client.set_terminated(run.info.run_id)


def _log_values(client: Any, run: Any, values: "TrackedRun") -> None:
    """Logs the params and points that the run lacks. MLflow sends a large batch in parts, and any part may fail."""
    from mlflow.entities import Metric, Param

    run_id, now = run.info.run_id, int(time.time() * 1000)
    logged = {(name, point.step) for name in run.data.metrics for point in client.get_metric_history(run_id, name)}
    metrics = [Metric(name, value, now, step) for name, step, value in points_of(values) if (name, step) not in logged]
    params = [Param(name, value) for name, value in params_of(values).items() if name not in run.data.params]
    client.log_batch(run_id, metrics, params)


def _log_files(client: Any, run: Any, out: Path, files: Sequence[Path]) -> None:
    for file in counting(files, "Copying files to MLflow"):
        name = file.relative_to(out)
        if run.info.artifact_uri.startswith("file:///"):
            # `log_artifact` remembers a run's folder by its id, and so would write into a copied project's original.
            target = local_path(run.info.artifact_uri) / name
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
        else:
            client.log_artifact(run.info.run_id, str(file), "/".join(name.parts[:-1]) or None)


def _markdown(findings: Sequence[str]) -> str:
    return "\n".join("- " + re.sub(r"([\\`*_\[\]<>!])", r"\\\1", line) for line in findings)[:5000]
