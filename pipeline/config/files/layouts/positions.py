"""Where the rows of a table put one layout's ships, under one reading of its numbers and letters."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pipeline.config.files.layouts.alphabets import SQUARE, alphabet_of, capitals, square_of
from pipeline.config.files.layouts.columns import Columns
from pipeline.config.files.layouts.fleets import Ship, ShipFault, assembled, named_as, number_of
from pipeline.config.files.layouts.sheets import folded, plain
from pipeline.config.files.layouts.splitting import split
from sim.errors import SettingError
from sim.rules import Layout, Position, Rules, Square, square_name
from sim.settling import LayoutReading

Row = tuple[int, Mapping[str, str]]
"""Its place on the sheet, and its field for each role."""

SURPLUS = "surplus"
"""The role of what a row has beyond the header's last column."""

_ACROSS, _DOWN = (0, 1), (1, 0)
_WORDS = {
    _ACROSS: "across a horizontal horizontally horiz h right r east e",
    _DOWN: "down d vertical vertically vert v south s",
    (0, -1): "left l west w",
    (-1, 0): "up u north n",
}
_STEPS = {word: step for step, words in _WORDS.items() for word in words.split()}
_TRUTHS = dict.fromkeys(["true", "yes", "y", "1"], True) | dict.fromkeys(["false", "no", "n", "0"], False)


@dataclass(frozen=True)
class Positions:
    columns: Columns
    rules: Rules
    reading: LayoutReading
    """With `count_from` decided."""

    def layout(self, name: str, rows: Sequence[Row]) -> Layout:
        for row, fields in rows:
            if surplus := fields.get(SURPLUS):
                raise ShipFault(row, f"{surplus[:40]!r} has no column, so the row's fields may have moved. Mend it.")
        roles = (*self.columns.start, *self.columns.end)
        alphabet = alphabet_of(fields[role] for _, fields in rows for role in roles)
        names = named_as([fields.get("ship", "") for _, fields in rows], self.rules)
        listed = []
        for row, fields in rows:
            try:
                listed.append(self._squares(fields, alphabet, names))
            except SettingError as error:
                raise ShipFault(row, error) from None
        is_by_square = not (self.columns.end or self.columns.direction) and all(len(each) == 1 for each in listed)
        if is_by_square and len(rows) > len(self.rules.fleet):
            return self._from_single_squares(name, rows, [square for (square,) in listed])
        return assembled(name, [_ship(*each) for each in zip(rows, listed, strict=True)], self.rules)

    def _from_single_squares(self, name: str, rows: Sequence[Row], squares: Sequence[Square]) -> Layout:
        marks: dict[Square, str] = {}
        firsts: dict[str, Row] = {}
        for row, square in zip(rows, squares, strict=True):
            if square in marks:
                raise ShipFault(row[0], f"{square_name(square)} is given twice. Ships can't overlap.")
            marks[square] = plain(folded(row[1].get("ship", row[1].get("length", ""))))
            firsts.setdefault(marks[square], row)
        if len(firsts) != len(self.rules.fleet):
            return split(marks, self.rules, self.reading.split)
        ships = [_ship(row, [each for each in marks if marks[each] == mark]) for mark, row in firsts.items()]
        return assembled(name, ships, self.rules)

    def _squares(self, fields: Mapping[str, str], alphabet: str, names: Rules) -> list[Square]:
        columns = self.columns
        if not (columns.end or columns.direction):
            if columns.start == ("cells",):
                return self._listed(fields["cells"], alphabet)
            return [self._square(fields, columns.start, alphabet)]
        start, ship = self._square(fields, columns.start, alphabet), number_of(fields.get("ship", ""), names)
        usual = None if ship is None else names.fleet[ship]
        length = _whole(fields["length"], "length") if fields.get("length") else usual
        if columns.end:
            is_single = length in (1, None) and not any(fields[role] for role in columns.end)
            return Position.between(start, start if is_single else self._square(fields, columns.end, alphabet)).squares
        if not length or length > max(self.rules.fleet):
            raise SettingError(f"The ship needs a length, from those of the fleet {list(self.rules.fleet)}.")
        down, across = _step(fields, str(columns.direction)) if length > 1 else _ACROSS
        squares = [(start[0] + down * at, start[1] + across * at) for at in range(length)]
        if not (0 <= squares[-1][0] < self.rules.rows and 0 <= squares[-1][1] < self.rules.columns):
            raise SettingError(f"The ship of length {length} from {square_name(start)} leaves the board. Move it.")
        return squares

    def _listed(self, text: str, alphabet: str) -> list[Square]:
        """`B2 B3 B4`, with any signs between them, or `B2-B4`."""
        names = [match[0] for match in SQUARE.finditer(text)]
        if not names or re.search(r"\w", rest := SQUARE.sub("", text)):
            raise SettingError(f"{text[:40]!r} is not a list of cells. Give one such as B2 B3 B4.")
        squares = [self._square({"cell": name}, ("cell",), alphabet) for name in names]
        is_span = len(squares) == 2 and re.search(r"[-:\u2010-\u2015]", rest)
        return Position.between(*squares).squares if is_span else squares

    def _square(self, fields: Mapping[str, str], roles: tuple[str, ...], alphabet: str) -> Square:
        if len(roles) == 1:
            return square_of(fields[roles[0]], alphabet, self.rules, letter_is_column=self.reading.letters == "columns")
        is_swapped = roles[1].endswith("x") and self.reading.x == "row"
        down, across = reversed(roles) if is_swapped else roles
        # Beside a letter, as in D and 7, a number counts from 1.
        has_letter = any(fields[role].isalpha() for role in roles)
        first = self.reading.count_from if self.reading.count_from is not None else int(has_letter)
        return (
            _index(down, fields[down], self.rules.rows, first, alphabet),
            _index(across, fields[across], self.rules.columns, first, alphabet),
        )


def _index(role: str, text: str, size: int, first: int, alphabet: str) -> int:
    if len(letter := capitals(text)) == 1 and letter in alphabet:
        index, span = alphabet.index(letter), f"{alphabet[0]} to {alphabet[size - 1]}"
    else:
        index, span = _whole(text, role) - first, f"{first} to {first + size - 1}"
    if not 0 <= index < size:
        raise SettingError(f"{role.replace('_', ' ')} {text} is off the board, where it runs from {span}.")
    return index


def _whole(text: str, role: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,6}", folded(text)):
        raise SettingError(f"The {role.replace('_', ' ')} is {text[:40]!r}. Give a whole number.")
    return int(folded(text))


def _step(fields: Mapping[str, str], role: str) -> tuple[int, int]:
    word = plain(folded(fields[role]))
    if role == "direction" and word in _STEPS:
        return _STEPS[word]
    if role != "direction" and word in _TRUTHS:
        return _DOWN if _TRUTHS[word] == (role == "vertical") else _ACROSS
    choices = "across or down" if role == "direction" else "true or false"
    raise SettingError(f"{role.capitalize()} is {fields[role][:40]!r}. Give {choices}.")


def _ship(row: Row, squares: Sequence[Square]) -> Ship:
    number, fields = row
    try:
        position = Position(*min(squares), len(squares), min(squares)[0] != max(squares)[0])
        if sorted(squares) != position.squares:
            raise SettingError(f"{' '.join(map(square_name, squares[:12]))} are not one unbroken line of cells.")
        if fields.get("length") and _whole(fields["length"], "length") != position.length:
            raise SettingError(f"The length is {fields['length']}, but {position} has {position.length} cells.")
    except SettingError as error:
        raise ShipFault(number, error) from None
    return Ship(number, fields.get("ship", ""), position)
