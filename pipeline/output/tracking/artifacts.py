"""Keeps runs' files in `mlartifacts`, beside the database, wherever that has been taken.

MLflow stores absolute paths and has no call that changes them, so this edits its tables.
"""

import os
import re
import shutil
import sqlite3
from pathlib import Path
from urllib.parse import unquote

from pipeline.output.tracking.database import opened
from pipeline.support.activity import counting

KIND, MACHINE_LEARNING = "mlflow.experimentKind", "custom_model_development"
_FOLDER = "mlartifacts"


def artifacts_folder(database: Path) -> Path:
    return database.resolve().parent / _FOLDER


def left_behind(database: Path, folder: Path) -> list[tuple[int, str]]:
    """Our experiments that point to some other folder, and where. Those with a place of the user's choice stay."""
    with opened(database) as connection:
        return connection.execute(
            "SELECT experiment_id, artifact_location FROM experiments JOIN experiment_tags USING (experiment_id) "
            "WHERE key = ? AND artifact_location GLOB ? AND artifact_location != ?",
            (KIND, f"file://*/{_FOLDER}", folder.as_uri()),
        ).fetchall()


def relocate(database: Path, folder: Path, may_copy: bool = True) -> None:
    """Points our experiments and their runs to this folder. Files that only the old one has are copied from it."""
    for experiment_id, old in left_behind(database, folder):
        with opened(database) as connection:
            old_folder = Path(unquote(old.removeprefix("file://")))
            missing = _only_there(connection, experiment_id, old_folder, folder)
            for run_id in counting(missing if may_copy else (), f"Copying runs' files from {old_folder}"):
                _copy(old_folder / run_id, folder / run_id)
            with connection:
                _repoint(connection, experiment_id, old, folder.as_uri())
                connection.executemany(
                    "UPDATE runs SET artifact_uri = ? WHERE run_uuid = ?",
                    [(f"{old}/{run_id}/artifacts", run_id) for run_id in missing if not may_copy],
                )


def adopt(database: Path, experiment_id: str, location: str) -> None:
    """`Default`, and an experiment that was made in the UI, point into whatever folder MLflow was started in."""
    if re.fullmatch(rf"/(.*/)?mlruns/{experiment_id}", location):
        with opened(database) as connection, connection:
            _point(connection, int(experiment_id), artifacts_folder(database).as_uri())
            connection.execute(
                "INSERT OR IGNORE INTO experiment_tags (key, value, experiment_id) VALUES (?, ?, ?)",
                (KIND, MACHINE_LEARNING, int(experiment_id)),
            )


def _only_there(connection: sqlite3.Connection, experiment_id: int, there: Path, here: Path) -> list[str]:
    runs = connection.execute("SELECT run_uuid FROM runs WHERE experiment_id = ?", (experiment_id,))
    return [run for (run,) in runs if run.isalnum() and os.path.isdir(there / run) and not os.path.exists(here / run)]


def _copy(source: Path, target: Path) -> None:
    draft = target.with_name(f".{target.name}")
    shutil.rmtree(draft, ignore_errors=True)
    shutil.copytree(source, draft)
    draft.rename(target)


def _repoint(connection: sqlite3.Connection, experiment_id: int, old: str, new: str) -> None:
    _point(connection, experiment_id, new)
    connection.execute(
        "UPDATE runs SET artifact_uri = :new || substr(artifact_uri, length(:old) + 1) "
        "WHERE experiment_id = :id AND instr(artifact_uri, :old || '/') = 1",
        {"id": experiment_id, "old": old, "new": new},
    )


def _point(connection: sqlite3.Connection, experiment_id: int, location: str) -> None:
    connection.execute(
        "UPDATE experiments SET artifact_location = ? WHERE experiment_id = ?", (location, experiment_id)
    )
