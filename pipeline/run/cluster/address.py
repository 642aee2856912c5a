"""A running cluster's address, and why joining it failed."""

import os
import re
import socket
from urllib.parse import urlsplit

from pipeline.config.keys.settings import Cluster
from pipeline.errors import BadInput, RunFailed


def why_not_joined(error: Exception) -> str:
    if "token" in str(error).lower():
        return (
            "the token is missing or wrong. Set RAY_AUTH_TOKEN to what `ray get-auth-token` prints on the head, "
            "or RAY_AUTH_MODE=disabled if the cluster has none."
        )
    # A ray:// server sends its whole traceback, which ends with the cause.
    cause = re.split(r"\n {2,}File .*(?:\n {4,}.*)*", str(error))[-1]
    return (
        f"{' '.join(cause.split()[:60])}\nCheck the port, and that Python and Ray have the same versions here as there."
    )


def cluster_address(cluster: Cluster) -> str:
    """The address to join, once something is known to listen there. Ray itself would try for minutes."""
    address = cluster.address or os.environ.get("RAY_ADDRESS")
    forms = "Give HOST:6379 on a node of the cluster, or ray://HOST:10001 elsewhere."
    if not address:
        raise BadInput(f"cluster=remote needs cluster.address or RAY_ADDRESS. {forms}")
    if address == "auto":
        return address
    if "@" in address:
        raise BadInput("The cluster's address can't hold credentials. Put its token in RAY_AUTH_TOKEN.")
    try:
        parts = urlsplit(address if "://" in address else f"ray://{address}")
        if parts.scheme != "ray" or not parts.hostname or not parts.port:
            raise ValueError(address)
    except ValueError:
        raise BadInput(f"'{address}' is not an address to join. {forms}") from None
    try:
        socket.create_connection((parts.hostname, parts.port), timeout=5).close()
    except OSError as error:
        raise RunFailed(f"Nothing answers at {address} ({error}). Start the cluster, or check the address.") from None
    return address
