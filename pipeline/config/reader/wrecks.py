"""Where a sunk ship lay, under `shown`: as a person writes it, or as the hits show it.

>>> from sim.rules import Answer
>>> hits = [((0, column), Answer(hit=True)) for column in (0, 1)]
>>> [str(each) for each in possible_wrecks(Rules(fleet=(3, 2), feedback="shown"), (0, 2), hits)]
['A1-A3', 'A2-A3']
"""

import re
from collections.abc import Iterator, Sequence

from pipeline.config.reader.squares import Naming
from pipeline.support.messages import listed
from sim.errors import SettingError
from sim.rules import AnsweredShot, Position, Rules, Square, square_name

_DASH = r"[-\u2010-\u2015]"
_SQUARE = re.compile(rf"(?<![^\W_])[^\W\d_]{_DASH}?[0-9]{{1,3}}(?![0-9])")
_SPAN = re.compile(rf"(?i){_SQUARE.pattern}(\s|{_DASH}|to)+{_SQUARE.pattern}")
_LINKING_WORDS = re.compile(r"(?i)\b(it|lay|at|from|to)\b")


def has_span(text: str) -> bool:
    """Whether the text has two squares in a row, as a ship's ends are written."""
    return _SPAN.search(text) is not None


def take_wreck(text: str, naming: Naming) -> tuple[Position | None, str]:
    """Returns the position that is written by its ends or by all its squares, if one is, and the rest of the text."""
    if not (squares := sorted(map(naming.named, _SQUARE.findall(text)))):
        return None, text
    wreck = Position.between(squares[0], squares[-1])
    if len(squares) > 2 and squares != wreck.squares:
        raise SettingError(f"{listed(map(square_name, squares))} are not one ship's squares. Give its two ends.")
    return wreck, _LINKING_WORDS.sub(" ", _SQUARE.sub(" ", text))


def possible_wrecks(rules: Rules, square: Square, earlier: Sequence[AnsweredShot]) -> list[Position]:
    """Lists where a ship afloat could lie, for this shot to sink it, and still leave a ship for each other hit."""
    lengths, wounds = [rules.fleet[ship] for ship in ships_afloat(rules, earlier)], {square}
    closed: set[Square] = set()
    for other, answer in earlier:
        if not answer.wasted:
            (wounds if answer.hit else closed).add(other)
        closed |= rules.claimed(answer.wreck) if answer.wreck else set()
    wounds -= closed

    def leaves_a_ship_on(wound: Square, wreck: Position) -> bool:
        others = [length for length in lengths if lengths.count(length) > (length == wreck.length)]
        places = (set(place.squares) for place in _through(rules, wound, others))
        barred = closed | rules.claimed(wreck)
        return any(squares.isdisjoint(barred) and not squares <= wounds for squares in places)

    return [
        wreck
        for wreck in _through(rules, square, lengths)
        if wounds.issuperset(wreck.squares)
        if all(leaves_a_ship_on(wound, wreck) for wound in wounds.difference(wreck.squares))
    ]


def ships_afloat(rules: Rules, shots: Sequence[AnsweredShot]) -> list[int]:
    """Lists the ships that no sinking has named."""
    return sorted(set(range(len(rules.fleet))) - {answer.ship for _, answer in shots if answer.sunk})


def sunk_ship(
    rules: Rules, square: Square, earlier: Sequence[AnsweredShot], ship: int | None, wreck: Position | None
) -> tuple[int, Position]:
    """Returns the ship that this shot sank and where it lay, and works out whichever of them is not given.

    Ships of one length give the same chances, so the first that is afloat stands in for one that is unnamed or has
    sunk already. Its name may have been taken by such a guess.
    """
    length = None if ship is None else rules.fleet[ship]
    wreck = wreck or _evident_wreck(rules, square, earlier, length)
    if square not in wreck.squares:
        raise SettingError(f"A shot at {square_name(square)} can't sink a ship at {wreck}. Check the squares.")
    if ship is not None and length != wreck.length:
        raise SettingError(f"{rules.ship_names[ship]} has length {length}, and {wreck} does not. Check the two.")
    if not (fitting := [each for each in ships_afloat(rules, earlier) if rules.fleet[each] == wreck.length]):
        raise SettingError(f"No ship afloat has length {wreck.length}, as {wreck} does. Check the squares.")
    return ship if ship is not None and ship in fitting else fitting[0], wreck


def _evident_wreck(rules: Rules, square: Square, earlier: Sequence[AnsweredShot], length: int | None) -> Position:
    name = square_name(square)
    wrecks = [each for each in possible_wrecks(rules, square, earlier) if length in (None, each.length)]
    if not wrecks:
        ship = "ship" if length is None else f"ship of length {length}"
        raise SettingError(f"Going by the earlier answers, no {ship} could have sunk at {name}. Check them.")
    if len(wrecks) > 1:
        raise SettingError(
            f"Did the ship that sank at {name} lie at {listed(map(str, wrecks), joined_by='or')}? Give its two ends, "
            f"as in '{name} sunk {wrecks[0]}'."
        )
    return wrecks[0]


def _through(rules: Rules, square: Square, lengths: Sequence[int]) -> Iterator[Position]:
    """Every position on the board that covers this square and has one of these lengths, the longest first."""
    row, column = square
    for length in sorted(set(lengths), reverse=True):
        for first in range(max(column - length + 1, 0), min(column, rules.columns - length) + 1):
            yield Position(row, first, length)
        for first in range(max(row - length + 1, 0), min(row, rules.rows - length) + 1) if length > 1 else ():
            yield Position(first, column, length, True)
