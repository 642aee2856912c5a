"""What a `tracking.uri` names: a SQLite file, or a server."""

import os
from pathlib import Path
from urllib.parse import quote, urlencode

from pipeline.config.keys.tracking_uri import SERVERS, SQLITE, split_sqlite
from pipeline.errors import BadInput
from pipeline.support.paths import user_path

_LONGEST_NAME, _LONGEST_PATH = 240, 490  # SQLite's limits, less room for the suffixes of its journal and our copies.


def database_path(uri: str) -> Path | None:
    path, _ = split_sqlite(uri)
    return Path(path) if path else None


def engine_uri(uri: str) -> str:
    """The address as MLflow must be given it, since it would decode a path's % and cut it at a ?.

    >>> engine_uri("sqlite:////q?x/pct%20/mlflow.db?timeout=60")
    'sqlite:////q%3Fx/pct%2520/mlflow.db?timeout=60'
    """
    path, options = split_sqlite(uri)
    return f"{SQLITE}{quote(path)}{options}" if path else uri


def runs_link(base: str, experiment_id: str) -> str:
    """Links to the parent runs, which alone have this tag. The UI would open on its view for language models."""
    query = urlencode(
        {"workflowType": "machine_learning", "searchFilter": "tags.`battleship.version` LIKE '%'"}, quote_via=quote
    )
    return f"{base.rstrip('/')}/#/experiments/{experiment_id}/runs?{query}"


def check_address(uri: str, is_from_environment: bool) -> None:
    key = "MLFLOW_TRACKING_URI" if is_from_environment else "tracking.uri"
    if database := database_path(uri):
        user_path(database, key)
        if len(database.name.encode()) > _LONGEST_NAME or len(os.fsencode(database)) > _LONGEST_PATH:
            raise BadInput(
                f"{key} is too long: SQLite takes {_LONGEST_NAME} bytes in the file's name, and "
                f"{_LONGEST_PATH} in its whole path. Choose a shorter one."
            )
    elif not uri.startswith(SERVERS):
        message = (
            f"{key} is '{uri}', and runs go only to SQLite or to an MLflow server. "
            f"Give tracking.uri={SQLITE}results/mlflow.db, or a server's http(s):// address."
        )
        if uri.startswith(("postgres", "mysql", "mssql")):
            message += " `mlflow server --backend-store-uri ...` puts a server before such a database."
        raise BadInput(message)
