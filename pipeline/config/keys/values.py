"""The one typed reading of a value, whether it came from the command line, from YAML or from Python.

A parser can't know whether `1.10` is a number or a name. So it hands over its guess with the text that was written,
and the key's type decides.

>>> value = written(1.1, "1.10")
>>> as_type(value, float), as_type(value, str), as_type("False", bool)
(1.1, '1.10', False)
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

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


@dataclass(frozen=True)
class Interval:
    """All the numbers between two, for `tune` to search."""

    low: float
    high: float
    is_log: bool = False
    is_whole: bool = False

    def __str__(self) -> str:
        text = f"interval({show(self.low)},{show(self.high)})"
        text = f"int({text})" if self.is_whole else text
        return f"tag(log,{text})" if self.is_log else text


def written(guess: Any, text: str) -> Any:
    """Returns a parser's guess at what a bare word means, in a form that remembers the word."""
    if isinstance(guess, bool):
        return guess if text == show(guess) else _Truth(text)
    if not isinstance(guess, int | float):
        return guess
    numeral = _Whole(guess) if isinstance(guess, int) else _Real(guess)
    numeral.text = text
    return numeral


def plain(value: Any) -> Any:
    """Returns the parser's guess, in Python's own types, with lists as tuples."""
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
    """Returns a value as it was written, or else as it would be."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(text_of, value))}]"
    return str(value) if isinstance(value, float) else show(value)


def dotted_items(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yields the values of nested mappings, each under its dotted key."""
    for key, value in tree.items():
        if isinstance(value, Mapping):
            yield from dotted_items(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def holds_mapping(value: Any) -> bool:
    return isinstance(value, Mapping) or (isinstance(value, list | tuple) and any(map(holds_mapping, value)))


def as_type(value: Any, kind: Any) -> Any:
    """Reads the manual's spellings of a truth, a number or a text. What is none of that kind comes back as text."""
    if kind is bool:
        return _TRUTHS.get(text_of(value).lower(), text_of(value))
    if kind in (int, float):
        number = _number(value, whole=kind is int)
        return text_of(value) if number is None else number
    return text_of(value) if kind is str else plain(value)


def _number(value: Any, *, whole: bool) -> float | None:
    if isinstance(value, bool):
        return None
    if whole and isinstance(value, Roundable):
        return round(value)
    try:
        digits = _digits(value) if isinstance(value, str) else value
        number = float(digits) + 0.0  # Adding turns -0 into 0.
    except (TypeError, ValueError, ArithmeticError):
        return None
    if not whole:
        return None if math.isnan(number) else number
    if not number.is_integer():
        return None
    # This goes by the digits, since a float would round a long seed to another one.
    exact = Decimal(int(digits) if isinstance(digits, int) else str(digits).replace("_", ""))
    return int(exact) if exact == int(exact) else None


def _digits(text: str) -> str | int:
    """YAML allows hexadecimal and binary, and an underscore after any digit, so the other routes do too."""
    text = text.replace("_", "") if text.lstrip("+-")[:1].isdigit() else text
    return int(text, 0) if text.lstrip("+-").startswith(("0x", "0b")) else text
