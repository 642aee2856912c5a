"""Test hosts: network namespaces on a bridge, with no route out.

The namespaces have no names. Each lasts as long as a process that waits on a pipe from this one, so any number of
networks can exist at once, and the machine's own interfaces and mounts are never touched.
"""

import ctypes
import os
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from tests.cluster.processes import Tree, program, wait_until

_CLONE_NEWNET = 0x40000000


@contextmanager
def network(*names):
    """Yields a Host for each name. Leaving the block kills whatever still runs on them."""
    _skip_without_namespaces()
    with ExitStack() as stack:
        # Short, because a socket's path is limited.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True)))
        addresses = {name: f"10.77.0.{number}" for number, name in enumerate(names, 1)}
        known = {"localhost": "127.0.0.1"} | addresses
        (folder / "hosts").write_text("".join(f"{address} {name}\n" for name, address in known.items()))
        switch = stack.enter_context(_Namespaces())
        switch.run("ip", "link", "add", "name", "switch", "up", "type", "bridge")
        hosts = [stack.enter_context(Host(name, address, folder / name, switch)) for name, address in addresses.items()]
        for host in hosts:
            host.set_up(folder / "hosts")
        yield hosts


def _skip_without_namespaces():
    for name in ("ip", "mount", "nsenter", "unshare"):
        program(name)
    trial = "ip link add name switch type bridge && ip link add name near type veth peer name far"
    trial += " && mount --bind /etc/hosts /etc/hosts"
    done = subprocess.run(["unshare", "--net", "--uts", "--mount", "sh", "-c", trial], capture_output=True, text=True)
    if done.returncode:
        pytest.skip(f"test hosts need network namespaces, which can't be made here: {done.stderr.strip()}")


class _Namespaces:
    def __enter__(self):
        command = ["unshare", "--net", "--uts", "--mount", "sh", "-c", "echo made && exec cat"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._holder = subprocess.Popen(command, cwd="/", start_new_session=True, **pipes)
        assert self._holder.stdout.readline() == b"made\n"
        self.pid = self._holder.pid
        self._identity = os.readlink(f"/proc/{self.pid}/ns/net")
        self._enter = ("nsenter", f"--target={self.pid}", "--net", "--uts", "--mount")
        return self

    def __exit__(self, *_):
        self.kill()
        self._holder.communicate()

    def kill(self):
        wait_until(lambda: not self._kill_all(), "a host's processes to end")

    def _kill_all(self):
        processes = self.processes()
        for process in processes:
            with suppress(psutil.Error):
                process.kill()
        return processes

    def processes(self, named=""):
        """All that runs here, daemons included."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                here = process.pid != self.pid and os.readlink(f"/proc/{process.pid}/ns/net") == self._identity
                if here and named in " ".join(process.cmdline()):
                    found.append(process)
        return found

    def run(self, *command):
        """Runs a short command that must succeed, and returns its output."""
        done = subprocess.run([*self._enter, *map(str, command)], capture_output=True, text=True)
        assert done.returncode == 0, f"{command}: {done.stderr}"
        return done.stdout


class Host(_Namespaces):
    """Has its own `name`, `address` and `home`. It sees the machine's files, but for those that `hide` covers."""

    def __init__(self, name, address, home, switch):
        self.name, self.address, self.home, self._switch = name, address, home, switch
        self._port = f"port{address.rpartition('.')[2]}"

    def set_up(self, hosts_file):
        self.home.mkdir()
        self.run("sh", "-c", 'echo "$0" > /proc/sys/kernel/hostname', self.name)
        self.run("mount", "--bind", hosts_file, "/etc/hosts")
        if os.path.exists("/etc/resolv.conf"):  # It names the machine's name servers.
            self.run("mount", "--bind", os.devnull, "/etc/resolv.conf")
        cable = ("type", "veth", "peer", "name", "eth0", "netns", self.pid)
        self._switch.run("ip", "link", "add", "name", self._port, "master", "switch", "up", *cable)
        self.run("ip", "address", "add", f"{self.address}/24", "dev", "eth0")
        for device in ("lo", "eth0"):
            self.run("ip", "link", "set", device, "up")

    @property
    def prefix(self):
        """Put before a command, this runs it here, with the same process id and in the folder of the same name."""
        return ("sh", "-c", f'exec {" ".join(self._enter)} env --chdir="$PWD" HOME={self.home} "$@"', self.name)

    def start(self, command, cwd=None, env=None):
        return Tree([*self.prefix, *command], cwd or self.home, env)

    def hide(self, folder, *, but=()):
        """Gives this host an empty folder of its own in that one's place, and returns where the tests can see it.

        Its home, and the folders in `but`, stay as they are.
        """
        cover = Path(tempfile.mkdtemp(prefix=".cover", dir=self.home))
        cover.chmod(Path(folder).stat().st_mode)
        for kept in map(Path, (*but, self.home)):
            if kept.is_relative_to(folder):
                (cover / kept.relative_to(folder)).mkdir(parents=True, exist_ok=True)
                self.run("mount", "--bind", kept, cover / kept.relative_to(folder))
        self.run("mount", "--rbind", cover, folder)
        return cover

    def cut(self):
        """Pulls the cable at the switch."""
        self._switch.run("ip", "link", "set", self._port, "down")

    def restore(self):
        self._switch.run("ip", "link", "set", self._port, "up")

    @contextmanager
    def entered(self):
        """Sockets that this thread opens within the block, and threads that it starts, are on this host."""
        with open("/proc/thread-self/ns/net") as before, open(f"/proc/{self.pid}/ns/net") as here:
            _join_network(here)
            try:
                yield
            finally:
                _join_network(before)


def _join_network(namespace):
    if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), _CLONE_NEWNET):  # os.setns needs Python 3.12.
        raise OSError(ctypes.get_errno(), "setns")
