"""The commands of the Compose file and of the nightly jobs, run as plain processes on loopback."""

import json
import re
import secrets
import sys
import tempfile
import urllib.error
import urllib.request
from contextlib import ExitStack
from pathlib import Path

import pytest

from pipeline.run.cluster.ray_session import private_environment
from tests.cluster.nodes import HELPERS, NODE
from tests.cluster.processes import Tree, program
from tests.cluster.servers import answers, weed_ports
from tests.deploy.files import image_environment, load, nightly_pod, pipeline_commands, words
from tests.support import free_port

pytestmark = pytest.mark.slow

_EXPERIMENT = """
command: regress
overrides: [games=200]
grids: [[strategy=weighted, placement=random]]
"""


class Stack(ExitStack):
    """Stands in for the containers: hosts become loopback, ports become free ones, and one folder is the disk."""

    def __init__(self):
        super().__init__()
        self.services = load("compose.yaml")["services"]
        self.home = Path(self.enter_context(tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True)))
        self.ports = {port: str(free_port()) for port in ("5000", "6379", "8333", "10001")}
        self._secrets = {name: secrets.token_hex(20) for name in ("RAY_AUTH_TOKEN", "S3_ACCESS_KEY", "S3_SECRET_KEY")}
        self._base = private_environment(self.home) | image_environment() | {"RAY_TMPDIR": str(self.home)}

    def local(self, text):
        text = re.sub(r"(?<![\w,=])(s3|mlflow|head|battleship-head-svc)(?=:\d)|0\.0\.0\.0", "127.0.0.1", text)
        text = re.sub(rf"\b({'|'.join(self.ports)})\b", lambda port: self.ports[port[0]], text)
        text = text.replace("=/data", f"={self.home}").replace("=head:", "=127.0.0.1:")
        return re.sub(r"\$\{(\w+):\?.*?\}", lambda name: self._secrets[name[1]], text)

    def run(self, service, command=None, *more, env=None):
        first, *rest = map(self.local, words(command or self.services[service]["command"]))
        head = [program("weed"), first] if service == "s3" else [Path(sys.executable).with_name(Path(first).name)]
        own = self.services[service].get("environment", {}) | (env or {})
        environment = self._base | {name: self.local(value) for name, value in own.items()}
        return self.enter_context(Tree([*head, *rest, *more], self.home, environment))

    def check_health(self, service):
        return self.run(service, self.services[service]["healthcheck"]["test"][1:]).finish().status


@pytest.fixture(scope="module")
def stack():
    with Stack() as stack:
        (stack.home / "results").mkdir()
        # The ports that the file leaves at their defaults may be taken on this machine.
        s3 = stack.run("s3", None, *(f"-{name}={port}" for name, port in weed_ports().items() if name != "s3.port"))
        mlflow = stack.run("mlflow")
        spare = [f"--{name}-port={free_port()}" for name in ("dashboard", *HELPERS)]
        head = stack.run("head", None, *spare, "--min-worker-port=0", "--max-worker-port=0")

        s3.wait_for(lambda: answers(stack.local(stack.services["s3"]["healthcheck"]["test"][-1])), "it answered", 0.3)
        assert stack.run("bucket").finish().status == 0
        mlflow.wait_for(lambda: answers(stack.local("http://mlflow:5000/health")), "it answered", 0.3)
        head.wait_for(lambda: "block forever" in head.out + head.err, "it started", 0.3)
        worker = stack.run("worker", ["python", "-P", str(NODE), "head:6379"], *(free_port() for _ in HELPERS))
        worker.wait_for(lambda: "started" in worker.out, "it started", 0.3)
        yield stack


def _experiments(stack, host):
    url = stack.local("http://mlflow:5000/api/2.0/mlflow/experiments/search?max_results=9")
    request = urllib.request.Request(url, headers={"Host": f"{host}:{stack.ports['5000']}"})
    with urllib.request.urlopen(request) as reply:
        return {experiment["name"] for experiment in json.load(reply)["experiments"]}


def test_the_health_checks_pass_and_the_bucket_is_made_once(stack):
    assert [stack.check_health(name) for name in ("mlflow", "head")] == [0, 0]
    assert stack.run("bucket").finish().status == 0


def test_mlflow_answers_to_its_service_name_alone(stack):
    assert "Default" in _experiments(stack, "mlflow")
    with pytest.raises(urllib.error.HTTPError, match="403"):
        _experiments(stack, "elsewhere")


def test_the_sweep_job(stack):
    smaller = pipeline_commands()["sweep job"].replace("1..100", "1..2").replace("1e6", "200")
    done = stack.run("head", smaller, "cluster=remote", "placement=random").finish()
    assert done.status == 0
    assert "on 1 Ray node" in done.err
    assert "battleship" in _experiments(stack, "localhost")


def test_the_nightly_jobs(stack):
    (stack.home / "conf" / "experiment").mkdir(parents=True)
    (stack.home / "conf" / "experiment" / "small.yaml").write_text(_EXPERIMENT)
    small = ("experiment=small", "regress.baseline=baseline.json", "regress.false_alarm_rate=0.000001")
    commands = pipeline_commands()
    made = stack.run("head", commands["workflow"], *small, "regress.update=true", "cluster=inline", "seed=1")
    assert made.finish().status == 0

    (container,) = nightly_pod()["spec"]["containers"]
    given = {entry["name"]: entry["value"] for entry in container["env"] if "value" in entry}
    done = stack.run("head", commands["nightly job"], *small, "seed=2", env=given).finish()
    assert done.status == 0
    assert "No regression" in done.out
    assert "battleship-nightly" in _experiments(stack, "localhost")
