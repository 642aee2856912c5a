"""A value as text: as it would be typed, or as a digest."""

import hashlib
import json

_LONGEST_TEXT = 80


def digest(value: object, length: int = 16) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]


def briefly(value: object) -> str:
    """Shows a value, unless it is a long text such as a file's layouts or weights. That goes by a digest."""
    return text if len(text := show(value)) <= _LONGEST_TEXT else digest(text)


def show(value: object) -> str:
    """A value as it would be typed. `1` and `1.0` look the same.

    >>> show(23.0), show((5, 4)), show(None)
    ('23', '[5,4]', 'null')
    """
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else repr(float(value))
    if isinstance(value, tuple | list):
        return f"[{','.join(map(show, value))}]"
    return "null" if value is None else str(value)
