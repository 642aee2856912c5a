"""A head, two workers, a machine for services and a laptop, started as docs/cluster.md says."""

import json
import os
import secrets
import shutil
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import boto3
import psutil
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from pipeline.output import tracking
from pipeline.run.cluster import ray_session
from tests.cluster.nodes import bare_python
from tests.cluster.processes import program, wait_until
from tests.cluster.servers import answers
from tests.cluster.sweeps import GRID
from tests.hosts import manual
from tests.hosts.network import network
from tests.support import ROOT, stored_games

RAYLET = "raylet/raylet"
_TOOLS = Path(sys.executable).parent
_TRACING = ("--daemonize", "-f", "-qq", "-yy", "--seccomp-bpf", "-e", "trace=connect", "-e", "signal=none", "-o")


class Machines(ExitStack):
    """The workers see neither the checkout nor any other host's files, but for the folder `shared`."""

    def __init__(self, *, traced=False):
        super().__init__()
        self._traced = traced

    def start(self):
        hosts = self.enter_context(network("head", "worker1", "worker2", "services", "laptop"))
        self.head, *self.workers, self.services, self.laptop = self.hosts = hosts
        common = Path(self.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
        self.shared, self._bare = common / "shared", bare_python(common / "venv").parent
        self.shared.mkdir()
        launcher = (_TOOLS / "ray").read_text().partition("\n")[2]
        (self._bare / "ray").write_text(f"#!{self._bare}/python\n{launcher}")
        (self._bare / "ray").chmod(0o755)
        # Compiled code is shared too, or each host would spend a minute on it.
        self._cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        self._cache.mkdir(exist_ok=True)
        needed = [common, self._cache, sys.prefix, sys.base_prefix]
        for host in self.workers:
            host.hide(ROOT, but=needed)
            host.hide("/tmp", but=needed)
        for host in (self.head, self.laptop):
            host.hide("/tmp", but=[*needed, ROOT])
        self.values = {
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
            "HEAD": self.head.address,
            "GRID": " ".join(GRID),
            "SERVICES": self.services.name,
            "AWS_ACCESS_KEY_ID": secrets.token_hex(10),
            "AWS_SECRET_ACCESS_KEY": secrets.token_hex(20),
        }
        self._start_services()
        succeed(self._start_node(self.head, manual.HEAD, cpus=0))
        with self.services.entered():
            wait_until(self._s3_answers, "SeaweedFS", pause=0.3)
            wait_until(lambda: answers(f"{self.mlflow}/health"), "MLflow", pause=0.3)
        return self

    def type(self, host, *titles, cwd=None, env=None, **values):
        """Starts those blocks of the manual in a new shell on that host."""
        return self.run(host, manual.script(titles, self.values | values | {"ADDRESS": host.address}), cwd, env, values)

    def run(self, host, commands, cwd=None, env=None, values=None):
        """Starts these commands in a new shell on that host, after the block that every shell needs."""
        script = manual.script([manual.EVERY_SHELL], self.values | (values or {})) + commands
        # What keeps Ray and MLflow quiet must come from the manual.
        environment = dict.fromkeys(tracking.QUIET | ray_session.QUIET) | {
            "PATH": f"{_TOOLS}:{os.environ['PATH']}",
            "XDG_CACHE_HOME": str(self._cache),
            "TMPDIR": None,
        }
        command = ["bash", "-euc", script]
        if self._traced:
            command = [program("strace"), *_TRACING, host.home / f"{secrets.token_hex(4)}.trace", *command]
        return self.enter_context(host.start(command, cwd, environment | (env or {})))

    def connections(self):
        """strace's line for each `connect` by any command so far, or by what it left running."""
        return [
            line for host in self.hosts for log in host.home.glob("*.trace") for line in log.read_text().splitlines()
        ]

    def start_worker(self, host, *, keys=False, env=None):
        return self._start_node(host, *[manual.KEYS] * keys, manual.WORKER, cpus=1, env=env)

    def stop_worker(self, host):
        """`ray stop` would stop every Ray on the machine."""
        for process in host.processes():
            with suppress(psutil.Error):
                process.resume()
                process.terminate()
        wait_until(lambda: not host.processes(RAYLET), "the node to leave")
        host.kill()

    def _start_node(self, host, *titles, cpus, env=None):
        environment = {
            "PATH": f"{self._bare}:{os.defpath}",
            "PYTHONPATH": None,
            # Each host would otherwise count the whole machine as its own.
            "RAY_OVERRIDE_RESOURCES": json.dumps({"CPU": cpus}),
            "RAY_DEFAULT_OBJECT_STORE_MAX_MEMORY_BYTES": "100000000",
        }
        return self.type(host, *titles, env=environment | (env or {}))

    def _start_services(self):
        path = f"{_TOOLS}:{Path(program('weed')).parent}:{os.defpath}"
        succeed(self.type(self.services, manual.KEYS, manual.SERVICES, env={"PATH": path}))
        keys = (self.values["AWS_ACCESS_KEY_ID"], self.values["AWS_SECRET_ACCESS_KEY"])
        self.mlflow = f"http://{self.services.address}:5000"
        self.s3 = boto3.Session(*keys, region_name="us-east-1").client(
            "s3", endpoint_url=f"http://{self.services.address}:8333", config=Config(retries={"total_max_attempts": 1})
        )

    def _s3_answers(self):
        with suppress(BotoCoreError, ClientError):
            return self.s3.list_buckets()

    def games_on_s3(self, prefix, folder):
        """A store's games, by way of a copy in this folder."""
        with self.services.entered():
            for entry in self.s3.list_objects_v2(Bucket="battleship", Prefix=f"{prefix}/").get("Contents", []):
                (folder / entry["Key"]).parent.mkdir(parents=True, exist_ok=True)
                with (folder / entry["Key"]).open("wb") as copy:
                    shutil.copyfileobj(self.s3.get_object(Bucket="battleship", Key=entry["Key"])["Body"], copy)
        return stored_games(folder / prefix)


def succeed(shell):
    """Waits for a shell that may leave daemons behind, and returns all that it printed."""
    wait_until(lambda: not shell.running, "the commands to end")
    assert shell.root.returncode == 0, shell.out + shell.err
    return shell.out + shell.err
