"""A request's arguments, as words that a record can keep and that mean the same in any folder."""

from collections.abc import Iterable
from pathlib import Path

from pipeline.config.keys.settings import KEYS
from pipeline.config.request import Request
from pipeline.config.syntax.overrides import chosen, parse


def key_of(word: str) -> str:
    return word.partition("=")[0].strip().lstrip("+")


def without(words: Iterable[str], *keys: str) -> list[str]:
    """Leaves out these keys, and those that are dotted under them.

    >>> without(["+conf=a", "tracking.uri=b", "games=5"], "conf", "tracking")
    ['games=5']
    """
    return [word for word in words if not f"{key_of(word)}.".startswith(tuple(f"{key}." for key in keys))]


def conf_folder(request: Request) -> Path:
    given = parse(word for word in request.arguments if key_of(word) == "conf")
    (folder,) = chosen("conf", given.get("conf", [None]), [])
    return Path(folder or KEYS["conf"].default).expanduser()
