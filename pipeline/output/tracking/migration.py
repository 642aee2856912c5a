"""Gives a database the installed MLflow's tables.

MLflow's migrations are not atomic, and one that is cut off can't be run again. So they work on a temporary copy,
which then replaces the database's content in one transaction.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from pipeline.config.keys.tracking_uri import SQLITE
from pipeline.output.tracking.addresses import engine_uri
from pipeline.output.tracking.client import QUIET, brief, connected
from pipeline.output.tracking.database import Unusable, copy_database, schema_of, starting_afresh, unused_name
from pipeline.output.tracking.ownership import DEFAULT_EXPERIMENT_ID, OURS, is_ours
from pipeline.support.activity import busy

SCHEMA = "a8f7c2d654e9"
"""The revision of the tables of the MLflow that pyproject.toml pins. A test holds the two together."""


@busy("Making MLflow's database")
def create(database: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, "mlflow.db")
        with connected(f"{SQLITE}{draft}") as client:
            client.set_experiment_tag(str(DEFAULT_EXPERIMENT_ID), OURS, "true")
        copy_database(draft, database)


@busy("Upgrading MLflow's database")
def upgrade(database: Path) -> Path:
    """Returns the backup of the database as it was."""
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, "mlflow.db")
        copy_upgraded(database, draft)
        partial = database.with_name(f"{database.name}.partial")
        try:
            copy_database(database, partial)
            shutil.copymode(database, partial)
            backup = partial.rename(unused_name(database, "backup"))
        finally:
            partial.unlink(missing_ok=True)
        copy_database(draft, database)
    return backup


def copy_upgraded(database: Path, copy: Path) -> None:
    """Copies a database, and runs `mlflow db upgrade` on the copy if that is needed."""
    if schema_of(database) == SCHEMA:
        return copy_database(database, copy)
    if not is_ours(database):
        command = shlex.join(["mlflow", "db", "upgrade", engine_uri(f"{SQLITE}{database}")])
        raise Unusable(
            f"it is for another version of MLflow than this one, {version('mlflow')}, and this program didn't make "
            f"it, so it is left as it is. Choose another tracking.uri=..., or, if that version is older, back the "
            f"file up and run `{command}`."
        )
    copy_database(database, copy)
    arguments = [sys.executable, "-P", "-m", "mlflow", "db", "upgrade", engine_uri(f"{SQLITE}{copy}")]
    done = subprocess.run(arguments, env=os.environ | QUIET, capture_output=True, text=True)
    if "Can't locate revision" in done.stderr:
        raise Unusable(
            f"a newer MLflow than this one, {version('mlflow')}, has written it. Choose another tracking.uri=..., or "
            + starting_afresh(database, "newer")
        )
    if done.returncode:
        errors = [line for line in done.stderr.splitlines() if "Error" in line]
        reason = brief(errors[-1]) if errors else f"exit status {done.returncode}"
        raise Unusable(
            f"an older MLflow wrote it, and the upgrade failed ({reason}). The file is as it was. "
            f"Mend that and try again, or {starting_afresh(database, 'old')}"
        )
