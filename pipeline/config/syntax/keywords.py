"""Reads the keywords of a Python call, and the keys of an experiment's YAML.

Texts are read as on the command line, and other values stay as they are. A list sweeps its key, unless the key's type
is a list. That depends on the strategy, so such a list waits as `_Undecided` until `with_lists_decided`.
"""

import numbers
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from typing import Any

from pipeline.config.keys.values import Verbatim, plain
from pipeline.config.syntax.grammar import Wildcard
from pipeline.config.syntax.habits import check_habit
from pipeline.config.syntax.overrides import Overrides, dotted, joined, read_text, short_key
from pipeline.errors import BadInput
from pipeline.support.paths import check_text

_MOST_ITEMS = 1_000_000
_OF_A_PART = re.compile(r"(strategy|placement|rules|baseline)\..+|[ab]\.(?!placement$).+")


class _Undecided(list[Any]):
    """A flat list, for a setting of a strategy, a placement or the rules."""


def from_keywords(keywords: Mapping[str, object], prefix: str = "") -> Overrides:
    """
    >>> from_keywords({"exponent": range(1, 3), "rules": {"rows": 8}, "placement": "ring,edges", "from_": "a,b"})
    {'exponent': [1, 2], 'rules.rows': [8], 'placement': ['ring', 'edges'], 'from': ['a,b']}
    """
    parts = []
    for name, value in keywords.items():
        key = "from" if f"{prefix}{name}" == "from_" else f"{prefix}{name}".lstrip("+")
        if isinstance(value, Mapping):
            parts.append(from_keywords(value, f"{key}."))
            continue
        check_habit(key)
        try:
            parts.append(dotted(key, _values(key, _native(key, value))))
        except RecursionError:
            raise BadInput(f"{key} is a list that holds itself, or is nested too deeply. Give a flat list.") from None
    return joined(*parts)


def with_lists_decided(overrides: Overrides, takes_list: Callable[[str], bool]) -> Overrides:
    def decided(key: str, items: list[Any]) -> list[Any] | Wildcard:
        if not takes_list(short_key(key)):
            return _swept(key, items)
        if items and all(isinstance(item, str) and item.startswith("[") for item in items):
            with suppress(BadInput):
                return _swept(key, items)
        return [list(items)]

    return {key: decided(key, each) if isinstance(each, _Undecided) else each for key, each in overrides.items()}


def _native(key: str, value: Any) -> Any:
    """Turns NumPy's values, paths and any other collections into Python's own types."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, os.PathLike | bytes):
        value = Verbatim(os.fsdecode(value))
    if isinstance(value, str):
        check_text(value, "A text")
        return value
    if isinstance(value, Mapping):
        raise BadInput(f"{key} has a mapping inside a list. To sweep one of its keys, give that key the list.")
    if isinstance(value, Iterable):
        items = [_native(key, item) for item in islice(value, _MOST_ITEMS + 1)]
        if len(items) > _MOST_ITEMS:
            raise BadInput(f"{key} has over {_MOST_ITEMS:,} values. Give fewer.")
        # A set of texts has another order in each process, and the first value is the baseline.
        is_unordered = isinstance(value, set | frozenset) and any(isinstance(item, str) for item in items)
        return sorted(items, key=str) if is_unordered else items
    if isinstance(value, numbers.Rational | Decimal) and not isinstance(value, int):
        return float(value)
    return value


def _values(key: str, value: Any) -> list[Any] | Wildcard:
    if not isinstance(value, list):
        return _one(key, value)
    if _OF_A_PART.fullmatch(short_key(key)) and not any(isinstance(item, list) for item in value):
        return _Undecided(value)
    return [[]] if key in ("figures", "tables") and not value else _swept(key, value)


def _one(key: str, value: Any) -> list[Any] | Wildcard:
    is_typed = isinstance(plain(value), str) and not isinstance(value, Verbatim) and "\n" not in value.strip()
    return read_text(key, value) if is_typed else [value]


def _swept(key: str, items: list[Any]) -> list[Any] | Wildcard:
    if not items:
        raise BadInput(f"{key} is an empty list. Give a value, or leave the key out.")
    read = [_one(key, item) for item in items]
    if len(read) == 1:
        return read[0]
    if any(isinstance(values, Wildcard) for values in read):
        raise BadInput(f"{key} has a glob(...) inside a list. Give it alone.")
    return [each for values in read if isinstance(values, list) for each in values]
