"""The files that a command reads, kept as they were when it first read them, for the record in its output folder."""

import os
import secrets
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pipeline.config.files import folders
from pipeline.config.files.folders import Member
from pipeline.config.files.text_files import MAX_FILE_BYTES, read_file
from pipeline.config.groups.options import Option
from pipeline.errors import BadInput
from pipeline.support import data_files
from pipeline.support.data_files import DataFile
from pipeline.support.paths import user_path

T = TypeVar("T")


class Need(NamedTuple):
    """A file, as it is asked for."""

    by: str
    """Such as `placement=file`."""
    name: str


REGRESS_BASELINE = Need("regress", "baseline.json")
POSITION = Need("advise", "position")
_IN_FOLDER = "//"
"""In a need's name, it stands between a folder and one of its files."""


class Inputs:
    def __init__(
        self,
        conf: Path = Path("conf"),
        recorded: Mapping[Need, Path] | None = None,
        unwritten: Mapping[Path, bytes] | None = None,
    ) -> None:
        """With `recorded`, those are the only files that can be found. `unwritten` ones are nowhere but here."""
        self.conf, self._recorded, self._unwritten = conf.resolve(), recorded, unwritten or {}
        self.found: dict[Need, Path] = {}
        self.visit = ""
        """A new word for each command, so that users' code is loaded afresh."""
        self.left_out: dict[str, str] = {}
        """The place and the cause of each fault that the user chose to go on without."""
        self._contents: dict[Path, bytes] = dict(self._unwritten)
        self._parsed: dict[Hashable, Any] = {}
        self._data_files: dict[Path, DataFile] = {}

    def keep_yaml(self) -> None:
        """Hydra reads each file when it is first needed, and doesn't hand over its text."""
        for pattern in ("*.yaml", "*/*.yaml", "*/*/*.yaml"):
            for path in filter(os.path.isfile, self.conf.glob(pattern)):
                with suppress(BadInput):  # It may well not be needed.
                    self.content(path)

    def find(self, option: Option, name: str, most_bytes: int = MAX_FILE_BYTES) -> Path:
        need = Need(f"{option.path.parent.name}={option.name}", name)
        if need not in self.found:
            if option.path.parent / name in self._unwritten:
                self.keep(need, option.path.parent / name)
            elif self._recorded is None:
                self.keep(need, _search(option, name), most_bytes)
            elif need in self._recorded:
                self.keep(need, self._recorded[need], most_bytes)
            else:
                raise BadInput(f"The folder has no copy of '{name}', which {need.by} needs.")
        return self.found[need]

    def file_or_folder(self, option: Option, name: str, suffixes: Collection[str]) -> list[Member]:
        """The one file, or those in the folder. Of these, only the ones with such suffixes are read and kept."""
        by, prefix = f"{option.path.parent.name}={option.name}", name + _IN_FOLDER
        if self._recorded is not None:
            needs = (need for need in self._recorded if need.by == by and need.name.startswith(prefix))
            paths = {need.name.removeprefix(prefix): self._recorded[need] for need in needs}
        elif os.path.isdir(folder := _search(option, name, may_be_folder=True)):
            if not (paths := {each: folder / each for each in folders.listed(folder)}):
                raise BadInput(f"The folder '{name}', which {option.name} needs, has no files. Put some in it.")
        else:
            paths = {}
        if not paths:
            return [Member(Path(name).name, name, self.content(self.find(option, name)))]
        members, size = [], 0
        for each, path in paths.items():
            printable = "".join(letter if letter.isprintable() else "?" for letter in each)
            member = Member(printable, os.path.join(name, printable))
            try:
                if printable != each:
                    raise BadInput("Its name has characters that can't be printed. Rename it.")
                if Path(each).suffix.lower() not in suffixes or not os.path.isfile(path):
                    raise BadInput(
                        f"It is no file of a kind that is read: {' '.join(suffixes).strip()}. Save it as one."
                    )
                self.keep(Need(by, prefix + each), path)
            except BadInput as error:
                members.append(member._replace(fault=str(error).replace(f"{path} is", "It is")))
                continue
            if (size := size + len(self.content(path))) > folders.MOST_BYTES:
                raise BadInput(f"The files in '{name}' are over the limit of {folders.MOST_BYTES:,} bytes. Split it.")
            members.append(member._replace(content=self.content(path)))
        return members

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        if key not in self._parsed:
            self._parsed[key] = work()
        return self._parsed[key]

    def named_file(self, need: Need, name: str) -> Path:
        """One that the key `need.name` names."""
        path = user_path(name, need.name) if self._recorded is None else self._recorded.get(need)
        if path is None or not os.path.isfile(path):
            raise BadInput(f"There is no file '{name}'. Give {need.name}= the path of one.")
        self.keep(need, path)
        return path

    def data_file(self, option: Option, name: str) -> DataFile:
        """One that is handed to a user's code unread, on any machine."""
        if (path := self.find(option, name, data_files.MAX_BYTES)) not in self._data_files:
            if len(content := self.content(path)) > data_files.MAX_BYTES:
                raise BadInput(f"{option.name} and all that it refers to are over {data_files.MAX_BYTES:,} bytes.")
            self._data_files[path] = DataFile.kept(name, content)
        return self._data_files[path]

    def keep(self, need: Need, path: Path, most_bytes: int = MAX_FILE_BYTES) -> None:
        self.content(path, most_bytes)
        self.found[need] = path

    def content(self, path: Path, most_bytes: int = MAX_FILE_BYTES) -> bytes:
        if path not in self._contents:
            self._contents[path] = read_file(path, most_bytes)
        return self._contents[path]

    def parsed(self, reader: Callable[..., T], path: Path, *arguments: Hashable) -> T:
        """`reader(path, *arguments)`, of the content that is kept."""

        def parse() -> T:
            result = reader(path, *arguments)
            if read_file(path) != self.content(path):
                raise BadInput(f"{path} changed while it was being read. Run the command again.")
            return result

        return self.once((reader, path, arguments), parse)


def _search(option: Option, name: str, *, may_be_folder: bool = False) -> Path:
    given = user_path(name, f"The path that {option.path.parent.name}={option.name} reads")
    places = (option.path.parent, Path.cwd())[:: 1 if option.is_own else -1]
    for folder in places:
        if os.path.isfile(path := folder / given):
            return path
    for folder in places if may_be_folder and name else ():
        if os.path.isdir(path := folder / given):
            return path
    if os.path.isdir(given):
        raise BadInput(f"'{name}', which {option.name} needs, is a folder. Give one file, such as a zip of it.")
    raise BadInput(
        f"There is no file '{name}', which {option.name} needs. Put it in this folder, or beside {option.path}."
    )


_current: ContextVar[Inputs | None] = ContextVar("inputs", default=None)


def current_inputs() -> Inputs:
    """Those of the running command. Outside one, nothing is kept."""
    return _current.get() or Inputs()


@contextmanager
def reading(inputs: Inputs) -> Iterator[None]:
    inputs.visit = secrets.token_hex(8)
    with resumed(inputs):
        inputs.keep_yaml()
        yield


@contextmanager
def resumed(inputs: Inputs) -> Iterator[None]:
    """For another thread of the same command."""
    token = _current.set(inputs)
    try:
        yield
    finally:
        _current.reset(token)
