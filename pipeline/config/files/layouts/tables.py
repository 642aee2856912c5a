"""Reads the layouts in a table, which has a row for each ship or for each of its squares."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pipeline.config.files.layouts.columns import OWNER, Columns, any_columns, usual_columns
from pipeline.config.files.layouts.fleets import ShipFault
from pipeline.config.files.layouts.positions import SURPLUS, Positions, Row
from pipeline.config.files.layouts.sheets import Entry, Sheet, folded, plain
from sim.errors import SettingError
from sim.rules import Rules
from sim.settling import LayoutReading

Recogniser = Callable[[Sequence[str]], Columns | None]
RECOGNISERS: Sequence[Recogniser] = (usual_columns, any_columns)
_ENDS_ON_A_LATER_LINE = re.compile(r"\n.*\b[A-Za-z]\W?\d+[\"' ]*[,;\t|][\"' ]*[A-Za-z]\W?\d+\b")
_ROW_ON_A_LATER_LINE = re.compile(r"\n.*(\d[\"' ]*[,;\t|]|[,;\t|][\"' ]*\w?\d)")


class _Group(NamedTuple):
    name: str
    rows: list[Row]


def read_table(sheet: Sheet, rules: Rules, reading: LayoutReading) -> list[Entry]:
    """Nothing if the sheet has no header."""
    found = ((at, columns) for each in RECOGNISERS for at, row in enumerate(sheet.rows) if (columns := each(row)))
    if not (header := next(found, None)):
        return []
    first, columns = header
    if columns.twice:
        fault = f"The header needs exactly one column called {columns.twice}. Put tables one under another."
        return [Entry("", sheet.where(first), fault=fault)]
    try:
        groups, faults = _groups(sheet, first, columns)
    except ShipFault as error:
        return [Entry("", sheet.where(error.row), fault=str(error))]
    if not groups and not faults:
        fault = "It has a header but no layouts. Add a row for each ship, such as 1,Carrier,A1,A5."
        return [Entry("", sheet.where(first), fault=fault)]

    def read(reading: LayoutReading) -> list[Entry]:
        return [_entry(sheet, Positions(columns, rules, reading), group) for group in groups]

    entries = _counted_either_way(read, groups, columns, rules, reading)
    if "x" in columns.start and reading.x is None:
        swapped = _counted_either_way(read, groups, columns, rules, reading._replace(x="row"))
        entries = list(map(_beside_swapped, entries, swapped))
    return [*faults, *entries]


def _rows(sheet: Sheet, first: int, columns: Columns) -> Iterator[tuple[str, Row]]:
    """Each row below the header, with the title of its table. A header that comes again starts another table."""

    def fields_of(row: int) -> dict[str, str]:
        return {role: sheet.text(row, at) for role, at in columns.at.items()}

    def is_header(row: int) -> bool:
        return [plain(field) for field in fields_of(row).values()] == header

    header = [plain(field) for field in fields_of(first).values()]
    filled = [row for row in range(len(sheet.rows)) if any(sheet.rows[row])]
    hidden_row = _ENDS_ON_A_LATER_LINE if usual_columns(sheet.rows[first]) else _ROW_ON_A_LATER_LINE
    width = len(sheet.rows[first])
    is_open_ended = not sheet.is_text or usual_columns(sheet.rows[first])
    last_role = None if is_open_ended else next((role for role, at in columns.at.items() if at == width - 1), None)
    title, tables = "", 0
    for row, following in zip(filled, [*filled[1:], -1], strict=True):
        texts, fields = [field for field in sheet.rows[row] if field], fields_of(row)
        if row > first and sheet.is_text and (swallowed := next(filter(hidden_row.search, texts), None)):
            start = swallowed.partition("\n")[0]
            raise ShipFault(row, f"The quote before {start!r} is not closed, and hides the rows below. Close it.")
        if len(texts) == 1 and is_header(following):
            title = f"{texts[0]}\n"
        elif row >= first and is_header(row):
            tables += 1
            title = f"{title}{tables}" if title.endswith("\n") else f"\n{tables}"
        elif row > first and any(fields.values()):
            is_remark = sum(map(bool, fields.values())) <= 1 and sheet.rows[row][0].startswith(("#", "```"))
            if last_role and (surplus := " ".join(sheet.rows[row][width:]).strip()):
                fields |= {"cells": f"{fields['cells']} {surplus}"} if last_role == "cells" else {SURPLUS: surplus}
            if not is_remark:
                yield title, (row, fields)


def _groups(sheet: Sheet, first: int, columns: Columns) -> tuple[list[_Group], list[Entry]]:
    """The rows of each layout, and a fault for each that belongs to none."""
    rows = list(_rows(sheet, first, columns))
    groups: dict[str, _Group] = {}
    if "layout" not in columns.at:
        for table, numbered in rows:
            groups.setdefault(table, _Group(table.rpartition("\n")[0], [])).rows.append(numbered)
        return list(groups.values()), []
    names = [name for _, (_, fields) in rows if (name := fields["layout"])]
    is_named_once = len(set(names)) == len(names)  # As merged cells leave it.
    name, faults = "", []
    for _, (row, fields) in rows:
        if name := fields["layout"] or name * is_named_once:
            key = unicodedata.normalize("NFKC", name).casefold()
            groups.setdefault(key, _Group(name, [])).rows.append((row, fields))
        else:
            faults.append(Entry("", sheet.where(row), fault="The layout has no name. Repeat it on each ship's row."))
    return list(groups.values()), faults


def _entry(sheet: Sheet, positions: Positions, group: _Group) -> Entry:
    first = group.rows[0][0]
    try:
        layout = positions.layout(group.name or "1", group.rows)
        return Entry(group.name, sheet.where(first), layout, owner=_owner(group))
    except SettingError as error:
        return Entry(group.name, sheet.where(error.row if isinstance(error, ShipFault) else first), fault=str(error))


def _owner(group: _Group) -> str | None:
    """In one spelling. It may stand on any of the layout's rows."""
    if OWNER not in group.rows[0][1]:
        return None
    owners = {" ".join(folded(fields[OWNER]).split()) for _, fields in group.rows} - {""}
    if len(owners) > 1:
        raise SettingError(f"It has {len(owners)} owners. Give the same one on each of its rows.")
    return owners.pop() if owners else ""


