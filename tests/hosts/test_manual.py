"""Sections 1 and 2 of docs/cluster.md, word for word, on test hosts."""

import ipaddress
import json
import re
import shlex
import subprocess
import sys
import tempfile
import urllib.error
import urllib.request
from pathlib import Path

import pytest

from tests.cluster.sweeps import CELLS, STORE
from tests.hosts import manual
from tests.hosts.machines import Machines, succeed
from tests.hosts.ssh import ssh_access
from tests.own import model
from tests.support import ROOT, install_examples, stored_games

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def machines():
    with Machines(traced=True) as machines:
        with_keys, without = machines.start().workers
        for shell in (machines.start_worker(with_keys, keys=True), machines.start_worker(without)):
            succeed(shell)
        yield machines


def _new_folder(host):
    return Path(tempfile.mkdtemp(dir=host.home))


def _check_output(text):
    assert re.search(r"on [12] Ray nodes?", text)
    assert "Traceback" not in text
    assert "warning" not in text


def test_no_block_goes_untried():
    tried = {value for name, value in vars(manual).items() if name.isupper() and isinstance(value, str)}
    assert set(manual.BLOCKS) <= tried
    assert len(manual.BLOCKS) == manual.TEXT.count("```") / 2


def test_workers_have_no_code_and_no_route_out(machines):
    for worker in machines.workers:
        for path in (ROOT / "sim", machines.head.home):
            assert path.exists()
            worker.run("test", "!", "-e", path)
        assert worker.run("hostname") == f"{worker.name}\n"
    for host in machines.hosts:
        assert [route["dst"] for route in json.loads(host.run("ip", "-json", "route"))] == ["10.77.0.0/24"]


def test_a_sweep_on_a_node(machines, undisturbed):
    folder = _new_folder(machines.head)
    _check_output(succeed(machines.type(machines.head, manual.SWEEP_ON_NODE, cwd=folder)))
    assert stored_games(folder / STORE) == undisturbed


def test_a_sweep_from_outside_the_cluster(machines, undisturbed):
    folder = _new_folder(machines.laptop)
    _check_output(succeed(machines.type(machines.laptop, manual.SWEEP_OUTSIDE, cwd=folder)))
    assert stored_games(folder / STORE) == undisturbed


def test_a_job_through_a_tunnel(machines, undisturbed):
    data = _new_folder(machines.head)
    with ssh_access(machines.laptop, machines.head):
        _check_output(succeed(machines.type(machines.laptop, manual.JOB, cwd=ROOT, DATA=data)))
    assert stored_games(data / "games") == undisturbed
    assert json.loads((data / "report" / "config.json").read_text())["cluster"]["kind"] == "remote"
    assert (data / "mlflow.db").exists()


def test_a_model_reaches_workers_that_share_no_disk_and_so_does_the_retrained_one(machines, folder):
    there = _new_folder(machines.head)
    program = ["python", "-P", model.__file__, "cluster=remote", f"cluster.address={machines.head.address}:6379"]
    succeed(machines.run(machines.head, shlex.join(program), cwd=there))
    subprocess.run([sys.executable, "-P", model.__file__, "cluster=inline"], check=True)
    assert len(stored_games(STORE)) == 8
    assert stored_games(there / STORE) == stored_games(STORE)
    copies = [list(worker.home.glob(".cover*/battleship-files-*/*/tree.joblib")) for worker in machines.workers]
    assert max(map(len, copies)) in (1, 2)
    assert len({path.read_bytes() for each in copies for path in each}) == 2


def test_so_does_a_compiled_program(machines, folder, command):
    keys = ["sweep", "strategy=in_c", "placement=random", "games=300", "tracking.enabled=false"]
    for each in (folder, there := _new_folder(machines.head)):
        install_examples(each)
        with (each / "conf/strategy/in_c.yaml").open("a") as settings:
            settings.write("recorded: false\n")  # The driver would record so few games before it turned to a worker.
    remote = ["python", "-m", "pipeline", *keys, "cluster=remote", f"cluster.address={machines.head.address}:6379"]
    succeed(machines.run(machines.head, shlex.join(remote), cwd=there))
    assert command(*keys, "cluster=inline").status == 0
    assert stored_games(there / STORE) == stored_games(STORE) != {}
    assert any(list(worker.home.glob(".cover*/battleship-files-*/*/in_c")) for worker in machines.workers)


def _ask_mlflow(machines, path, question, name="services"):
    headers = {"Host": f"{name}:5000", "Content-Type": "application/json"}
    request = urllib.request.Request(f"{machines.mlflow}/api/2.0/mlflow/{path}", json.dumps(question).encode(), headers)
    with machines.laptop.entered(), urllib.request.urlopen(request) as reply:
        return json.load(reply)


def test_a_sweep_to_s3_and_an_mlflow_server(machines, undisturbed, tmp_path):
    folder = _new_folder(machines.head)
    _check_output(succeed(machines.type(machines.head, manual.KEYS, manual.SWEEP_TO_SERVICES, cwd=folder)))
    assert machines.games_on_s3("games", tmp_path) == undisturbed
    experiments = _ask_mlflow(machines, "experiments/search", {"max_results": 9})["experiments"]
    runs = _ask_mlflow(machines, "runs/search", {"experiment_ids": [each["experiment_id"] for each in experiments]})
    assert [run["info"]["status"] for run in runs["runs"]] == ["FINISHED"] * (CELLS + 1)
    assert list(machines.services.home.glob("mlartifacts/**/report.html"))


def test_the_services_refuse_other_keys_and_names(machines):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        _ask_mlflow(machines, "experiments/search", {"max_results": 9}, name="another")
    with machines.laptop.entered(), pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(f"http://{machines.services.address}:8333/battleship")


def test_the_manual_lists_every_outside_address_that_was_looked_for(machines):
    """Last, so that it covers the tests above."""
    calls = machines.connections()
    ours = {host.address for host in machines.hosts}
    outside = {}
    for line in calls:
        for text in re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"(?:::ffff:)?([^"]+)"', line):
            address = ipaddress.ip_address(text)
            if not (text in ours or address.is_loopback or address.is_unspecified):
                outside.setdefault(text, []).append(line)
    assert set(outside) == set(re.findall(r"`([\d.:]{7,})`", manual.CONTACTS))
    assert all("<UDP" in line for lines in outside.values() for line in lines)
