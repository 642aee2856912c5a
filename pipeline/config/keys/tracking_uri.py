"""Reads `tracking.uri`. Nothing is refused here, since a command that logs no run must not mind what it is."""

import os
import re
from contextlib import suppress
from urllib.parse import unquote

from pipeline.errors import BadInput
from pipeline.support.paths import user_path

SQLITE, SERVERS = "sqlite:///", ("http://", "https://")
_DEFAULT = f"{SQLITE}results/mlflow.db"


def split_sqlite(uri: str) -> tuple[str, str]:
    """The file's path and SQLAlchemy's options. Both are empty for any other kind of address.

    >>> split_sqlite("sqlite:///q?x=1/runs.db?timeout=60")
    ('q?x=1/runs.db', '?timeout=60')
    """
    match = re.fullmatch(rf"{SQLITE}(.+?)(\?\w+=[^/]*)?", uri, re.DOTALL)
    return (match[1], match[2] or "") if match else ("", "")


def tracking_uri(given: str | None) -> str:
    """A file's path is made absolute. Of an address that can't be used, nothing is kept that might be a secret."""
    uri = given or os.environ.get("MLFLOW_TRACKING_URI") or _DEFAULT
    path, options = split_sqlite(uri)
    if path:
        with suppress(BadInput):
            # A file that MLflow made from the same address has the decoded name.
            if not os.path.lexists(user_path(path, "")) and os.path.isfile(user_path(unquote(path), "")):
                path = unquote(path)
            return f"{SQLITE}{user_path(path, '').absolute()}{options}"
        return uri
    if uri.startswith(SERVERS) or re.fullmatch(r"[\w./~-]*(:\d+)?", uri):
        return uri
    scheme = re.match(r"[\w+-]+://", uri)
    return f"{scheme[0] if scheme else ''}***"
