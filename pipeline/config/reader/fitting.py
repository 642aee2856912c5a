"""Where a board lies of which only the ships can be seen. It must fit in one place only, or be told its corner."""

from collections.abc import Sequence

from pipeline.config.reader.sheet import Place, Sheet, address
from sim.errors import SettingError
from sim.rules import Rules


def only_place(
    sheet: Sheet, band: list[int], marks: Sequence[Place], rules: Rules, corner: Place | None, headed_from: int | None
) -> tuple[Sequence[int], int]:
    """Its rows among those of the band, and its first column. `headed_from` is where its heading starts, if any."""
    used, columns = sorted({row for row, _ in marks}), [column for _, column in marks]
    if sheet.spaced.issuperset(used):
        raise SettingError(f"It is no board of {rules.size} squares. With spaces between squares, write . for water.")
    lines, width = band, max(columns) + rules.columns  # A workbook goes on beyond its last filled cell.
    if sheet.is_text:
        lines, width = [row for row in band if sheet.rows[row]], max(len(sheet.rows[row]) for row in band)
        lines = lines if len(lines) >= rules.rows else band
    first, last = lines.index(used[0]), lines.index(used[-1])
    tops = _starts(first, last, rules.rows, len(lines))
    lefts = _starts(min(columns), max(columns), rules.columns, max(width, rules.columns))
    if headed_from is not None:
        first, tops, lefts = 0, [top for top in tops if top == 0], [headed_from]
    # An empty row among the ships may be a gap, if a text file has a row to spare.
    may_have_gap = sheet.is_text and len(lines) > rules.rows and last - first >= len(used)
    places = [(lines[top], left) for top in tops for left in lefts]
    if corner and (len(places) > 1 or may_have_gap or headed_from is None):
        places = [corner] if corner in places else []
    elif len(places) > 1 or (places and may_have_gap):
        raise SettingError(
            "It is unclear where the board starts. Label its rows and columns, or give the spreadsheet's cell that is "
            f"its top left square, such as placement.corner={address(places[0])}."
        )
    if not places:
        raise SettingError(
            f"Its marks, from {address((used[0], min(columns)))} to {address((used[-1], max(columns)))} of the sheet, "
            f"make no {rules.size} board{' at that corner' if corner else ''}. Draw every row, and clear stray marks."
        )
    return lines[lines.index(places[0][0]) :][: rules.rows], places[0][1]


def _starts(first: int, last: int, size: int, room: int) -> list[int]:
    """Where a span of this size can start, to hold both ends and stay within the room."""
    return list(range(max(last - size + 1, 0), min(first, room - size) + 1))
