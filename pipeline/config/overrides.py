"""Reads `key=value` arguments with Hydra's sweep grammar, and closes the gaps in it."""

import math
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Glob, Override, RangeSweep, Sweep
from hydra.errors import HydraException

from pipeline.cells import show
from pipeline.config.settings import KEYS
from pipeline.errors import BadInput

MAX_CELLS = 10_000

_INCLUSIVE_RANGE = re.compile(r"(?<![^,])\s*(-?\d+)\.\.(-?\d+)\s*(?![^,])")


@dataclass(frozen=True)
class Wildcard:
    """A `glob(...)`, which waits for the list of names to choose from."""

    text: str
    select: Callable[[list[str]], list[str]]


Overrides = dict[str, list[Any] | Wildcard]


def parse(arguments: Iterable[str]) -> Overrides:
    overrides: Overrides = {}
    for argument in arguments:
        key, equals, text = argument.partition("=")
        key = key.strip().lstrip("+")
        if not equals or not key or key[0] in "-~":
            raise BadInput(f"Can't read '{argument}'. Arguments are key=value, such as games=1000, with no spaces.")
        _add(overrides, key, read_text(key, text))
    return overrides


def _add(overrides: Overrides, key: str, values: list[Any] | Wildcard) -> None:
    if key in overrides:
        raise BadInput(
            f"'{key}' is given more than once. Give it once, as {key}=a,b or {key}=1..3. "
            "(The shell turns {1..3} into repeated keys.)"
        )
    overrides[key] = values


def joined(*parts: Overrides) -> Overrides:
    """Overrides that must not share a key."""
    overrides: Overrides = {}
    for key, values in (item for part in parts for item in part.items()):
        _add(overrides, key, values)
    return overrides


def read_text(key: str, text: str) -> list[Any] | Wildcard:
    """The values that a key's text stands for.

    >>> read_text("exponent", "1..3,inf"), read_text("store", "1..3,inf")
    ([1, 2, 3, inf], ['1..3,inf'])
    """
    if not text.strip():
        raise BadInput(f"'{key}=' has no value. Give one, or leave the key out.")
    is_verbatim = any(each.verbatim and each.answers_to(name, key) for name, each in KEYS.items())
    is_path = key.endswith(".path") and (os.path.exists(text) or "," not in text)
    return [_unquoted(text)] if is_path or is_verbatim else _values(key, text)


def spelt(overrides: Overrides) -> list[str]:
    """As they would be typed, to show how to run a command again."""
    return [
        f"{key}={values.text if isinstance(values, Wildcard) else ','.join(map(show, values))}"
        for key, values in overrides.items()
    ]


def _unquoted(text: str) -> str | None:
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return text[1:-1]
    return None if text == "null" else text


@cache
def _parser() -> OverridesParser:
    return OverridesParser.create()


def _values(key: str, text: str) -> list[Any] | Wildcard:
    spelt_out = _INCLUSIVE_RANGE.sub(lambda ends: f"range({ends[1]},{int(ends[2]) + 1})", text)
    try:
        override = _parser().parse_override(f"key={spelt_out}")
    except (HydraException, RecursionError):
        if re.fullmatch(r"\w[\w.-]*(,\w[\w.-]*)*", text):  # Hydra's grammar has no letters beyond ASCII.
            return list(text.split(","))
        raise BadInput(
            f"Can't read '{key}={text}'. Give a value, a list such as 1,2,inf or 1..4,inf, or one of "
            "range(1,101) and glob(*), quoted for the shell."
        ) from None
    value = override.value()
    if isinstance(value, Glob):
        return Wildcard(text, value.filter)
    if isinstance(value, RangeSweep):
        return _range(key, text, value.start, value.stop, value.step)
    if not override.is_sweep_override():
        return [value]
    if not override.is_choice_sweep():
        raise BadInput(f"'{key}={text}' has no end of values. Use a list or range(start,stop,step).")
    values: list[Any] = []
    for choice in override.sweep_iterator():
        if isinstance(choice, RangeSweep):
            values += _range(key, text, choice.start, choice.stop, choice.step)
        elif isinstance(choice, Sweep | Glob):
            raise BadInput(f"'{key}={text}' has a sweep inside a list. Only range(...) and 1..4 can stand in one.")
        else:
            values.append(Override._convert_value(choice))
    return values


def _range(key: str, text: str, *limits: Any) -> list[Any]:
    # Decimal steps, or range(0.1,0.4,0.1) would hold 0.30000000000000004 and its own stop.
    start, stop, step = (Decimal(str(limit)) for limit in limits)
    if not all(limit.is_finite() for limit in (start, stop, step)) or not step:
        raise BadInput(f"'{key}={text}' never ends. Give finite limits, and a step other than zero.")
    count = math.ceil((stop - start) / step)
    if count < 1:
        raise BadInput(
            f"'{key}={text}' is an empty range. Put the lower end first: range(1,5) and 1..4 are 1, 2, 3, 4."
        )
    check_size(count)
    number = int if all(isinstance(limit, int) for limit in limits) else float
    return [number(start + index * step) for index in range(count)]


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise BadInput(f"The grid has {cells:,} cells, and the limit is {MAX_CELLS:,}. Split it into several sweeps.")


def chosen(key: str, values: Sequence[Any] | Wildcard, names: Iterable[str]) -> list[Any]:
    """The values, with a wildcard resolved against these names."""
    if not isinstance(values, Wildcard):
        return list(values)
    known = list(names)
    if not (selected := values.select(known)):
        raise BadInput(
            f"'{key}={values.text}' matches nothing. "
            + (f"Choose from: {', '.join(known)}." if known else "List the values.")
        )
    return selected
