"""A report as a parent run and its children."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.output.tracking.artifacts import KIND, MACHINE_LEARNING, adopt, artifacts_folder
from pipeline.output.tracking.entries import KEY, PARENT, Labels, name_of, params_of, points_of
from pipeline.output.tracking.rows import add_children
from pipeline.support.activity import counting
from pipeline.support.messages import note
from pipeline.support.provenance import provenance

if TYPE_CHECKING:
    from pipeline.output.report import Report, TrackedRun

EXPERIMENT = "battleship"
NIGHTLY_EXPERIMENT = "battleship-nightly"
_PAGE_RUNS = 250  # Each comes with all its metrics.
_RUNS_AT_ONCE = 500
_LOGGING = "Logging runs to MLflow"


def experiment_id_of(client: Any, name: str, database: Path | None) -> str:
    if not (found := client.get_experiment_by_name(name)):
        artifacts = artifacts_folder(database).as_uri() if database else None
        try:
            return client.create_experiment(name, artifacts, {KIND: MACHINE_LEARNING})
        except Exception:
            if not (found := client.get_experiment_by_name(name)):  # Unless another driver has just made it.
                raise
    if found.lifecycle_stage == "deleted":  # Its name can't be used again.
        client.restore_experiment(found.experiment_id)
    if database:
        adopt(database, found.experiment_id, found.artifact_location)
    return found.experiment_id


def _search(client: Any, experiment_id: str, tag: str, value: str) -> Iterator[Any]:
    token = None
    while True:
        runs = client.search_runs(
            [experiment_id], f"tags.`{tag}` = '{value}'", max_results=_PAGE_RUNS, page_token=token
        )
        yield from runs
        if not (token := runs.token):
            return


def log_family(
    client: Any,
    experiment_id: str,
    labels: Labels,
    report: "Report",
    out: Path,
    files: Sequence[Path],
    database: Path | None,
) -> str:
    """Returns the parent's id.

    A parent with this key is not logged twice: if it was left unfinished, only what it lacks is added. A name
    or tags that it doesn't have yet are given to it, with the files that show them.
    """
    key, name = labels.key, labels.name or name_of(report.run)
    parent = next(_search(client, experiment_id, KEY, key), None)
    if parent and (changes := labels.missing_from(parent.data.tags)):
        _log_files(client, parent.info.run_id, out, files)
        for tag, value in changes.items():
            client.set_tag(parent.info.run_id, tag, value)
        note(f"These results were already in MLflow as '{parent.info.run_name}'. That run is brought up to date.")
    if parent and parent.info.status == "FINISHED":
        return parent.info.run_id
    tags = {KEY: key, "mlflow.note.content": _markdown(report.findings), **labels.tags}
    tags |= {f"battleship.{name}": value for name, value in provenance().items()}
    began = labels.began and int(labels.began * 1000)
    parent_id = (parent or client.create_run(experiment_id, began, tags, name)).info.run_id
    if not (parent and parent.data.params):
        _log(client, parent_id, report.run)

    children = {f"{key}-{number}": child for number, child in enumerate(report.children)}
    _log_children(client, experiment_id, parent_id, children, database)
    _log_files(client, parent_id, out, files)
    client.set_terminated(parent_id)
    return parent_id


def _log_children(
    client: Any, experiment_id: str, parent_id: str, children: Mapping[str, "TrackedRun"], database: Path | None
) -> None:
    """`children` are by key."""
    due, begun = dict(children), {}
    for run in _search(client, experiment_id, PARENT, parent_id):
        if run.info.status == "FINISHED":
            due.pop(run.data.tags.get(KEY), None)
        else:
            begun[run.data.tags.get(KEY)] = run.info.run_id
    if database:
        new = counting([(key, due.pop(key)) for key in list(due) if key not in begun], _LOGGING)
        while batch := list(islice(new, _RUNS_AT_ONCE)):
            add_children(database, parent_id, batch)
    for key, child in counting(due.items(), _LOGGING):
        tags = {KEY: key, PARENT: parent_id}
        run_id = begun.get(key) or client.create_run(experiment_id, tags=tags, run_name=name_of(child)).info.run_id
        _log(client, run_id, child)
        client.set_terminated(run_id)


def _log_files(client: Any, run_id: str, out: Path, files: Sequence[Path]) -> None:
    from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

    # `client.log_artifact` remembers a run's folder by its id, which a copy of the project shares.
    folder = get_artifact_repository(client.get_run(run_id).info.artifact_uri, tracking_uri=client.tracking_uri)
    for file in counting(files, "Copying files to MLflow"):
        folder.log_artifact(str(file), "/".join(file.relative_to(out).parts[:-1]) or None)


def _markdown(findings: Sequence[str]) -> str:
    return "\n".join("- " + re.sub(r"([\\`*_\[\]<>!])", r"\\\1", line) for line in findings)[:5000]


def _log(client: Any, run_id: str, run: "TrackedRun") -> None:
    from mlflow.entities import Metric, Param

    now = int(time.time() * 1000)
    metrics = [Metric(name, value, now, step) for name, step, value in points_of(run)]
    client.log_batch(run_id, metrics, [Param(*param) for param in params_of(run).items()])
