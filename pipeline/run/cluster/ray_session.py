"""Starts a private Ray that talks to nothing beyond loopback, or joins a running cluster."""

import atexit
import json
import logging
import os
import re
import secrets
import site
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from pipeline.config.groups.options import BUILT_IN
from pipeline.config.keys.settings import Cluster
from pipeline.credentials import redact
from pipeline.errors import BadInput, RunFailed
from pipeline.run.cluster.address import cluster_address, why_not_joined
from pipeline.run.cluster.census import Census
from pipeline.run.cluster.failures import keeping_details
from pipeline.run.cluster.interrupts import kept_interruptible
from pipeline.run.cluster.notices import WithoutNotices
from pipeline.run.cores import usable_cores
from pipeline.run.pool import Pool
from pipeline.support.environment import temporary_environment
from pipeline.support.messages import note
from pipeline.support.provenance import PACKAGE_ROOT

QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "disabled",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",
    "RAY_DISABLE_FAILURE_SIGNAL_HANDLER": "1",  # It answers SIGTERM with a stack dump.
}
_ONE_THREAD = {"NUMBA_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "POLARS_MAX_THREADS": "1"}
_SHUTDOWN_SECONDS = 15
# A node gives its helpers 15 seconds to start, and a ray:// server's process for a client sometimes dies at birth.
_PASSING_FAULTS = re.compile("timed out during startup|ZombieProcess|Starting Ray client server failed")
_LONGEST_SOCKET_FOLDER = 21  # Ray adds some 75 characters, and a socket's path may have about 100.


def private_environment(home: Path) -> dict[str, str]:
    """What Ray's processes need to stay on loopback. This writes one file in `home`."""
    # Without this file, every Ray head asks the clouds' metadata services where it is running.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    return QUIET | {
        "HOME": str(home),
        "TMPDIR": tempfile.gettempdir(),
        "PYTHONUSERBASE": site.getuserbase(),
        "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"),
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
        **_ONE_THREAD,
    }


@contextmanager
def ray_pool(cluster: Cluster) -> Iterator[Pool]:
    with ExitStack() as stack:
        folder = _private_folder()
        janitor = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("janitor.py")), str(folder), str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
        stack.callback(janitor.communicate, b"goodbye")
        with kept_interruptible():
            (_start_local if cluster.kind == "local" else _join)(cluster, folder, stack)
            from pipeline.run.cluster.ray_pool import RayPool, count_cpus

        census = Census(count_cpus)
        stack.callback(census.stop)
        with keeping_details(folder):
            yield RayPool(census, cluster.patience, is_local=cluster.kind == "local")


def _private_folder() -> Path:
    try:
        parent = tempfile.gettempdir()
        return Path(tempfile.mkdtemp(prefix="bs", dir=parent if len(parent) <= _LONGEST_SOCKET_FOLDER else "/tmp"))
    except OSError as error:
        raise RunFailed(f"Ray needs a temporary folder: {error}. Free some space, or set TMPDIR.") from None


def _start_local(cluster: Cluster, folder: Path, stack: ExitStack) -> None:
    search_path = os.pathsep.join(filter(None, [str(PACKAGE_ROOT), os.environ.get("PYTHONPATH")]))
    workers = cluster.workers or usable_cores()
    # Only Ray's own processes need the private home. Workers run users' code, which must find the user's files.
    runtime = {"env_vars": {"HOME": os.path.expanduser("~")}}
    with temporary_environment(private_environment(folder) | {"PYTHONPATH": search_path, "RAY_TMPDIR": str(folder)}):
        import ray

        from pipeline.run.cluster import loopback

        if ray.is_initialized():
            raise BadInput("This process is already connected to Ray. Use that cluster with cluster=remote.")
        stack.enter_context(loopback.held_to_loopback())
        try:
            _init(
                folder,
                stack,
                address="local",
                num_cpus=workers,
                num_gpus=0,
                include_dashboard=False,
                object_store_memory=max(workers, 25) * 8_000_000,
                runtime_env=runtime,
            )
        except Exception as error:
            raise RunFailed(f"Ray did not start: {error}. To play without it, add cluster=inline.") from None


def _join(cluster: Cluster, folder: Path, stack: ExitStack) -> None:
    stack.enter_context(temporary_environment(QUIET))
    import ray

    if ray.is_initialized():
        return
    address = cluster_address(cluster)
    job = json.loads(os.environ.get("RAY_JOB_CONFIG_JSON_ENV_VAR", "{}")).get("runtime_env") or {}
    code = [str(PACKAGE_ROOT / package) for package in ("pipeline", "sim", "analysis")]
    if BUILT_IN.parent == PACKAGE_ROOT:  # Users' code may call on a built-in strategy, whose defaults are there.
        code.append(str(BUILT_IN))
    # Ray refuses to set again what a submitted job has set.
    runtime: dict[str, Any] = {"env_vars": dict.fromkeys(_ONE_THREAD.keys() - job.get("env_vars", {}), "1")}
    runtime |= {} if "py_modules" in job else {"py_modules": code}
    try:
        _init(folder, stack, address=address, runtime_env=runtime)
    except Exception as error:
        raise RunFailed(redact(f"Can't join the Ray cluster at {address}: {why_not_joined(error)}")) from None


def _init(folder: Path, stack: ExitStack, **options: Any) -> None:
    import ray

    from pipeline.run.cluster import loopback

    loopback.forget_token()
    stack.enter_context(redirect_stdout(WithoutNotices(sys.stdout)))
    stack.callback(_shut_down)
    # Workers import from the driver's working folder, where a user's analysis.py would hide our package.
    with chdir(folder):
        try:
            ray.init(logging_level=logging.ERROR, log_to_driver=False, **options)
        except Exception as error:
            if not _PASSING_FAULTS.search(str(error)):
                raise
            note("Ray did not come up. Trying once more.")
            _shut_down()
            ray.init(logging_level=logging.ERROR, log_to_driver=False, **options)


def _shut_down() -> None:
    """With its head gone, Ray would block here for a minute and then end the process, before any message."""
    import ray

    def quietly() -> None:
        with suppress(Exception):  # A Ray that only half started can fail to stop. The janitor sees to it.
            ray.shutdown()

    thread = threading.Thread(target=quietly, daemon=True)
    thread.start()
    thread.join(_SHUTDOWN_SECONDS)
    if thread.is_alive():
        atexit.unregister(ray.shutdown)
