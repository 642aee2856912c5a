"""Reads users' layout and pattern files, in the forms in which people and spreadsheets save them."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from pipeline.errors import BadInput, unknown
from sim.errors import SettingError
from sim.rules import Position, Rules, layout_text
from sim.strategies.pattern_settings import NO_GROUP, parse_groups

COLUMNS = ("layout", "ship", "start", "end")
MAX_FILE_BYTES = 10_000_000
_DELIMITERS = ",;\t|"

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
    text = _text(path)
    delimiter = max(_DELIMITERS, key=text.count)
    if text.count(delimiter) < rules.rows:
        rows = [line.split() for line in text.splitlines()]
    else:
        rows = [row for _, row in _rows(path, text, delimiter)]
    rows = [row for row in rows if any(row)]
    while rows and not any(field.isdecimal() or field == NO_GROUP for field in rows[0][:2]):
        del rows[0]  # A title.
    rows = [row if any(row[rules.columns :]) else row[: rules.columns] for row in rows]
    grid = "\n".join(" ".join(field or NO_GROUP for field in row) for row in rows)
    try:
        parse_groups(rules, grid)
    except SettingError as error:
        raise BadInput(f"{path}: {error}") from None
    return grid


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BadInput(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes. Split it.")
        data = path.read_bytes()
    except OSError as error:
        raise BadInput(f"Can't read {path}: {error.strerror}.") from None
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if b"\0" in data:
        raise BadInput(f"{path} is not a text file. Save it as CSV (UTF-8).")
    try:
        return data.decode("utf-8-sig").rstrip("\x1a")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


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
    header, rows = _header(path, _text(path))
    for line, row in rows:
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
