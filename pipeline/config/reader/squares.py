"""The names of squares, in Latin letters or in the Cyrillic ones of Sea Battle, and the ways of counting them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import product
from string import ascii_uppercase
from typing import NamedTuple, TypeVar

from pipeline.config.reader.sheet import folded
from sim.errors import SettingError
from sim.rules import Rules, Square
from sim.settling import LayoutReading

_CYRILLIC = "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЭЮЯ"
_WITH_SHORT_I = "АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЭЮЯ"
_LABELS = [
    *([str(number) for number in range(first, 40)] for first in (1, 0)),
    [str(number % 10) for number in range(1, 40)],
    *(list(alphabet.casefold()) for alphabet in (ascii_uppercase, _CYRILLIC, _WITH_SHORT_I)),
]
FIRST_LABELS = {labels[0] for labels in _LABELS}
SQUARE = re.compile(r"([^\W\d_])\s*[-\u2010-\u2015]?\s*([0-9]{1,3})")
SPAN = re.compile(rf"{SQUARE.pattern}\s*[-:\u2010-\u2015]\s*{SQUARE.pattern}")
"""A ship by its two ends, such as C1-C3."""


def labels_at_start(texts: Iterable[str]) -> int:
    """How many of them count up from the first, as the labels of a board's rows or columns do."""
    fitting, count = _LABELS, 0
    for text in texts:
        if not (fitting := [labels for labels in fitting if labels[count : count + 1] == [text]]):
            break
        count += 1
    return count


@lru_cache(maxsize=4096)
def squares_in(text: str) -> list[str]:
    """The names of the squares in a cell that holds nothing else, such as `B2-B4`."""
    return [] if re.search(r"\w", SQUARE.sub("", text)) else [match[0] for match in SQUARE.finditer(text)]


def alphabet_of(texts: Iterable[str]) -> str:
    """Letters that look alike differ in rank, so one layout or game must keep to one alphabet."""
    letters = set(unicodedata.normalize("NFC", "".join(texts)).upper())
    if letters.isdisjoint(_WITH_SHORT_I):
        return ascii_uppercase
    if not letters.isdisjoint(ascii_uppercase):
        raise SettingError("Its squares mix Latin and Cyrillic letters, some of which look alike. Keep to one kind.")
    return _CYRILLIC if letters.isdisjoint(set(_WITH_SHORT_I) - set(_CYRILLIC)) else _WITH_SHORT_I


def whole_number(text: str, what: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,6}", folded(text)):
        raise SettingError(f"The {what.replace('_', ' ')} is {text[:40]!r}. Give a whole number.")
    return int(folded(text))


class Naming(NamedTuple):
    """One way of reading the names of squares.

    >>> Naming(Rules(), alphabet=_CYRILLIC).named("д-7"), Naming(Rules(), count_from=0).named("A0")
    ((4, 6), (0, 0))
    """

    rules: Rules
    count_from: int = 1
    x: str = "column"
    letters: str = "rows"
    alphabet: str = ascii_uppercase

    def named(self, text: str) -> Square:
        match = SQUARE.fullmatch(unicodedata.normalize("NFC", text).upper())
        sides = (self.rules.rows, self.rules.columns)
        lettered, numbered = sides if self.letters == "rows" else sides[::-1]
        first = self.count_from
        span = f"from {self.alphabet[0]}{first} to {self.alphabet[lettered - 1]}{first + numbered - 1}"
        if not match or match[1] not in self.alphabet:
            encoding = "" if text.isascii() else " If that is not what was typed, save the file as UTF-8."
            raise SettingError(f"{text[:40]!r} is not a square. Give a letter and a number, {span}.{encoding}")
        letter, number = self.alphabet.index(match[1]), int(match[2]) - first
        if letter >= lettered or not 0 <= number < numbered:
            hint = " If the first is 0, add placement.count_from=0." if number == -1 else ""
            raise SettingError(f"{text} is off the board, which runs {span}.{hint}")
        return (letter, number) if self.letters == "rows" else (number, letter)

    def square(self, field: Callable[[str], str], roles: Sequence[str]) -> Square:
        """Reads a square from one column of names, or from two of numbers."""
        if len(roles) == 1:
            return self.named(field(roles[0]))
        down, across = reversed(roles) if roles[1].endswith("x") and self.x == "row" else roles
        return self._index(down, field(down), self.rules.rows), self._index(across, field(across), self.rules.columns)

    def _index(self, role: str, text: str, size: int) -> int:
        if len(text) == 1 and text.upper() in self.alphabet:
            index, span = self.alphabet.index(text.upper()), f"{self.alphabet[0]} to {self.alphabet[size - 1]}"
        else:
            index = whole_number(text, role) - self.count_from
            span = f"{self.count_from} to {self.count_from + size - 1}"
        if not 0 <= index < size:
            raise SettingError(f"{role.replace('_', ' ')} {text} is off the board, where it runs from {span}.")
        return index


Read = TypeVar("Read")


def in_the_one_way(
    read: Callable[[Naming], list[Read | SettingError]], texts: set[str], rules: Rules, keys: LayoutReading, has_x: bool
) -> list[Read | SettingError]:
    """Reads the layouts or games whose squares have these texts. Where two readings are as good, it asks for a key.

    By convention A1 is the first square, and a column that is headed x counts across. Bare numbers have no convention.
    """
    has_zero = any(re.search(r"(?<![\d.,])0(?!\d)", text) for text in texts)
    has_letters = any(re.search(r"[^\W\d_]", text) for text in texts)
    possible = [0, 1] if has_zero else [1] if has_letters else [1, 0]
    firsts = possible if keys.count_from is None else [keys.count_from]
    xs = [keys.x] if keys.x else ["column"] if has_x or has_letters else ["column", "row"]
    readings = {(first, x): read(Naming(rules, first, x, keys.letters or "rows")) for first, x in product(firsts, xs)}
    sound = {way: _sound_ones(found) for way, found in readings.items()}
    best, *rivals = (key for key in sound if not any(sound[key] < other for other in sound.values()))
    if not sound[best] or all(readings[key] == readings[best] for key in rivals):
        return readings[best]
    doubts = []
    if any(first != best[0] for first, _ in rivals):
        doubts.append("Its numbers may count from 0 or from 1. Add placement.count_from=0 or placement.count_from=1.")
    if any(x != best[1] for _, x in rivals):
        doubts.append("Its first number may be the column or the row. Add placement.x=column or placement.x=row.")
    in_doubt = set().union(*sound.values())
    return [SettingError(" ".join(doubts)) if at in in_doubt else each for at, each in enumerate(readings[best])]


def _sound_ones(results: Sequence[object]) -> set[int]:
    return {at for at, each in enumerate(results) if not isinstance(each, SettingError)}
