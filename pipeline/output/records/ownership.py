"""Which files in an output folder are ours. Nothing else is ever replaced or removed, and nor are people's games.

A folder's manifest, which is its config.json, has a checksum of each file that was written with it, and of itself.
"""

import io
import json
import os
import re
import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from pipeline.support.paths import stays_inside

MANIFEST = "config.json"
_PERSONS_SHOTS = re.compile(r"(shots|yours|theirs)(-\d+)?\.csv")
"""What `advise` and `play` call the games that they save. No report has a table of such a name."""


def checksum(content: bytes) -> str:
    return sha256(content).hexdigest()


def sealed(config: Mapping[str, Any]) -> bytes:
    """A manifest's content."""
    plain = json.loads(json.dumps(config, default=str))
    plain.pop("checksum", None)
    plain["checksum"] = checksum(json.dumps(plain).encode())
    content = io.BytesIO()
    # `dumps` would hold millions of pieces at once for a large grid.
    content.writelines(map(str.encode, json.JSONEncoder(indent=1).iterencode(plain)))
    return content.getvalue()


@dataclass(frozen=True)
class Contents:
    """What an earlier run left in a folder."""

    folder: Path
    ours: set[str] = field(default_factory=set)
    edited: set[str] = field(default_factory=set)
    played: set[str] = field(default_factory=set)
    """The shots of games that a person played, which no command can make again."""

    def obstacle(self, names: Iterable[str]) -> str | None:
        """Why these files can't be written here, if they can't."""
        if self.played:
            return f"{self.folder} holds a game that somebody played ({min(self.played)})"
        if self.edited:
            return f"{self.folder / min(self.edited)} has been changed since it was written"
        for name in sorted(set(names) - self.ours):
            path, *parents = (self.folder / each for each in (Path(name), *Path(name).parents[:-1]))
            files = [each for each in parents if os.path.lexists(each) and not os.path.isdir(each)]
            if files or os.path.lexists(path):
                return f"{[*files, path][0]} is in the way, and no run is on record as having written it"
        return None

    def input_at_risk(self, inputs: Iterable[Path], files: Mapping[str, bytes]) -> str | None:
        """Why these files can't be written here, if an input would be removed or changed. Inputs may be folders."""
        places = {Path(os.path.realpath(path)) for path in inputs}
        for name in sorted(self.ours):
            path = Path(os.path.realpath(self.folder / name))
            if not places.isdisjoint([path, *path.parents]) and files.get(name) != path.read_bytes():
                return f"{self.folder / name} is among this command's own inputs"
        return None


def contents(folder: Path, manifest: str = MANIFEST) -> Contents:
    with suppress(OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        config = json.loads(text := (folder / manifest).read_bytes())
        listed = {name: value for name, value in config["record"]["files"].items() if stays_inside(name)}
        changed = {name: _differs(folder / name, listed[name]) for name in listed if os.path.lexists(folder / name)}
        changed[manifest] = sealed(config) != text
        edited = {name for name in changed if changed[name]}
        played = {name for name in changed if _PERSONS_SHOTS.fullmatch(name)}
        return Contents(folder, set(changed) - edited, edited, played)
    return Contents(folder)


def _differs(path: Path, expected: str) -> bool:
    return path.is_symlink() or not path.is_file() or checksum(path.read_bytes()) != expected


def replace_contents(earlier: Contents, files: Mapping[str, bytes]) -> None:
    """Puts these files in place of the earlier run's. If the disk fills, that run's files stay whole."""
    folder = earlier.folder
    drafts = {name: (folder / name).with_name(f".{uuid.uuid4().hex}.new") for name in files}
    try:
        for name, draft in drafts.items():
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(files[name])
        for name in earlier.ours - files.keys():
            (folder / name).unlink(missing_ok=True)
            with suppress(OSError):
                for parent in Path(name).parents[:-1]:
                    (folder / parent).rmdir()
        for name, draft in drafts.items():
            draft.replace(folder / name)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def update_files(folder: Path, manifest: bytes, files: Mapping[str, bytes]) -> bytes:
    """Adds or replaces some files of the record that has this manifest, and returns its new manifest."""
    config = json.loads(manifest)
    config["record"]["files"] |= {name: checksum(content) for name, content in files.items()}
    replace_contents(Contents(folder), {**files, MANIFEST: (manifest := sealed(config))})
    return manifest
