"""What plain reasoning shows from the answers alone: where each ship could lie, and which water must be empty.

It takes a millisecond or so, where a count may take seconds. All that it concludes is true, but it can miss something
that only a search through whole layouts would show.

>>> rules = Rules(rows=1, columns=6, fleet=(2, 2), touching="never", feedback="sunk")
>>> found = deduce(rules, [((0, 1), Answer(hit=True)), ((0, 0), Answer(hit=True, sunk=True, ship=0))])
>>> str(found.sunk_position(0)), found.sunk_position(1), found.dead_water()
('A1-A2', None, [(0, 2)])
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from sim.rules import Answer, Position, Rules, Square

Clue = tuple[Square, Answer | None]
"""A shot and its answer. With None, the square was fired at, but its answer is set aside."""


class Place(NamedTuple):
    position: Position
    covers: frozenset[Square]
    claims: frozenset[Square]
    """The squares that a ship here denies to the others."""


@dataclass(frozen=True)
class Deductions:
    rules: Rules
    fired_at: frozenset[Square]
    hits: frozenset[Square]
    places: list[list[Place]]
    """For each ship, the places that have not been ruled out."""

    @property
    def ships_without_room(self) -> list[int]:
        return [ship for ship, places in enumerate(self.places) if not places]

    @property
    def hits_without_ship(self) -> list[Square]:
        return sorted(self.hits - _covered(place for places in self.places for place in places))

    @property
    def is_impossible(self) -> bool:
        return bool(self.ships_without_room or self.hits_without_ship)

    def sunk_position(self, ship: int) -> Position | None:
        """Returns where a ship lies, if it must have sunk and can lie nowhere else."""
        places = self.places[ship]
        return places[0].position if len(places) == 1 and places[0].covers <= self.hits else None

    def wreckage(self) -> list[Square]:
        """Returns the hits that can only be on a ship that has sunk."""
        afloat = (place for places in self.places for place in places if not place.covers <= self.hits)
        return sorted(self.hits - _covered(afloat))

    def dead_water(self) -> list[Square]:
        """Returns the squares that have not been fired at, and on which no ship can lie."""
        live = self.fired_at | _covered(place for places in self.places for place in places)
        return [square for square in self.rules.squares() if square not in live]


def deduce(rules: Rules, clues: Sequence[Clue]) -> Deductions:
    """Takes each ship alone, and then narrows each by the others. It stops at the first contradiction."""
    found = each_ship_alone(rules, clues)
    while not found.is_impossible and (places := _narrowed(found)) != found.places:
        found = Deductions(rules, found.fired_at, found.hits, places)
    return found


def each_ship_alone(rules: Rules, clues: Sequence[Clue]) -> Deductions:
    clues = [(square, answer) for square, answer in clues if not (answer and answer.wasted)]
    hits = frozenset(square for square, answer in clues if answer and answer.hit)
    places = [_places_of(rules, clues, hits, ship) for ship in range(len(rules.fleet))]
    return Deductions(rules, frozenset(square for square, _ in clues), hits, places)


@lru_cache(maxsize=32)
def _on_empty_board(rules: Rules, length: int) -> list[Place]:
    return [Place(each, frozenset(each.squares), frozenset(rules.claimed(each))) for each in rules.positions(length)]


def _places_of(rules: Rules, clues: Sequence[Clue], hits: frozenset[Square], ship: int) -> list[Place]:
    """Returns the places in which this ship would have given these answers."""
    answers = {square: answer for square, answer in clues if answer}
    order = {square: number for number, (square, _) in enumerate(clues)}
    own = {square for square, answer in answers.items() if answer.ship == ship}
    barred = {square for square, answer in answers.items() if not answer.hit or answer.ship not in (None, ship)}
    sunk_at = {square for square, answer in answers.items() if answer.sunk}
    wrecks = [wreck for square in own if (wreck := answers[square].wreck)]

    def sinks_as_announced(place: Place) -> bool:
        if any(wreck != place.position for wreck in wrecks):
            return False
        sinkings = sunk_at & place.covers
        if not place.covers <= order.keys():
            return not sinkings
        last = max(place.covers, key=order.__getitem__)
        return sinkings == ({last} if last in answers else set())

    return [
        place
        for place in _on_empty_board(rules, rules.fleet[ship])
        if own <= place.covers and place.covers.isdisjoint(barred) and place.claims & hits <= place.covers
        if rules.feedback == "silent" or sinks_as_announced(place)
    ]


def _narrowed(found: Deductions) -> list[list[Place]]:
    """Keeps each ship off the squares that another surely claims, and on the hits that no other can reach."""
    reach = [_covered(places) for places in found.places]
    claimed = [frozenset.intersection(*(place.claims for place in places)) for places in found.places]
    narrowed = []
    for ship, places in enumerate(found.places):
        others = [other for other in range(len(found.places)) if other != ship]
        denied = frozenset[Square]().union(*(claimed[other] for other in others))
        needed = found.hits.difference(*(reach[other] for other in others))
        narrowed.append([place for place in places if needed <= place.covers and place.covers.isdisjoint(denied)])
    return narrowed


def _covered(places: Iterable[Place]) -> frozenset[Square]:
    return frozenset[Square]().union(*(place.covers for place in places))
