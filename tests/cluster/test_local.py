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


_WITHDRAWN = """
import pathlib, time
from pipeline.config.keys.settings import Cluster
from pipeline.run.cluster.ray_session import ray_pool
from pipeline.run.pool import Task, run_all

def work(folder):
    (folder / "began").touch()
    while not (folder / "withdrawn").exists():
        time.sleep(0.01)
    for _ in range(100):  # Time for Ray's interrupt to come.
        time.sleep(0.01)
    (folder / "ended").touch()

with ray_pool(Cluster("local", 1, None, 300, None, "auto")) as pool:
    pool.submit(task := Task(work, (here := pathlib.Path.cwd(),), print))
    while not (here / "began").exists():
        time.sleep(0.01)
    pool.withdraw(task)
    (here / "withdrawn").touch()
    print(pool.busy, run_all(pool, abs, [(-1,)]), (here / "ended").exists())
"""


@pytest.mark.slow
def test_a_withdrawn_task_is_not_cut_off_in_the_middle(folder):
    with Tree([sys.executable, "-c", _WITHDRAWN], folder) as run:
        assert run.finish().out == "False [1] True\n"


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
