"""Makes a layout from rows of a table, each of which has a ship or one square of a ship."""

import re
from collections.abc import Sequence
from functools import lru_cache

from pipeline.config.reader.columns import SURPLUS, TRUTHS, form_of
from pipeline.config.reader.drawings import split
from pipeline.config.reader.sheet import folded, plain
from pipeline.config.reader.ships import STEPS, RowFault, Ship, assembled, is_ship_name, named_as, number_of
from pipeline.config.reader.squares import SPAN, SQUARE, Naming, alphabet_of, squares_in, whole_number
from pipeline.config.reader.tables import Row
from sim.errors import SettingError
from sim.rules import Layout, Position, square_name

_NUMBERS = {2: ("x", "y"), 4: ("x", "y", "end_x", "end_y")}


def ship_by_content(cells: list[str]) -> dict[str, str]:
    """The roles of cells under no header, if they place a ship. One square alone is a title, such as P1."""
    places = [cell for cell in cells if squares_in(cell)]
    fields, rest = {}, [cell for cell in cells if cell not in places]
    if len(_spans(" ".join(places))) > 2:  # A whole layout, after its name if it has one.
        title = " ".join(cells[: cells.index(places[0])]).rstrip(":")
        return {"squares": " ".join(places)} | ({"layout": title} if title else {})
    if name := next(filter(is_ship_name, rest), None):
        fields["ship"] = rest.pop(rest.index(name))
    if (places or name) and rest and plain(rest[-1]) in STEPS and cells[0] != rest[-1] and len(cells) < 7:
        fields["direction"] = rest.pop()
    if name and rest and rest[0] == cells[0] and not re.fullmatch(r"\W+|\d+[.)]", first := rest.pop(0)):
        fields["layout"] = first  # Unless it is the bullet or the number of an item in a list.
    numbers = [cell for cell in rest if folded(cell).isdecimal()]
    if not places:
        if not name or numbers != rest or not 1 < len(numbers) < 5 or (len(numbers), len(cells)) == (2, 3):
            return {}
        return fields | dict(zip(_NUMBERS.get(len(numbers), [SURPLUS]), numbers, strict=False))
    if "direction" in fields:
        return fields | {"start": places[0], SURPLUS: " ".join(places[1:]), "length": "" if name else "".join(numbers)}
    count = len(squares_in(" ".join(places)))
    if (count == 1 and not name) or len(set(places)) < len(places) > 2:  # The latter are marks, such as S1.
        return {}
    fields.setdefault("ship", " ".join(cells[: cells.index(places[0])]))
    if count == len(places) == 2:
        return fields | dict(zip(("start", "end"), squares_in(" ".join(places)), strict=True))
    return fields | {"squares": " ".join(places)}


def _spans(text: str) -> list[str]:
    """The ships in a text such as `A1-A5 C1-C4`, if it has no other squares."""
    return [] if SQUARE.search(SPAN.sub("", text)) else [match[0] for match in SPAN.finditer(text)]


def layout_of(name: str, rows: Sequence[Row], naming: Naming, how_to_split: str | None) -> Layout:
    if len(rows) == 1 and len(spans := _spans(rows[0].get("squares"))) > 1:
        rows = [Row(rows[0].number, ("ship", "squares"), (str(at), span)) for at, span in enumerate(spans, 1)]
    rules = named_as([row.get("ship") for row in rows], naming.rules)
    naming = naming._replace(rules=rules, alphabet=alphabet_of(text for row in rows for text in row.square_texts))
    ships, has_lengths = [], any(row.get("length") for row in rows)
    for row in rows:
        if has_lengths and not row.get("length") and form_of(row.roles).direction:  # Its numbers may have moved.
            raise RowFault(row.number, "This ship has no length, though others have. Fill in each of its fields.")
        values = tuple("" if role in ("layout", "owner") else row.get(role) for role in row.roles)
        try:
            ships.append(Ship(row.number, row.get("ship"), _position(Row(0, row.roles, values), naming)))
        except SettingError as error:
            raise RowFault(row.number, error) from None
    if not len(ships) == sum(ship.position.length for ship in ships) > len(rules.fleet):
        if 0 < len(unnamed := [ship.row for ship in ships if not ship.label]) < len(ships):
            raise RowFault(unnamed[0], "This ship has no name or number, though others have. Give it one.")
        return assembled(ships, rules, name)
    marks = {}  # Each row has one square.
    for row, ship in zip(rows, ships, strict=True):
        if (square := ship.position.squares[0]) in marks:
            raise RowFault(row.number, f"{square_name(square)} is given twice. Ships can't overlap.")
        marks[square] = plain(row.get("ship") or row.get("length"))
    return split(marks, rules, how_to_split)


@lru_cache(maxsize=8192)  # A large table repeats the same few hundred positions.
def _position(row: Row, naming: Naming) -> Position:
    form, rules = form_of(row.roles), naming.rules
    length = whole_number(row.get("length"), "length") if row.get("length") else None
    if form.is_one_place and form.start == ("squares",):
        position = _listed(f"{row.get('squares')} {row.get(SURPLUS)}".strip(), naming)
    elif surplus := row.get(SURPLUS):
        raise SettingError(f"It is unclear what {surplus[:40]!r} is for. Give every column a header, or take that out.")
    else:
        start = end = naming.square(row.get, form.start)
        ship = number_of(row.get("ship"), rules)
        needed = length or (None if ship is None else rules.fleet[ship])
        if form.end and (needed not in (1, None) or any(map(row.get, form.end))):
            end = naming.square(row.get, form.end)
        elif form.direction and needed != 1:
            if not needed or needed > max(rules.fleet):
                raise SettingError(f"The ship needs a length, from those of the fleet {list(rules.fleet)}.")
            down, across = _step(form.direction, row.get(form.direction))
            end = start[0] + down * (needed - 1), start[1] + across * (needed - 1)
            if not (0 <= end[0] < rules.rows and 0 <= end[1] < rules.columns):
                raise SettingError(f"The ship of length {needed} from {square_name(start)} leaves the board. Move it.")
        position = Position.between(start, end)
    if length and length != position.length > 1:
        raise SettingError(f"The length is {length}, but {position} has {position.length} squares.")
    return position


def _listed(text: str, naming: Naming) -> Position:
    """`B2 B3 B4`, with any signs between them, or `B2-B4`."""
    if not (squares := sorted(map(naming.named, squares_in(text)))):
        raise SettingError(f"{text[:40]!r} is not a list of squares. Give one such as B2 B3 B4.")
    if len(squares) == 2 and re.search(r"[-:\u2010-\u2015]", SQUARE.sub("", text)):
        return Position.between(*squares)
    position = Position(*squares[0], len(squares), squares[0][0] != squares[-1][0])
    if squares != position.squares:
        raise SettingError(f"{text[:40]} are not one unbroken line of squares.")
    return position


def _step(role: str, text: str) -> tuple[int, int]:
    word = plain(text)
    if role != "direction":
        word = "" if word not in TRUTHS else "down" if TRUTHS[word] == (role == "vertical") else "across"
    if word not in STEPS:
        choices = "across or down" if role == "direction" else "true or false"
        raise SettingError(f"{role.capitalize()} is {text[:40]!r}. Give {choices}.")
    return STEPS[word]
