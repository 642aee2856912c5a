"""A store's files in a folder, which many machines may share.

No lock is taken, so a writer that hangs or dies holds nobody up. A writer makes a draft, deletes any other draft of the
same file, checks that the file is as it read it, and renames its draft. Of two that overlap, one therefore either sees
the other's file or finds its own draft gone, and starts again.

NFS remembers for up to a minute that a name was not found, even after another machine has made it. It forgets when the
folder is listed, so nothing is taken to be missing until it has been looked for after a fresh listing.
"""

import errno
import os
import random
import secrets
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from pipeline.errors import BadInput, RunFailed
from pipeline.store.files import MOST_ATTEMPTS, Change, Stamp
from pipeline.support.spelling import digest

T = TypeVar("T")
DRAFTS = ".drafts"
_OUT_OF_DATE = (errno.ENOENT, errno.ESTALE)


def _afresh(look: Callable[[Path], T], path: Path) -> T:
    """`look(path)`. If that finds nothing, or a file that another machine has replaced, it looks once more."""
    try:
        return look(path)
    except OSError as error:
        if error.errno not in _OUT_OF_DATE or path == path.parent:
            raise
    _refresh(path.parent)
    return look(path)


def _refresh(folder: Path) -> None:
    """Opening a listing is what makes NFS ask its server, so the names need not be read."""
    with suppress(OSError):
        _afresh(os.scandir, folder).close()


def _stamp(status: os.stat_result) -> Stamp:
    # Unlike the time of the last write, that of the last change can't be set back.
    return f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"


class Folder:
    threads = 4

    def __init__(self, location: str, user: int | None = None) -> None:
        self._root = Path(location).expanduser().absolute()
        if user not in (None, os.getuid()):
            raise BadInput("It runs as another user, whose files the driver might be unable to change.")

    def read(self, path: str) -> bytes | None:
        with self._reading(path):
            return _afresh(Path.read_bytes, self._root / path)
        return None

    def stamps(self, folder: str) -> dict[str, Stamp]:
        found = {}
        with self._reading(folder), _afresh(os.scandir, self._root / folder) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    found[entry.name] = _stamp(entry.stat())
        return found

    @contextmanager
    def _reading(self, path: str) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            pass
        except OSError as error:
            raise BadInput(
                f"Can't read {self._root / path}: {error.strerror}. Choose a readable folder with store=..."
            ) from None

    def update(self, path: str, change: Change, *, likely_new: bool = False) -> Stamp:
        try:
            return self._update(path, change)
        except OSError as error:
            remedy = "Free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Mend that"
            raise RunFailed(
                f"Can't write to the store at {self._root}: {error.strerror}. "
                f"{remedy}, then run the same command again; the games stored so far are kept."
            ) from None

    def _update(self, path: str, change: Change) -> Stamp:
        target = self._root / path
        for attempt in range(MOST_ATTEMPTS):
            stamp = ""
            with suppress(FileNotFoundError):
                stamp = _stamp(_afresh(os.stat, target))
            if (new := change(old := self.read(path))) is None:
                return stamp
            if self._replaced(path, old, new):
                return _stamp(target.stat())
            time.sleep(random.uniform(0, 0.002 * attempt))
        raise OSError(errno.EBUSY, f"other writers keep changing {path}")

    def _replaced(self, path: str, old: bytes | None, new: bytes) -> bool:
        target, prefix = self._root / path, digest(path)
        draft = self._root / DRAFTS / f"{prefix}.{secrets.token_hex(8)}"
        for folder in (target.parent, draft.parent):
            folder.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(new)
            for name in os.listdir(draft.parent):
                if name != draft.name and name.startswith(prefix):
                    (draft.parent / name).unlink(missing_ok=True)
            if self.read(path) != old:
                return False
            draft.replace(target)
            return True
        except OSError as error:
            if error.errno in _OUT_OF_DATE:
                return False
            raise
        finally:
            with suppress(OSError):
                draft.unlink()

    def delete(self, path: str) -> None:
        try:
            (self._root / path).unlink(missing_ok=True)
        except OSError as error:
            raise RunFailed(
                f"Can't delete {self._root / path}: {error.strerror}. Mend that, and run this again."
            ) from None
        with suppress(OSError):
            for parent in Path(path).parents[:-1]:
                (self._root / parent).rmdir()

    def find(self, folder: str) -> Iterator[str]:
        _refresh(self._root / folder)
        for parent, _, names in os.walk(self._root / folder):
            inside = Path(parent).relative_to(self._root).as_posix()
            yield from (f"{inside}/{name}" for name in names)

    def existing(self, folders: Collection[str]) -> set[str]:
        def exists(folder: str) -> bool:
            with self._reading(folder):
                return bool(_afresh(os.stat, self._root / folder))
            return False

        return set(filter(exists, folders))

    def check_writable(self) -> None:
        try:
            self._update(probe := f".probe-{secrets.token_hex(8)}", lambda _: b"probe")
            (self._root / probe).unlink()
        except OSError as error:
            raise BadInput(
                f"Can't write to the store at {self._root}: {error.strerror}. Mend that, or give another store=..."
            ) from None

    def directions(self) -> tuple[str, Mapping[str, Any]]:
        return str(self._root), {"user": os.getuid()}
