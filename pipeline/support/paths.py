"""Paths that users give, refused with the cause if no file could have them."""

import os
from pathlib import Path, PurePosixPath

from pipeline.errors import BadInput

_LONGEST_NAME = 255
_LONGEST_PATH = 3_000  # The system's limit is 4,096, and a store's own folders need room below it.


def check_text(text: str, what: str) -> None:
    """Refuses what no table, page or database could hold."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise BadInput(f"{what} is not UTF-8: {text!a}. Rename it, or type it again in UTF-8.") from None
    if "\0" in text:
        raise BadInput(f"{what} has a null character: {text!a}. Take it out.")


def user_path(text: str | os.PathLike[str], what: str) -> Path:
    """The path, with `~` expanded. `what` names it in a refusal."""
    check_text(text := os.fspath(text), what)
    try:
        path = Path(text).expanduser()
    except RuntimeError:
        user = text.partition("/")[0]
        raise BadInput(
            f"{what} starts with {user}, but no such user has a home folder. Write ~/ for yours, or ./{user}."
        ) from None
    longest = max((len(os.fsencode(name)) for name in path.parts), default=0)
    for kind, size, limit in (("name", longest, _LONGEST_NAME), ("path", len(bytes(path)), _LONGEST_PATH)):
        if size > limit:
            raise BadInput(f"{what} is too long: a {kind} may have {limit:,} bytes, and it has {size:,}. Shorten it.")
    return path


def stays_inside(name: object) -> bool:
    """Whether a name from a file is a plain relative path, which can't lead out of a folder.

    >>> [stays_inside(name) for name in ("figures/a.png", "../a", "/etc/a", "a/../../b", "")]
    [True, False, False, False, False]
    """
    if not isinstance(name, str) or not name.isprintable():
        return False
    path = PurePosixPath(name)
    return bool(path.parts) and str(path) == name and not path.is_absolute() and ".." not in path.parts
