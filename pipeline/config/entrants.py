"""Reads a tournament's folder. Entrants are strangers, so nothing of theirs is run here, and no link is followed."""

import io
import os
import re
import shlex
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pipeline.config.files import folders
from pipeline.config.files.text_files import decoded, read_file
from pipeline.config.groups.yaml_files import parse_document
from pipeline.config.keys.values import plain, text_of
from pipeline.errors import BadInput
from pipeline.support.data_files import DataFile
from pipeline.support.messages import listed, warn
from pipeline.support.paths import user_path
from pipeline.support.spelling import digest

SHOOTER, PLACER = "shooter", "placer"
ROLES = (SHOOTER, PLACER)
MOST_ENTRANTS = 200
_YAML = "entrant.yaml"
_MOST_YAML_BYTES, _LONGEST_NAME, _LONGEST_FAULT = 20_000, 40, 400


@dataclass(frozen=True)
class Entrant:
    name: str
    version: str = ""
    """A digest of its files."""
    roles: tuple[str, ...] = ROLES
    archive: DataFile | None = None
    """Its files, as a tar."""
    of_command: tuple[str, ...] = ()
    """The roles that its command takes. Python files take the rest."""
    command: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    settings: tuple[tuple[str, Any], ...] = ()
    declared: tuple[tuple[str, bool], ...] = ()
    """What it says of its Python, as `compiled` and `sees_race`."""
    fault: str = ""
    """Why it can't be read."""


def file_stem(name: str) -> str:
    """Returns a form of an entrant's name that is safe in a path and in an address."""
    return re.sub(r"[^\w .()-]|\.(?=\.|$)", "_", name)


def read_entrants(typed: str) -> list[Entrant]:
    if not (folder := user_path(typed, "entrants")).is_dir():
        raise BadInput(f"entrants={typed} is not a folder. Give one that holds a folder for each entrant.")
    paths = _visible(folder)
    if loose := [path.name for path in paths if not path.is_dir() and path.suffix in (".py", ".zip", ".c", ".yaml")]:
        warn(f"{listed(loose, most=5)} in {typed} will not play. Put each entrant's files, unpacked, in a folder.")
    if len(own := [path for path in paths if path.is_dir()]) > MOST_ENTRANTS:
        raise BadInput(f"{typed} has {len(own):,} entrants, and the limit is {MOST_ENTRANTS}. Split them into groups.")
    entrants: dict[str, Entrant] = {}
    for path in own:
        name = stem = " ".join("".join(each if each.isprintable() else "?" for each in path.name).split())[
            :_LONGEST_NAME
        ]
        number = 1
        while not name or file_stem(name).casefold() in entrants:
            name = f"{stem} ({(number := number + 1)})".strip()
        try:
            entrant = _entrant(name, path)
        except (BadInput, OSError) as error:
            entrant = Entrant(name, fault=str(error).replace(f"{path}/", "")[:_LONGEST_FAULT])
        entrants[file_stem(name).casefold()] = entrant
    return list(entrants.values())


def _visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__")))


def _entrant(name: str, folder: Path) -> Entrant:
    # Unpacking a zip often leaves one folder inside another.
    while not folder.is_symlink() and len(inside := _visible(folder)) == 1 and inside[0].is_dir():
        folder = inside[0]
    if folder.is_symlink():
        raise BadInput("Its folder is a link, and links are not followed. Hand in the files themselves.")
    names = {path.name for path in _visible(folder) if path.is_file() and not path.is_symlink()}
    stated = _stated(folder / _YAML) if _YAML in names else {}
    command, build = _words(stated, "command"), _words(stated, "build")
    of_command = (_words(stated, "roles") or (SHOOTER,)) if command else ()
    if not set(of_command) <= set(ROLES):
        raise BadInput(f"In {_YAML}, `roles` must be [shooter], [placer] or [shooter, placer].")
    if not (roles := tuple(role for role in ROLES if role in of_command or f"{role}.py" in names)):
        raise BadInput(f"It has no shooter.py, no placer.py, and no {_YAML} with a `command`. Mind capital letters.")
    archive = DataFile.kept("entry.tar", _packed(folder))
    entrant = Entrant(name, digest(archive.digest, 12), roles, archive, of_command, command, build, _settings(stated))
    declared = ((key, plain(stated.get(key))) for key in ("compiled", "sees_race"))
    return replace(entrant, declared=tuple((key, value) for key, value in declared if isinstance(value, bool)))


def _stated(path: Path) -> dict[str, Any]:
    """Nothing is interpolated, since `${oc.env:...}` would read the host's environment."""
    if (text := decoded(read_file(path, _MOST_YAML_BYTES))) is None:
        raise BadInput(f"{_YAML} is not a text file. Save it as UTF-8.")
    return parse_document(path, text).content


def _is_flat(value: Any) -> bool:
    items = value if isinstance(value, list) else [value]
    return all(not isinstance(each, list | dict | set | bytes) for each in items)


def _words(stated: dict[str, Any], key: str) -> tuple[str, ...]:
    value = stated.get(key) or []
    try:
        if isinstance(value, str):
            return tuple(shlex.split(value))
        if isinstance(value, list) and _is_flat(value):
            return tuple(map(text_of, value))
    except ValueError:
        pass
    raise BadInput(f"In {_YAML}, `{key}` must be a list of words, such as [python3, bot.py].")


def _settings(stated: dict[str, Any]) -> tuple[tuple[str, Any], ...]:
    settings = stated.get("settings") or {}
    if not isinstance(settings, dict) or not all(map(_is_flat, settings.values())):
        raise BadInput(f"In {_YAML}, `settings` must hold `name: value` lines, with numbers, texts or lists of them.")
    return tuple((key, plain(value)) for key, value in settings.items())


def _packed(folder: Path) -> bytes:
    """The same files always give the same bytes. Each may be run, since a zip forgets which could be."""
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for number, path in enumerate(_files(folder), 1):
            member = tarfile.TarInfo(path.relative_to(folder).as_posix())
            member.size, member.mode = path.stat().st_size, 0o755
            if number > folders.MOST_FILES or content.tell() + member.size > folders.MOST_BYTES:
                raise BadInput(
                    f"It has over {folders.MOST_FILES:,} files or {folders.MOST_BYTES:,} bytes. Hand in less."
                )
            with path.open("rb") as file:
                archive.addfile(member, file)
    return content.getvalue()


def _files(folder: Path) -> Iterator[Path]:
    for parent, inner, names in os.walk(folder):
        inner[:] = sorted(
            name for name in inner if not name.startswith(".") and name not in ("__pycache__", "__MACOSX")
        )
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if path.is_file() and not path.is_symlink())
