"""The files that a command reads, kept as they were when it first read them, for the record in its output folder."""

import json
import os
import secrets
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pipeline.config.files import folders
from pipeline.config.files.folders import Member
from pipeline.config.files.text_files import MAX_FILE_BYTES, read_file
from pipeline.config.groups.options import Option
from pipeline.errors import BadInput
from pipeline.parts import Part
from pipeline.support import data_files
from pipeline.support.data_files import DataFile
from pipeline.support.paths import user_path
from sim.rules import Rules

T = TypeVar("T")


class Need(NamedTuple):
    """A file, as it is asked for."""

    by: str
    """Such as `placement=file`."""
    name: str
    kind: str = ""
    """One of those below, unless it is a file that a setting names."""
    detail: str = ""


LAYOUTS = "layouts"
"""What was read from a file or a folder of layouts. The detail is a digest of the rules and of how it was read."""
CODE, HELPER, READ = "code", "helper", "read"
"""A user's Python file, a module that it imports, and a file that it reads, by their paths from the working folder.

A helper's detail is the name by which it is imported.
"""
TAPE = "tape"
"""The recorded games of the job whose id asks for it."""
_AS_TYPED = ", as typed"
REGRESS_BASELINE = Need("regress", "baseline.json")
POSITION = Need("advise", "position")
_IN_FOLDER = "//"
"""In a need's name, it stands between a folder and one of its files."""


def need_of(option: Option, name: str, *, is_typed: bool = False) -> Need:
    """The same name may mean one file in a user's YAML file, and another where it is given with the command."""
    by = f"{option.path.parent.name}={option.name}"
    return Need(by + _AS_TYPED if option.is_own and is_typed else by, name)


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
        self.extracts: dict[Need, Any] = {}
        """What was taken from files that may hold other things too, such as marks. The record has only this."""
        self.extracted_from: set[Need] = set()
        self.rules_of: dict[Need, Rules] = {}
        """The rules under which each file of layouts was read."""
        self.tapes: dict[str, bytes] = {}
        """Those that the results rest on, by the ids of their jobs."""
        self.own_parts: dict[Part, Part] = {}
        self.run_id = secrets.token_hex(8)
        """A new word for each command, so that users' code is loaded afresh."""
        self.left_out: dict[str, str] = {}
        """The place and the cause of each fault that the user chose to go on without."""
        self._contents: dict[Path, bytes] = dict(self._unwritten)
        self._data_files: dict[Path, DataFile] = {}

    def keep_yaml(self) -> None:
        """Hydra reads each file when it is first needed, and doesn't hand over its text."""
        for pattern in ("*.yaml", "*/*.yaml", "*/*/*.yaml"):
            for path in filter(os.path.isfile, self.conf.glob(pattern)):
                with suppress(BadInput):  # It may well not be needed.
                    self.content(path)

    def find(self, option: Option, name: str, most_bytes: int = MAX_FILE_BYTES, *, is_typed: bool = False) -> Path:
        need = self._as_recorded(need_of(option, name, is_typed=is_typed))
        if need not in self.found:
            if option.path.parent / name in self._unwritten:
                self.keep(need, option.path.parent / name)
            elif self._recorded is None:
                self.keep(need, _search(option, name, is_typed=is_typed), most_bytes)
            elif need in self._recorded:
                self.keep(need, self._recorded[need], most_bytes)
            else:
                raise BadInput(f"The folder has no copy of '{name}', which {need.by} needs.")
        return self.found[need]

    @property
    def is_of_a_record(self) -> bool:
        return self._recorded is not None

    def is_never_called(self, option: Option) -> bool:
        """Whether this is a rerun that takes the player's games from its tapes."""
        return option.is_recorded and any(need.kind == TAPE for need in self._recorded or ())

    def is_beside(self, option: Option, name: str) -> bool:
        """Whether this is a path from the YAML file's folder to a file. In a rerun, whether it was."""
        if self._recorded is not None:
            return need_of(option, name) in self._recorded
        return not os.path.isabs(name) and os.path.isfile(option.path.parent / name)

    def can_find(self, option: Option, name: str) -> bool:
        """Whether there is such a file beside the YAML file or in the working folder. In a rerun, whether there was."""
        return self.is_beside(option, name) or (self._recorded is None and os.path.isfile(name))

    def recorded_tape(self, job_id: str) -> bytes | None:
        copy = (self._recorded or {}).get(Need(job_id, TAPE, TAPE))
        return self.content(copy, data_files.MAX_BYTES) if copy else None

    def _as_recorded(self, need: Need) -> Need:
        """Records of format 1 don't say which names were typed."""
        is_known = self._recorded is None or any(each.by == need.by for each in self._recorded)
        return need if is_known else need._replace(by=need.by.removesuffix(_AS_TYPED))

    def recorded_for(self, option: Option) -> dict[Need, Path]:
        by = need_of(option, "").by
        return {need: copy for need, copy in (self._recorded or {}).items() if need.by == by}

    def extracted(self, need: Need, kind: Callable[..., T], read: Callable[[], T]) -> T:
        """What `read` takes from the user's files, as a named tuple of this kind. A rerun has it from the record."""
        if need not in self.extracts:
            if copy := (self._recorded or {}).get(need):
                try:
                    self.extracts[need] = kind(**json.loads(self.content(copy, data_files.MAX_BYTES)))
                except (ValueError, TypeError) as error:
                    raise BadInput(f"{copy} is damaged: {error}. Get a whole copy of the folder.") from None
            else:
                before = set(self.found)
                self.extracts[need] = read()
                self.extracted_from |= self.found.keys() - before
        return self.extracts[need]

    def file_or_folder(self, option: Option, name: str, suffixes: Collection[str], *, is_typed: bool) -> list[Member]:
        """The one file, or those in the folder. Of these, only the ones with such suffixes are read and kept."""
        by, prefix = self._as_recorded(need_of(option, name, is_typed=is_typed)).by, name + _IN_FOLDER
        if self._recorded is not None:
            needs = (need for need in self._recorded if need.by == by and need.name.startswith(prefix))
            paths = {need.name.removeprefix(prefix): self._recorded[need] for need in needs}
        elif os.path.isdir(folder := _search(option, name, is_typed=is_typed, may_be_folder=True)):
            if not (paths := {each: folder / each for each in folders.listed(folder)}):
                raise BadInput(f"The folder '{name}', which {option.name} needs, has no files. Put some in it.")
        else:
            paths = {}
        if not paths:
            return [Member(Path(name).name, name, self.content(self.find(option, name, is_typed=is_typed)))]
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

    def named_file(self, need: Need, name: str) -> Path:
        """One that the key `need.name` names."""
        path = user_path(name, need.name) if self._recorded is None else self._recorded.get(need)
        if path is None or not os.path.isfile(path):
            raise BadInput(f"There is no file '{name}'. Give {need.name}= the path of one.")
        self.keep(need, path)
        return path

    def data_file(self, option: Option, name: str, *, is_typed: bool = False) -> DataFile:
        """One that is handed to a user's code unread, on any machine."""
        if (path := self.find(option, name, data_files.MAX_BYTES, is_typed=is_typed)) not in self._data_files:
            if len(content := self.content(path)) > data_files.MAX_BYTES:
                raise BadInput(f"{option.name} and all that it refers to are over {data_files.MAX_BYTES:,} bytes.")
            self._data_files[path] = DataFile.kept(name, content, path)
        return self._data_files[path]

    def keep(self, need: Need, path: Path, most_bytes: int = MAX_FILE_BYTES) -> None:
        self.content(path, most_bytes)
        self.found[need] = path

    def content(self, path: Path, most_bytes: int = MAX_FILE_BYTES) -> bytes:
        if path not in self._contents:
            self._contents[path] = read_file(path, most_bytes)
        return self._contents[path]


