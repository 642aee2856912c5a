"""Keeps runs' files in `mlartifacts`, beside the database, wherever that has been taken.

MLflow stores absolute paths and has no call that changes them. The two updates in `relocate` are therefore the
only writes that we make to its tables ourselves.
"""

import os
import shutil
from pathlib import Path
from urllib.parse import unquote

from pipeline.output.tracking.database import opened
from pipeline.output.tracking.ownership import is_ours, our_experiments
from pipeline.support.activity import counting


def artifacts_folder(database: Path) -> Path:
    return database.resolve().parent / "mlartifacts"


def local_path(uri: str) -> Path:
    return Path(unquote(uri.removeprefix("file://")))


def left_behind(database: Path, folder: Path) -> list[tuple[int, str, str]]:
    """Each of our experiments that points to some other folder: its id, its location, and the right location."""
    with opened(database) as connection:
        locations = dict(connection.execute("SELECT experiment_id, artifact_location FROM experiments"))
    here = folder.as_uri()
    moves = [(number, locations[number], here) for number in our_experiments(database) if locations[number] != here]
    if moves and is_ours(database):  # `ui` gives an experiment that is made in it a folder inside ours.
        for old in {location for _, location, _ in moves}:
            inside = [number for number, location in locations.items() if location == f"{old}/{number}"]
            moves += [(number, f"{old}/{number}", f"{here}/{number}") for number in inside]
    return moves


def relocate(database: Path, folder: Path, may_copy: bool = True) -> None:
    """Points our experiments and their runs to this folder.

    Files that only the old folder has are copied from it. Without `may_copy`, their runs go on pointing there.
    """
    moves = left_behind(database, folder)
    with opened(database) as connection:
        moved_runs = []
        for number, old, new in moves:
            query = "SELECT run_uuid FROM runs WHERE experiment_id = ? AND instr(artifact_uri, ?) = 1"
            runs = [run for (run,) in connection.execute(query, (number, f"{old}/")) if run.isalnum()]
            for run in counting(runs, f"Finding runs' files in {local_path(new)}"):
                there, here = local_path(old) / run, local_path(new) / run
                if os.path.isdir(there) and not os.path.exists(here):
                    if not may_copy:
                        continue
                    _copy(there, here)
                moved_runs.append((f"{new}/{run}/artifacts", run))
        with connection:
            connection.executemany("UPDATE runs SET artifact_uri = ? WHERE run_uuid = ?", moved_runs)
            connection.executemany(
                "UPDATE experiments SET artifact_location = ? WHERE experiment_id = ?",
                [(new, number) for number, _, new in moves],
            )


def _copy(source: Path, target: Path) -> None:
    draft = target.with_name(f".{target.name}")
    shutil.rmtree(draft, ignore_errors=True)
    shutil.copytree(source, draft)
    draft.rename(target)
