"""The one typed reading of a value, whether it came from the command line, from YAML or from Python.

A parser can't know whether `1.10` is a number or a name. So it hands over its guess with the text that was written,
and the key's type decides.

>>> value = written(1.1, "1.10")
>>> checked("exponent", value, 0.0), checked("strategy", value, ""), checked("paired", "False", True)
(1.1, '1.10', False)
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

from pipeline.errors import BadInput, unknown
from pipeline.support.spelling import show

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class _Numeral:
    text: str

    def __str__(self) -> str:
        return self.text


class _Whole(_Numeral, int):
    pass


class _Real(_Numeral, float):
    pass


class _Truth(str):
    """A word such as `True`, which may be a name. Python's bool can't carry its spelling."""


class Roundable(float):
    """A point of a log-spaced grid, which a setting that takes whole numbers rounds."""


class Verbatim(str):
    """Text that is one value as it stands, as a quoted text in YAML and a path in Python are."""


class TypedPath(str):
    """A path that was given with the command, and so is read from the working folder, not from a YAML file's."""


def written(guess: Any, text: str) -> Any:
    """A parser's guess at what a bare word means, which remembers the word."""
    if isinstance(guess, bool):
        return guess if text == show(guess) else _Truth(text)
    if not isinstance(guess, int | float):
        return guess
    numeral = _Whole(guess) if isinstance(guess, int) else _Real(guess)
    numeral.text = text
    return numeral


def plain(value: Any) -> Any:
    """The parser's guess, in Python's own types, with lists as tuples."""
    if isinstance(value, list | tuple):
        return tuple(map(plain, value))
    if isinstance(value, _Truth):
        return _TRUTHS[value.lower()]
    if isinstance(value, _Numeral):
        return int(value) if isinstance(value, int) else float(value)  # type: ignore[arg-type]
    if isinstance(value, Roundable):
        return float(value)
    return str(value) if isinstance(value, str) else value


def text_of(value: Any) -> str:
    """A value as it was written, or else as it would be."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(text_of, value))}]"
    return str(value) if isinstance(value, float) else show(value)


def dotted_items(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The values of nested mappings, each under its dotted key."""
    for key, value in tree.items():
        if isinstance(value, Mapping):
            yield from dotted_items(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def checked(key: str, value: Any, like: Any, allowed: Any = None) -> Any:
    """`value` in the type of `like`. `allowed` is a list of choices, or a mapping with `min` and `max`."""
    limits = allowed if isinstance(allowed, Mapping) else {}
    if _holds_mapping(value):
        raise BadInput(f"{key} can't be a mapping. Give a number, a word or a list.")
    if isinstance(like, bool):
        if text_of(value).lower() not in _TRUTHS:
            raise BadInput(f"{key} is '{text_of(value)}'. Give true or false.")
        value = _TRUTHS[text_of(value).lower()]
    elif isinstance(like, int | float):
        value = _number(key, value, whole=isinstance(like, int), limits=limits)
    elif isinstance(like, list | tuple):
        if not isinstance(value, list | tuple):
            raise BadInput(f"{key} is '{text_of(value)}'. Give a list in brackets, such as '{key}={show(like)}'.")
    elif isinstance(like, str):
        value = text_of(value)
    elif limits and value is not None:
        value = _number(key, value, whole=isinstance(value, int), limits=limits)
    if isinstance(allowed, list) and plain(value) not in plain(allowed):
        raise unknown(key, text_of(value), map(show, allowed))
    return plain(value)


def _holds_mapping(value: Any) -> bool:
    return isinstance(value, Mapping) or (isinstance(value, list | tuple) and any(map(_holds_mapping, value)))


def _digits(text: str) -> str | int:
    """YAML allows hexadecimal and binary, and an underscore after any digit, so the other routes do too."""
    text = text.replace("_", "") if text.lstrip("+-")[:1].isdigit() else text
    return int(text, 0) if text.lstrip("+-").startswith(("0x", "0b")) else text


def _number(key: str, value: Any, *, whole: bool, limits: Mapping[str, float]) -> float:
    low, high = limits.get("min", -math.inf), limits.get("max", math.inf)
    number: Any = math.nan
    value = round(value) if whole and isinstance(value, Roundable) else value
    if not isinstance(value, bool):
        with suppress(TypeError, ValueError, ArithmeticError):
            digits = _digits(value) if isinstance(value, str) else value
            number = float(digits) + 0.0  # Adding turns -0 into 0.
            if whole and number.is_integer():
                # From the digits, since a float would round a long seed to another one.
                exact = Decimal(int(digits) if isinstance(digits, int) else str(digits).replace("_", ""))
                number = int(exact) if exact == int(exact) else math.nan
    if not low <= number <= high or (whole and not isinstance(number, int)):
        if low == -math.inf:
            span = "" if high == math.inf else f" up to {high:,}"
        else:
            span = f" from {low:,}" + (" up" if high == math.inf else f" to {high:,}")
        raise BadInput(f"{key} is '{text_of(value)}'. Give a {'whole number' if whole else 'number'}{span}.")
    return number
