"""Keeps a private Ray to itself. Nothing else uses a part of Ray that is not public.

Read this again before raising Ray's cap in pyproject.toml.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import ray


@contextmanager
def held_to_loopback() -> Iterator[None]:
    """Ray reads its switch for this when it is first imported, which a notebook may have done long ago."""
    ray._private.ray_constants.ENABLE_RAY_CLUSTER = False
    try:
        yield
    finally:
        ray._private.ray_constants.ENABLE_RAY_CLUSTER = sys.platform == "linux"


def forget_token() -> None:
    """Ray keeps the first token that it reads, and each private cluster has its own."""
    ray._raylet.AuthenticationTokenLoader.instance().reset_cache()