def _search(option: Option, name: str, *, is_typed: bool, may_be_folder: bool = False) -> Path:
    given = user_path(name, f"The path that {option.path.parent.name}={option.name} reads")
    if is_typed and name.startswith(("./", "../")):
        places = [Path.cwd()]
    elif is_typed or not option.is_own:
        places = [Path.cwd(), option.path.parent]
    else:
        places = [option.path.parent, Path.cwd()]
    for folder in places:
        if os.path.isfile(path := folder / given):
            return path
    for folder in places if may_be_folder and name else ():
        if os.path.isdir(path := folder / given):
            return path
    if os.path.isdir(given):
        raise BadInput(f"'{name}', which {option.name} needs, is a folder. Give one file, such as a zip of it.")
    where = "in the working folder" if len(places) == 1 else f"in this folder, or beside {option.path}"
    raise BadInput(f"There is no file '{name}', which {option.name} needs. Put it {where}.")


_current: ContextVar[Inputs | None] = ContextVar("inputs", default=None)


def current_inputs() -> Inputs:
    """Returns the inputs of the running command. Outside one, nothing is kept."""
    return _current.get() or Inputs()


@contextmanager
def reading(inputs: Inputs) -> Iterator[None]:
    with resumed(inputs):
        inputs.keep_yaml()
        yield


@contextmanager
def resumed(inputs: Inputs) -> Iterator[None]:
    """Lets another thread of the same command use these inputs."""
    token = _current.set(inputs)
    try:
        yield
    finally:
        _current.reset(token)
