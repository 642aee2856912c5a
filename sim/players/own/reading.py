"""Notes the data files that a user's code opens through Python. What a compiled library opens can't be seen here."""

import hashlib
import importlib.util
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from sim.own_code import OwnCode, is_installed

_SYSTEM = ("/dev/", "/etc/", "/proc/", "/sys/", "/usr/lib/", "/usr/share/")
_NUMBAS = (".nbi", ".nbc")
_opened: ContextVar[dict[str, bool] | None] = ContextVar("opened", default=None)
"""For each file, whether it was read before anything was written to it."""


@contextmanager
def noting_reads(reads: set[str]) -> Iterator[None]:
    """Adds to `reads` the files that this thread reads meanwhile, apart from Python's own and the system's."""
    _listen()
    opened: dict[str, bool] = {}
    token = _opened.set(opened)
    try:
        yield
    finally:
        _opened.reset(token)
        reads.update(filter(_is_data, (_source_of(path) for path, was_read in opened.items() if was_read)))


@cache
def _listen() -> None:
    def hear(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and (opened := _opened.get()) is not None and not isinstance(details[0], int):
            opened.setdefault(os.path.abspath(os.fsdecode(details[0])), not details[2] & os.O_ACCMODE)

    sys.addaudithook(hear)


def _source_of(path: str) -> str:
    """Python reads a module's cached bytecode in place of its file."""
    if path.endswith(".pyc"):
        with suppress(ValueError):
            return importlib.util.source_from_cache(path)
    return path


def _is_data(path: str) -> bool:
    is_about_packages = ".egg-info/" in path or ".dist-info/" in path
    if path.startswith(_SYSTEM) or path.endswith(_NUMBAS) or is_about_packages or is_installed(path):
        return False
    return os.path.isfile(path)


def is_in_project(code: OwnCode, path: str) -> bool:
    """Whether a file lies under the working folder or beside the code, and not among a library's settings or caches."""
    home = Path.home()
    folders = [Path(code.folder), *(Path(code.located(each)).parent for each in _code_files(code))]
    if Path(path).is_relative_to(home) and Path(path).relative_to(home).parts[0].startswith("."):
        folders = [folder for folder in folders if not home.is_relative_to(folder)]
    return any(map(Path(path).is_relative_to, folders))


def _code_files(code: OwnCode) -> list[str]:
    return [path for path in (code.path, *(helper.path for helper in code.helpers)) if path]


def digest_of(path: str) -> str | None:
    """The file's SHA-256, or None if it can't be read."""
    try:
        status = os.stat(path)
        return _digest(path, status.st_ino, status.st_size, status.st_ctime_ns)
    except OSError:
        return None


@lru_cache(maxsize=4096)
def _digest(path: str, *stamp: int) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
