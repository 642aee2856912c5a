"""What `lookahead` is given and what it remembers. `sim.strategies.belief.records` explains fields, spots and kinds."""

import numpy as np

from sim.compiling.float_vectors import WIDTH
from sim.compiling.records import Record
from sim.strategies.belief.records import DEEPEST_KEPT, FEATURES, PARAMS, SPOTS, STATE_FIELDS

KINDS = 4  # The network hears of so many, from the shortest. With more, the chances are not sharpened.
MOST_LISTED = 16
MOST_CASES = 160
MOST_SLOTS = 63  # The cells that the cases cover each have a *slot*, which is a bit of an integer.

OUTLOOK = 2 * KINDS + 8
"""The network's first inputs describe the position, and the rest a cell; see `sim.strategies.foresight.shortlist`."""
INPUTS = OUTLOOK + len(FEATURES) + KINDS + 16


class Network(Record):
    """Two hidden layers and a path around them, with the fields of NETWORK."""


NETWORK = np.dtype(
    [
        ("first", np.float32, (INPUTS + 1, WIDTH)),  # The last row is the bias, here and in the next.
        ("second", np.float32, (WIDTH + 1, WIDTH)),
        ("last", np.float32, WIDTH),
        ("direct", np.float32, INPUTS),
    ],
    align=True,
)


class Plan(Record):
    """A policy under one set of rules, with the fields of PLAN."""


PLAN = np.dtype(
    [
        ("belief", PARAMS),
        ("is_fitted", np.int64),  # Unless it is, the scores stand as they are.
        ("hunting", NETWORK),
        ("finishing", NETWORK),
    ],
    align=True,
)


class Cases(Record):
    """The ways in which the ships in hand may lie, with the fields of CASES."""


CASES = np.dtype(
    [
        ("count", np.int64),
        ("is_endgame", np.int64),  # Whether they leave no ship out.
        ("weight", np.float32, MOST_CASES),
        ("cover", np.int64, MOST_CASES),  # The slots of the open cells that a case's ships cover.
        ("ship", np.int64, (MOST_CASES, DEEPEST_KEPT)),  # The same for each ship,
        ("name", np.int64, (MOST_CASES, DEEPEST_KEPT)),  # and what tells it from the others in an answer.
        ("slots", np.int64),
        ("spot", np.int64, MOST_SLOTS),
        ("slot_at", np.int8, SPOTS),  # Stale, unless `spot` leads back.
        ("price", np.float32, MOST_SLOTS),  # Of a miss, in shots.
        # Scratch space of the play-outs.
        ("mass", np.float32, MOST_SLOTS),
        ("order", np.int64, MOST_CASES),
        ("answer", np.int64, MOST_CASES),
        ("waiting", np.int64, (MOST_CASES, 3)),
    ],
    align=True,
)


class Sight(Record):
    """What `lookahead` remembers during a game, with the fields of SIGHT_FIELDS."""


SIGHT_FIELDS: list[tuple[object, ...]] = [
    ("beliefs", np.dtype(STATE_FIELDS, align=True)),
    ("alone", np.float32, (KINDS, 2, SPOTS)),  # Each position's weight, were there no other hidden ship.
    ("overlap", np.float32, (KINDS, KINDS, 2, SPOTS)),  # The chance that a ship of one kind meets another's position.
    ("links", np.float32, (2, SPOTS)),  # The chance that one ship covers a cell and the next, across and down.
    ("use", np.float32, SPOTS),  # What a miss is worth to the hunt, in shots.
    ("cases", CASES),
    ("listed", np.int64),
    ("spot", np.int64, MOST_LISTED),
    ("cost", np.float32, MOST_LISTED),
    ("misses", np.float32, MOST_LISTED),
    ("inputs", np.float32, (MOST_LISTED, INPUTS)),
    ("merit", np.float32, MOST_LISTED),
    ("layer", np.float32, WIDTH),
]
