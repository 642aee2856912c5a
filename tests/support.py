"""Small tools that tests in several folders share."""

import os
import shutil
import socket
import subprocess
import sys
import tracemalloc
from pathlib import Path
from typing import NamedTuple

import polars as pl
import pytest

ROOT = Path(__file__).resolve().parent.parent
PIPELINE = (sys.executable, "-m", "pipeline")
QUICK = ("cluster=inline", "tracking.enabled=false")


class Finished(NamedTuple):
    status: int
    out: str
    err: str


def run_process(*arguments, cwd, env=None, timeout=300):
    """Runs a command line in a process of its own."""
    environment = os.environ | (env or {})
    done = subprocess.run(
        [*PIPELINE, *map(str, arguments)], cwd=cwd, env=environment, capture_output=True, text=True, timeout=timeout
    )
    return Finished(done.returncode, done.stdout, done.stderr)


def install_examples(folder):
    """Puts the manual's programs in the folder's conf/, and builds the one in C."""
    if not shutil.which("cc") and not os.environ.get("CI"):
        pytest.skip("needs cc")
    shutil.copytree(ROOT / "docs/programs", folder / "conf", dirs_exist_ok=True)
    subprocess.run(["cc", "-O2", "-Wall", "-Werror", "in_c.c", "-o", "in_c"], cwd=folder / "conf/strategy", check=True)


def stored_games(store):
    """Each cell folder's results in game order, read without the package."""
    games = {}
    for path in sorted(Path(store).glob("strategy=*/**/games-??????.parquet")):
        games.setdefault(path.parent.relative_to(store).as_posix(), []).extend(pl.read_parquet(path)["shots"])
    return games


def peak_bytes(function, *arguments, **keywords):
    """A call's result, and the most that Python and NumPy held for it at once."""
    tracemalloc.start()
    try:
        return function(*arguments, **keywords), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
