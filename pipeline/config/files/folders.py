"""Lists the files in a folder of hand-ins."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pipeline.config.files.text_files import read_file
from pipeline.errors import BadInput

MOST_FILES = 2_000
MOST_BYTES = 50_000_000
_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx", "__pycache__")
_OF_A_STORE = re.compile(r"store\.json|strategy=.*|duels|limited|bouts|confirmations")
_OF_MLFLOW = re.compile(r"mlflow\.db.*|mlartifacts")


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
    folders, ours = [folder], set()
    while folders:
        ours |= _written_by_us(current := folders.pop())
        try:
            with os.scandir(current) as entries:
                for entry in entries:
                    is_clutter = entry.name.startswith((".", "~$")) or entry.name.lower() in _CLUTTER
                    if is_clutter or (path := Path(entry.path)) in ours:
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(path)
                    yield path
        except OSError as error:
            raise BadInput(f"Can't read {current}: {error.strerror}.") from None


def _written_by_us(folder: Path) -> set[Path]:
    """The results, games and runs in this folder. Somebody's own config.json makes nothing ours."""
    ours: set[Path] = set()
    with suppress(OSError):
        names = os.listdir(folder)
        for mark, pattern in (("store.json", _OF_A_STORE), ("mlflow.db", _OF_MLFLOW)):
            ours.update(folder / name for name in names if mark in names and pattern.fullmatch(name))
        ours.update(folder / name for name in names if re.fullmatch(r"replaced-[\d-]+\.zip|[\da-f]{16}\.json", name))
        for manifest in (name for name in names if name.endswith("config.json") and os.path.isfile(folder / name)):
            with suppress(BadInput, ValueError, TypeError, KeyError, AttributeError, RecursionError):
                config = json.loads(read_file(folder / manifest, MOST_BYTES))
                if config["command"].startswith("python -m pipeline "):
                    # Release 1.0.0 kept no list of its files.
                    listed = config["record"]["files"] if "record" in config else names
                    ours.update(folder / name for name in (manifest, *listed))
    return ours
