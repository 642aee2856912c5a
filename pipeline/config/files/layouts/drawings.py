"""Reads the layouts that are drawn on a sheet, as grids or each as one line of characters."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from pipeline.config.files.layouts.anchoring import address, read_corner
from pipeline.config.files.layouts.boards import Board, Boards
from pipeline.config.files.layouts.marks import drawn_layout
from pipeline.config.files.layouts.sheets import Entry, Sheet, folded
from sim.errors import SettingError
from sim.rules import Rules, Square, square_name
from sim.settling import LayoutReading

_LETTERS_ACROSS = (
    "Its letters run across the top. It is played as drawn, as under placement.letters=columns; "
    "placement.letters=rows turns it, so that its squares keep their names."
)


def read_drawings(sheet: Sheet, rules: Rules, reading: LayoutReading) -> list[Entry]:
    lined = {row for row, fields in enumerate(sheet.rows) if any(_is_line(field, rules) for field in fields)}
    rest = replace(sheet, rows=[[] if row in lined else fields for row, fields in enumerate(sheet.rows)])
    lines = [entry for row in sorted(lined) for entry in _lines(sheet, row, rules, reading)]
    return [*lines, *_grids(rest, rules, reading)]


def _lines(sheet: Sheet, row: int, rules: Rules, reading: LayoutReading) -> Iterator[Entry]:
    """Each has a character for every square, row by row. The other fields name it."""
    name = " ".join(field for field in sheet.rows[row] if field and not _is_line(field, rules)).rstrip(":")
    for line in (field for field in sheet.rows[row] if _is_line(field, rules)):
        try:
            if len(line) != rules.cells:
                raise SettingError(f"It has {len(line)} characters, but the board has {rules.cells} squares.")
            texts = dict(zip(rules.squares(), map(folded, line), strict=True))
            yield Entry(name, sheet.where(row), drawn_layout(texts, {}, rules, reading.split))
        except SettingError as error:
            yield Entry(name, sheet.where(row), fault=str(error))


def _is_line(field: str, rules: Rules) -> bool:
    """Whether it is meant as one, though it may be too short or too long."""
    is_long = len(field) >= max(rules.cells // 2, 4 * rules.columns, 30)
    if not (is_long or len(field) == rules.cells > 1) or field in (sign * len(field) for sign in "-=_*#"):
        return False
    return len(set(field.casefold())) <= len(rules.fleet) + 2 or (
        is_long and len(field) == rules.cells and " " not in field
    )


def _grids(sheet: Sheet, rules: Rules, reading: LayoutReading) -> Iterator[Entry]:
    boards = Boards(sheet, rules, None if reading.corner is None else read_corner(str(reading.corner)))
    for board in boards.found:
        name = boards.title(board)
        where = sheet.where(board.top) if sheet.is_text else f"at {address((board.top, board.left))}"
        try:
            texts, fills = _squares(boards, board, rules)
            if board.has_letters_across and reading.letters == "rows":
                texts, fills = _turned(texts, rules), _turned(fills, rules)
            layout = drawn_layout(texts, fills, rules, reading.split)
        except SettingError as error:
            yield Entry(name, where, fault=str(error))
        else:
            is_open = board.has_letters_across and reading.letters is None
            yield Entry(name, where, layout, doubt=f"{board.doubt} {_LETTERS_ACROSS * is_open}".strip())


def _squares(boards: Boards, board: Board, rules: Rules) -> tuple[dict[Square, str], dict[Square, str]]:
    """What is typed in each square, and the colours."""
    if board.fault:
        raise SettingError(board.fault)
    if inside := boards.spill(board):
        square = square_name((board.rows.index(inside[0]), inside[1] - board.left))
        raise SettingError(f"It runs over the edge of the {rules.size} board at {square}. Clear what is outside.")
    sheet = boards.sheet
    places = {(row, column): (board.rows[row], board.left + column) for row, column in rules.squares()}
    texts = {square: boards.texts.get(place, "") for square, place in places.items()}
    if not sheet.keeps_blanks and (gaps := [square for square, text in texts.items() if not text]):
        raise SettingError(f"Its row on {sheet.where(places[gaps[0]][0])} is short. Write . for each square of water.")
    return texts, {square: sheet.fills[place] for square, place in places.items() if place in sheet.fills}


def _turned(marks: Mapping[Square, str], rules: Rules) -> dict[Square, str]:
    if rules.rows != rules.columns:
        raise SettingError(f"placement.letters=rows can't turn a {rules.size} board. Leave the key out.")
    return {(column, row): mark for (row, column), mark in marks.items()}
