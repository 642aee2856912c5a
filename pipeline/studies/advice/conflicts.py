"""Explains why an answer can't be true, and finds the earlier answers that it conflicts with.

>>> miss, hit = Answer(hit=False), Answer(hit=True)
>>> explain(Rules(feedback="sunk"), [((0, 1), miss), ((5, 5), miss), ((1, 0), miss), ((0, 0), hit)])
Conflict(reason='No ship could lie on A1 and still be afloat.', earlier=(1, 3))
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipeline.studies.advice.deductions import Clue, Place, deduce, each_ship_alone
from sim.rules import Answer, AnsweredShot, Position, Rules, Square, square_name

_MOST_TRIES = 500


class Conflict(NamedTuple):
    reason: str
    earlier: tuple[int, ...] = ()
    """The numbers, from one, of earlier shots whose answers are enough to rule out the last."""


def explain(rules: Rules, shots: Sequence[AnsweredShot]) -> Conflict:
    """The last of these answers is the first that no layout agrees with."""
    clues: list[Clue] = list(shots)
    tries = 0 if deduce(rules, clues).is_impossible else _MOST_TRIES  # Without a search, the reason is plainer.
    if not _is_ruled_out(rules, clues, tries):
        return Conflict(_no_fit(rules))
    # Each earlier answer is set aside in turn, and is put back only if the contradiction needs it.
    for index, (square, answer) in enumerate(shots[:-1]):
        if answer.wasted:
            continue
        clues[index] = square, None
        if not _is_ruled_out(rules, clues, tries):
            clues[index] = square, answer
    earlier = tuple(number for number, (_, answer) in enumerate(clues[:-1], 1) if answer and not answer.wasted)
    return Conflict(_reason(rules, clues, shots[-1]), earlier)


def is_told_by_length(rules: Rules) -> bool:
    """Whether the board shows how long a sunk ship was, so that nobody at a real board needs to give its name."""
    return rules.feedback == "shown" or (rules.feedback == "sunk" and rules.touching != "allowed")


def sure_names(rules: Rules) -> tuple[str, ...]:
    """Returns the ships' names. One that would be a guess between ships of one length gives way to that length."""
    return tuple(
        f"Ship of length {length}" if is_told_by_length(rules) and rules.fleet.count(length) > 1 else name
        for name, length in zip(rules.ship_names, rules.fleet, strict=True)
    )


def _is_ruled_out(rules: Rules, clues: Sequence[Clue], tries: int) -> bool:
    """Whether reasoning, and then a search of up to so many tries, shows that no layout agrees."""
    if (found := deduce(rules, clues)).is_impossible or not tries:
        return found.is_impossible
    attempts = enumerate(_attempts(found.places, found.hits), 1)
    return not any(is_layout or number > tries for number, is_layout in attempts)


def _attempts(ships: list[list[Place]], hits: frozenset[Square]) -> Iterator[bool]:
    """Tries each way to put these ships on these hits. It yields False at each dead end, and True at a layout."""
    if not ships:
        yield not hits
        return
    options = [(ship, place) for ship, places in enumerate(ships) for place in places]
    on_hits = [[(ship, place) for ship, place in options if hit in place.covers] for hit in sorted(hits)]
    of_ships = [[(ship, place) for place in places] for ship, places in enumerate(ships)]
    if not (fewest := min(on_hits + of_ships, key=len)):
        yield False
    for ship, place in fewest:
        others = ships[:ship] + ships[ship + 1 :]
        free = [[each for each in places if each.covers.isdisjoint(place.claims)] for places in others]
        yield from _attempts(free, hits - place.covers)


def _reason(rules: Rules, clues: Sequence[Clue], shot: AnsweredShot) -> str:
    (row, column), answer = shot
    alone, together = each_ship_alone(rules, clues), deduce(rules, clues)
    corners = {(row + down, column + across) for down in (-1, 1) for across in (-1, 1)}
    if answer.hit and rules.touching == "never" and corners & alone.hits:
        return "Ships may not touch, so two hits can't lie corner to corner."
    if answer.wreck and (fault := _against_its_wreck(rules, clues, answer.wreck)):
        return fault
    if answer.ship is not None and answer.ship in alone.ships_without_room:
        return _against_its_ship(rules, clues, shot, answer.ship)
    if (row, column) in together.hits_without_ship:
        fate = "" if rules.feedback == "silent" else " and sink as was said" if answer.sunk else " and still be afloat"
        apart = "" if rules.touching == "allowed" else " clear of the others"
        return f"No ship could lie on {square_name((row, column))}{apart}{fate}."
    if together.ships_without_room:
        return f"It would leave no place for {_called(rules, together.ships_without_room[0])}."
    if together.hits_without_ship:
        return f"It would leave no ship that could have been hit at {square_name(together.hits_without_ship[0])}."
    return _no_fit(rules)


def _no_fit(rules: Rules) -> str:
    sinks = ", with each ship sinking as was said" if rules.feedback in ("shown", "unnamed") else ""
    return f"There is no way to lay out the whole fleet so that it covers every hit and avoids every miss{sinks}."


def _against_its_wreck(rules: Rules, clues: Sequence[Clue], wreck: Position) -> str:
    """Says why no ship can have sunk in this position. It is empty if no reason is plain."""
    answers = {square: answer for square, answer in clues if not (answer and answer.wasted)}
    for square in wreck.squares:
        if square not in answers or ((answer := answers[square]) and not answer.hit):
            return f"A ship at {wreck} can't have sunk, since {square_name(square)} has not been hit."
    claimed = rules.claimed(wreck)
    for square, answer in clues[:-1]:
        if answer and answer.wreck and not claimed.isdisjoint(answer.wreck.squares):
            fault = "touch" if set(wreck.squares).isdisjoint(answer.wreck.squares) else "overlap"
            return f"A ship at {wreck} would {fault} the one that sank at {answer.wreck}."
        if answer and answer.hit and square in claimed and square not in wreck.squares:
            return f"A ship at {wreck} would touch the one that was hit at {square_name(square)}."
    return ""


def _against_its_ship(rules: Rules, clues: Sequence[Clue], shot: AnsweredShot, ship: int) -> str:
    square, name, length = square_name(shot[0]), _called(rules, ship), rules.fleet[ship]
    before: list[Answer] = [answer for _, answer in clues[:-1] if answer and answer.ship == ship]
    if any(answer.sunk for answer in before):
        return f"An earlier shot had already sunk {name}."
    if shot[1].sunk:
        return f"It takes {length} hits in a line to sink {name}, and {square} does not complete such a line."
    if len(before) + 1 == length:
        return f"That would be the last hit on {name}, which has length {length}, so it would have to sink."
    if before:
        return f"The hits on {name} must all lie in one line of {length} squares, with no miss or other ship in it."
    return f"No line of {length} squares through {square} is free for {name}."


def _called(rules: Rules, ship: int) -> str:
    name = sure_names(rules)[ship]
    if name != rules.ship_names[ship]:
        return f"a {name.lower()}"
    return name if name.startswith("Ship") else f"the {name}"
