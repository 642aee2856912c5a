"""A worker is cut off, frozen or killed in the middle of a shard, and the sweep still stores the same games."""

import io
import os
import secrets
import shutil
from contextlib import chdir, redirect_stdout, suppress

import psutil
import pytest

from pipeline.cli import main
from tests.cluster.processes import wait_until
from tests.cluster.sweeps import CELLS, GAMES, GRID
from tests.hosts import manual, trap
from tests.hosts.machines import RAYLET, Machines, succeed
from tests.support import QUICK, stored_games

pytestmark = pytest.mark.slow

_IN_A_TASK = "ray::_run"


class Cluster(Machines):
    """Its workers have the trap, and are started again when a test needs others."""

    def start(self):
        super().start()
        with self.services.entered():
            self.s3.create_bucket(Bucket="battleship")
        shutil.copy(trap.__file__, self.shared / "sitecustomize.py")
        self.trap, self.keys = self.shared / "trap", {}
        return self

    def prepare(self, keys, moment):
        environment, shells = {"PYTHONPATH": str(self.shared), "TRAP": str(self.trap)}, []
        for host in self.workers:
            if self.keys.get(host) != keys or not host.processes(RAYLET):
                self.stop_worker(host)
                shells.append(self.start_worker(host, keys=keys, env=environment))
                self.keys[host] = keys
        for shell in shells:
            succeed(shell)
        shutil.rmtree(self.trap, ignore_errors=True)
        self.trap.mkdir()
        (self.trap / "moment").write_text(moment)


class Sweep:
    """Once made, it is under way, and its `victim` on `host` has stopped with a shard half made."""

    def __init__(self, cluster, place, moment, copies):
        self.cluster, self._place, self._copies = cluster, place, copies
        self._name = secrets.token_hex(4)
        self._folder = (cluster.shared if place == "shared-folder" else cluster.head.home) / self._name
        store = f"s3://battleship/{self._name}" if place == "s3" else self._folder
        words = " ".join([*GRID, f"store={store}", f"cluster.task_games={GAMES}", "tracking.enabled=false"])
        self.run = cluster.type(cluster.head, manual.KEYS, manual.SWEEP_ON_NODE, GRID=words)
        sprung = cluster.trap / f"{moment}-{trap.VICTIM}"
        self.run.wait_for(sprung.is_symlink, "the trap sprang")
        self.victim = psutil.Process(int(os.readlink(sprung)))
        wait_until(lambda: self.victim.status() == psutil.STATUS_STOPPED, "the worker to stop")
        [self.host] = [host for host in cluster.workers if self.victim in host.processes()]
        assert len(self.games()) < CELLS
        assert not self.victim_woke

    @property
    def victim_woke(self):
        return (self.cluster.trap / "woke").exists()

    @property
    def workers_wrote(self):
        return any((self.cluster.trap / f"{moment}-1").is_symlink() for moment in (trap.RENAMING, trap.UPLOADING))

    def games(self):
        return self.cluster.games_on_s3(self._name, self._copies) if self._place == "s3" else stored_games(self._folder)


def _findings(output):
    """They come from the tallies, so they would show a game that was stored once but counted twice."""
    findings, _ = output.split("Report: ")
    assert "95%" in findings
    return findings


@pytest.fixture(scope="module")
def undisturbed_findings(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("findings")), redirect_stdout(io.StringIO()) as output:
        assert main(["sweep", *GRID, *QUICK]) == 0
    return _findings(output.getvalue())


@pytest.fixture(scope="module")
def cluster():
    with Cluster() as cluster:
        yield cluster.start()


@pytest.fixture
def survive(cluster, undisturbed, undisturbed_findings, tmp_path):
    """Runs a sweep through a fault, checks its results, and returns it."""

    def run(fault, place, moment, *, keys):
        cluster.prepare(keys, moment)
        sweep = Sweep(cluster, place, moment, tmp_path)
        try:
            fault(sweep)
            assert "Traceback" not in succeed(sweep.run)
        finally:
            if sweep.run.running:
                sweep.run.kill()
            sweep.host.restore()
            with suppress(psutil.Error):
                sweep.victim.kill()
        assert sweep.games() == undisturbed
        assert _findings(sweep.run.out) == undisturbed_findings
        return sweep

    return run


def _resent(host):
    """How many TCP segments that host has had to send again."""
    names, counts = (line.split() for line in host.run("grep", "^Tcp:", "/proc/net/snmp").splitlines())
    return int(counts[names.index("RetransSegs")])


def link_cut_and_restored(sweep):
    before = _resent(sweep.host)
    sweep.host.cut()
    sweep.victim.resume()
    wait_until(lambda: sweep.victim_woke and _resent(sweep.host) > before + 5, "the worker to miss its link", pause=0.1)
    assert len(sweep.games()) < CELLS
    sweep.host.restore()


def process_killed(sweep):
    sweep.victim.kill()
    succeed(sweep.run)
    assert "Ray says: A worker died" in sweep.run.err
    assert not sweep.victim_woke


def process_frozen(sweep):
    succeed(sweep.run)
    assert not sweep.victim_woke
    assert sweep.host.processes(RAYLET)


def node_frozen(sweep):
    """Until the sweep has ended. The worker then goes on with a write that another has long since made."""
    del sweep.cluster.keys[sweep.host]
    for process in sweep.host.processes():
        with suppress(psutil.NoSuchProcess):
            process.suspend()
    succeed(sweep.run)
    assert not sweep.victim_woke
    assert sweep.victim in sweep.host.processes(_IN_A_TASK)
    sweep.victim.resume()
    wait_until(lambda: sweep.victim_woke, "the worker to wake")
    for process in sweep.host.processes():
        with suppress(psutil.NoSuchProcess):
            process.resume()
    wait_until(lambda: sweep.victim not in sweep.host.processes(_IN_A_TASK), "the late task to end", pause=0.1)


@pytest.mark.parametrize(
    ("fault", "place"),
    [
        (link_cut_and_restored, "s3"),
        (process_killed, "s3"),
        (process_killed, "shared-folder"),
        (process_frozen, "shared-folder"),
        (node_frozen, "s3"),
    ],
)
def test_workers_that_write(survive, fault, place):
    survive(fault, place, trap.UPLOADING if place == "s3" else trap.RENAMING, keys=True)


@pytest.mark.parametrize(
    ("fault", "place"), [(link_cut_and_restored, "own-folder"), (process_killed, "own-folder"), (process_frozen, "s3")]
)
def test_workers_with_no_keys_and_no_shared_disk(survive, fault, place):
    sweep = survive(fault, place, trap.ENCODING, keys=False)
    assert not sweep.workers_wrote
    assert "the driver writes for it" in sweep.run.err
