"""Checks one value against the type of its default and against what is allowed."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pipeline.cells import show
from pipeline.errors import BadInput, unknown


def checked(key: str, value: Any, like: Any, allowed: Any = None) -> Any:
    """`value` in the type of `like`. `allowed` is a list of choices, or a mapping with `min` and `max`."""
    if isinstance(value, Mapping):
        raise BadInput(f"{key} can't be a mapping. Give a number, a word or a list.")
    if isinstance(like, bool):
        if not isinstance(value, bool):
            raise BadInput(f"{key} is '{show(value)}'. Give true or false.")
    elif isinstance(like, int | float):
        value = _number(key, value, whole=isinstance(like, int), limits=allowed if isinstance(allowed, Mapping) else {})
    elif isinstance(like, list | tuple):
        if not isinstance(value, list | tuple):
            raise BadInput(f"{key} is '{show(value)}'. Give a list in brackets, such as '{key}={show(like)}'.")
    elif isinstance(like, str):
        value = show(value)
    if isinstance(allowed, list) and value not in allowed:
        raise unknown(key, show(value), map(show, allowed))
    return _frozen(value)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


def _number(key: str, value: Any, *, whole: bool, limits: Mapping[str, float]) -> float:
    low, high = limits.get("min", -math.inf), limits.get("max", math.inf)
    number = math.nan
    if not isinstance(value, bool):
        with suppress(TypeError, ValueError, OverflowError):
            number = value if whole and isinstance(value, int) else float(value) + 0.0  # Adding turns -0 into 0.
    if not low <= number <= high or (whole and isinstance(number, float) and not number.is_integer()):
        span = "" if low == -math.inf else f" from {low:,}" + (" up" if high == math.inf else f" to {high:,}")
        raise BadInput(f"{key} is '{show(value)}'. Give a {'whole ' * whole}number{span}.")
    return int(number) if whole else number
