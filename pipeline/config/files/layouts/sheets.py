"""What the readers of layouts share: a sheet of fields, and what is found on it."""

import re
import unicodedata
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from sim.rules import Layout

Place = tuple[int, int]
"""A row and a column of a sheet, each counted from zero."""


@dataclass(frozen=True)
class Sheet:
    """A text file, or one sheet of a workbook."""

    rows: Sequence[Sequence[str]]
    lines: Sequence[int] = ()
    """In a text file, the line on which each row ends."""
    title: str | None = None
    """In a workbook."""
    fills: Mapping[Place, str] = field(default_factory=dict)
    ruled: Set[Place] = frozenset()
    """The fields that have a border."""
    keeps_blanks: bool = True
    """False if spaces part the fields, so that an empty one would be lost."""

    @property
    def is_text(self) -> bool:
        return self.title is None

    def text(self, row: int, column: int) -> str:
        return self.rows[row][column] if 0 <= row < len(self.rows) and 0 <= column < len(self.rows[row]) else ""

    def where(self, row: int) -> str:
        return f"line {self.lines[row]}" if self.is_text else f"row {row + 1}"


class Entry(NamedTuple):
    """One person's layout, or why there is none."""

    name: str
    where: str
    layout: Layout = ()
    fault: str = ""
    doubt: str = ""
    """What was taken for granted, and the key that settles it."""
    owner: str | None = None
    """Who drew it, if its table has a column for that. It is empty where that is nobody, or is not known."""


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).casefold()


@lru_cache(maxsize=4096)
def folded(text: str) -> str:
    """One spelling of a mark or a number. pandas writes 1 as 1.0 in a column with gaps.

    >>> folded("X"), folded("3.0"), folded("3,00"), folded("3.5")
    ('x', '3', '3', '3.5')
    """
    return re.sub(r"^(-?\d+)[.,]00?$", r"\1", unicodedata.normalize("NFKC", text).casefold())
