"""Tells which of the fleet's ships is which, from their names, their numbers or their lengths."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple

from pipeline.config.files.layouts.sheets import folded, plain
from pipeline.errors import unknown
from sim.errors import SettingError
from sim.rules import CLASSIC_FLEET, CLASSIC_NAMES, Layout, Position, Rules

_OLDER_NAMES = ("Carrier", "Battleship", "Cruiser", "Submarine", "Destroyer")
_ALSO_CALLED = {"aircraftcarrier": "carrier", "sub": "submarine", "patrol": "patrolboat"}
SHIP_NAMES = frozenset([*map(plain, CLASSIC_NAMES + _OLDER_NAMES), *_ALSO_CALLED])


class _WithOlderNames(Rules):
    @property
    def ship_names(self) -> tuple[str, ...]:
        return _OLDER_NAMES


class ShipFault(SettingError):
    """A fault of the ship on one row of a sheet."""

    def __init__(self, row: int, cause: object) -> None:
        super().__init__(str(cause))
        self.row = row


class Ship(NamedTuple):
    row: int
    label: str
    position: Position


def named_as(labels: Sequence[str], rules: Rules) -> Rules:
    """The same rules, with the set of ships' names that these labels use."""
    is_older = rules.fleet == CLASSIC_FLEET and "cruiser" in map(plain, labels)
    return _WithOlderNames(**asdict(rules)) if is_older else rules


def number_of(label: str, rules: Rules) -> int | None:
    """The ship's place in the fleet, if the label says."""
    name = plain(folded(label))
    name = _ALSO_CALLED.get(name, name)
    for ship, known in enumerate(rules.ship_names):
        if name in (plain(known), str(ship + 1), f"ship{ship + 1}"):
            return ship
    return None


def in_fleet_order(ships: Sequence[Ship], rules: Rules) -> Layout:
    """By length. Ships of one length go by label, and then from the top left."""
    left = sorted(ships, key=lambda ship: (len(plain(ship.label)), plain(ship.label), ship.position))
    lengths = sorted((ship.position.length for ship in ships), reverse=True)
    if lengths != sorted(rules.fleet, reverse=True):
        raise SettingError(f"Its ships have lengths {lengths}, but the fleet is {list(rules.fleet)}.")
    placed: dict[int, Position] = {}
    for number, length in enumerate(rules.fleet):
        ship = next(ship for ship in left if ship.position.length == length)
        left.remove(ship)
        _place(number, ship, placed, rules)
    return tuple(placed.values())


def assembled(name: str, ships: Sequence[Ship], rules: Rules) -> Layout:
    """Labels that are the fleet's own names must be right. Any others leave it to the lengths."""
    labels = [plain(folded(ship.label)) for ship in ships]
    rules = named_as(labels, rules)
    has_names = rules.fleet == CLASSIC_FLEET and not SHIP_NAMES.isdisjoint(labels)
    are_of_a_kind = len({(bool(label), label.isdecimal()) for label in labels}) == 1
    try:
        return _by_label(name, ships, rules)
    except SettingError:
        are_numbers = sorted(labels) == sorted(str(number + 1) for number in range(len(rules.fleet)))
        fit = sorted(ship.position.length for ship in ships) == sorted(rules.fleet)
        if has_names or not are_of_a_kind or (are_numbers and not fit):
            raise
    return in_fleet_order(ships, rules)


def _by_label(name: str, ships: Sequence[Ship], rules: Rules) -> Layout:
    placed: dict[int, Position] = {}
    for ship in ships:
        if (number := number_of(ship.label, rules)) is None:
            raise ShipFault(ship.row, unknown("ship", ship.label[:40], rules.ship_names))
        if number in placed:
            raise ShipFault(
                ship.row, f"Layout '{name}' already has a {rules.ship_names[number]}. Remove or rename one."
            )
        _place(number, ship, placed, rules)
    if missing := [each for number, each in enumerate(rules.ship_names) if number not in placed]:
        raise SettingError(f"Layout '{name}' has no {', '.join(missing)}. Add a row for each ship.")
    return tuple(placed[number] for number in sorted(placed))


def _place(number: int, ship: Ship, placed: dict[int, Position], rules: Rules) -> None:
    try:
        rules.check_ship(number, ship.position, placed)
    except SettingError as error:
        raise ShipFault(ship.row, error) from None
    placed[number] = ship.position
