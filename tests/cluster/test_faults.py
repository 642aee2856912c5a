"""Whatever befalls a local run, it leaves no Ray behind, and the same command ends with the same games."""

import random
import shlex
import signal
import sqlite3
from contextlib import closing, suppress

import polars as pl
import psutil
import pytest

from tests.cluster.processes import unavailable, works
from tests.cluster.sweeps import CELLS, GRID, STORE, resumed, shard_count, wait_for_middle
from tests.support import stored_games

pytestmark = pytest.mark.slow

SWEEP = ("sweep", *GRID, "cluster.task_games=40", "tracking.enabled=false", "cluster.workers=2")
_PRIVATE_MOUNTS = ("unshare", "--map-root-user", "--mount")


def _assert_interrupted(run):
    done = run.finish(60)
    assert done.status == 130
    assert done.err.splitlines()[-1].startswith("Interrupted.")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_a_signal_in_the_middle_keeps_what_is_done(launch, command, undisturbed, number):
    run = launch(*SWEEP)
    wait_for_middle(run)
    if number == signal.SIGINT:
        run.signal_group(number)
    else:
        run.root.send_signal(number)
    _assert_interrupted(run)
    assert 0 < shard_count() < CELLS
    assert resumed(command) == undisturbed


def test_sigterm_for_every_process_keeps_what_is_stored(launch, command, undisturbed):
    """Ray's own node ends too, and Ray may then end the driver before it has left."""
    run = launch(*SWEEP)
    wait_for_middle(run)
    run.signal_group(signal.SIGTERM)
    done = run.finish(60)
    last_words = {130: "Interrupted.", 1: "error: The run was cut off"}
    assert done.err.splitlines()[-1].startswith(last_words[done.status])
    assert 0 < shard_count() < CELLS
    assert resumed(command) == undisturbed


@pytest.mark.parametrize(
    ("number", "started"),
    [
        (signal.SIGINT, "janitor.py"),
        (signal.SIGINT, "gcs_server"),
        (signal.SIGINT, "raylet/raylet"),
        (signal.SIGTERM, "raylet/raylet"),
    ],
)
def test_a_signal_while_ray_starts(launch, number, started):
    run = launch(*SWEEP)
    run.wait_for(lambda: run.descendants(started), f"{started} started")
    run.signal_group(number)
    _assert_interrupted(run)
    assert shard_count() == 0


def test_killed_workers_lose_nothing(launch, undisturbed):
    run = launch(*SWEEP)
    wait_for_middle(run)
    for worker in run.wait_for(lambda: run.descendants("ray::_run"), "a worker was busy", pause=0):
        with suppress(psutil.Error):
            worker.kill()
    assert shard_count() < CELLS
    assert run.finish().status == 0
    assert stored_games(STORE) == undisturbed


def test_losing_the_only_node_stops_the_run(launch, command, undisturbed):
    run = launch(*SWEEP)
    wait_for_middle(run)
    run.descendants("raylet/raylet")[0].kill()
    done = run.finish()
    assert done.status == 1
    assert "the games stored so far are kept" in done.err
    assert resumed(command) == undisturbed


def test_a_head_that_hangs_is_named_and_ctrl_c_still_works(launch):
    run = launch(*SWEEP)
    wait_for_middle(run)
    for process in run.descendants("gcs_server") + run.descendants("ray::"):
        process.suspend()
    run.wait_for(lambda: "head does not answer" in run.err, "it warned")
    run.signal_group(signal.SIGINT)
    _assert_interrupted(run)


def test_a_driver_killed_again_and_again_loses_nothing(launch, command, undisturbed):
    draws = random.Random(4)
    for shards in [0, *sorted(draws.sample(range(1, CELLS - 2), 2))]:
        run = launch(*SWEEP)
        run.wait_for(lambda: run.descendants("raylet/raylet") and shard_count() >= shards, "its moment")  # noqa: B023
        with suppress(psutil.TimeoutExpired):
            psutil.Process(run.root.pid).wait(draws.uniform(0, 0.2))
        run.root.kill()
        assert run.finish().status == -signal.SIGKILL
    assert shard_count() > 0
    assert resumed(command) == undisturbed


def _on_small_disk(folder, size, afterwards="true"):
    """A prefix for a command, which then sees a disk of this size at `small`."""
    (folder / "small").mkdir()
    if not works(*_PRIVATE_MOUNTS, "mount", "-t", "tmpfs", "tmpfs", folder / "small"):
        unavailable("private mounts are not allowed here")
    script = f'mount -t tmpfs -o size={shlex.quote(size)} tmpfs small; "$@"; status=$?; {afterwards}; exit $status'
    return (*_PRIVATE_MOUNTS, "sh", "-c", script, "sh")


def test_a_full_disk_stops_the_run_and_keeps_what_fitted(launch, folder, command, undisturbed):
    disk = _on_small_disk(folder, "48k", f"mkdir -p results; cp -R small {STORE}")
    done = launch(*SWEEP, "store=small", under=disk).finish()
    assert done.status == 1
    assert "No space left on device. Free some space" in done.err
    assert 0 < shard_count() < CELLS
    assert resumed(command) == undisturbed


@pytest.mark.parametrize("key", ["out=small", "tracking.uri=sqlite:///small/mlflow.db"])
def test_a_full_disk_at_the_end_keeps_the_games(launch, folder, undisturbed, key):
    done = launch("sweep", *GRID, "cluster=inline", key, under=_on_small_disk(folder, "16k")).finish()
    assert done.status == 1
    assert "are kept" in done.err
    assert stored_games(STORE) == undisturbed


def test_two_sweeps_share_a_store_and_a_new_database(launch, undisturbed):
    shared = [word for word in GRID if not word.startswith(("exponent", "games"))]
    shared += ["cluster.workers=1", "cluster.task_games=60"]
    runs = {
        3000: launch("sweep", *shared, "exponent=1,5,23", "games=3000", "out=3000"),
        1700: launch("sweep", *shared, "exponent=1,23,inf", "games=1700", "out=1700"),
    }
    for games, run in runs.items():
        assert run.finish().status == 0
        assert pl.read_csv(f"{games}/summary.csv")["games"].to_list() == [games] * 6
    assert stored_games(STORE) == {
        cell: shots[: 1700 if "exponent=inf" in cell else 3000] for cell, shots in undisturbed.items()
    }
    with closing(sqlite3.connect("results/mlflow.db")) as database:
        assert database.execute("select status, count(*) from runs group by status").fetchall() == [("FINISHED", 14)]
