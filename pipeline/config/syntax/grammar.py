"""Reads the right side of `key=value`.

Hydra's override parser reads each value. The step before it splits the text at its commas, so that each value keeps its
spelling and ranges can be mixed with lists. It also reads `1..4` and `logrange`, and sorts and shuffles.

>>> sweep_values("exponent", "sort(range(10,45,10),reverse=true)"), sweep_values("exponent", "1..3,inf")
([40, 30, 20, 10], [1, 2, 3, inf])
"""

import math
import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import ChoiceSweep, Glob, IntervalSweep, Quote, QuotedString, RangeSweep, Sweep
from hydra.errors import HydraException

from pipeline.config.keys.values import Interval, Roundable, plain, text_of, written
from pipeline.errors import BadInput

MAX_CELLS = 10_000

_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\\.|.""", re.DOTALL)
"""A quoted text, an escaped character, or any other character."""
_CALL = re.compile(r"(\w+)\s*\((.*)\)", re.DOTALL)
_parser = cache(OverridesParser.create)


@dataclass(frozen=True)
class Wildcard:
    """A `glob(...)`, which waits for the list of names to choose from."""

    text: str
    select: Callable[[list[str]], list[str]]


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise BadInput(
            f"The grid has {cells:,} cells, and the limit is {MAX_CELLS:,}. "
            "Split it into several sweeps, or let `tune` search it."
        )


def quoted(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


def sweep_values(key: str, text: str) -> list[Any] | Wildcard:
    argument = f"{key}={text}"
    try:
        items = _split(text)
        call = _CALL.fullmatch(items[0])
        if call and call[1] == "glob" and len(items) == 1:
            return Wildcard(text, _glob(argument, call[2]).filter)
        return [value for item in items for value in _values(argument, item)]
    except BadInput:
        raise
    except (HydraException, RecursionError, TypeError, ValueError, IndexError):
        raise BadInput(
            f"Can't read '{argument}'. Give a value, a list such as 1,2,inf or 1..4,inf, or one of "
            "range(1,101), logrange(1,100,9) and glob(*), quoted for the shell."
        ) from None


def _split(text: str) -> list[str]:
    """Splits at the commas that are outside quotes and brackets."""
    items, depth = [""], 0
    for token in _TOKEN.findall(text):
        if token == "," and depth == 0:
            items.append("")
            continue
        if token in ("(", "[", "{"):
            depth += 1
        elif token in (")", "]", "}"):
            depth -= 1
        items[-1] += token
    return [item.strip() for item in items] if text.strip() else []


def _values(argument: str, item: str) -> list[Any]:
    """Returns the values that one item between commas stands for."""
    if ends := re.fullmatch(r"(-?\d+)\.\.(-?\d+)", item):
        return _range(argument, int(ends[1]), int(ends[2]) + 1, 1)
    if not item.isascii() and re.fullmatch(r"\w[\w.-]*", item):  # Hydra's grammar has no letters beyond ASCII.
        return [item]
    call = _CALL.fullmatch(item)
    if call and call[1] in ("choice", "logrange", "shuffle", "sort"):
        return _called(argument, call[1], *_arguments(argument, call[2]))
    if not item or (call and re.search(r"\b(sort|shuffle)\s*\(", call[2])):
        raise ValueError(item)
    parsed = _parser().parse_override(f"key={item}").value()
    return _members(argument, parsed if isinstance(parsed, Sweep) else _as_written(parsed, item))


def _as_written(value: Any, text: str) -> Any:
    """Gives each number and truth in a value the text that it was parsed from."""
    if _CALL.fullmatch(text):
        return value
    if isinstance(value, list):
        return [_as_written(each, part) for each, part in zip(value, _split(text[1:-1]), strict=True)]
    if isinstance(value, dict):
        parts = [part.partition(":")[2].strip() for part in _split(text[1:-1])]
        return {key: _as_written(each, part) for (key, each), part in zip(value.items(), parts, strict=True)}
    return written(value, text)


def _arguments(argument: str, text: str) -> tuple[list[Any], dict[str, list[Any]]]:
    """Returns the values of a call's plain arguments, and those of each named one."""
    values, named = [], {}
    for item in _split(text):
        if keyword := re.fullmatch(r"(\w+)\s*=\s*(.*)", item, re.DOTALL):
            named[keyword[1]] = _values(argument, keyword[2])
        else:
            values += _values(argument, item)
    return values, named


