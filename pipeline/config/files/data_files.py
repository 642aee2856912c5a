"""Reads users' layout and pattern files, in the forms in which people and spreadsheets save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from pipeline.config.files.pattern_tables import drawn_grid
from pipeline.config.files.text_files import read_text_file
from pipeline.errors import BadInput, unknown
from pipeline.support.messages import warn
from sim.errors import SettingError
from sim.rules import Position, Rules, layout_text

COLUMNS = ("layout", "ship", "start", "end")
_DELIMITERS = ",;\t|"

_SHIP_ON_A_LATER_LINE = re.compile(r"\n.*\b[A-Za-z]\W?\d+[\"' ]*[,;\t|][\"' ]*[A-Za-z]\W?\d+\b")

_Row = tuple[int, list[str]]


def read_layouts(path: Path, rules: Rules) -> dict[str, str]:
    """Each layout's name, and its ships as text."""
    layouts: dict[str, dict[int, Position]] = {}
    first_lines: dict[str, int] = {}
    spellings: dict[str, str] = {}
    for line, (typed, ship_name, start, end) in _records(path):
        name = spellings.setdefault(unicodedata.normalize("NFKC", typed).casefold(), typed)
        try:
            if not name:
                raise SettingError("The layout has no name. Repeat it on each ship's row.")
            ship, ships = _ship_number(ship_name, rules), layouts.setdefault(name, {})
            first_lines.setdefault(name, line)
            if ship in ships:
                raise SettingError(f"Layout '{name}' already has a {rules.ship_names[ship]}. Remove or rename one.")
            end = end or (start if rules.fleet[ship] == 1 else end)
            position = Position.between(rules.parse_square(start), rules.parse_square(end))
            rules.check_ship(ship, position, ships)
            ships[ship] = position
        except (SettingError, BadInput) as error:
            raise BadInput(f"{path}, line {line}: {error}") from None
    if not layouts:
        raise BadInput(f"{path} has a header but no layouts. Add a row for each ship, such as 1,Carrier,A1,A5.")
    for name, ships in layouts.items():
        if missing := [rules.ship_names[ship] for ship in range(len(rules.fleet)) if ship not in ships]:
            raise BadInput(
                f"{path}, line {first_lines[name]}: Layout '{name}' has no {', '.join(missing)}. "
                "Add a row for each ship."
            )
    return {name: layout_text([ships[ship] for ship in sorted(ships)]) for name, ships in layouts.items()}


def read_grid(path: Path, rules: Rules) -> str:
    """A pattern's grid, from cells parted by spaces or by a delimiter. An empty cell is in no group."""
    text = read_text_file(path, "CSV")
    commonest_first = sorted(_DELIMITERS, key=text.count, reverse=True)
    likely = [delimiter for delimiter in commonest_first if text.count(delimiter) >= rules.rows]
    faults = []
    for delimiter in [*likely, None, *(each for each in commonest_first if each not in likely)]:
        try:
            lines = (line.split() for line in text.splitlines())
            rows = (row for _, row in _rows(path, text, delimiter)) if delimiter else lines
            grid, doubts = drawn_grid(list(rows), rules)
        except (SettingError, BadInput) as error:
            faults.append(str(error) if isinstance(error, BadInput) else f"{path}: {error}")
            continue
        for doubt in doubts:
            warn(f"{path}: {doubt}")
        return grid
    raise BadInput(faults[0])


def _rows(path: Path, text: str, delimiter: str) -> Iterator[_Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            yield reader.line_num, [field.strip().strip("\ufeff\u200b") for field in row]
    except csv.Error as error:
        raise BadInput(f"{path}, line {reader.line_num}: {error}. Look for a quote that is not closed.") from None


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name)).casefold()


def _records(path: Path) -> Iterator[_Row]:
    """The four fields of each row below the header."""
    header, rows = _header(path, read_text_file(path, "CSV"))
    for line, row in rows:
        if swallowed := next((field for field in row if _SHIP_ON_A_LATER_LINE.search(field)), None):
            first = swallowed.partition("\n")[0]
            raise BadInput(f"{path}: The quote before {first!r} is not closed, and hides the rows below. Close it.")
        fields = [(row + [""] * len(header))[header.index(column)] for column in COLUMNS]
        is_remark = sum(map(bool, fields)) <= 1 and row and row[0].startswith(("#", "```"))
        if any(fields) and not is_remark and tuple(map(_plain, fields)) != COLUMNS:
            yield line, fields


def _header(path: Path, text: str) -> tuple[list[str], Iterator[_Row]]:
    """The first row that names all four columns, under any delimiter, and the rows after it."""
    fault = f"line 1: There is no header. Add a row with the columns {', '.join(COLUMNS)}."
    for delimiter in _DELIMITERS:
        rows = _rows(path, text, delimiter)
        for line, row in rows:
            header = [_plain(field) for field in row]
            wrong = [column for column in COLUMNS if header.count(column) != 1]
            if not wrong:
                return header, rows
            if len(wrong) <= 2:
                fault = f"line {line}: The header needs exactly one column called {' and one called '.join(wrong)}."
    raise BadInput(f"{path}, {fault}")


def _ship_number(name: str, rules: Rules) -> int:
    for ship, known in enumerate(rules.ship_names):
        if _plain(name) in (_plain(known), str(ship + 1), f"ship{ship + 1}"):
            return ship
    raise unknown("ship", name, rules.ship_names)
