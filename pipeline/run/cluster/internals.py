"""Every use of the parts of Ray that are not public. Read this again before raising Ray's cap in pyproject.toml."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import ray
from ray._private.node import Node


@contextmanager
def held_to_loopback() -> Iterator[None]:
    """Ray reads its switch for this when it is first imported, which a notebook may have done long ago."""
    ray._private.ray_constants.ENABLE_RAY_CLUSTER = False
    try:
        yield
    finally:
        ray._private.ray_constants.ENABLE_RAY_CLUSTER = sys.platform == "linux"


@contextmanager
def without_helpers() -> Iterator[None]:
    """A private cluster needs no autoscaler, log reader, API server or metrics, which take seconds to start."""
    answers: dict[tuple[object, str], object] = {
        (Node, name): None for name in ("start_monitor", "start_log_monitor", "start_api_server")
    }
    answers[ray._private.utils, "get_dashboard_dependency_error"] = ImportError()  # As in a minimal install.
    with ExitStack() as stack:
        for (owner, name), answer in answers.items():
            stack.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, lambda *_, answer=answer, **__: answer)
        yield


@contextmanager
def notices_to(hear: Callable[[str], None]) -> Iterator[None]:
    """Ray tells of a dead worker or node on standard output, among the results, whatever `log_to_driver` says."""
    worker = ray._private.worker
    printing = worker.print_to_stdstream
    worker.print_to_stdstream = lambda data, ignore_prefix: hear(" ".join(data["lines"]))
    try:
        yield
    finally:
        worker.print_to_stdstream = printing


def forget_token() -> None:
    """Ray keeps the first token that it reads, and each private cluster has its own."""
    ray._raylet.AuthenticationTokenLoader.instance().reset_cache()


def files_in(folder: Path) -> dict[str, str]:
    """The option of `ray.init` that puts its sockets and logs there."""
    return {"_temp_dir": str(folder)}
