"""Tells the databases and experiments that we made from a user's own, which we never upgrade or repoint.

Ours carry the tag `OURS`: a database has it on `Default`. Releases 1.0 and 1.1 set no such tag, so theirs are known
by their runs. This reads MLflow's tables, because its client can't open an older database without upgrading it.
"""

from pathlib import Path

from pipeline.output.tracking.database import opened

OURS = "battleship.made_this"
MLFLOW_VERSION = "battleship.mlflow"
"""A tag that every parent run has, except those of releases 1.0 and 1.1."""
DEFAULT_EXPERIMENT_ID = 0

_RELEASED_RUNS = f"""
    SELECT run_uuid FROM tags WHERE key = 'battleship.version'
    EXCEPT SELECT run_uuid FROM tags WHERE key = '{MLFLOW_VERSION}'
"""
_OUR_EXPERIMENTS = f"""
    SELECT experiment_id FROM experiment_tags WHERE key = '{OURS}'
    UNION SELECT experiment_id FROM experiments JOIN experiment_tags USING (experiment_id)
    WHERE key = 'mlflow.experimentKind' AND artifact_location GLOB 'file://*/mlartifacts'
    AND experiment_id IN (SELECT experiment_id FROM runs WHERE run_uuid IN ({_RELEASED_RUNS}))
"""
_A_RELEASE_BEGAN_IT = f"""
    SELECT 1 FROM (SELECT run_uuid, experiment_id FROM runs ORDER BY start_time LIMIT 1)
    WHERE run_uuid IN ({_RELEASED_RUNS}) AND experiment_id <= 1 AND experiment_id IN ({_OUR_EXPERIMENTS})
"""


def our_experiments(database: Path) -> set[int]:
    with opened(database) as connection:
        return {experiment_id for (experiment_id,) in connection.execute(_OUR_EXPERIMENTS)}


def is_ours(database: Path) -> bool:
    """A release made a database if it logged the first run, into the first experiment, which it also made."""
    tagged = f"SELECT 1 FROM experiment_tags WHERE key = '{OURS}' AND experiment_id = {DEFAULT_EXPERIMENT_ID}"
    with opened(database) as connection:
        return any(connection.execute(query).fetchone() for query in (tagged, _A_RELEASE_BEGAN_IT))
