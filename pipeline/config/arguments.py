"""Arguments as words, by their keys."""

from collections.abc import Iterable


def key_of(word: str) -> str:
    return word.partition("=")[0].strip().lstrip("+")


def without(words: Iterable[str], *keys: str) -> list[str]:
    """Leaves out these keys, and those that are dotted under them.

    >>> without(["+conf=a", "tracking.uri=b", "games=5"], "conf", "tracking")
    ['games=5']
    """
    return [word for word in words if not f"{key_of(word)}.".startswith(tuple(f"{key}." for key in keys))]
