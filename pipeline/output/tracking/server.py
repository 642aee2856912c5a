"""Finds out whether a server will take runs.

MLflow's client tries a request again for up to four minutes. A server that has answered, even with an error, gets
that patience. One that never has is asked only once more, so that a mistyped address doesn't hold a command up.
"""

import os
import sys
from urllib.parse import urlsplit

from pipeline.errors import BadInput
from pipeline.output.tracking.client import brief, connected
from pipeline.support.activity import busy
from pipeline.support.environment import temporary_environment
from pipeline.support.messages import warn

_SECONDS_BEFORE_GAMES = 10
_REFUSALS = {"UNAUTHENTICATED": 401, "CUSTOMER_UNAUTHORIZED": 401, "PERMISSION_DENIED": 403}
_answered: set[str] = set()
"""The servers that answered when they were last checked."""


def check_server(uri: str) -> None:
    """A refusal would only be repeated after the games. A server that is down or busy may be back by then."""
    timeout = {"MLFLOW_HTTP_REQUEST_TIMEOUT": str(_SECONDS_BEFORE_GAMES)}
    with busy("Waiting for the MLflow server"), temporary_environment(timeout | dict(os.environ)):
        error = _ask_once(uri)
    if error and (cause := refusal(uri, error)):
        raise BadInput(f"Can't log to MLflow at {uri}: {cause} To do without MLflow, add tracking.enabled=false.")
    if error:
        warn(
            f"MLflow at {uri} can't be reached just now ({_reason(error)}). "
            "It will be tried again after the games, which are kept with the report either way."
        )


def require_answer(uri: str) -> None:
    """Raises OSError if the server didn't answer before the games, and doesn't within MLflow's timeout now."""
    if uri in _answered:
        return
    error = _ask_once(uri)
    if error and uri not in _answered:
        raise OSError(_reason(error))


def refusal(uri: str, error: Exception) -> str | None:
    """The cause and the remedy, if this error of MLflow's client is the server's refusal."""
    status = _REFUSALS.get(getattr(error, "error_code", ""))
    status = status or getattr(getattr(error, "response", None), "status_code", None)  # That of an upload.
    if status not in (401, 403):
        return None
    if "Invalid Host header" in str(error):
        host = urlsplit(uri).netloc.rpartition("@")[2]
        return f"it doesn't answer to the name {host} (403). Add {host} to its --allowed-hosts, and restart it."
    problem = "wants other credentials" if status == 401 else "doesn't allow this with these credentials"
    return (
        f"it {problem} ({status}). Set MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD, or "
        "MLFLOW_TRACKING_TOKEN, to those of a user who may edit the experiment."
    )


def _ask_once(uri: str) -> Exception | None:
    """Sends one request, notes whether it was answered, and returns its error if it had one."""
    import requests

    _answered.discard(uri)
    if _is_malformed(uri):
        return ValueError("the address is malformed; in a password, write / ? # as %2F %3F %23")
    try:
        with temporary_environment({"MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0"}), connected(uri) as client:
            client.search_experiments(max_results=1)
    except Exception as error:
        if not isinstance(error.__context__, requests.ConnectionError | requests.Timeout):
            _answered.add(uri)
        return error
    _answered.add(uri)
    return None


def _is_malformed(uri: str) -> bool:
    """Such an address must not reach MLflow, which could take part of its password for a host, or quote it."""
    try:
        parts = urlsplit(uri)
        return not parts.hostname or parts.port == 0 or "@" in parts.path + parts.query + parts.fragment
    except ValueError:
        return True


def _reason(error: BaseException) -> str:
    """The first cause of an error is the plainest, such as "Connection refused"."""
    if getattr(error, "error_code", "") == "ENDPOINT_NOT_FOUND" or "valid JSON" in str(error):
        return "what answers there is not MLflow; check the address"
    while error.__context__ and error.__context__ is not sys.exception():
        error = error.__context__
    return brief(error)
