"""Where a board starts that has no headings and no frame, so that only its ships can be seen."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from pipeline.config.files.layouts.sheets import Place, Sheet
from sim.errors import SettingError
from sim.rules import Rules


def read_corner(text: str) -> Place:
    """
    >>> read_corner("b3"), address((2, 27))
    ((2, 1), 'AB3')
    """
    if not (match := re.fullmatch(r"([A-Z]{1,2})([1-9][0-9]{0,5})", text.upper())):
        raise SettingError(f"placement.corner is '{text}'. Give a cell as a spreadsheet names it, such as B3.")
    column = 0
    for letter in match[1]:
        column = 26 * column + ascii_uppercase.index(letter) + 1
    return int(match[2]) - 1, column - 1


def address(place: Place) -> str:
    letters, number = "", place[1] + 1
    while number:
        number, letter = divmod(number - 1, 26)
        letters = ascii_uppercase[letter] + letters
    return f"{letters}{place[0] + 1}"


def anchored(
    sheet: Sheet, band: Sequence[int], places: Sequence[Place], rules: Rules, corner: Place | None
) -> tuple[Sequence[int], int, str]:
    """The board's rows among those of the band, its first column, and any doubt about them."""
    if not sheet.keeps_blanks:
        raise SettingError(f"It is no board of {rules.size} squares. With spaces between squares, write . for water.")
    used, columns = sorted({row for row, _ in places}), [column for _, column in places]
    if corner:
        rows = range(corner[0], corner[0] + rules.rows)
        if (
            used[0] not in rows
            or used[-1] not in rows
            or not corner[1] <= min(columns) <= max(columns) < corner[1] + rules.columns
        ):
            raise SettingError(
                f"It has marks outside the board that starts at {address(corner)}. See placement.corner."
            )
        return rows, corner[1], ""

    lines, width = _extent(sheet, band, rules)
    tops = _starts(lines.index(used[0]), lines.index(used[-1]), rules.rows, len(lines))
    lefts = _starts(min(columns), max(columns), rules.columns, max(width, rules.columns))
    if len(lines) >= rules.rows and not (tops and lefts):
        raise SettingError(
            f"Its marks, from {address((used[0], min(columns)))} to {address((used[-1], max(columns)))} of the "
            f"sheet, don't fit on one {rules.size} board. Clear the stray ones, or give each board headings."
        )
    rows_from = lines[tops[0] :] if tops else lines
    start = address((rows_from[0], lefts[0] if lefts else 0))
    doubt = f"It has no headings, and is taken to start at the sheet's {start}. placement.corner={start} confirms that."
    if sheet.is_text:
        # An empty row among the ships may be a gap, if the file has a row to spare. One under a title surely is.
        spare = len(lines) - rules.rows - (band[0] > 0 and tops == range(1, 2))
        has_gap = lines.index(used[-1]) - lines.index(used[0]) >= len(used)
        is_clear = len(tops) == len(lefts) == 1 and not (spare > 0 and has_gap)
        is_sure = len(lines) == rules.rows and all(len(sheet.rows[row]) == rules.columns for row in lines)
    else:
        is_clear = len(tops) == len(lefts) == 1 or (rows_from[0], lefts[0]) == (0, 0)
        is_sure = (len(used), len(set(columns))) == (rules.rows, rules.columns)
    if not is_clear:
        raise SettingError(
            "It has no headings, so it is unclear where the board starts. Add headings, or give the spreadsheet's "
            f"cell that is the board's top left square, such as placement.corner={start}."
        )
    return rows_from[: rules.rows], lefts[0], "" if is_sure else doubt


def _extent(sheet: Sheet, band: Sequence[int], rules: Rules) -> tuple[list[int], int]:
    """The rows that may be the board's, and the number of columns. A workbook has as many as are needed."""
    if not sheet.is_text:
        is_last = band[-1] >= len(sheet.rows) - 1
        return list(range(band[0], band[-1] + 1 + rules.rows * is_last)), 1 << 20
    with_fields = [row for row in band if len(sheet.rows[row]) > 1 or any(sheet.rows[row])]
    return with_fields if len(with_fields) >= rules.rows else list(band), max(len(sheet.rows[row]) for row in band)


def _starts(first: int, last: int, size: int, room: int) -> range:
    """Where a span of this size can start, to hold both ends and stay within the room."""
    return range(max(last - size + 1, 0), min(first, room - size) + 1)
