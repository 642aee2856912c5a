"""A Ray cluster on loopback, whose nodes have the project's dependencies but not its code."""

import json
import sysconfig
import tempfile
import urllib.request
import venv
from contextlib import ExitStack
from pathlib import Path

from pipeline.run.cluster.ray_session import private_environment
from tests.cluster.processes import Tree, wait_until
from tests.support import free_port

NODE = Path(__file__).with_name("node.py")
_OURS = ("analysis", "pipeline", "sim")
# A node waits only 15 seconds for these to choose their own ports.
HELPERS = ("dashboard-agent-listen", "dashboard-agent-grpc", "metrics-export", "runtime-env-agent")


def bare_python(folder):
    """An interpreter that sees every installed package but this one, be it editable or not."""
    venv.create(folder, symlinks=True)
    packages = next(folder.glob("lib/python*/site-packages"))
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if entry.name not in _OURS and "battleship" not in entry.name:
            (packages / entry.name).symlink_to(entry)
    return folder / "bin" / "python"


class RayCluster(ExitStack):
    """A head with no CPU of its own. `lean` leaves out the dashboard and the ray:// server."""

    def __init__(self, *, lean=False):
        super().__init__()
        self._lean, self.workers = lean, []
        self.address, self.client, self.dashboard = (f"127.0.0.1:{free_port()}" for _ in range(3))

    def start(self):
        # Short, because a socket's path is limited.
        self.home = Path(self.enter_context(tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True)))
        self.python = bare_python(self.home / "venv")
        self.environment = private_environment(self.home) | {"RAY_TMPDIR": str(self.home), "PYTHONPATH": None}
        self.ray = (self.python, "-m", "ray.scripts.scripts")
        options = {
            "port": self.address.partition(":")[2],
            "num-cpus": 0,
            "num-gpus": 0,
            "object-store-memory": 100_000_000,
            "min-worker-port": 0,
            "max-worker-port": 0,
            **{f"{name}-port": free_port() for name in HELPERS},
            "include-dashboard": not self._lean,
            "dashboard-port": self.dashboard.partition(":")[2],
            "ray-client-server-port": self.client.partition(":")[2],
        }
        flags = [f"--{name}={value}" for name, value in options.items()]
        quick = {"RAY_health_check_period_ms": "500", "RAY_health_check_initial_delay_ms": "0"}
        self.head = self._run([*self.ray, "start", "--head", "--block", *flags], quick | {"PYTHONUNBUFFERED": "1"})
        self.head.wait_for(lambda: "block forever" in self.head.out + self.head.err, "the head started", 0.2)
        return self

    def _run(self, command, environment):
        return self.enter_context(Tree(command, self.home, self.environment | environment))

    def add_worker(self):
        # One at a time, because nodes that start together on one machine choose the same socket.
        worker = self._run([self.python, "-P", NODE, self.address, *(free_port() for _ in HELPERS)], {})
        worker.wait_for(lambda: "started" in worker.out, "the node started", 0.2)
        self.workers.append(worker)

    def kill_worker(self):
        self.workers.pop(0).kill()

    def resize(self, workers):
        while len(self.workers) < workers:
            self.add_worker()
        while len(self.workers) > workers:
            self.kill_worker()
        wait_until(lambda: self._living_nodes() == workers + 1, f"{workers} workers", pause=0.3)

    def _living_nodes(self):
        headers = {"Authorization": f"Bearer {self.environment['RAY_AUTH_TOKEN']}"}
        with urllib.request.urlopen(
            urllib.request.Request(f"http://{self.dashboard}/api/v0/nodes", None, headers)
        ) as reply:
            return sum(node["state"] == "ALIVE" for node in json.load(reply)["data"]["result"]["result"])
