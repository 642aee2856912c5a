"""A user's strategy or placement, as a value that can travel to any worker."""

import dis
import os
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from glob import escape, glob
from pathlib import Path
from types import CodeType
from typing import NamedTuple

PAST = "past"
"""The argument by which such code asks for the earlier games of its series."""
ENVIRONMENTS = {b"environ": lambda: os.environ, b"environb": lambda: os.environb, b"environ copy": os.environ.copy}
"""A pickle has these words in place of the environment, and whoever loads it uses their own."""
_OURS = tuple(os.path.join(Path(__file__).parents[1], name, "") for name in ("analysis", "conf", "pipeline", "sim"))
_PYTHONS = tuple(os.path.join(sysconfig.get_path(name), "") for name in ("stdlib", "platstdlib", "purelib", "platlib"))


class Helper(NamedTuple):
    """A module of the user's that their code imports."""

    name: str
    path: str
    """From the working folder."""
    source: str


@dataclass(frozen=True)
class OwnCode:
    name: str
    """What messages call it: its file's path, or the name of an object from a notebook."""
    source: str = field(repr=False)
    """The file's text. For an object, a digest of it and of all that it refers to."""
    path: str = ""
    """The file's path from the working folder. An object has none."""
    compiled: bool | None = None
    """What its YAML says, if anything."""
    recorded: bool | None = None
    """What its YAML says, if anything."""
    sees_race: bool = False
    command: tuple[str, ...] = field(default=(), repr=False)
    """For an outside program: what starts it. Its `name` is then the path of its YAML file."""
    pickle: str | None = None
    """For an object: the path of its pickle, on this machine."""
    imports: tuple[str, ...] = ()
    """For an object: the modules that it refers to or imports."""
    secrets: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """For an object: each placeholder in its pickle, and the secret that belongs there.

    For a program: each secret that it might echo, after the mask that messages show in its place.
    """
    helpers: tuple[Helper, ...] = field(default=(), repr=False)
    """These are imported from their texts here, whatever the machine's files hold."""
    debug: bool = False
    time_limit: float = 30.0
    """The seconds that one move, or one layout, may take."""
    folder: str = ""
    """The folder that the code runs in: the user's working folder, or a copy of what the code needs from it."""
    run_id: str = ""
    """This differs for each command, so that the code is loaded and prepared afresh."""
    copy: int = 0
    """This tells apart several loadings in one command."""

    @property
    def is_recorded(self) -> bool:
        """Whether each of its games is played once and kept, because it may not play the same way twice."""
        return bool(self.command) if self.recorded is None else self.recorded

    def wrote(self, filename: str) -> bool:
        return filename == ("<dynamic-code>" if self.pickle else self.name)  # So cloudpickle names it.

    def located(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.folder, path))


def is_installed(path: str) -> bool:
    """Whether a file belongs to Python, to an installed package or to this one, and so not to the user."""
    if path.startswith(_PYTHONS + _OURS) or "-packages/" in path:
        return True
    folders = (os.path.join(entry, "") for entry in sys.path if entry)
    return any(path.startswith(folder) and _has_packages(folder) for folder in folders)


@lru_cache(maxsize=256)
def _has_packages(folder: str) -> bool:
    """Says whether a folder holds installed packages, as one that `pip install --target` has filled does."""
    return bool(glob(os.path.join(escape(folder), "*.dist-info", "RECORD")))


def imports_in(code: CodeType) -> Iterator[str]:
    """The modules that its import statements may load, at any depth. A relative import keeps its leading dots.

    >>> list(imports_in(compile("def f():\\n    from ..a import b\\n    import c.d", "", "exec")))
    ['..a', '..a.b', 'c.d']
    """
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for at, step in enumerate(steps):
        if step.opname == "IMPORT_NAME":
            level, members = steps[at - 2].argval, steps[at - 1].argval or ()
            yield "." * level + step.argval
            yield from ("." * level + f"{step.argval}.{member}".lstrip(".") for member in members)
        elif step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in ("__import__", "eval", "exec"):
            yield "importlib"  # These can import anything, as it can.
        elif step.argval == "built_in":
            yield "pipeline"  # It finds the built-in, whose play may change with a new release.
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from imports_in(constant)
