"""Finds out whether a server will take runs, if possible without the seconds that loading MLflow takes."""

import base64
import os
import ssl
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.parse import unquote, urlsplit
from urllib.request import Request, urlopen

from pipeline.errors import BadInput
from pipeline.output.tracking.client import brief, connected
from pipeline.support.activity import busy
from pipeline.support.messages import warn

_HEALTH_SECONDS, _ANSWER_SECONDS = 5, 10
_QUESTION = "/api/2.0/mlflow/experiments/search?max_results=1"
_BAD_HOST = "Invalid Host header"
_REFUSALS = {"UNAUTHENTICATED": 401, "CUSTOMER_UNAUTHORIZED": 401, "PERMISSION_DENIED": 403}


def check_server(uri: str) -> None:
    """A refusal would only be repeated after the games. A server that is down may be back by then."""
    with busy("Waiting for the MLflow server"):
        reason = unreachable(uri) or _unusable(uri)
    if reason:
        warn(f"MLflow at {uri} can't be reached ({reason}). The games and the report will be kept all the same.")


def unreachable(uri: str) -> str | None:
    """Why a server can't be reached, if it can't. It must answer: a hung one still accepts connections."""
    try:
        parts = urlsplit(uri)
        if not parts.hostname or parts.port == 0 or "@" in parts.path + parts.query + parts.fragment:
            raise ValueError
    except ValueError:  # Its own message could quote part of a password.
        return "the address is malformed; in a password, write / ? # as %2F %3F %23"
    try:
        _ask(uri, "/health", _HEALTH_SECONDS)
    except OSError as error:
        return str(error)
    return None


def refusal(uri: str, error: Exception) -> str | None:
    """The cause and the remedy, if this error of MLflow's client is the server's refusal."""
    status = _REFUSALS.get(getattr(error, "error_code", ""))
    status = status or getattr(getattr(error, "response", None), "status_code", None)  # That of an upload.
    if status not in (401, 403):
        return None
    if _BAD_HOST in str(error):
        return _host_refused(uri)
    problem = "wants other credentials" if status == 401 else "doesn't allow this with these credentials"
    return (
        f"it {problem} ({status}). Set MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD, or "
        "MLFLOW_TRACKING_TOKEN, to those of a user who may edit the experiment."
    )


def _unusable(uri: str) -> str | None:
    """`/health` answers anybody under any name, so this asks what only a welcome client is told."""
    try:
        status, text = _ask(uri, _QUESTION, _ANSWER_SECONDS, _authorization(uri))
    except OSError as error:
        return str(error)
    if status == 200 and text.lstrip().startswith("{"):
        return None
    if status == 403 and _BAD_HOST in text:
        raise _refused(uri, _host_refused(uri))
    try:  # MLflow's client has more ways to sign in, and settings of its own for certificates.
        with connected(uri) as client:
            client.search_experiments(max_results=1)
    except Exception as error:
        if cause := refusal(uri, error):
            raise _refused(uri, cause) from None
        return "what answers there is not MLflow; check the address" if status in (200, 404) else brief(error)
    return None


def _refused(uri: str, cause: str) -> BadInput:
    return BadInput(f"Can't log to MLflow at {uri}: {cause} To do without MLflow, add tracking.enabled=false.")


def _host_refused(uri: str) -> str:
    host = _host(uri)
    return f"it doesn't answer to the name {host} (403). Add {host} to the server's --allowed-hosts, and restart it."


def _host(uri: str) -> str:
    return urlsplit(uri).netloc.rpartition("@")[2]


def _ask(uri: str, path: str, seconds: float, authorization: str | None = None) -> tuple[int | None, str]:
    """The status, or None for a certificate that MLflow may yet accept, and the answer's start. OSError means down."""
    parts = urlsplit(uri)
    request = Request(f"{parts.scheme}://{_host(uri)}{parts.path.rstrip('/')}{path}")
    if authorization:
        request.add_unredirected_header("Authorization", authorization)
    try:
        try:
            reply = urlopen(request, timeout=seconds)
        except HTTPError as error:
            reply = error
        with reply:
            if reply.status >= 500:
                raise OSError(f"HTTP Error {reply.status}: {reply.reason}")
            return reply.status, reply.read(200).decode(errors="replace")
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        if isinstance(cause, ssl.SSLError):
            return None, ""
        raise OSError(str(cause)) from None


def _authorization(uri: str) -> str | None:
    """The usual credentials, in MLflow's order of preference."""
    parts = urlsplit(uri)
    user, password, token = (os.environ.get(f"MLFLOW_TRACKING_{name}") for name in ("USERNAME", "PASSWORD", "TOKEN"))
    if parts.password is not None:
        user, password = unquote(parts.username or ""), unquote(parts.password)
    if user and password:
        return "Basic " + base64.b64encode(os.fsencode(f"{user}:{password}")).decode()
    # The error for a header that can't be sent would quote it.
    return f"Bearer {token}" if token and token.isascii() and token.isprintable() else None
