"""aws.sh and vm-cluster.yaml, with stand-ins for Ray's launcher and for AWS. Nothing here can reach either."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import botocore.session
import pytest
import yaml
from botocore.validate import validate_parameters
from ray.scripts.scripts import cli

from pipeline.config.request import read_request
from tests.cluster.processes import Tree, wait_until
from tests.deploy.files import DEPLOY, documented, load
from tests.support import ROOT

_STEPS = ["up", "exec", "rsync-down", "down"]
_SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
_NEW_ACCOUNTS_VCPUS = 5
_SWEEP = """#!/bin/sh
printf '%s\\0' "$@" > ~/arguments
[ "$STATUS" != 0 ] || echo found > results/report
exit "$STATUS"
"""


class Laptop:
    """A checkout, and a `ray` whose machines are a folder. To save time, Python does nothing unless it is asked for."""

    def __init__(self, folder, has_python=False):
        self.folder, self.head, self._calls = folder, folder / "head", folder / "calls"
        shutil.copytree(DEPLOY, folder / "deploy", ignore=shutil.ignore_patterns(".env"))
        for made in (self.head / "bin", self._calls, folder / "bin"):
            made.mkdir(parents=True)
        (folder / "bin" / "ray").symlink_to(Path(__file__).with_name("launcher.sh"))
        if not has_python:
            (folder / "bin" / "python").symlink_to(shutil.which("true"))
        (self.head / "bin" / "python").write_text(_SWEEP)
        (self.head / "bin" / "python").chmod(0o755)
        self._env = {
            "PATH": os.pathsep.join([str(folder / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]),
            "HOME": str(folder),
            "PYTHONPATH": str(ROOT),
            "HEAD": str(self.head),
            "CALLS": str(self._calls),
            "UBUNTU_IMAGE": "ami-given",
            "STATUS": "0",
        }

    def start(self, command=("deploy/aws.sh", "sweep"), **env):
        return Tree(command, self.folder, self._env | env)

    def run(self, *command, **env):
        with self.start(*command, **env) as run:
            return run.finish()

    @property
    def calls(self):
        return [path.read_text().split("\0")[:-1] for path in sorted(self._calls.glob("[0-9]*"))]

    @property
    def steps(self):
        return [call[0] for call in self.calls]

    @property
    def is_paying(self):
        return (self.head / "running").exists()

    @property
    def arguments(self):
        return (self.head / "arguments").read_text().split("\0")[2:-1]


@pytest.fixture
def laptop(folder):
    return Laptop(folder)


def test_the_documented_command_runs_fetches_and_stops(folder):
    laptop = Laptop(folder, has_python=True)
    done = laptop.run(["bash", "-c", documented("deploy/aws.sh")])
    assert (done.status, laptop.steps, laptop.is_paying) == (0, _STEPS, False)
    (report,) = laptop.folder.glob("results/aws/*/report")
    assert str(report.parent) in done.err
    command, *arguments = laptop.arguments
    assert read_request(command, arguments).given >= {"store", "cluster.address", "cluster.patience"}
    for name, *options in laptop.calls:
        parsed = cli.commands[name].make_context(name, options).params
        assert parsed.get("yes", True), "it would wait for an answer"


def test_arguments_arrive_as_given(laptop):
    given = ["sweep", "exponent=range(1,5)", "rules.fleet=[3, 2]", "tags.note='$HOME; \"x\"'", "cluster.patience=5"]
    assert laptop.run(["deploy/aws.sh", *given]).status == 0
    assert laptop.arguments == [*given, "cluster=remote", "cluster.address=auto"]


@pytest.mark.parametrize("arguments", [[], ["--help"]])
def test_no_machine_starts_without_a_command(laptop, arguments):
    assert (laptop.run(["deploy/aws.sh", *arguments]).status, laptop.steps) == (2, [])


def test_no_machine_starts_for_results_that_would_be_lost(folder):
    laptop = Laptop(folder, has_python=True)
    done = laptop.run(["deploy/aws.sh", "sweep", "store=games", "out=report"])
    assert (done.status, laptop.steps, "results/ for: store, out." in done.err) == (2, [], True)


def test_a_fetch_that_fails_is_tried_again(laptop):
    assert laptop.run(FAIL="rsync-down").status == 1
    assert laptop.steps == ["up", "exec", *["rsync-down"] * 3, "down"]


@pytest.mark.parametrize("status", [1, 2, 130])
def test_a_sweep_that_fails_with_no_results_keeps_its_status(laptop, status):
    done = laptop.run(STATUS=str(status))
    assert (done.status, laptop.steps, laptop.is_paying) == (status, _STEPS, False)


@pytest.mark.parametrize("step", _STEPS[:-1])
def test_the_machines_stop_when_a_step_fails(laptop, step):
    done = laptop.run(FAIL=step)
    assert (done.status, laptop.steps[-1], laptop.is_paying) == (1, "down", False)


@pytest.mark.parametrize("number", _SIGNALS)
@pytest.mark.parametrize("step", _STEPS[:-1])
def test_the_machines_stop_on_a_signal(laptop, step, number):
    with laptop.start(HANG=step) as run:
        run.wait_for(lambda: step in laptop.steps, step)
        (run.root.send_signal if number == signal.SIGTERM else run.signal_group)(number)
        assert run.finish().status == 130
    assert (laptop.steps[-2:], laptop.is_paying) == ([step, "down"], False)


def test_no_signal_interrupts_the_stopping(laptop):
    with laptop.start(HANG="down") as run:
        run.wait_for(lambda: "down" in laptop.steps, "down")
        for number in _SIGNALS:
            run.signal_group(number)
        (laptop.head / "go").touch()
        assert run.finish().status == 0
    assert (laptop.steps, laptop.is_paying) == (_STEPS, False)


def test_the_machines_stop_when_nothing_can_be_printed(laptop):
    with laptop.start(["bash", "-c", "deploy/aws.sh sweep 2>&1 | head -n 2"], HANG="exec") as run:
        run.wait_for(lambda: "exec" in laptop.steps, "exec")
        wait_until(lambda: not run.descendants("head -n 2"), "the reader to leave")
        (laptop.head / "go").touch()
        run.finish()
    assert (laptop.steps[-1], laptop.is_paying) == ("down", False)


@pytest.mark.parametrize(("sweep", "status"), [(0, 1), (2, 2)])
def test_a_failure_to_stop_is_loud_and_its_advice_works(laptop, sweep, status):
    done = laptop.run(FAIL="down", STATUS=str(sweep))
    assert (done.status, laptop.steps.count("down"), laptop.is_paying) == (status, 3, True)
    assert "MAY STILL BE RUNNING" in done.err
    assert f"ray-cluster-name={load('vm-cluster.yaml')['cluster_name']}" in done.err
    (advice,) = (line.split() for line in done.err.splitlines() if line.startswith("    ray "))
    assert advice[:-1] == ["ray", "down", "--yes"]
    assert Path(advice[-1]).samefile(laptop.calls[0][-1])


@pytest.fixture
def parameter_store():
    """The settings that send boto3 to a stand-in for AWS's, which knows one key."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            known = "Credential=known/" in self.headers["Authorization"]
            self.send_response(200 if known else 400)
            self.end_headers()
            reply = {"Parameter": {"Value": "ami-newest"}} if known else {"__type": "AccessDeniedException"}
            self.wfile.write(json.dumps(reply).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        yield {"AWS_ENDPOINT_URL": address, "AWS_SECRET_ACCESS_KEY": "x", "no_proxy": "*", "UBUNTU_IMAGE": None}
        server.shutdown()


@pytest.mark.slow
def test_the_image_is_looked_up_before_any_machine_starts(folder, parameter_store):
    laptop = Laptop(folder, has_python=True)
    refused = laptop.run(**parameter_store, AWS_ACCESS_KEY_ID="unknown")
    assert (refused.status, laptop.steps) == (1, [])
    assert "AccessDenied" in refused.err
    assert laptop.run(**parameter_store, AWS_ACCESS_KEY_ID="known").status == 0
    types = yaml.safe_load(Path(laptop.calls[0][-1]).read_text())["available_node_types"]
    assert [kind["node_config"]["ImageId"] for kind in types.values()] == ["ami-newest"] * 2


def test_machines_are_valid_fit_a_new_account_and_delete_themselves():
    config = load("vm-cluster.yaml")
    request = botocore.session.get_session().get_service_model("ec2").operation_model("RunInstances").input_shape
    for kind in config["available_node_types"].values():
        machine = kind["node_config"]
        validate_parameters(machine | {"MinCount": 1, "MaxCount": 1}, request)
        vcpus = 4 * int(machine["InstanceType"].partition(".")[2].removesuffix("xlarge") or 1)
        assert vcpus * kind.get("max_workers", 1) <= _NEW_ACCOUNTS_VCPUS
        assert machine["InstanceInitiatedShutdownBehavior"] == "terminate"
        minutes = int(machine["UserData"].partition("shutdown -h +")[2])
        assert f"{minutes // 60} hours" in (ROOT / "docs" / "cluster.md").read_text()


# The one step of `ray up` that picks the token's file.
_SEND_TOKEN = """
import os, sys, yaml
from ray.autoscaler._private.commands import _add_auth_token_file_mount
config = yaml.safe_load(open(sys.argv[1]))
kept = _add_auth_token_file_mount(config, False)
print(open(os.path.expanduser(config["file_mounts"]["~/.ray/auth_token"])).read())
"""


@pytest.mark.slow
@pytest.mark.parametrize("token", ["", "from-the-environment"])
def test_the_launcher_has_a_token_to_send(folder, token):
    env = os.environ | {"HOME": str(folder)} | ({"RAY_AUTH_TOKEN": token} if token else {})
    command = [sys.executable, "-c", _SEND_TOKEN, DEPLOY / "vm-cluster.yaml"]
    sent = subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout.split()[-1]
    assert sent == (token or (folder / ".ray" / "auth_token").read_text().strip())
