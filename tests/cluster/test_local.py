"""A private Ray keeps to loopback, and stores the same games however the work is shared out."""

import ipaddress
import os
import re
import sys
from contextlib import suppress

import psutil
import pytest

from pipeline.output import tracking
from pipeline.run.cluster import ray_session
from tests.cluster.processes import Tree, wait_until, works
from tests.cluster.sweeps import GRID, STORE
from tests.support import stored_games

_STRACE = ("strace", "-f", "-qq", "--seccomp-bpf", "-e", "trace=bind,connect,sendto,sendmsg,sendmmsg", "-o")


def _beyond_loopback(hosts):
    addresses = {host: ipaddress.ip_address(host) for host in hosts}
    return {host for host, ip in addresses.items() if not (getattr(ip, "ipv4_mapped", None) or ip).is_loopback}


def _traced_hosts(trace):
    """Every address that was connected or sent to, or bound with a port of the program's choice."""
    # Binding port 0 is how Ray finds a free port. If such a socket went on to listen, psutil would see it.
    lines = [line for line in trace.splitlines() if not ("bind(" in line and "port=htons(0)" in line)]
    return set(re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', "\n".join(lines)))


def _watch_sockets(run):
    listening, connected = set(), set()

    def look():
        for process in [run.root, *run.descendants()]:
            with suppress(psutil.Error):
                for connection in process.net_connections():
                    if connection.raddr:
                        connected.add(connection.raddr.ip)
                    elif connection.status in (psutil.CONN_LISTEN, psutil.CONN_NONE) and connection.laddr:
                        listening.add(connection.laddr.ip)
        return not run.running

    wait_until(look, "the sweep to end", pause=0.25)
    return listening, connected


@pytest.mark.slow
def test_a_local_run_with_mlflow_keeps_to_loopback(launch, folder, undisturbed):
    trace = folder / "trace"
    tracer = (*_STRACE, trace) if works(*_STRACE, os.devnull, "true") else ()
    assert tracer or os.environ.get("CI") != "true"
    # The product must set these switches for itself.
    unset = dict.fromkeys(tracking.QUIET | ray_session.QUIET)
    run = launch("sweep", *GRID, "cluster.workers=2", "cluster.task_games=333", env=unset, under=tracer)
    listening, connected = _watch_sockets(run)
    done = run.finish()

    assert done.status == 0
    assert "MLflow: " in done.out
    for hosts in [listening, connected, *([_traced_hosts(trace.read_text())] if tracer else [])]:
        assert hosts
        assert not _beyond_loopback(hosts)
    assert stored_games(STORE) == undisturbed


@pytest.mark.slow
def test_one_worker_and_another_task_size_store_the_same_games(launch, undisturbed):
    done = launch("sweep", *GRID, "cluster.workers=1", "cluster.task_games=1777", "tracking.enabled=false").finish()
    assert done.status == 0
    assert "on 1 Ray node" in done.err
    assert stored_games(STORE) == undisturbed


def test_the_trace_reader_sees_outside_addresses():
    trace = """
    7 connect(3, {sa_family=AF_INET, sin_port=htons(80), sin_addr=inet_addr("192.0.2.1")}, 16) = 0
    7 bind(4, {sa_family=AF_INET6, sin6_port=htons(80), inet_pton(AF_INET6, "::", &sin6_addr)}, 28) = 0
    7 bind(5, {sa_family=AF_INET6, sin6_port=htons(81), inet_pton(AF_INET6, "::ffff:127.0.0.1", &sin6_addr)}, 28) = 0
    """
    assert _beyond_loopback(_traced_hosts(trace)) == {"192.0.2.1", "::"}


_COPIES = """
import pathlib, time
from pipeline.config.keys.settings import Cluster
from pipeline.run.cluster.ray_session import ray_pool
from pipeline.run.pool import Task, run_all

def work(folder):
    with open(folder / "log", "a") as log:
        print("began", file=log, flush=True)
        while not (folder / "withdrawn").exists():
            time.sleep(0.01)
        print("ended", file=log)

with ray_pool(Cluster(workers=1)) as pool:
    task = Task(work, (here := pathlib.Path.cwd(),), print)
    for _ in range(3):
        pool.submit(task)
    while not (here / "log").exists():
        time.sleep(0.01)
    pool.withdraw(task)
    (here / "withdrawn").touch()
    print(pool.busy, run_all(pool, abs, [(-1,)]), (here / "log").read_text().split())
"""


@pytest.mark.slow
def test_a_withdrawn_task_runs_to_its_end_and_its_waiting_copies_do_nothing(folder):
    """`ray.cancel` would cut it off. If that meets a task just as it ends, Ray aborts the driver."""
    with Tree([sys.executable, "-c", _COPIES], folder) as run:
        assert run.finish().out == "False [1] ['began', 'ended']\n"


_SURROUNDINGS = """
import boto3
from pathlib import Path
from pipeline.config.keys.settings import Cluster
from pipeline.run.cluster.ray_session import ray_pool
from pipeline.run.pool import run_all

def look():
    return Path("~/file").expanduser().read_text(), boto3.Session().available_profiles

with ray_pool(Cluster()) as pool:
    print(pool.cores, *run_all(pool, look, [()]))
"""


@pytest.mark.slow
def test_workers_have_the_users_home_and_only_the_cores_that_are_allowed(folder):
    home = folder / "my home"
    (home / ".aws").mkdir(parents=True)
    (home / ".aws/config").write_text("[profile lab]\n")
    (home / "file").write_text("mine")
    one_core = ("taskset", "-c", min(os.sched_getaffinity(0)))
    with Tree([*one_core, sys.executable, "-c", _SURROUNDINGS], folder, {"HOME": str(home)}) as run:
        assert run.finish().out == "1 ('mine', ['lab'])\n"
    assert {path.name for path in home.iterdir()} == {".aws", "file"}


def test_a_preview_counts_only_the_cores_that_slurm_allots(command, monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_ON_NODE", "1")
    assert " on 1 core," in command("sweep", "strategy=random", "placement=random", "preview=true").out


@pytest.mark.parametrize(("fault", "tries"), [("The current node timed out during startup.", 2), ("No such port", 1)])
def test_only_a_passing_fault_in_starting_is_tried_again(command, monkeypatch, fault, tries):
    calls = []

    def fail(**options):
        calls.append(options)
        raise Exception(fault)

    monkeypatch.setattr("ray.init", fail)
    status, _, err = command("sweep", "strategy=random", "placement=random", "games=10", "tracking.enabled=false")
    assert (status, len(calls)) == (1, tries)
    assert f"Ray did not start: {fault}" in err
