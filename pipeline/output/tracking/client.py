"""MLflow's client, kept quiet, and leaving nothing behind in what may be somebody's notebook."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from pipeline.credentials import redact
from pipeline.output.tracking.addresses import database_path, engine_uri
from pipeline.support.environment import temporary_environment

QUIET = {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_MODEL_CATALOG_URI": ""}
_DEFAULTS = {
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
}


@contextmanager
def connected(uri: str) -> Iterator[Any]:
    """Gives an `MlflowClient`. The environment and the loggers are afterwards as they were.

    MLflow upgrades some databases merely by opening them, so a file must be checked before it is given to this.
    """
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
        if database_path(uri):
            stack.enter_context(_closing_connections(engine_uri(uri)))
        yield mlflow.MlflowClient(engine_uri(uri))


@contextmanager
def _closing_connections(address: str) -> Iterator[None]:
    """MLflow keeps its connections open, and would go on using a file that has since been moved or deleted."""
    from sqlalchemy import Connection, Engine, event, make_url

    url, engines = make_url(address), set[Engine]()

    def remember(connection: Connection) -> None:
        if connection.engine.url == url:
            engines.add(connection.engine)

    event.listen(Engine, "engine_connect", remember)
    try:
        yield
    finally:
        event.remove(Engine, "engine_connect", remember)
        for engine in engines:
            engine.dispose()


def brief(error: BaseException | str) -> str:
    """The start of an error's message. Secrets are hidden before it is cut, since half an address isn't recognised."""
    return " ".join(redact(str(error)).partition("\n[SQL")[0].split()[:40])
