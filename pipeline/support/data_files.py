"""Users' data files, each kept once on every machine that needs it, under a digest of its content."""

import fcntl
import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pipeline.credentials import holds_secret
from pipeline.errors import RunFailed

MAX_BYTES = 500_000_000
_PIECE_BYTES = 16_000_000  # Ray's object store may be small.
_KEPT_SECONDS = 24 * 3600
_FOLDER_NAME = f"battleship-files-{os.getuid()}"


@dataclass(frozen=True)
class DataFile:
    name: str
    """Its last part is kept, since loaders go by suffixes."""
    digest: str
    original: Path | None = None
    """A file that seems to hold a secret is used where it is, and is copied only to machines that lack it."""

    @classmethod
    def kept(cls, name: str, content: bytes, source: Path | None = None) -> "DataFile":
        is_private = source and source.is_file() and holds_secret(content, source.suffix)
        file = cls(name, hashlib.sha256(content).hexdigest(), source if is_private else None)
        file.receive(lambda: [content])
        return file

    @property
    def path(self) -> Path:
        if self.original and self._is_at(self.original):
            return self.original
        return _folder() / self.digest[:32] / Path(self.name).name

    def pieces(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            yield from iter(lambda: file.read(_PIECE_BYTES), b"")

    def receive(self, pieces: Callable[[], Iterable[bytes]]) -> None:
        """Fetches a file, unless this machine has it. Of several processes that come at once, one does so."""
        if (path := self.path) == self.original:
            return
        try:
            path.parent.mkdir(exist_ok=True)
            os.utime(path.parent)
            with open(path.parent / ".lock", "w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not self._is_at(path):
                    _clear_old()
                    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
                        draft.writelines(pieces())
                    os.chmod(draft.name, 0o400)
                    os.replace(draft.name, path)
        except OSError as error:
            raise RunFailed(f"Can't keep a copy of {self.name}: {error}. Free some space, or set TMPDIR.") from None

    def _is_at(self, path: Path) -> bool:
        with suppress(OSError), path.open("rb") as file:
            status = os.fstat(file.fileno())
            if (stamp := (self, status.st_ino, status.st_ctime_ns)) in _checked:
                return True
            if hashlib.file_digest(file, "sha256").hexdigest() == self.digest:
                _checked.add(stamp)
                return True
        return False


_checked: set[tuple[DataFile, int, int]] = set()


def folder_with(files: Collection[DataFile], code: str) -> Path:
    """A stand-in for the user's working folder, from which each file's name leads to its content.

    The folder of `code`, which is the path of their Python file, is there too.
    """
    names = [code, *(file.name for file in files)]
    listing = repr([code, *((file.name, file.digest) for file in files)]).encode()
    root = _folder() / hashlib.sha256(listing).hexdigest()[:32]
    folder = deep_enough(root, names)
    try:
        for each in (folder, *(Path(os.path.normpath(folder / name)).parent for name in names if name)):
            each.mkdir(parents=True, exist_ok=True)
        os.utime(root)
        for file in files:
            with suppress(FileExistsError):
                (os.symlink if file.path == file.original else os.link)(file.path, folder / file.name)
    except OSError as error:
        raise RunFailed(f"Can't lay out the files that your code reads: {error}. Run the command again.") from None
    return folder


def deep_enough(root: Path, names: Iterable[str]) -> Path:
    """A folder so far inside `root` that these relative paths, some of which may lead upward, all stay inside it."""
    return root.joinpath(*["_"] * max((Path(name).parts.count("..") for name in names), default=0))


def _folder() -> Path:
    folder = Path(tempfile.gettempdir(), _FOLDER_NAME)
    folder.mkdir(0o700, exist_ok=True)
    if (status := folder.lstat()).st_uid != os.getuid() or status.st_mode & 0o022:
        raise RunFailed(f"Others can write to {folder}, which is for your data files. Delete it, or set TMPDIR.")
    return folder


def _clear_old() -> None:
    for entry in _folder().iterdir():
        with suppress(OSError):
            if time.time() - entry.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(entry)
