"""The files that a command reads, kept as they were when it first read them, for the record in its output folder."""

import os
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pipeline.config.files.text_files import MAX_FILE_BYTES
from pipeline.config.groups.catalogue import Option
from pipeline.errors import BadInput
from pipeline.support.paths import user_path

T = TypeVar("T")


class Need(NamedTuple):
    """A file, as it is asked for."""

    by: str
    """Such as `placement=file`."""
    name: str


REGRESS_BASELINE = Need("regress", "baseline.json")


class Inputs:
    def __init__(self, conf: Path = Path("conf"), recorded: Mapping[Need, Path] | None = None) -> None:
        """With `recorded`, those are the only files that can be found."""
        self.conf, self._recorded = conf.resolve(), recorded
        self.found: dict[Need, Path] = {}
        self._contents: dict[Path, bytes] = {}
        self._parsed: dict[Hashable, Any] = {}

    def keep_yaml(self) -> None:
        """Hydra reads each file when it is first needed, and doesn't hand over its text."""
        for pattern in ("*.yaml", "*/*.yaml", "*/*/*.yaml"):
            for path in filter(os.path.isfile, self.conf.glob(pattern)):
                with suppress(BadInput):  # It may well not be needed.
                    self.content(path)

    def find(self, option: Option, name: str) -> Path:
        need = Need(f"{option.path.parent.name}={option.name}", name)
        if need not in self.found:
            if self._recorded is None:
                self.keep(need, _search(option, name))
            elif need in self._recorded:
                self.keep(need, self._recorded[need])
            else:
                raise BadInput(f"The folder has no copy of '{name}', which {need.by} needs.")
        return self.found[need]

    def keep(self, need: Need, path: Path) -> None:
        self.content(path)
        self.found[need] = path

    def content(self, path: Path) -> bytes:
        if path not in self._contents:
            self._contents[path] = _read(path)
        return self._contents[path]

    def parsed(self, reader: Callable[..., T], path: Path, *arguments: Hashable) -> T:
        """`reader(path, *arguments)`, of the content that is kept."""
        key = (reader, path, arguments)
        if key not in self._parsed:
            result = reader(path, *arguments)
            if _read(path) != self.content(path):
                raise BadInput(f"{path} changed while it was being read. Run the command again.")
            self._parsed[key] = result
        return self._parsed[key]


def _search(option: Option, name: str) -> Path:
    given = user_path(name, f"The path that {option.path.parent.name}={option.name} reads")
    for folder in (option.path.parent, Path.cwd())[:: 1 if option.is_own else -1]:
        if os.path.isfile(path := folder / given):
            return path
    raise BadInput(
        f"There is no file '{name}', which {option.name} needs. Put it in this folder, or beside {option.path}."
    )


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BadInput(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes. Split it.")
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"Can't read {path}: {error.strerror}.") from None


_current: ContextVar[Inputs | None] = ContextVar("inputs", default=None)


def current_inputs() -> Inputs:
    """Those of the running command. Outside one, nothing is kept."""
    return _current.get() or Inputs()


@contextmanager
def reading(inputs: Inputs) -> Iterator[None]:
    token = _current.set(inputs)
    try:
        inputs.keep_yaml()
        yield
    finally:
        _current.reset(token)
