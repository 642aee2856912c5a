"""The names of ships and of directions. Tells which of the fleet's ships is which, by name, number or length."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pipeline.config.reader.sheet import plain
from pipeline.errors import unknown
from sim.errors import SettingError
from sim.rules import CLASSIC_FLEET, CLASSIC_NAMES, Layout, Position, Rules

_OLDER_NAMES = ("Carrier", "Battleship", "Cruiser", "Submarine", "Destroyer")
_ALSO_CALLED = {"aircraftcarrier": "carrier", "sub": "submarine", "patrol": "patrolboat"}
_NAMES = frozenset([*map(plain, CLASSIC_NAMES + _OLDER_NAMES), *_ALSO_CALLED])
ACROSS, DOWN = (0, 1), (1, 0)
_DIRECTIONS = {
    ACROSS: "across a horizontal horizontally horiz h right r east e",
    DOWN: "down d vertical vertically vert v south s",
    (0, -1): "left l west w",
    (-1, 0): "up u north n",
}
STEPS = {word: step for step, words in _DIRECTIONS.items() for word in words.split()}


class _WithOlderNames(Rules):
    @property
    def ship_names(self) -> tuple[str, ...]:
        return _OLDER_NAMES


class RowFault(SettingError):
    """A fault of the ship on one row of a sheet."""

    def __init__(self, row: int, cause: object) -> None:
        super().__init__(str(cause))
        self.row = row


class Ship(NamedTuple):
    row: int
    label: str
    position: Position


def is_ship_name(text: str) -> bool:
    return plain(text) in _NAMES


def named_as(labels: Sequence[str], rules: Rules) -> Rules:
    """The same rules, with the set of ships' names that these labels use."""
    is_older = rules.fleet == CLASSIC_FLEET and "cruiser" in map(plain, labels)
    return _WithOlderNames(**vars(rules)) if is_older else rules


@lru_cache(maxsize=1024)
def number_of(label: str, rules: Rules) -> int | None:
    """The ship's place in the fleet, if the label says."""
    name = plain(label)
    name = _ALSO_CALLED.get(name, name)
    for ship, known in enumerate(rules.ship_names):
        if name in (plain(known), str(ship + 1), f"ship{ship + 1}"):
            return ship
    return None


def assembled(ships: Sequence[Ship], rules: Rules, name: str = "") -> Layout:
    """Labels that are the fleet's own names must be right. Any others leave it to the lengths."""
    rules = named_as([ship.label for ship in ships], rules)
    numbers = [number_of(ship.label, rules) for ship in ships]
    lengths = [ship.position.length for ship in ships]
    fit, are_all_known = sorted(lengths) == sorted(rules.fleet), None not in numbers
    has_names = rules.fleet == CLASSIC_FLEET and any(is_ship_name(ship.label) for ship in ships)
    are_right = are_all_known and len(set(numbers)) == len(ships) and lengths == [rules.fleet[n or 0] for n in numbers]
    if not (has_names or are_right or (are_all_known and not fit)):
        if not fit:
            raise SettingError(f"Its ships have lengths {lengths}, but the fleet is {list(rules.fleet)}.")
        # Ships of one length go by label, and then from the top left.
        ships = sorted(ships, key=lambda at: (at.position.length, len(at.label), plain(at.label), at.position))
        numbers = [*sorted(range(len(rules.fleet)), key=rules.fleet.__getitem__)]
    placed: dict[int, Position] = {}
    for number, ship in sorted(zip(numbers, ships, strict=True), key=lambda each: (each[1].row, each[0] or 0)):
        try:
            if number is None:
                raise SettingError(unknown("ship", ship.label[:40], rules.ship_names))
            if number in placed:
                raise SettingError(f"Layout '{name}' already has a {rules.ship_names[number]}. Remove or rename one.")
            rules.check_ship(number, ship.position, placed)
        except SettingError as error:
            raise RowFault(ship.row, error) from None
        placed[number] = ship.position
    if missing := [each for number, each in enumerate(rules.ship_names) if number not in placed]:
        raise SettingError(f"Layout '{name}' has no {', '.join(missing)}. Add a row for each ship.")
    return tuple(placed[number] for number in sorted(placed))
