"""The luck in one game, in plain Python. This is the definition that `compiled` is held to."""

import math
from collections import Counter
from collections.abc import Sequence

from sim.engine.layouts import Dealing
from sim.luck.terms import FINISHING, HUNTING, TERMS, Powers, sizes, stealth
from sim.rules import Layout, Position, Square


def terms_of(dealing: Dealing, layout: Layout, shots: Sequence[Square], usual_room: Sequence[float]) -> list[float]:
    """Returns the terms of a game whose layout came from this dealing. Any positive `usual_room` will do."""
    terms = [0.0] * TERMS
    for ship in range(len(layout)):
        weight = _weight(dealing, layout, ship, usual_room)
        for term, value in enumerate(_terms_of_ship(dealing, layout, ship, shots)):
            terms[term] += weight * value
    return terms


def _weight(dealing: Dealing, layout: Layout, ship: int, usual_room: Sequence[float]) -> float:
    """A ship's positions are seldom equally likely. Dividing by the chance of the one that it took makes up for that.

    That chance grows with the position's tickets. If ships are dealt one after another, it also shrinks with the room
    that the position leaves to each later ship.
    """
    tickets = _tickets(dealing, ship)
    weight = tickets.total() / len(tickets) / tickets[layout[ship]]
    if not dealing.is_uniform:
        for later in range(ship + 1, len(layout)):
            weight *= len(_open_positions(dealing, later, layout[:later])) / usual_room[later]
    return weight


def _tickets(dealing: Dealing, ship: int) -> Counter[Position]:
    return Counter(Position.from_code(code, dealing.rules.fleet[ship]) for code in dealing.tickets(ship))


def _open_positions(dealing: Dealing, ship: int, others: Sequence[Position]) -> list[Position]:
    claimed = {square for other in others for square in dealing.rules.claimed(other)}
    return [position for position in _tickets(dealing, ship) if claimed.isdisjoint(position.squares)]


def _terms_of_ship(dealing: Dealing, layout: Layout, ship: int, shots: Sequence[Square]) -> list[float]:
    rules, terms = dealing.rules, [0.0] * TERMS
    positions = _open_positions(dealing, ship, [*layout[:ship], *layout[ship + 1 :]])
    stealths, unfound = stealth(rules), set(range(len(layout)))
    for shot, square in enumerate(shots):
        on = [position for position in positions if square in position.squares]
        off = [position for position in positions if square not in position.squares]
        is_hit, is_hunting = square in layout[ship].squares, ship in unfound
        if on:
            surprise = is_hit - len(on) / len(positions)
            share = stealths[ship] / sum(stealths[each] for each in unfound | {ship})
            factors = Powers(share, len(off), len(on), shot, rules.fleet[ship])
            scaled = [factor / size for factor, size in zip(factors, sizes(rules, is_hunting=is_hunting), strict=True)]
            for term, powers in enumerate(HUNTING) if is_hunting else enumerate(FINISHING, len(HUNTING)):
                terms[term] += surprise * math.prod(map(pow, scaled, powers))
        positions = on if is_hit else off
        unfound = {each for each in unfound if square not in layout[each].squares}
    return terms
