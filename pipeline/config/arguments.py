"""A request's arguments, as words that a record can keep and that mean the same in any folder."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pipeline.cells import show
from pipeline.config.overrides import chosen, parse
from pipeline.config.request import Request
from pipeline.config.settings import KEYS
from pipeline.errors import BadInput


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


def exact_arguments(request: Request) -> list[str]:
    """Python's values can lose their type or their quotes when they are spelt, and a path its commas."""
    grid = request.grids[0]
    return [_exact(word, grid.get(key_of(word))) for word in request.arguments]


def _exact(word: str, values: object) -> str:
    if not isinstance(values, list):
        return word
    key = key_of(word)
    quoted = f"{key}={','.join(map(_quoted, values))}"
    has_comma = any(isinstance(value, str) and "," in value for value in values)
    for spelling in (quoted, word) if has_comma else (word, quoted):
        with suppress(BadInput):
            if repr(parse([spelling]).get(key)) == repr(values):
                return spelling
    return word


def _quoted(value: Any) -> str:
    if isinstance(value, str):
        return "'" + re.sub(r"(\\*)('|\Z)", lambda end: end[1] * 2 + "\\'" * len(end[2]), value) + "'"
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_quoted, value))}]"
    return repr(value) if isinstance(value, float) else show(value)
