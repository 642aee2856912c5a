"""The documented `sbatch` line, under a real Slurm whose two nodes are test hosts."""

import re
import time
from pathlib import Path

import pytest

from tests.cluster.processes import wait_until
from tests.deploy.files import DEPLOY, documented
from tests.hosts.slurm import slurm_cluster
from tests.support import QUICK, stored_games

pytestmark = pytest.mark.slow

_GRID = "strategy=gated strategy.number=1..6 placement=random games=200 redraws=100"
_GAMES = 6 * 200
# On a node, it is prepared twice and then waits for the gate. So a sweep plays some games, and can't play all.
_GATED = """
import os
import time
from pathlib import Path

from sim.api import random_open_cell


def has_ticket(gate):
    for ticket in ("first", "second"):
        try:
            (gate / ticket).mkdir()
            return True
        except FileExistsError:
            pass
    return False


def prepare(rules, number):
    if "SLURM_STEP_ID" in os.environ:
        gate = Path(os.environ["SLURM_SUBMIT_DIR"], "gate")
        (gate / "home").write_text(os.path.expanduser("~"))
        if not has_ticket(gate):
            (gate / os.environ["SLURMD_NODENAME"]).touch()
            while not (gate / "open").exists():
                time.sleep(0.1)
    return (number,)


def choose(view, state, params):
    return random_open_cell(view)
"""


@pytest.fixture(scope="module")
def cluster():
    with slurm_cluster() as slurm:
        yield slurm


@pytest.fixture
def slurm(cluster):
    yield cluster
    cluster.run("scancel", "--partition=all")


def _submit(slurm, name, grid=_GRID, before="", cpus=1):
    """The documented line, made small, from a project of its own."""
    project = slurm.shared / name
    for folder in ("conf/strategy", "gate"):
        (project / folder).mkdir(parents=True)
    (project / "conf/strategy/gated.py").write_text(_GATED)
    (project / "conf/strategy/gated.yaml").write_text("number: 1\n")
    (project / "deploy").symlink_to(DEPLOY)
    line = documented("sbatch ")
    for large, small in {"nodes=4": "nodes=2", "task=16": f"task={cpus}", "exponent=1..100 games=1e8": grid}.items():
        assert large in line
        line = line.replace(large, small)
    return slurm.submit(f"{before} {line}", project)


def _wait_at_gate(job):
    job.wait_for(lambda: len(list(job.folder.glob("gate/node*"))) == 2, "both nodes were at the gate")


def _assert_rays_keep_to_themselves(slurm):
    raylets = slurm.processes("--raylet_socket_name=")
    assert len(raylets) == 4
    assert len({raylet.environ()["RAY_AUTH_TOKEN"] for raylet in raylets}) == 2
    for raylet in raylets:
        options, environment = " ".join(raylet.cmdline()), raylet.environ()
        assert re.search(r"\bCPU,1\b", options)
        assert environment["RAY_USAGE_STATS_ENABLED"] == "0"
        assert Path(f"/proc/{raylet.pid}/root{environment['HOME']}/ray_bootstrap_config.yaml").exists()
    head = re.search(r"--gcs-address=(\S+)", options)[1]
    assert "token" in slurm.run("env", "RAY_AUTH_MODE=disabled", "ray", "status", f"--address={head}", status=1).lower()


def _assert_nothing_is_left(slurm):
    try:
        wait_until(lambda: not slurm.left_behind(), "the nodes to be clean", 60, 0.5)
    finally:
        print(slurm.left_behind())


def test_a_job_saves_at_its_limit_and_finishes_after_a_requeue(slurm, command):
    job, neighbour = _submit(slurm, "requeued"), _submit(slurm, "cancelled")
    store = job.folder / "results/games"
    _wait_at_gate(job)
    _wait_at_gate(neighbour)  # Two Rays now play on the same two nodes.
    _assert_rays_keep_to_themselves(slurm)
    slurm.run("scancel", neighbour.number)

    hours, minutes, _ = map(int, job["RunTime"].split(":"))
    # Slurm looks at limits twice a minute, so its warning comes within one.
    job.update(f"TimeLimit={60 * hours + minutes + 3}")
    job.wait_for(lambda: (job["JobState"], job["Restarts"]) == ("PENDING", "1"), "it was requeued")
    slurm.run("scontrol", "hold", job.number)
    first_log = job.log
    assert "Finished games are kept" in first_log
    saved = sum(map(len, stored_games(store).values()))
    assert 0 < saved < _GAMES
    assert neighbour.finish()[::2] == ("CANCELLED", 0)
    _assert_nothing_is_left(slurm)

    assert command("sweep", *_GRID.split(), f"conf={job.folder}/conf", *QUICK).status == 0
    time.sleep(2)  # Slurm would wait two minutes: a node refuses a job in the second in which it was last ended.
    (job.folder / "gate/open").touch()
    job.update("TimeLimit=4:00:00", "StartTime=now")
    slurm.run("scontrol", "release", job.number)
    assert job.finish() == ("COMPLETED", 0, 1)
    assert (job.folder / "gate/home").read_text() == slurm.run("printenv", "HOME").strip()
    assert f"Played {_GAMES - saved:,} games" in job.log.removeprefix(first_log)
    _assert_nothing_is_left(slurm)
    assert stored_games(store) == stored_games(Path("results/games"))


def test_requeues_are_bounded(slurm):
    job = _submit(slurm, "bounded", before="MAX_REQUEUES=0")
    job.wait_for(lambda: "Ray is up" in job.log, "Ray was starting")
    slurm.run("scancel", "--batch", "--signal=USR1", job.number)
    assert job.finish() == ("FAILED", 1, 0)
    assert "submit it again" in job.log
    _assert_nothing_is_left(slurm)


def test_a_failed_sweep_fails_the_job(slurm):
    job = _submit(slurm, "failed", "strategy=nonesuch", cpus=2)
    assert job.finish() == ("FAILED", 2, 0)
    assert "nonesuch" in job.log
    assert job.log.count("with CPUs: 2.") == 2
    _assert_nothing_is_left(slurm)


@pytest.mark.parametrize("node", ["node1", "node2"])
def test_a_ray_that_does_not_start_fails_the_job(slurm, node):
    broken = slurm.shared / f"bin-{node}" / "ray"
    broken.parent.mkdir()
    # On the other node, it does as little as `ray start` must.
    broken.write_text(f"""#!/bin/sh
        [ $SLURMD_NODENAME != {node} ] || {{ echo "no such library"; exit 1; }}
        echo node1:1 > ~/ray_current_cluster && exec sleep 3600""")
    broken.chmod(0o755)
    job = _submit(slurm, f"broken-{node}", before=f"PATH={broken.parent}:$PATH")
    assert job.finish() == ("FAILED", 1, 0)
    assert "no such library" in job.log
    assert "Ray did not start" in job.log
    _assert_nothing_is_left(slurm)
