"""MLflow's client, kept quiet, and leaving nothing behind in what may be somebody's notebook."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from pipeline.errors import redact
from pipeline.output.tracking.addresses import database_path, engine_uri
from pipeline.support.environment import temporary_environment

QUIET = {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_MODEL_CATALOG_URI": ""}
_DEFAULTS = {
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "10",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
}


@contextmanager
def loaded(uri: str) -> Iterator[None]:
    """For any use of MLflow on this address. The environment and the loggers are afterwards as they were."""
    ours = QUIET | {"MLFLOW_TRACKING_URI": engine_uri(uri)}
    with temporary_environment(_DEFAULTS | dict(os.environ) | ours), ExitStack() as stack:
        loggers = [logging.getLogger(name) for name in ("alembic", "urllib3")]
        for logger in loggers:
            stack.callback(logger.setLevel, logger.level)
        import mlflow

        own = logging.getLogger(mlflow.__name__)  # It has no level to go back to until the import.
        stack.callback(own.setLevel, own.level)
        for logger in (*loggers, own):
            logger.setLevel(logging.CRITICAL)
        if database := database_path(uri):
            stack.enter_context(_closed_afterwards(database))
        yield


@contextmanager
def connected(uri: str) -> Iterator[Any]:
    with loaded(uri):
        from mlflow import MlflowClient

        yield MlflowClient(engine_uri(uri))


@contextmanager
def on_connecting(database: Path, then: Callable[[Any], None]) -> Iterator[None]:
    """`then` is given each of SQLAlchemy's new connections to this file."""
    from sqlalchemy import Connection, Engine, event

    def connecting(connection: Connection) -> None:
        if connection.engine.url.database == str(database):
            then(connection)

    event.listen(Engine, "engine_connect", connecting)
    try:
        yield
    finally:
        event.remove(Engine, "engine_connect", connecting)


@contextmanager
def _closed_afterwards(database: Path) -> Iterator[None]:
    """MLflow keeps its connections for good, and would go on using a file that has since been moved or deleted."""
    engines = set()
    try:
        with on_connecting(database, lambda connection: engines.add(connection.engine)):
            yield
    finally:
        for engine in engines:
            engine.dispose()


def brief(error: BaseException) -> str:
    """Hidden before it is cut, since half an address no longer looks like one."""
    return " ".join(redact(str(error)).partition("\n[SQL")[0].split()[:40])
