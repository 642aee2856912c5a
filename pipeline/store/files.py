"""The few things that a store asks of a file system, and a folder that does them."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from filelock import FileLock

from pipeline.errors import BadInput, RunFailed

Change = Callable[[bytes | None], bytes | None]
"""From a file's content, or None if there is no file, to its new content, or None to leave it."""


class Files(Protocol):
    def read(self, path: str) -> bytes | None: ...

    def update(self, path: str, change: Change) -> None:
        """Readers see the old content or the new. No other writer gets in between the reading and the writing."""

    def find(self, folder: str) -> Iterator[str]:
        """The paths of the files at any depth below a folder."""

    def check_writable(self) -> None: ...


class Folder:
    def __init__(self, location: str) -> None:
        self._root = Path(location).expanduser().absolute()

    def read(self, path: str) -> bytes | None:
        try:
            return (self._root / path).read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise BadInput(
                f"Can't read {self._root / path}: {error.strerror}. Choose a readable folder with store=..."
            ) from None

    def update(self, path: str, change: Change) -> None:
        try:
            self._update(path, change)
        except OSError as error:
            remedy = "Free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Mend that"
            raise RunFailed(
                f"Can't write to the store at {self._root}: {error.strerror}. "
                f"{remedy}, then run the same command again; the games stored so far are kept."
            ) from None

    def _update(self, path: str, change: Change) -> None:
        target = self._root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._root / ".lock"):
            if (content := change(self.read(path))) is None:
                return
            aside = self._root / ".writing"
            try:
                aside.write_bytes(content)
                aside.replace(target)
            finally:
                with suppress(OSError):
                    aside.unlink()

    def find(self, folder: str) -> Iterator[str]:
        for parent, _, names in os.walk(self._root / folder):
            inside = Path(parent).relative_to(self._root).as_posix()
            yield from (f"{inside}/{name}" for name in names)

    def check_writable(self) -> None:
        try:
            self._update(".probe", lambda _: b"probe")
            (self._root / ".probe").unlink(missing_ok=True)
        except OSError as error:
            raise BadInput(
                f"Can't write to the store at {self._root}: {error.strerror}. Mend that, or give another store=..."
            ) from None
