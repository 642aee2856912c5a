"""A real Slurm on test hosts, with its own configuration, key, state and sockets."""

import os
import secrets
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.cluster.processes import PATIENT_RAY, program, wait_until
from tests.hosts.network import network
from tests.support import ROOT

_CONFIGURATION = """
ClusterName=test
SlurmctldHost=login
SlurmUser=root
AuthInfo=socket={folder}/munge
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
SlurmdSpoolDir={folder}/%n
MailProg=/bin/true
MessageTimeout=60
MinJobAge=3600
MpiDefault=none
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=node[1-2] CPUs=4 RealMemory=100000
PartitionName=all Nodes=ALL Default=YES
"""
_CACHE = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
_ENDED = ("COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "NODE_FAIL")


@contextmanager
def slurm_cluster():
    """A login host with the controller, and two nodes. Each node has a /tmp of its own."""
    for name in ("munged", "slurmctld", "slurmd", "sbatch"):
        program(name)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True)))
        folder.chmod(0o755)  # munged insists.
        login, *nodes = stack.enter_context(network("login", "node1", "node2"))
        slurm = Slurm(folder, login, nodes)
        (folder / "slurm.conf").write_text(_CONFIGURATION.format(folder=folder))
        (folder / "key").touch(0o600)
        (folder / "key").write_bytes(secrets.token_bytes(128))

        files = [f"--{name}-file={folder / name}" for name in ("key", "pid", "seed")]
        munge = stack.enter_context(login.start(["munged", "--foreground", f"--socket={folder}/munge", *files]))
        munge.wait_for((folder / "munge").exists, "it listened")
        controller = stack.enter_context(login.start(["slurmctld", "-D"], env=slurm.environment))
        for node in nodes:
            stack.enter_context(node.start(["slurmd", "-D"], env=slurm.environment))
        states = ("sinfo", "--noheader", "--Node", "--format=%t")
        controller.wait_for(lambda: slurm.run(*states).split() == ["idle"] * 2, "the nodes were idle", 0.5)
        yield slurm


class Slurm:
    def __init__(self, folder, login, nodes):
        self.shared, self._login, self._nodes = folder, login, nodes
        kept = [folder, ROOT, Path(sys.prefix).resolve(), Path(_CACHE)]
        self._temporary = [node.hide("/tmp", but=kept) for node in nodes]
        self._at_first = self._files()
        self.environment = {
            "SLURM_CONF": str(folder / "slurm.conf"),
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "XDG_CACHE_HOME": _CACHE,
            "PYTHONPATH": str(ROOT),
            **PATIENT_RAY,
            "TMPDIR": "/tmp",
        }

    def run(self, *command, cwd=None, status=0):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("SLURM_", "SBATCH_"))}
        options = {"cwd": cwd or self.shared, "env": inherited | self.environment}
        done = subprocess.run([*self._login.prefix, *command], capture_output=True, text=True, **options)
        assert done.returncode == status, f"{command}: {done.stderr}"
        return done.stderr if status else done.stdout

    def submit(self, line, folder):
        return Job(self, self.run("bash", "-c", line, cwd=folder).split()[-1], folder)

    def _files(self):
        return {path for folder in self._temporary for path in folder.iterdir()}

    def left_behind(self):
        """What the nodes have in /tmp, or run, that they did not at first."""
        return [*(self._files() - self._at_first), *(set(self.processes()) - set(self.processes("slurmd -D")))]

    def processes(self, named=""):
        return [process for node in self._nodes for process in node.processes(named)]


class Job:
    def __init__(self, slurm, number, folder):
        self._slurm, self.number, self.folder = slurm, number, folder

    def __getitem__(self, field):
        words = self._slurm.run("scontrol", "show", "job", self.number).split()
        return next(word.partition("=")[2] for word in words if word.startswith(f"{field}="))

    @property
    def log(self):
        path = self.folder / f"slurm-{self.number}.out"
        return path.read_text() if path.exists() else ""

    def update(self, *settings):
        self._slurm.run("scontrol", "update", f"JobId={self.number}", *settings)

    def wait_for(self, condition, what):
        def check():
            had_ended = self["JobState"] in _ENDED
            result = condition()
            assert result or not had_ended, f"it ended before {what}:\n{self.log}"
            return result

        try:
            return wait_until(check, what, 600, pause=0.5)
        finally:
            print(f"--- job {self.number}, waiting until {what}\n{self.log}")  # pytest shows this if the test fails.

    def finish(self):
        """Its state, its exit status, and how often it was requeued."""
        self.wait_for(lambda: self["JobState"] in _ENDED, "it ended")
        assert "Traceback" not in self.log
        return self["JobState"], int(self["ExitCode"].partition(":")[0]), int(self["Restarts"])
