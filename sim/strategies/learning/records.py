"""The habits, with the trust that each starts with, and what is remembered of a series.

Fields and spots are as in `sim.strategies.belief.records`.
"""

import numpy as np

from sim.compiling.jit import inner
from sim.compiling.records import Record
from sim.engine.bits import LINES
from sim.rules import MAX_SHIPS, MAX_SIDE
from sim.strategies.belief.records import PARAMS, SPOTS

ANYWHERE, BORDER, MIDDLE, OPENINGS, HUNTS, LAST_HUNT, SQUARES, POSITIONS = range(8)
_MODELS = (
    # A habit, its strength as `squares` reads it, and its share of the trust before any game.
    (ANYWHERE, 0.0, 0.8),
    (BORDER, 0.25, 0.06),
    (BORDER, 0.8, 0.01),
    (BORDER, 4.0, 0.01),
    (MIDDLE, 1.0, 0.01),
    (MIDDLE, 12.0, 0.01),
    (OPENINGS, 1.5, 0.01),
    (OPENINGS, 12.0, 0.01),
    (HUNTS, 1.0, 0.01),
    (HUNTS, 6.0, 0.01),
    (LAST_HUNT, 1.0, 0.01),
    (LAST_HUNT, 6.0, 0.01),
    (SQUARES, 1.0, 0.01),
    (SQUARES, 10.0, 0.01),
    (POSITIONS, 0.25, 0.01),
    (POSITIONS, 0.7, 0.01),
)
HABIT, STRENGTH, FIRST_TRUST = (np.array(column) for column in zip(*_MODELS, strict=True))
MODELS = len(_MODELS)

APART, AT_CORNERS, SIDE_BY_SIDE = range(3)
"""The closest that two ships of a fleet come."""
_SPACINGS = (
    # How readily a hider accepts each of those, and the share of the trust before any game.
    (1.0, 1.0, 1.0, 0.8),
    (1.0, 0.1, 0.1, 0.04),
    (1.0, 1.0, 0.002, 0.02),
    (1.0, 0.002, 0.002, 0.14),
)
ACCEPTS, FIRST_SPACING_TRUST = np.array(_SPACINGS)[:, :3].copy(), np.array(_SPACINGS)[:, 3].copy()
SPACINGS = len(_SPACINGS)

KEPT = 32
"""The latest so many different fleets are remembered whole."""
_RETURNED = 0.01


class Memory(Record):
    """What is known of one hider, with the fields of MEMORY."""


MEMORY = np.dtype(
    [
        ("covered", np.float32, SPOTS),  # How many of the new fleets covered each square.
        ("openings", np.float32, SPOTS),  # In how many games it was among the first shots.
        ("earliness", np.float32, SPOTS),  # How early it was called, from 0 to 1, summed over the games,
        ("last_earliness", np.float32, SPOTS),  # and in the last.
        ("trust", np.float64, MODELS),
        ("spacing_trust", np.float64, SPACINGS),
        ("new_fleets", np.int64),
        ("kept", np.int64),
        ("layouts", np.int16, (KEPT, MAX_SHIPS)),  # The latest first,
        ("squares", np.int32, (KEPT, MAX_SIDE)),  # and each as a mask for each row.
        ("has_last", np.int64),  # Whether the latest was this hider's, and not from a file.
        ("could_repeat", np.int64, 2),  # How often the last fleet, and an older one, could have been used again,
        ("repeated", np.int64, 2),  # and was.
    ],
    align=True,
)


class Lore(Record):
    """A policy, and what turns a memory into one, with the fields of LORE."""


LORE = np.dtype(
    [
        # `recall` writes the priors and `near_hit` of the policy, and the next four fields.
        ("policy", PARAMS),
        ("touching_factor", np.float64),  # For a position that touches another ship.
        ("kept", np.int64),
        ("squares", np.int32, (KEPT, MAX_SIDE)),
        ("odds", np.float64, KEPT),  # Of each remembered fleet against a new one.
        ("usual_prior", np.float32, (MAX_SHIPS, 2, SPOTS)),
        ("usual_near_hit", PARAMS["near_hit"]),
        ("usual_spacing", np.float64, 3),  # The share of random layouts with each.
        ("positions", np.float64, MAX_SHIPS),  # The sum of each kind's usual prior.
        ("border", np.float32, SPOTS),
        ("rarity", np.float32, SPOTS),  # One over the share of random layouts that cover each square.
        ("ships", np.int64),
        ("fleet_squares", np.int64),
        ("board_squares", np.int64),
        ("factor", np.float32, SPOTS),  # Scratch space, like the next three.
        ("weights", np.float32, (2, SPOTS)),
        ("claimed", np.int32, LINES),
        ("revealed", np.int32, MAX_SIDE),
        ("memory", MEMORY),
    ],
    align=True,
)


@inner
def settle_trust(trust: np.ndarray, first_trust: np.ndarray) -> None:
    """Scales it to a sum of 1, and hands a little back as it first was, since people change their ways."""
    everything = 0.0
    for model in range(len(trust)):
        everything += trust[model]
    for model in range(len(trust)):
        trust[model] = trust[model] / everything * (1 - _RETURNED) + first_trust[model] * _RETURNED
