"""Finds a pattern in the rows of a file, among its titles, headings and padding.

>>> table = [["My pattern"], ["", "1", "2", "3"], ["A", "", "", "1.0"], ["B", "", "", ""]]
>>> print(drawn_grid(table, Rules(rows=2, columns=3, fleet=(2,)))[0])
. . 1
. . .
"""

import re
from decimal import Decimal
from string import ascii_uppercase

from sim.errors import SettingError
from sim.rules import Rules
from sim.strategies.pattern_settings import NO_GROUP, parse_groups

_Table = list[list[str]]
_MOST_DIGITS = 100


def drawn_grid(table: _Table, rules: Rules) -> tuple[str, list[str]]:
    """The grid as text, and a sentence for each choice between two possible readings."""
    rows = [row for row in table if row and not row[0].startswith(("#", "```")) and (row != [""] or rules.columns == 1)]
    if not rows:
        raise SettingError(f"It is empty. Draw {rules.rows} rows of {rules.columns} cells in it.")
    with_titles, rows = len(rows), _without_titles([_cells(row, rules) for row in rows], rules)
    doubts: list[str] = []
    if with_titles > len(rows) == rules.rows and not any(rows[0]):
        doubts.append("The empty row under the title is read as row A. If it is a gap, add the board's missing row.")
    has_corner = any(row[:1] == [""] and _counts(row[1:], rules.columns) for row in rows[:1])
    rows = _without_padding(_without_heading(rows, rules, doubts), rules, doubts)
    rows = _without_row_labels(rows, rules, doubts, has_corner=has_corner)
    rows = [row if any(row[rules.columns :]) else row[: rules.columns] for row in rows]
    for field in (field for row in rows for field in row if len(field.split()) > 1 or len(field) > _MOST_DIGITS):
        raise SettingError(
            f"The pattern has {field[:20]!r} in one cell. Give a group number, or '{NO_GROUP}' for none."
        )
    grid = "\n".join(" ".join(field or NO_GROUP for field in row) for row in rows)
    parse_groups(rules, grid)
    return grid, doubts


def _cells(row: list[str], rules: Rules) -> list[str]:
    if len(row) == 1 < rules.columns and re.fullmatch(rf"[\d.]{{{rules.columns}}}", row[0]):
        return list(row[0])  # Drawn with no spaces.
    return list(map(_whole, row))


def _whole(field: str) -> str:
    """pandas writes 1 as 1.0 in a column with gaps, and NumPy as 1.0e+00. `1.000` may be a thousand, so it stays."""
    if not re.fullmatch(r"\d+[.,]00?|\d+([.,]\d+)?[eE]\+?0?\d", field):
        return field
    number = Decimal(field.replace(",", "."))
    return f"{number.to_integral_value():f}" if number == number.to_integral_value() else field


def _is_cell(field: str) -> bool:
    return field.isdecimal() or field == NO_GROUP


def _without_titles(rows: _Table, rules: Rules) -> _Table:
    """A title opens with a word. So may a row with a slip in it, which must stay, to be refused."""
    has_empty_rows = not all(map(any, rows))
    start = 0
    for number, row in enumerate(rows, 1):
        filled = [field for field in row if field]
        if not filled:
            continue
        cells = sum(map(_is_cell, filled))
        is_wordy = cells == 0 or (len(filled[0]) > 2 and (len(row) < rules.columns or not has_empty_rows))
        is_needed = len(row) >= rules.columns and len(rows) - number < rules.rows
        is_row_a = row[0].upper() == "A" and len(row) > 1 and cells == len(filled) - 1
        if _is_cell(filled[0]) or not is_wordy or is_needed or is_row_a:
            break
        start = number
    return rows[start:]


def _counts(labels: list[str], count: int) -> bool:
    """Whether these are 1, 2, 3, or 0, 1, 2 as pandas numbers them."""
    return any(labels == [str(first + index) for index in range(count)] for first in (0, 1))


def _without_heading(rows: _Table, rules: Rules, doubts: list[str]) -> _Table:
    first = next((number for number, row in enumerate(rows) if any(row)), 0)
    if not rows or not _counts([field for field in rows[first] if field], rules.columns):
        return rows
    below, shown = rows[first + 1 :], " ".join(filter(None, rows[first]))
    if len(below) < rules.rows:
        if rules.columns > 2 and first == 0:
            doubts.append(f"'{shown}' is read as row A. If it is a heading, add the board's missing row.")
        return rows
    if rows[first][0] and sum(map(any, below)) == rules.rows - 1:
        doubts.append(
            f"'{shown}' is read as a heading. If it is row A, remove the empty rows that are not the board's."
        )
    return below


def _without_padding(rows: _Table, rules: Rules, doubts: list[str]) -> _Table:
    """A row of empty cells belongs to the board, unless the board is whole without it."""
    filled = [number for number, row in enumerate(rows) if any(row)]
    if len(rows) <= rules.rows or not filled or len(filled) > rules.rows:
        return rows
    span = filled[-1] - filled[0] + 1
    if len(filled) == rules.rows:
        if span > rules.rows:
            doubts.append("The empty rows inside the pattern are left out, since the board is whole without them.")
        return [rows[number] for number in filled]
    if span == rules.rows or (span < rules.rows and filled[0] == 0):
        return rows[filled[0] :][: rules.rows]
    raise SettingError(
        f"The pattern has {len(rows)} rows for a board of {rules.rows}, and it is unclear which of the empty ones are "
        f"the board's. Remove the others, or write '{NO_GROUP}' in the board's empty cells."
    )


def _without_row_labels(rows: _Table, rules: Rules, doubts: list[str], *, has_corner: bool) -> _Table:
    """`has_corner` says that a heading left the first column free."""
    labels = [row[0].upper() for row in rows]
    if not all(len(row) > rules.columns for row in rows):
        return rows
    may_be_margin = not any(labels) or _counts(labels, rules.rows)
    if labels == list(ascii_uppercase[: rules.rows]) or (has_corner and may_be_margin):
        return [row[1:] for row in rows]
    if may_be_margin and not any(any(row[rules.columns :]) for row in rows):
        doubts.append("The first column is read as column 1. If it is a margin or numbers the rows, remove it.")
    return rows
