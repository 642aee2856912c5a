"""The pattern in a file. Its numbers can look like headings, so each place where a board fits is tried."""

from collections.abc import Iterable, Iterator

from pipeline.config.reader.opening import sheets_of
from pipeline.config.reader.sheet import Place, Sheet, address, folded, is_remark, place_of
from pipeline.config.reader.squares import labels_at_start
from sim.errors import SettingError
from sim.rules import Rules
from sim.strategies.pattern_settings import NO_GROUP, parse_groups


def read_pattern(name: str, content: bytes, rules: Rules, corner: str | None) -> str:
    sheets = [sheet for sheet in sheets_of(name, content, rules) if not sheet.is_hidden]
    if len(sheets) != 1 or not (rows := _without_titles(sheets[0], rules)):
        raise SettingError(f"It is empty, or has several sheets. Draw one {rules.size} board in it.")
    grids = dict(_boards(rows, rules, None))
    first = next((at for at, row in rows.items() if any(row)), min(rows))
    if _are_labels([cell for cell in rows[first] if cell], rules.columns):
        left = next(at for at, cell in enumerate(rows[first]) if cell)
        grids |= _boards({at: row for at, row in rows.items() if at > first}, rules, left)
    if corner and not (grids := {place: grid for place, grid in grids.items() if place == place_of(corner)}):
        raise SettingError(f"No {rules.size} board that starts at {corner} holds all of it. See strategy.corner.")
    if len(set(grids.values())) > 1:
        raise SettingError(
            f"Its board may start at the sheet's {' or '.join(map(address, grids))}. Give strategy.corner= one of "
            f"those, or write '{NO_GROUP}' in every square that is in no group and take out the empty rows."
        )
    grid = next(iter(grids.values()), None) or _as_text(rows.values())
    parse_groups(rules, grid)  # If no board fits, this says why.
    return grid


def _without_titles(sheet: Sheet, rules: Rules) -> dict[int, list[str]]:
    """Leaves out titles. Those open with a word, but so may a row with a slip, which stays to be refused."""
    rows = {at: list(map(folded, row)) for at, row in enumerate(sheet.rows) if row and not is_remark(row)}
    if not sheet.is_text:  # A workbook goes on beyond its last filled cell.
        width = max(map(len, sheet.rows)) + rules.columns
        rows = {at: list(map(folded, sheet.cells(at, 0, width))) for at in range(len(sheet.rows) + rules.rows)}
    for at, row in list(rows.items()):
        if word := next(filter(None, row), ""):
            is_needed = len(row) >= rules.columns and sum(later > at for later in rows) < rules.rows
            if not word[0].isalpha() or len(word) == 1 or is_needed:
                break
            rows = {later: rows[later] for later in rows if later > at}
    return rows


def _are_labels(cells: list[str], count: int) -> bool:
    return labels_at_start(cells) == len(cells) == count


def _boards(rows: dict[int, list[str]], rules: Rules, headed_from: int | None) -> Iterator[tuple[Place, str]]:
    """Each board that holds all but the rows' labels, with the place at which it starts."""
    numbers, filled = list(rows), [at for at, row in rows.items() if any(row)]
    runs = (numbers[at : at + rules.rows] for at in range(len(numbers) - rules.rows + 1))
    for chosen in [filled] if len(filled) == rules.rows else [run for run in runs if set(filled) <= set(run)]:
        for left in range(min(len(rows[at]) for at in chosen) - rules.columns + 1):
            squares = [rows[at][left : left + rules.columns] for at in chosen]
            outside = [cell for at in chosen for cell in rows[at][:left] if cell]
            has_letters = _are_labels([row[0] for row in squares], rules.rows) and squares[0][0].isalpha()
            is_clear = not any(any(rows[at][left + rules.columns :]) for at in chosen) and not has_letters
            is_under_heading = headed_from in (None, left) or (headed_from, left, bool(outside)) == (0, 1, True)
            if is_clear and is_under_heading and (not outside or _are_labels(outside, rules.rows)):
                yield (chosen[0], left), _as_text(squares)


def _as_text(rows: Iterable[list[str]]) -> str:
    return "\n".join(" ".join(cell[:20].replace(" ", "_") or NO_GROUP for cell in row) for row in rows)