def _counted_either_way(
    read: Callable[[LayoutReading], list[Entry]],
    groups: Sequence[_Group],
    columns: Columns,
    rules: Rules,
    reading: LayoutReading,
) -> list[Entry]:
    """Rows and columns count from 0 or from 1, whichever the table's own numbers demand."""
    roles = [role for pair in (columns.start, columns.end) if len(pair) == 2 for role in pair]
    numbers = {role: {folded(fields[role]) for group in groups for _, fields in group.rows} for role in roles}
    if reading.count_from is not None or not roles:
        return read(reading)
    has_zero = any("0" in each for each in numbers.values())
    if any(all(map(str.isalpha, each)) for each in numbers.values()) and not has_zero:
        return read(reading._replace(count_from=1))
    has_last = _has_last(numbers, rules, reading)
    from_zero, from_one = (read(reading._replace(count_from=first)) for first in (0, 1))
    if has_zero != has_last:
        return from_zero if has_zero else from_one
    if not has_zero and all(entry.layout for entry in from_one) and not all(entry.layout for entry in from_zero):
        doubt = "Its numbers are taken to count from 1, since from 0 a ship would leave the board. "
        return [entry._replace(doubt=f"{doubt}placement.count_from=1 confirms that.") for entry in from_one]
    fault = "Its rows and columns may count from 0 or from 1. Add placement.count_from=0 or placement.count_from=1."
    return [
        one._replace(layout=(), fault=fault) if zero.layout or one.layout else one
        for zero, one in zip(from_zero, from_one, strict=True)
    ]


def _has_last(numbers: Mapping[str, set[str]], rules: Rules, reading: LayoutReading) -> bool:
    """Whether a row or a column has the number that only counting from 1 reaches."""
    down = ("row", "x" if reading.x == "row" else "y")
    return any(str(rules.rows if role.endswith(down) else rules.columns) in numbers[role] for role in numbers)


def _beside_swapped(entry: Entry, swapped: Entry) -> Entry:
    if not swapped.layout or swapped.layout == entry.layout:
        return entry
    if entry.fault:
        return entry._replace(fault=f"{entry.fault} If x is the row, add placement.x=row.")
    doubt = "Its x is taken for the column, as under placement.x=column. If it is the row, add placement.x=row."
    return entry._replace(doubt=f"{entry.doubt} {doubt}".strip())
