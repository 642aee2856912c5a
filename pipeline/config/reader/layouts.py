"""The layouts on one sheet. Whatever could be a ship is either in a layout or in a fault."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from pipeline.config.reader.boards import Board, take_boards
from pipeline.config.reader.columns import form_of, role_of
from pipeline.config.reader.drawings import drawn_layout
from pipeline.config.reader.sheet import Sheet
from pipeline.config.reader.ship_rows import layout_of, ship_by_content
from pipeline.config.reader.ships import RowFault
from pipeline.config.reader.squares import Naming, in_the_one_way
from pipeline.config.reader.tables import Group, Table, take_tables
from sim.errors import SettingError
from sim.rules import Rules, layout_text
from sim.settling import LayoutReading


class Entry(NamedTuple):
    """One layout, or why there is none."""

    top: int
    """Its first row on the sheet."""
    where: str
    name: str = ""
    ships: str = ""
    fault: str = ""
    owner: str | None = None
    """Who drew it, if its table says. It is empty where that is nobody."""


def layouts_on(sheet: Sheet, rules: Rules, keys: LayoutReading) -> list[Entry]:
    lines = list(_take_lines(sheet, rules))
    tables = [table for table in take_tables(sheet, ship_by_content) if not table.header.is_of_shots]
    boards = [*lines, *(("", board) for board in take_boards(sheet, rules, keys.corner))]
    drawn, listed = [_from_board(sheet, name, board, rules, keys) for name, board in boards], []
    for table in tables:
        entries = _from_table(sheet, table, rules, keys, is_alone=len(tables) == 1)
        beside = [at for at, each in enumerate(drawn) if -1 <= table.top - each.top <= rules.rows]
        beside = [0] if len(tables) == len(drawn) == 1 else beside
        if len(entries) == 1 and beside and entries[0].name in ("", drawn[beside[0]].name):
            drawn[beside[0]] = _checked(drawn[beside[0]], entries[0])
        else:
            listed += entries
    return sorted(drawn + listed, key=lambda entry: entry.top)


def _checked(drawing: Entry, table: Entry) -> Entry:
    """A table beside a drawing, with no name of its own, lists the same ships."""
    fault = drawing.fault or (table.fault and f"In its table, {table.where}: {table.fault}")
    if not fault and sorted(table.ships.split()) != sorted(drawing.ships.split()):
        fault = f"The drawing and the table ({table.where}) differ. Mend one, or write a name above each."
    return drawing._replace(fault=fault)


def _take_lines(sheet: Sheet, rules: Rules) -> Iterator[tuple[str, Board]]:
    """Boards that are each in one cell, with a character for every square. A cell beside each may name it."""
    shortest = min(rules.cells, max(rules.cells // 2, 4 * rules.columns, 30))
    named = [at for at, word in enumerate(next(filter(any, sheet.rows), [])) if role_of(word) in ("name", "owner")]
    for (row, column), text in [cell for cell in sheet.filled() if len(cell[1]) >= min(shortest, 8)]:
        has_few_signs = 1 < len(set(text.lower())) < len(rules.fleet) + 3
        if re.fullmatch(r"\d([.,]\d+)?[eE]\+?\d{2,3}", text):
            fault = f"A spreadsheet has rounded it to the number {text}. Type it again in a spreadsheet cell for text."
        elif has_few_signs and (len(text) == rules.cells or len(text) >= max(shortest, 30)):
            fault = "" if len(text) == rules.cells else f"It has {len(text)} characters, for {rules.cells} squares."
        else:
            continue
        cells = sheet.rows[row]
        before = list(takewhile(bool, cells[:column][::-1]))[::-1]
        names = [cells[at] for at in named if at < len(cells)] or before or cells[column + 1 : column + 2]
        name = " ".join(names if row in sheet.spaced else names[:1]).rstrip(":")
        sheet.take(row, column - len(before), column + 1)
        yield name, Board(row, column, dict(zip(rules.squares(), text.lower(), strict=False)), {}, fault)


def _from_board(sheet: Sheet, name: str, board: Board, rules: Rules, keys: LayoutReading) -> Entry:
    name = name or sheet.title_over(board.top, board.left, board.left + rules.columns)
    entry = Entry(board.top, sheet.where(board.top, board.left), name, fault=board.fault)
    if board.fault:
        return entry
    if board.has_letters_across and keys.letters == "rows":
        if rules.rows != rules.columns:
            return entry._replace(fault=f"placement.letters=rows can't turn a {rules.size} board. Leave the key out.")
        board = board.turned()
    try:
        return entry._replace(ships=layout_text(drawn_layout(board.texts, board.fills, rules, keys.split)))
    except SettingError as error:
        return entry._replace(fault=str(error))


def _from_table(sheet: Sheet, table: Table, rules: Rules, keys: LayoutReading, *, is_alone: bool) -> list[Entry]:
    title, header = table.title(sheet), table.header
    if not table.rows:
        fault = "It has a header but no layouts. Add a row for each ship, such as Carrier,A1,A5."
        return [Entry(table.top, sheet.where(table.top, header.left), title, fault=fault)]
    groups = table.groups() if table.is_named else _parted_at_gaps(table, rules)
    has_namesakes = len({group.name for group in groups}) < len(groups)

    def name_of(group: Group) -> str:
        own = [group.owner if has_namesakes or not group.name else "", group.name]
        return ": ".join(filter(None, [title if not (is_alone and table.is_named) else "", *own]))

    def read(group: Group, naming: Naming) -> str | SettingError:
        try:
            if table.is_named and not (group.name or group.owner):
                raise SettingError("The layout has no name. Repeat it on each ship's row.")
            return layout_text(layout_of(name_of(group) or "1", group.rows, naming, keys.split))
        except SettingError as error:
            return RowFault(getattr(error, "row", group.rows[0].number), error)  # A new one holds on to no frames.

    texts, entries = {text for row in table.rows for text in row.square_texts}, []
    found = in_the_one_way(lambda way: [read(each, way) for each in groups], texts, rules, keys, bool(header.columns))
    for group, result in zip(groups, found, strict=True):
        top, owner = group.rows[0].number, group.owner if "owner" in header.roles else None
        where = sheet.where(result.row if isinstance(result, RowFault) else top, header.left)
        ships, fault = (result, "") if isinstance(result, str) else ("", f"{result}{header.unknown_words}")
        entries.append(Entry(top, where, name_of(group), ships, fault, owner))
    return entries


def _parted_at_gaps(table: Table, rules: Rules) -> list[Group]:
    """After an empty row another layout starts, if the last one has a row for each ship."""
    groups = [Group("", "", [])]
    is_by_square = form_of(table.rows[0].roles).is_one_place and len("".join(table.rows[0].square_texts)) < 4
    for row in table.rows:
        rows = groups[-1].rows
        if len(rows) == len(rules.fleet) and row.number > rows[-1].number + 1 and not is_by_square:
            groups.append(Group("", "", []))
        groups[-1].rows.append(row)
    return groups
