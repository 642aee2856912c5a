"""Takes the tables off a sheet, be they one under another or side by side, with a header or without."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from pipeline.config.reader.columns import ANSWERS, Header, form_of, headers_in
from pipeline.config.reader.sheet import Sheet, folded, is_remark
from pipeline.config.reader.ships import is_ship_name
from pipeline.config.reader.squares import squares_in


class Row(NamedTuple):
    number: int
    """On the sheet."""
    roles: tuple[str, ...]
    values: tuple[str, ...]

    def get(self, role: str) -> str:
        return self.values[self.roles.index(role)] if role in self.roles else ""

    @property
    def square_texts(self) -> list[str]:
        form = form_of(self.roles)
        return list(map(self.get, form.start + form.end))


class Group(NamedTuple):
    """The rows of one layout, or of one player's game."""

    name: str
    owner: str
    rows: list[Row]


@dataclass
class Table:
    top: int
    header: Header
    rows: list[Row] = field(default_factory=list)

    @property
    def is_named(self) -> bool:
        """Whether its rows say whose they are, or of which layout or game."""
        return bool(self.rows) and not {"layout", "owner"}.isdisjoint(self.rows[0].roles)

    def title(self, sheet: Sheet) -> str:
        return sheet.title_over(self.top, self.header.left, self.header.right)

    def groups(self) -> list[Group]:
        """A name that stands on few rows, as merged cells leave it, also holds for the rows under it."""
        role = "layout" if "layout" in self.rows[0].roles else "owner"
        is_merged = 2 * sum(bool(row.get(role)) for row in self.rows) <= len(self.rows)
        groups: dict[tuple[str, str], Group] = {}
        name = owner = ""
        for row in self.rows:
            earlier, name = name, row.get("layout") or (name if is_merged else "")
            owner = row.get("owner") or (owner if name == earlier and (name or is_merged) else "")
            groups.setdefault((folded(name), folded(owner)), Group(name, owner, [])).rows.append(row)
        return list(groups.values())


def take_tables(sheet: Sheet, by_content: Callable[[list[str]], dict[str, str]]) -> list[Table]:
    """`by_content` gives the roles of cells that lie under no header, or nothing if they are just text."""
    tables: list[Table] = []
    current: dict[Header, Table] = {}

    def add(header: Header, row: Row) -> None:
        table = current.get(header)
        if not table or (table.rows and not table.is_named and _has_text_between(sheet, table, row.number)):
            tables.append(table := Table(row.number, header))
        table.rows.append(row)
        current[header] = table

    for number, cells in enumerate(sheet.rows):
        if not any(cells):
            continue
        rows = [(header, _row_under(sheet, table, number)) for header, table in current.items() if header.columns]
        if headers := headers_in(cells, is_spaced=number in sheet.spaced):
            rows = [(old, row) for old, row in rows if not any(map(old.overlaps, headers))]
            going_on = {old: table for old, table in current.items() if old in headers and table.is_named}
            current = {old: table for old, table in current.items() if not any(map(old.overlaps, headers))}
            for header in headers:
                is_same_table = header in going_on and not _has_text_between(sheet, going_on[header], number)
                current[header] = going_on[header] if is_same_table else Table(number, header)
                tables += [] if is_same_table else [current[header]]
                sheet.take(number, header.left, header.right)
        for header, row in rows:
            if row:
                add(header, row)
                sheet.take(number, header.left, header.right + len(_surplus(sheet, header, number)))
        for left, run in _runs(cells) if any(cells) else ():
            if not is_remark(run) and (fields := by_content(run)):
                above = (old for old in current if old.is_of_shots)
                add(next(above, Header(left, left + 1)), Row(number, tuple(fields), tuple(fields.values())))
                sheet.take(number, left, left + len(run))
    # Words such as "ship" and "squares" also head notes, in which no row has a square.
    return [table for table in tables if table.rows or form_of(table.header.roles).start != ("squares",)]


def _has_text_between(sheet: Sheet, table: Table, number: int) -> bool:
    rows = (sheet.cells(at, table.header.left, table.header.right) for at in range(table.rows[-1].number + 1, number))
    return any(any(cells) and not is_remark(cells) for cells in rows)


def _runs(cells: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each run of filled cells, with its first column."""
    for is_filled, group in groupby(enumerate(list(cells)), lambda each: bool(each[1])):
        if is_filled and (run := list(group)):
            yield run[0][0], [text for _, text in run]


def _surplus(sheet: Sheet, header: Header, number: int) -> list[str]:
    """The cells that follow a row with no gap, unless they are a note."""
    cells = sheet.rows[number][header.right :]
    if not header.is_last or not cells or (len(cells[0]) > 3 and number not in sheet.spaced):
        return []
    return cells[: cells.index("")] if "" in cells else cells


def _row_under(sheet: Sheet, table: Table, number: int) -> Row | None:
    """The row, if it says where something is or has tried to."""
    header, cells = table.header, sheet.cells(number, 0, table.header.right)
    surplus = _surplus(sheet, header, number)
    row = Row(number, header.roles, (*(cells[at] for _, at in header.columns), " ".join(surplus)))
    if sum(map(bool, row.values)) < (1 if header.player else 2) or is_remark(cells[header.left :]):
        return None
    start = form_of(row.roles).start
    needs_header = table.is_named or header.is_of_shots or len(start) == 2
    if table.rows and not needs_header and _has_text_between(sheet, table, number):
        return None  # Under a new title, what the cells hold says more than the old header does.
    if len(start) == 1 and squares_in(row.get(start[0])):
        return row
    if len(start) == 2 and len(surplus) < 2 and all(re.fullmatch(r"-?\d+|\w", folded(row.get(at))) for at in start):
        return row
    if not (table.is_named or number == (table.rows[-1].number if table.rows else table.top) + 1):
        return None
    if header.is_of_shots:
        return row if number not in sheet.spaced and any(map(row.get, start + ANSWERS)) else None
    has_tried = any(squares_in(value) or is_ship_name(value) for value in row.values)
    has_tried = has_tried or (len(start) == 2 and any(map(str.isdecimal, map(row.get, start))))
    return row if has_tried and len(surplus) < 3 and (table.rows or start != ("squares",)) else None
