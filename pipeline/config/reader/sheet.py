"""A sheet of cells, whatever kind of file it came from. Each reader of blocks takes its own cells off it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from string import ascii_uppercase

from sim.errors import SettingError

Place = tuple[int, int]
"""A row and a column of a sheet, each counted from zero."""
_TITLE_ROWS = 3


class _Taken(str):
    """An empty text that shows where a block has been."""


_TAKEN = _Taken()


@dataclass
class Sheet:
    rows: list[list[str]]
    lines: Sequence[int | str] = ()
    """For each row, its line in a text file or its keys in JSON. A workbook has none."""
    name: str | None = None
    """In a workbook."""
    spaced: set[int] = field(default_factory=set)
    """The rows whose cells were parted by spaces, so that an empty one would have been lost."""
    fills: dict[Place, str] = field(default_factory=dict)
    ruled: set[Place] = field(default_factory=set)
    """The cells that have a border."""
    is_hidden: bool = False

    @property
    def is_text(self) -> bool:
        return self.name is None

    def cells(self, row: int, left: int, right: int) -> list[str]:
        found = self.rows[row][left:right] if 0 <= row < len(self.rows) else []
        return found + [""] * (right - left - len(found))

    def filled(self) -> Iterator[tuple[Place, str]]:
        for row, cells in enumerate(self.rows):
            if any(cells):
                yield from (((row, column), text) for column, text in enumerate(cells) if text)

    def take(self, row: int, left: int, right: int) -> None:
        if row < len(self.rows):
            cells = self.rows[row]
            cells[left:right] = [_TAKEN] * len(cells[left:right])
        for column in range(left, right) if self.fills or self.ruled else ():
            self.fills.pop((row, column), None)
            self.ruled.discard((row, column))

    def is_taken(self, row: int, left: int = 0, right: int | None = None) -> bool:
        return 0 <= row < len(self.rows) and any(cell is _TAKEN for cell in self.rows[row][left:right])

    def title_over(self, top: int, left: int, right: int) -> str:
        """The nearest text that is left over at a block's top or above it, unless another block is in between."""
        for row in range(top, top - _TITLE_ROWS - 1, -1):
            cells = self.cells(row, max(left - 1, 0), right)
            if any(cells) and (sum(map(bool, cells)) < 4 or max(map(len, cells)) > 2):  # Not a row of marks.
                words = self.rows[row] if row in self.spaced else cells
                return re.sub(r"(?i)^(#+|name\s*:)\s*|\s*:$", "", " ".join(filter(None, words)))
            if row < top and self.is_taken(row, left, right):
                break
        return ""

    def where(self, row: int, column: int = 0) -> str:
        if not self.is_text:
            return f"at {address((row, column))}"
        return f"line {self.lines[row]}" if isinstance(self.lines[row], int) else f"at {self.lines[row]}"

    def place(self, row: int, column: int = 0) -> str:
        return self.where(row, column) if self.is_text else f"sheet '{self.name}', {self.where(row, column)}"


def address(place: Place) -> str:
    """
    >>> address((2, 27)), place_of("ab3")
    ('AB3', (2, 27))
    """
    letters, number = "", place[1] + 1
    while number:
        number, letter = divmod(number - 1, 26)
        letters = ascii_uppercase[letter] + letters
    return f"{letters}{place[0] + 1}"


def place_of(corner: str) -> Place:
    if not (match := re.fullmatch(r"([A-Z]{1,2})([1-9][0-9]{0,5})", corner.upper())):
        raise SettingError(f"The corner is '{corner}'. Give a cell as a spreadsheet names it, such as B3.")
    column = 0
    for letter in match[1]:
        column = 26 * column + ascii_uppercase.index(letter) + 1
    return int(match[2]) - 1, column - 1


def is_remark(cells: Sequence[str]) -> bool:
    """Whether a row starts with #, other than as `#1` and `#REF!` do, or is the fence of a block of code."""
    return bool(cells) and re.match(r"#(?!\d|[A-Z/0]+[!?A]$)|```", cells[0]) is not None


@lru_cache(maxsize=4096)
def tidy(text: str) -> str:
    return text.strip().strip("\ufeff\u200b\x1a")


@lru_cache(maxsize=4096)
def folded(text: str) -> str:
    """One spelling of a mark or a number. pandas writes 1 as 1.0 in a column with gaps, and NumPy as 1.0e+00.

    >>> folded("X"), folded("3.0"), folded("3,00"), folded("3.5"), folded("3.000e+00")
    ('x', '3', '3', '3.5', '3')
    """
    return re.sub(r"^(-?\d+)([.,]00?|([.,]0+)?e\+?00?)$", r"\1", unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """The same, with letters and digits alone."""
    return re.sub(r"[\W_]", "", folded(text))
