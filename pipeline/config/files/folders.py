"""Lists the files in a folder of hand-ins."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import BadInput

MOST_FILES = 2_000
MOST_BYTES = 50_000_000
_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx", "__pycache__")
_OUR_OWN = ("config.json", "store.json", "mlflow.db")


class Member(NamedTuple):
    """A file, as it was read."""

    name: str
    """Within its folder."""
    shown: str
    """As the user would type it."""
    content: bytes = b""
    fault: str = ""
    """Why it was not read."""


def listed(folder: Path) -> list[str]:
    """Its files and those of its subfolders, but for hidden ones, spreadsheets' locks and our own results."""
    entries = list(islice(_entries(folder), 2 * MOST_FILES + 1))
    files = [path for path in entries if path.is_symlink() or not path.is_dir()]
    if max(len(files), len(entries) - len(files)) > MOST_FILES:
        raise BadInput(f"{folder} holds over {MOST_FILES:,} files or folders, which is the limit. Give a smaller one.")
    return sorted(path.relative_to(folder).as_posix() for path in files)


def _entries(folder: Path) -> Iterator[Path]:
    folders = [folder]
    while folders:
        try:
            with os.scandir(current := folders.pop()) as entries:
                for entry in entries:
                    if entry.name.startswith((".", "~$")) or entry.name.lower() in _CLUTTER:
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        if any(os.path.lexists(Path(entry.path, name)) for name in _OUR_OWN):
                            continue
                        folders.append(Path(entry.path))
                    yield Path(entry.path)
        except OSError as error:
            raise BadInput(f"Can't read {current}: {error.strerror}.") from None
