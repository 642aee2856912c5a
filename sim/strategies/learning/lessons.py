"""What has been learned of a hider, for people to read."""

import numpy as np

from sim.players.remembering import Learned, Lesson
from sim.rules import Rules
from sim.strategies.belief.records import MARGIN
from sim.strategies.learning import records
from sim.strategies.learning.records import HABIT, Lore, Memory

_OF_SQUARES = (
    ("border", "ships on the border", (records.BORDER,)),
    ("middle", "ships off the border", (records.MIDDLE,)),
    ("watching", "ships where earlier hunts came late", (records.OPENINGS, records.HUNTS, records.LAST_HUNT)),
    ("favourites", "favourite squares", (records.SQUARES, records.POSITIONS)),
)


def lessons(rules: Rules, lore: Lore, memory: Memory) -> Learned:
    """`lore` has just recalled this memory."""
    odds = lore["odds"][: lore["kept"]]
    again = odds / (1 + odds.sum())
    found = [
        Lesson(habit, words, float(memory["trust"][np.isin(HABIT, own)].sum())) for habit, words, own in _OF_SQUARES
    ]
    if rules.touching != "never" and len(rules.fleet) > 1:
        found.append(Lesson("apart", "ships kept apart", float(memory["spacing_trust"][1:].sum())))
    found.append(Lesson("again", "a fleet used again", float(again.sum())))
    old = lore["squares"][: len(odds), : rules.rows, None] >> np.arange(rules.columns) & 1
    shares = (1 - again.sum()) * _shares_of_new(rules, lore) + np.tensordot(again, old, 1)
    return Learned(tuple(sorted(found, key=lambda lesson: -lesson.trust)), shares)


def _shares_of_new(rules: Rules, lore: Lore) -> np.ndarray:
    policy, shares = lore["policy"], np.zeros((rules.rows, rules.columns))
    for kind, length in zip(policy["kind_of"], rules.fleet, strict=False):
        for position in rules.positions(length):
            spot = MARGIN + position.row * policy["stride"] + position.column
            chance = policy["prior"][kind, int(position.vertical), spot] / lore["positions"][kind]
            shares[tuple(zip(*position.squares, strict=True))] += chance
    return np.minimum(shares, 1)
