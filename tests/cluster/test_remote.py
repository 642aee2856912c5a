"""`cluster=remote`, on nodes that have never seen the checkout."""

import json
import re
import secrets
import shutil
import signal
from pathlib import Path

import pytest

from tests.cluster.nodes import RayCluster
from tests.cluster.processes import Tree
from tests.cluster.sweeps import GRID, LONG_SWEEP, STORE, resumed, wait_for_middle
from tests.support import QUICK, ROOT, stored_games

pytestmark = pytest.mark.slow

_OWN_STRATEGY = """
import os
import sim
from sim.api import random_open_cell

ON_WORKER = "RAY_RAYLET_PID" in os.environ
if ON_WORKER:
    with open({log!r}, "a") as log:
        print(os.environ["RAY_RAYLET_PID"], sim.__file__, file=log)
WASTES_A_DRAW = ON_WORKER and {differs}


def choose(view, state, params):
    if WASTES_A_DRAW:
        random_open_cell(view)
    return random_open_cell(view)
"""
_OWN_GRID = ("strategy=mine,borrows,weighted", "placement=random", "games=1000", "redraws=100")


@pytest.fixture(scope="module")
def cluster():
    with RayCluster() as cluster:
        yield cluster.start()


@pytest.fixture
def remote(cluster, launch):
    def run(*words, env=None):
        return launch(
            *words, "cluster=remote", env=cluster.environment | {"RAY_ADDRESS": cluster.address} | (env or {})
        )

    return run


def _write_strategy(folder, *, differs):
    own = folder / "conf" / "strategy"
    own.mkdir(parents=True)
    (own / "mine.yaml").write_text("description: Fires at random\n")
    (own / "mine.py").write_text(_OWN_STRATEGY.format(log=str(folder / "imports"), differs=differs))


def _tasks_by_node(text):
    return [int(count.replace(",", "")) for count in re.search(r"tasks by node: (.*)\)", text)[1].split(", ")]


def test_a_cluster_with_no_cpu_stops_the_run(cluster, remote):
    cluster.resize(0)
    done = remote(*LONG_SWEEP, "cluster.patience=2").finish()
    assert done.status == 1
    assert "No CPU came free on the Ray cluster for 2 seconds" in done.err


@pytest.mark.parametrize("door", ["address", "client"])
@pytest.mark.parametrize("token", ["wrong", "missing"])
def test_a_bad_token_is_named(cluster, remote, door, token):
    address = cluster.address if door == "address" else f"ray://{cluster.client}"
    given = secrets.token_hex(32) if token == "wrong" else None
    done = remote(*LONG_SWEEP, env={"RAY_ADDRESS": address, "RAY_AUTH_TOKEN": given, "RAY_AUTH_MODE": None}).finish(120)
    assert done.status == 1
    assert "the token is missing or wrong. Set RAY_AUTH_TOKEN" in done.err.splitlines()[-1]
    assert len(done.err.splitlines()) <= 3
    assert not given or given not in done.err


def test_a_node_that_joins_gets_work_and_one_that_is_killed_loses_none(cluster, remote, undisturbed):
    cluster.resize(1)
    run = remote(*LONG_SWEEP)
    wait_for_middle(run)
    with run.paused():
        cluster.resize(2)
        cluster.kill_worker()
    done = run.finish()
    assert done.status == 0
    assert len(_tasks_by_node(done.err)) == 2
    assert stored_games(STORE) == undisturbed


def test_two_nodes_without_the_checkout_store_the_same_games(cluster, remote, command, folder):
    cluster.resize(2)
    with Tree([cluster.python, "-c", "import numba, sim"], cluster.home, cluster.environment) as probe:
        probe.wait_for(lambda: "No module named 'sim'" in probe.err, "the import failed")
    _write_strategy(folder, differs=False)
    (folder / "analysis.py").write_text("raise SystemExit('this is not the package')")
    (folder / "conf/strategy/borrows.yaml").write_text("")
    (folder / "conf/strategy/borrows.py").write_text("def choose(view):\n    return view.built_in('weighted').choose()")

    done = remote("sweep", *_OWN_GRID, "cluster.task_games=7", "tracking.enabled=false").finish()
    assert done.status == 0
    assert len(_tasks_by_node(done.err)) == 2
    imports = dict(line.split(" ", 1) for line in (folder / "imports").read_text().splitlines())
    assert len(imports) == 2
    assert all("runtime_resources/py_modules_files" in path for path in imports.values())
    assert command("sweep", *_OWN_GRID, *QUICK, "store=here").status == 0
    assert len(stored_games(STORE)) == 3
    assert stored_games(STORE) == stored_games("here")


