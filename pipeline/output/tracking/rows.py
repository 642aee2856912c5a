"""Two short cuts through a SQLite database's own tables. The tests hold each to what MLflow's client does.

The client takes seconds to load, and several transactions for each run.
"""

import sqlite3
import time
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.output.tracking.database import opened
from pipeline.output.tracking.entries import KEY, NAME, PARENT, Labels, name_of, params_of, points_of

if TYPE_CHECKING:
    from pipeline.output.report import TrackedRun


def already_logged(database: Path, experiment: str, labels: Labels) -> tuple[str, str] | None:
    """The ids of the experiment and the parent, if the run is there and lacks nothing."""
    with opened(database) as connection:
        found = connection.execute(
            "SELECT experiment_id, run_uuid, status FROM tags JOIN runs USING (run_uuid) "
            "JOIN experiments USING (experiment_id) WHERE key = ? AND value = ? AND experiments.name = ? "
            "AND runs.lifecycle_stage = 'active' AND experiments.lifecycle_stage = 'active'",
            (KEY, labels.key, experiment),
        ).fetchall()
        if [status for *_, status in found] != ["FINISHED"]:
            return None
        experiment_id, run_id, _ = found[0]
        tags = dict(connection.execute("SELECT key, value FROM tags WHERE run_uuid = ?", (run_id,)))
    return None if labels.missing_from(tags) else (str(experiment_id), run_id)


def add_children(database: Path, parent_id: str, children: Iterable[tuple[str, "TrackedRun"]]) -> None:
    """Finished runs, each with its key: all of them or none. What a child doesn't set is as in its parent's row."""
    with opened(database) as connection, connection:
        cursor = connection.execute("SELECT * FROM runs WHERE run_uuid = ?", (parent_id,))
        parent = dict(zip((column for column, *_ in cursor.description), cursor.fetchone(), strict=True))
        for key, child in children:
            _add_child(connection, parent, key, child)


def _add_child(connection: sqlite3.Connection, parent: dict[str, str], key: str, child: "TrackedRun") -> None:
    run_id, now, points = uuid.uuid4().hex, int(time.time() * 1000), sorted(set(points_of(child)))
    row = {**parent, "run_uuid": run_id, "name": name_of(child), "status": "FINISHED", "start_time": now}
    row |= {"end_time": now, "artifact_uri": parent["artifact_uri"].replace(parent["run_uuid"], run_id)}
    connection.execute(f"INSERT INTO runs VALUES ({', '.join('?' * len(row))})", [*row.values()])
    tags = {KEY: key, PARENT: parent["run_uuid"], NAME: name_of(child)}
    for table, entries in (("tags", tags), ("params", params_of(child))):
        connection.executemany(
            f"INSERT INTO {table} (key, value, run_uuid) VALUES (?, ?, ?)",
            [(*entry, run_id) for entry in entries.items()],
        )
    for table, kept in (("metrics", points), ("latest_metrics", {point[0]: point for point in points}.values())):
        connection.executemany(
            f"INSERT INTO {table} (key, step, value, timestamp, is_nan, run_uuid) VALUES (?, ?, ?, ?, 0, ?)",
            [(*point, now, run_id) for point in kept],
        )
