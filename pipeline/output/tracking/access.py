"""The two uses of MLflow, logging a report and looking at the runs, each from readying the database to any failure."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from pipeline.config.keys.tracking_uri import SQLITE
from pipeline.errors import BadInput, RunFailed, unknown
from pipeline.output.tracking import migration
from pipeline.output.tracking.addresses import database_path
from pipeline.output.tracking.artifacts import artifacts_folder, left_behind, relocate
from pipeline.output.tracking.client import brief, connected
from pipeline.output.tracking.database import Unusable, fault, has_code, is_disk_full, is_writable, schema_of
from pipeline.output.tracking.entries import Labels
from pipeline.output.tracking.experiments import EXPERIMENT, experiment_to_log_to, undeleted
from pipeline.output.tracking.runs import log_family
from pipeline.output.tracking.server import refusal, require_answer
from pipeline.support.activity import busy
from pipeline.support.messages import note, warn

if TYPE_CHECKING:
    from pipeline.output.report import Report

_QUICKLY_READ_BYTES = 32_000_000


def check_database(database: Path, will_log: bool) -> None:
    """Refuses a file that can't be used, before any game is played.

    A large one is not read through, so damage deep in it shows only later. Our own older one is upgraded now, since
    only the attempt tells whether it can be.
    """
    if will_log and os.path.isfile(database) and not is_writable(database):
        raise BadInput(f"Can't write to MLflow's database {database}. Mend that, or choose another tracking.uri=...")
    try:
        is_small = os.path.isfile(database) and database.stat().st_size < _QUICKLY_READ_BYTES
        schema = schema_of(database, is_thorough=is_small, seconds=1)
        if will_log and schema not in (None, migration.SCHEMA):
            with _locked(database):
                _make_ready(database)
    except Unusable as error:
        raise _refused(database, error) from None
    except (sqlite3.Error, OSError) as error:
        if not has_code(error, sqlite3.SQLITE_BUSY):  # Another command may be logging just now.
            cause = fault(database, error) or f"{error}. Mend its permissions, or choose another tracking.uri=..."
            raise _refused(database, cause) from None
    if will_log and is_disk_full(database):
        warn(f"The disk of {database} is nearly full. The games and the report will be kept even if MLflow fails.")


def log_report(
    uri: str, experiment: str, labels: Labels, report: "Report", out: Path, files: Sequence[Path]
) -> tuple[str, str]:
    """Logs a parent run and its children, and returns the experiment's id and the parent's."""
    with busy("Logging to MLflow"), _explained(uri, "log to MLflow"), ExitStack() as stack:
        if database := database_path(uri):
            database.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(_locked(database))
            _make_ready(database)
        else:
            require_answer(uri)
        client = stack.enter_context(connected(uri))
        experiment_id = experiment_to_log_to(client, experiment, database)
        return experiment_id, log_family(client, experiment_id, labels, report, out, files)


@contextmanager
def viewable(database: Path) -> Iterator[str]:
    """The address at which this MLflow can read the runs and their files: a copy's, if the file is read-only."""
    uri, folder = f"{SQLITE}{database}", artifacts_folder(database)
    with tempfile.TemporaryDirectory() as scratch:
        with _explained(uri, "read MLflow's runs"):
            if not (schema := schema_of(database)):
                raise _no_runs(database)
            is_ready = schema == migration.SCHEMA and not left_behind(database, folder)
            try:
                if not is_ready and is_writable(database):
                    with _locked(database):
                        _make_ready(database)
                elif not is_ready:
                    migration.copy_upgraded(database, copy := Path(scratch, "mlflow.db"))
                    relocate(copy, folder, may_copy=False)
                    note(f"{database} is read-only, so the UI shows a copy, in which changes don't last.")
                    uri = f"{SQLITE}{copy}"
            except Unusable as error:
                raise _refused(database, error) from None
        yield uri


def find_experiment(uri: str, name: str | None) -> str:
    """The id of the named experiment, or else of the usual one, or else of the newest."""
    with _explained(uri, "read MLflow's runs"), connected(uri) as client:
        _, wanted = undeleted(client, name or EXPERIMENT)
        if wanted:
            return wanted.experiment_id
        found = client.search_experiments()
    if name:
        raise unknown("MLflow experiment", name, [each.name for each in found])
    return max((each.experiment_id for each in found), key=int, default="0")


@contextmanager
def _locked(database: Path) -> Iterator[None]:
    """Two migrations at once would crash, and two loggers would miss each other's runs."""
    with ExitStack() as stack:
        with busy(f"Waiting for another command to finish with {database}"):
            stack.enter_context(FileLock(f"{database.resolve()}.lock"))
        yield


def _make_ready(database: Path) -> None:
    """Makes, upgrades or repoints the database, as it needs. The caller holds its lock."""
    schema = schema_of(database)
    if schema is None:
        migration.create(database)
    elif schema != migration.SCHEMA:
        backup = migration.upgrade(database)
        note(f"MLflow's database is upgraded for the installed MLflow. The old one is kept as {backup}.")
    relocate(database, artifacts_folder(database))


def _refused(database: Path, cause: object) -> BadInput:
    return BadInput(f"Can't use MLflow's database {database}: {cause}")


def _no_runs(database: Path) -> BadInput:
    advice = "Run a sweep from this folder first, or give tracking.uri."
    if Path(database.name).is_file() and Path(database.name).absolute() != database:
        advice = f"Give tracking.uri={SQLITE}{database.name} for those in this folder."
    return BadInput(f"There are no runs at {database}. {advice}")


@contextmanager
def _explained(uri: str, action: str) -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except Exception as error:  # MLflow passes on the errors of SQLAlchemy, requests and boto3.
        cause = fault(database, error) if (database := database_path(uri)) else refusal(uri, error)
        raise RunFailed(f"Can't {action} at {uri}: {cause or brief(error)}") from None
