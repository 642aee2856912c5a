"""The terms of a game's luck. Each has a mean of zero, whoever the shooter is.

Take one ship, and suppose that the others' places are known. Before a shot, `on` of the positions that are still open
to it cover that square, and `off` don't. If all are equally likely, the shot's *surprise* for that ship is

    (1 if it hits the ship, and otherwise 0) - on / (on + off).

A surprise has mean zero, and so has its product with anything that was settled before the shot. A term is a sum of such
products over a game's ships and shots. Which products are taken affects only how much luck they capture. These were
picked one at a time from about 2,000, for what they gained on 13 mixes of shooter, board and rules.
"""

from typing import NamedTuple

from sim.rules import Rules


class Powers(NamedTuple):
    """A term's surprises are multiplied by each of these, raised to a power. Every power is a multiple of a half."""

    share: float = 0
    """A rough chance that this ship is found last: its `stealth`, over that of itself and the other unfound ships."""
    off: float = 0
    on: float = 0
    shot: float = 0
    """The number of shots so far."""
    length: float = 0


HUNTING = (
    Powers(on=1, length=-2),
    Powers(share=1, off=0.5),
    Powers(share=1, off=0.5, length=-1),
    Powers(share=1, off=0.5, length=-2),
    Powers(share=1, off=0.5, shot=1),
    Powers(share=1, off=1, shot=1),
    Powers(share=1.5, off=0.5, length=-1),
    Powers(share=1.5, off=0.5, length=-2),
    Powers(share=1.5, off=1),
    Powers(share=2, off=0.5, shot=1, length=-2),
    Powers(share=3, on=1, length=-2),
    Powers(share=3, off=0.5, length=-2),
    Powers(share=3, off=1, on=1, length=-1),
)
"""The terms for the shots up to a ship's first hit."""
FINISHING = (Powers(on=-1), Powers(off=0.5, on=-0.5), Powers(share=1, off=1))
"""The terms for the shots after it."""
TERMS = len(HUNTING) + len(FINISHING)


def stealth(rules: Rules) -> list[int]:
    """Returns a rough measure of how hard each ship is to find.

    >>> stealth(Rules())
    [16, 25, 44, 44, 100]
    """
    return [max(round(100 * (min(rules.fleet) / length) ** 2), 1) for length in rules.fleet]


def sizes(rules: Rules, *, is_hunting: bool) -> Powers:
    """Returns what each factor is divided by, so that the terms are of much the same size on any board."""
    shortest = min(rules.fleet)
    if is_hunting:
        return Powers(share=1, off=rules.cells, on=shortest, shot=rules.cells, length=shortest)
    return Powers(share=1, off=max(rules.fleet), on=1, shot=rules.cells, length=shortest)
