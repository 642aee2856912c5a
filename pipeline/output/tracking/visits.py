"""The two uses of MLflow, logging a report and looking at the runs, each from readying the database to any failure."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from pipeline.config.keys.tracking_uri import SQLITE
from pipeline.errors import BadInput, RunFailed, unknown
from pipeline.output.tracking.addresses import database_path
from pipeline.output.tracking.artifacts import artifacts_folder, left_behind, relocate
from pipeline.output.tracking.client import brief, connected
from pipeline.output.tracking.database import State, fault, is_writable, state_of
from pipeline.output.tracking.entries import Labels
from pipeline.output.tracking.migration import bring_up_to_date, copy_database
from pipeline.output.tracking.rows import already_logged
from pipeline.output.tracking.runs import EXPERIMENT, experiment_id_of, log_family
from pipeline.output.tracking.server import refusal, unreachable
from pipeline.support.activity import busy
from pipeline.support.messages import note

if TYPE_CHECKING:
    from pipeline.output.report import Report


def log_report(
    uri: str, experiment: str, labels: Labels, report: "Report", out: Path, files: Sequence[Path]
) -> tuple[str, str]:
    """Logs a parent run and its children, and returns the experiment's id and the parent's."""
    with busy("Logging to MLflow"), _explained(uri, "log to MLflow"), ExitStack() as stack:
        if database := database_path(uri):
            database.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(_readied(database))
            if ids := already_logged(database, experiment, labels):
                return ids
        elif reason := unreachable(uri):
            raise OSError(reason)
        client = stack.enter_context(connected(uri))
        experiment_id = experiment_id_of(client, experiment, database)
        return experiment_id, log_family(client, experiment_id, labels, report, out, files, database)


@contextmanager
def viewable(database: Path) -> Iterator[str]:
    """The address at which this MLflow can read the runs and their files: a copy's, if the file is read-only."""
    uri, folder = f"{SQLITE}{database}", artifacts_folder(database)
    with tempfile.TemporaryDirectory() as scratch:
        with _explained(uri, "read MLflow's runs"):
            state = state_of(database)
            is_ready = state is State.CURRENT and not left_behind(database, folder)
        if state is State.EMPTY:
            is_here = Path(database.name).is_file() and Path(database.name).absolute() != database
            advice = f"Give tracking.uri={SQLITE}{database.name} for those in this folder."
            usual = "Run a sweep from this folder first, or give tracking.uri."
            raise BadInput(f"There are no runs at {database}. {advice if is_here else usual}")
        with _explained(uri, "read MLflow's runs"):
            if not is_ready and is_writable(database):
                with _readied(database):
                    pass
            elif not is_ready:
                note(f"{database} is read-only, so the UI shows a copy, in which changes don't last.")
                copy_database(database, copy := Path(scratch, "mlflow.db"))
                bring_up_to_date(copy)
                relocate(copy, folder, may_copy=False)
                uri = f"{SQLITE}{copy}"
        yield uri


def find_experiment(uri: str, name: str | None) -> str:
    """The id of the named experiment, or else of the usual one, or else of the newest."""
    with _explained(uri, "read MLflow's runs"), connected(uri) as client:
        found = client.search_experiments()
    # `Default` can be the newest, since it is made by whoever first finds it missing.
    ids = {each.name: each.experiment_id for each in sorted(found, key=lambda each: each.experiment_id == "0")}
    if name and name not in ids:
        raise unknown("MLflow experiment", name, ids)
    return ids.get(name or EXPERIMENT) or next(iter(ids.values()), "0")


@contextmanager
def _readied(database: Path) -> Iterator[None]:
    """Holds a lock: two migrations at once would crash, and two loggers would miss each other's runs."""
    with ExitStack() as stack:
        with busy(f"Waiting for another command to finish with {database}"):
            stack.enter_context(FileLock(f"{database.resolve()}.lock"))
        if backup := bring_up_to_date(database):
            note(f"MLflow's database is upgraded for the installed MLflow. The old one is kept as {backup}.")
        relocate(database, artifacts_folder(database))
        yield


@contextmanager
def _explained(uri: str, action: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # MLflow passes on the errors of SQLAlchemy, requests and boto3.
        cause = fault(database, error) if (database := database_path(uri)) else refusal(uri, error)
        raise RunFailed(f"Can't {action} at {uri}: {cause or brief(error)}") from None
