"""The few things that a store asks of a file system."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, Protocol

Change = Callable[[bytes | None], bytes | None]
"""From a file's content, or None if there is no file, to its new content, or None to leave it."""

Stamp = str
"""What a listing says of a file. It changes whenever the file does."""

MOST_ATTEMPTS = 100


class Files(Protocol):
    threads: int
    """How many are worth using at once."""

    def read(self, path: str) -> bytes | None: ...

    def update(self, path: str, change: Change, *, likely_new: bool = False) -> Stamp:
        """Readers see the old content or the new. If another writer gets in between, the change is made afresh."""

    def delete(self, path: str) -> None:
        """Deletes a file, and any folders that it leaves empty. A file that is already gone is no fault."""

    def stamps(self, folder: str) -> dict[str, Stamp]:
        """Returns the stamps of the files directly in a folder, by name."""

    def find(self, folder: str) -> Iterator[str]:
        """The paths of the files at any depth below a folder."""

    def existing(self, folders: Collection[str]) -> set[str]:
        """Leaves out folders that have no file in them, or in a folder directly below."""

    def check_writable(self) -> None: ...

    def directions(self) -> tuple[str, Mapping[str, Any]]:
        """The location, and what else a worker needs to open the same files. None of it is secret."""
