"""Notes and warnings, on standard error, and the wording of numbers in them."""

import re
import sys
import time
from collections.abc import Iterable
from datetime import timedelta

from pipeline.credentials import redact

_last_spoke = time.monotonic()


def silent_seconds() -> float:
    return time.monotonic() - _last_spoke


def break_silence() -> None:
    global _last_spoke
    _last_spoke = time.monotonic()


def printable(text: str) -> str:
    """Takes out the control characters that users' files may hold, and that a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)


def note(message: str) -> None:
    break_silence()
    print(printable(redact(message)), file=sys.stderr, flush=True)


def warn(message: str) -> None:
    note(f"warning: {message}")


def plural(noun: str) -> str:
    return noun if noun == "series" else f"{noun}s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def listed(texts: Iterable[str], most: int = 30, joined_by: str = "and") -> str:
    """Lists some things, each once.

    >>> listed("abc"), listed("abcde", most=3)
    ('a, b and c', 'a, b and 3 others')
    """
    items = list(dict.fromkeys(texts))
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1:,} others"]
    return f" {joined_by} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def duration(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
