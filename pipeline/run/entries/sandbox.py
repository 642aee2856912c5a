"""The command that runs an entrant in bubblewrap, with no network and no sight of the host's files or environment.

It sees the installed programs and libraries, and one folder in memory, which begins with its own files.
"""

import glob
import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pipeline.config.groups.options import BUILT_IN
from pipeline.errors import BadInput
from pipeline.support.provenance import PACKAGE_ROOT
from sim.compiling.jit import cache_folder
from sim.own_code import is_installed
from sim.players.host import SAME_EVERYWHERE, search_path

_SCRATCH = "/scratch"
_SCRATCH_BYTES = 200_000_000
_OF_A_PREFIX = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "pyvenv.cfg")
_OF_THE_SYSTEM = ("/etc/alternatives", "/etc/ld.so.cache", "/etc/mono", "/etc/java*")
_START = 'ulimit -c 0; ulimit -d "$1"; tar -xof "$2" || exit; shift 2; exec "$@"'
_FEWER_PROCESSES = "{ ulimit -p 256 || ulimit -u 256; } 2>/dev/null; "


@dataclass(frozen=True)
class Sandbox:
    is_on: bool
    megabytes: int
    tools: tuple[str, ...] = ()
    """More folders of programs, which entrants may read."""
    private: tuple[str, ...] = ()
    """Folders that stay hidden even if they lie among what is installed."""

    def check(self) -> None:
        """Refuses to go on where the sandbox doesn't work."""
        if self.is_on and (why := _why_not(self)):
            raise BadInput(
                f"Entrants' code runs in a sandbox, and {socket.gethostname()} can't make one: {why}. It needs Linux, "
                "with bubblewrap 0.7 or later. If you trust every entrant with all your rights, add sandbox=false."
            )

    def command(self, archive: Path, words: Sequence[str]) -> list[str]:
        """Returns what unpacks the archive in the working folder, and then runs the words within the limits."""
        start = [str(self.megabytes * 1000), str(archive), *words]
        if not self.is_on:
            return ["sh", "-c", _START, "sh", *start]
        bound = ["--ro-bind", str(archive), str(archive)]
        return [*self.walls(bound), "sh", "-c", _FEWER_PROCESSES + _START, "sh", *start]

    def environment(self, folder: str) -> dict[str, str]:
        """`folder` is where it runs if there is no sandbox."""
        home = _SCRATCH if self.is_on else folder
        prefixes = [*self.tools, sys.prefix, "/usr/local", "/usr", "/"]
        path = ":".join([*(os.path.join(prefix, "bin") for prefix in prefixes), home])
        return SAME_EVERYWHERE | {"PATH": path, "HOME": home, "TMPDIR": home, "LANG": "C.UTF-8"}

    def walls(self, more: Sequence[str] = ()) -> list[str]:
        shown = [*_installed(), *self.tools]
        covered = [path for path in self.private if any(Path(each) in Path(path).parents for each in shown)]
        return [
            shutil.which("bwrap") or "bwrap",
            *("--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session", "--hostname", "sandbox"),
            *("--proc", "/proc", "--dev", "/dev"),
            *("--size", str(_SCRATCH_BYTES), "--tmpfs", _SCRATCH, "--chdir", _SCRATCH),
            *(word for path in ("/tmp", "/dev/shm") for word in ("--size", str(_SCRATCH_BYTES // 4), "--tmpfs", path)),
            *(word for path in shown for word in ("--ro-bind-try", path, path)),
            *(word for path in covered if os.path.isdir(path) for word in ("--tmpfs", path, "--remount-ro", path)),
            *more,
            *("--remount-ro", "/dev", "--remount-ro", "/"),
        ]


def python_path() -> list[str]:
    """Returns where an entrant's Python finds our packages and the installed ones. The user's own are left out."""
    return [str(PACKAGE_ROOT), *(entry for entry in search_path() if is_installed(os.path.join(entry, "")))]


@cache
def _installed() -> list[str]:
    def paths() -> Iterator[str]:
        for prefix in ("/", "/usr", "/usr/local", sys.base_prefix, sys.prefix):
            yield from (os.path.join(prefix, name) for name in _OF_A_PREFIX)
        yield from (path for pattern in _OF_THE_SYSTEM for path in glob.glob(pattern))
        yield from (*python_path()[1:], str(PACKAGE_ROOT / "sim"), str(PACKAGE_ROOT / "pipeline"), str(cache_folder()))
        # In a checkout, the user's own files may be beside ours.
        ours = (path for path in BUILT_IN.glob("strategy/*.yaml") if b"module: sim." in path.read_bytes())
        yield from map(str, [BUILT_IN / "config.yaml", *ours])

    found = sorted({path for path in paths() if os.path.exists(path)})
    return [path for path in found if not any(Path(other) in Path(path).parents for other in found)]


@cache
def _why_not(sandbox: Sandbox) -> str:
    if not shutil.which("bwrap"):
        return "bubblewrap, whose program is bwrap, is not installed"
    trial = [*sandbox.walls(), sys.executable, "-S", "-c", ""]
    done = subprocess.run(trial, env=sandbox.environment(""), capture_output=True, text=True, errors="replace")
    return (done.stderr.strip().rstrip(".")[-300:] or "bwrap failed") if done.returncode else ""