def _called(argument: str, function: str, values: list[Any], named: dict[str, list[Any]]) -> list[Any]:
    if function == "logrange":
        return _log_range(argument, *plain(values), **named)
    values += named.pop("list", []) + named.pop("sweep", [])
    (reverse,) = plain(named.pop("reverse", [False])) if function == "sort" else [False]
    if named or not values or not isinstance(reverse, bool):
        raise ValueError(function)
    if function == "choice":
        return values
    is_one_list = len(values) == 1 and isinstance(values[0], list)
    items = values[0] if is_one_list else values
    if function == "sort":  # Hydra reverses a range by moving its ends, which can give other values.
        ordered = sorted(items, key=plain, reverse=reverse)
    else:  # This is seeded, since the first value is the baseline, and a command must give the same result again.
        ordered = random.Random(0).sample(items, len(items))
    return [ordered] if is_one_list else ordered


def _glob(argument: str, text: str) -> Glob:
    """Patterns are names, so `1.10` among them is text."""
    values, named = _arguments(argument, text)
    given = dict(zip(("include", "exclude")[: len(values)], values, strict=True))
    given |= {name: value for name, (value,) in named.items() if value is not None}
    patterns = {name: list(map(text_of, each if isinstance(each, list) else [each])) for name, each in given.items()}
    if "include" not in patterns:
        raise ValueError(text)
    return Glob(**patterns)


def _members(argument: str, value: Any) -> list[Any]:
    if isinstance(value, RangeSweep):
        return _range(argument, value.start, value.stop, value.step)
    if isinstance(value, IntervalSweep):
        return [_interval(argument, value)]
    if isinstance(value, ChoiceSweep):
        return [member for choice in value.list for member in _members(argument, choice)]
    if _holds_sweep(value):
        raise BadInput(
            f"'{argument}' has a sweep inside a list. Give glob(...) alone, and no range inside brackets or braces."
        )
    return [value]


def _interval(argument: str, sweep: IntervalSweep) -> Interval:
    is_log, low, high = "log" in sweep.tags, sweep.start, sweep.end
    assert low is not None and high is not None
    if not (0 if is_log else -math.inf) < low < high < math.inf:
        ends = "two numbers above zero" if is_log else "two finite numbers"
        raise BadInput(f"Can't read '{argument}'. Give interval(LOW,HIGH) with {ends}, the lower one first.")
    return Interval(low, high, is_log, is_whole=isinstance(low, int))


def _holds_sweep(value: Any) -> bool:
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return isinstance(value, Sweep | Glob) or any(map(_holds_sweep, inside))


def _range(argument: str, *limits: Any) -> list[Any]:
    limits = plain(limits)
    try:
        # Exact steps, or range(0.1,0.4,0.1) would hold 0.30000000000000004 and its own stop.
        start, stop, step = (Fraction(repr(limit)) for limit in limits)
        count = math.ceil((stop - start) / step)
    except (ValueError, ZeroDivisionError):
        raise BadInput(f"'{argument}' never ends. Give finite limits, and a step other than zero.") from None
    if count < 1:
        raise BadInput(f"'{argument}' is an empty range. Put the lower end first: range(1,5) and 1..4 are 1, 2, 3, 4.")
    check_size(count)
    number = int if all(isinstance(limit, int) for limit in limits) else float
    return [number(start + index * step) for index in range(count)]


def _log_range(argument: str, *limits: Any, **named: Any) -> list[Any]:
    """Returns so many values from end to end, in equal ratios, with as few digits as tell them apart.

    >>> plain(_log_range("", 1, 100, 5))
    (1.0, 3.16, 10.0, 31.6, 100.0)
    """
    are_numbers = len(limits) == 3 and not named and all(type(each) in (int, float) for each in limits)
    if not are_numbers or not 0 < limits[0] < limits[1] < math.inf or type(limits[2]) is not int or limits[2] < 2:
        raise BadInput(
            f"Can't read '{argument}'. Give logrange(FIRST,LAST,COUNT), with 0 < FIRST < LAST and a count of 2 or more."
        )
    first, last, count = limits
    check_size(count)
    step = (math.log(last) - math.log(first)) / (count - 1)
    digits = min(max(3, 2 - math.floor(math.log10(step or 1e-17))), 17)
    inner = (float(f"{math.exp(math.log(first) + index * step):.{digits}g}") for index in range(1, count - 1))
    return [float(first), *map(Roundable, inner), float(last)]
