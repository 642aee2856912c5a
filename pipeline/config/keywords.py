"""Reads the keywords of a Python call. Texts are read as on the command line, and other values stay as they are."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from pipeline.config.overrides import Overrides, Wildcard, joined, read_text
from pipeline.errors import BadInput

_LIST_KEYS = ("rules.fleet", "placement.banned")


def from_keywords(keywords: Mapping[str, object], prefix: str = "") -> Overrides:
    """
    >>> from_keywords({"exponent": range(1, 3), "rules": {"fleet": [3, 2]}, "placement": "ring,edges"})
    {'exponent': [1, 2], 'rules.fleet': [[3, 2]], 'placement': ['ring', 'edges']}
    """
    return joined(
        *(
            from_keywords(value, f"{prefix}{name}.")
            if isinstance(value, Mapping)
            else {prefix + name: _values(prefix + name, _plain(value))}
            for name, value in keywords.items()
        )
    )


def _plain(value: Any) -> Any:
    """In Python's own types, where it came in NumPy's or as a path."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return list(map(_plain, value)) if isinstance(value, Iterable) and not isinstance(value, str) else value


def _values(key: str, value: Any) -> list[Any] | Wildcard:
    if isinstance(value, str):
        return read_text(key, value)
    if not isinstance(value, list) or (key in _LIST_KEYS and not any(isinstance(item, list) for item in value)):
        return [value]
    if not value:
        raise BadInput(f"{key} is an empty list. Give a value, or leave the key out.")
    read = [read_text(key, item) if isinstance(item, str) else [item] for item in value]
    if len(read) == 1:
        return read[0]
    if any(isinstance(values, Wildcard) for values in read):
        raise BadInput(f"{key} has a glob(...) inside a list. Give it alone.")
    return [each for values in read if isinstance(values, list) for each in values]