def test_a_worker_that_plays_differently_is_refused(cluster, remote, folder):
    cluster.resize(1)
    _write_strategy(folder, differs=True)
    done = remote("sweep", "strategy=mine", "placement=random", "games=100", "tracking.enabled=false").finish()
    assert done.status == 1
    assert "plays mine differently from the driver" in done.err
    assert not stored_games(STORE)


@pytest.mark.parametrize(
    ("fault", "remedy"), [("raise MemoryError('no room')", "Mend that"), ("import absent", "dependencies")]
)
def test_a_worker_s_own_failure_is_named_and_its_traceback_kept(cluster, remote, folder, fault, remedy):
    cluster.resize(1)
    # Faults in a user's own file have their own message, so this one is planted in a copy of the worker's code.
    for package in ("analysis", "conf", "pipeline", "sim"):
        shutil.copytree(ROOT / package, folder / package)
    source, honest = folder / "pipeline/run/worker.py", "    return Played("
    source.write_text(source.read_text().replace(honest, f"    {fault}\n{honest}"))
    done = remote("sweep", "strategy=random", "placement=random", "games=100", "tracking.enabled=false").finish()
    assert done.status == 1
    assert re.search(rf"A worker at \S+ failed, in worker.py at line \d+, with \w+Error: .*{remedy}", done.err)
    kept = Path(re.search(r"The details are in (\S+)\.", done.err)[1])
    assert "in play" in (kept / "worker.txt").read_text()
    shutil.rmtree(kept)


def test_the_client_address_works(cluster, remote, undisturbed):
    cluster.resize(1)
    done = remote("sweep", *GRID, "tracking.enabled=false", f"cluster.address=ray://{cluster.client}").finish()
    assert done.status == 0
    assert stored_games(STORE) == undisturbed


def test_a_submitted_job_uses_the_cluster_that_runs_it(cluster, folder, undisturbed):
    cluster.resize(1)
    for package in ("analysis", "conf", "pipeline", "sim"):
        shutil.copytree(ROOT / package, folder / "checkout" / package, ignore=shutil.ignore_patterns("__pycache__"))
    submit = [*cluster.ray, "job", "submit", f"--address=http://{cluster.dashboard}", "--working-dir=checkout", "--"]
    sweep = ["sweep", *GRID, "tracking.enabled=false", f"store={folder}/games", f"out={folder}/out"]
    with Tree([*submit, cluster.python, "-m", "pipeline", *sweep], folder, cluster.environment) as run:
        done = run.finish()
    assert done.status == 0, done.out
    assert json.loads((folder / "out" / "config.json").read_text())["cluster"]["kind"] == "remote"
    assert stored_games(folder / "games") == undisturbed


def test_ctrl_c_leaves_the_cluster_running(cluster, remote, command, undisturbed):
    cluster.resize(1)
    run = remote(*LONG_SWEEP)
    wait_for_middle(run)
    run.signal_group(signal.SIGINT)
    assert run.finish().status == 130
    assert cluster.head.running
    cluster.resize(1)
    assert resumed(command) == undisturbed


def test_losing_every_worker_stops_the_run(cluster, remote, command, undisturbed):
    cluster.resize(1)
    run = remote(*LONG_SWEEP, "cluster.patience=15")
    wait_for_middle(run)
    cluster.kill_worker()
    done = run.finish()
    assert done.status == 1
    assert "No CPU came free" in done.err
    assert resumed(command) == undisturbed


def test_losing_the_head_stops_the_run(launch, command, undisturbed):
    with RayCluster(lean=True) as cluster:
        cluster.start().add_worker()
        environment = cluster.environment | {"RAY_gcs_rpc_server_reconnect_timeout_s": "5"}  # Rather than 60.
        run = launch(*LONG_SWEEP, "cluster=remote", f"cluster.address={cluster.address}", env=environment)
        wait_for_middle(run)
        cluster.head.kill()
        done = run.finish()
    assert done.status == 1
    assert "the games stored so far are kept" in done.err
    assert resumed(command) == undisturbed
