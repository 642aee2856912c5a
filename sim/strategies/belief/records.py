"""What the shooter is given and what it remembers.

A *field* is a float for each cell, row after row, with zeros between the rows and in a margin at each end, so that it
can be read at an offset without a check. A *spot* is an index into a field. Ships of one length are one *kind*, and
kinds are numbered from the shortest. A position is filed under its direction (across, down) and its first spot.
"""

import numpy as np

from sim.compiling.float_vectors import WIDTH
from sim.compiling.jit import inner
from sim.compiling.records import Record
from sim.engine.bits import CELL_SLOTS, LINES, cell_at, column_of, row_of
from sim.rules import MAX_SHIPS, MAX_SIDE, SquareCode

GAP = 2
MARGIN = -(-MAX_SIDE * (MAX_SIDE + GAP) // WIDTH) * WIDTH
SPOTS = 3 * MARGIN
TINY = np.float32(1e-20)

FEATURES = (
    "chance",  # Of hitting any hidden ship, over the highest such chance.
    "noise",  # The cell's random number for this game,
    "scaled_noise",  # and that times the chance of any hit.
    "shortest",  # The part of `chance` that is due to the shortest hidden kind.
    "shortest_root",  # The root of that kind's chance, over its own highest.
    "lattice",  # That kind's chance, on the cheapest lattices that would catch it,
    "lattice_root",  # and its root there.
    "wounded",  # The chance of hitting a wounded ship,
    "wounded_relative",  # over the highest chance of any hit,
    "wounded_squared",  # and squared.
    # The rest cost more time, and `robust` does without.
    "second",  # As `shortest`, for the next kind.
    "shortest_squared",
    "soft_lattice",  # As `lattice`, with more regard for the dearer lattices.
    "second_lattice",
    "beside",  # `chance`, times its mean over the cells at this distance.
    "diagonal",
    "two_away",
    "knight",
    "shortest_beside",
    "shortest_diagonal",
    "shortest_priced",  # See `features._price`.
    "longer_priced",
    "shortest_repriced",
    "longer_repriced",
)
BASIC_FEATURES = 10
STAGES, FIRST_FINISHING = 24, 12  # See `features.stage`.
WIDEST_LATTICE = 5
MOST_OPTIONS = 2048
MOST_CLUES = 62  # A clue is a bit of an integer.
MOST_KEPT, DEEPEST_KEPT = 512, 4  # Explanations, and the options in one.


class Params(Record):
    """A policy under one set of rules, with the fields of PARAMS."""


PARAMS = np.dtype(
    [
        ("prior", np.float32, (MAX_SHIPS, 2, SPOTS)),  # Zero where a position would leave the board.
        ("lattices", np.float32, (WIDEST_LATTICE + 1, 2 * WIDEST_LATTICE, SPOTS)),
        ("weights", np.float32, (STAGES, len(FEATURES))),
        ("features", np.int64),  # How many are in use.
        ("crowding", np.float32),
        ("fires_likeliest", np.bool_),  # Whether a volley is just the likeliest squares.
        ("near_hit", np.float32, (2 * GAP + 1, 2 * GAP + 1)),
        ("stride", np.int64),
        ("stop", np.int64),  # One past the last cell's spot.
        ("kinds", np.int64),
        ("length", np.int64, MAX_SHIPS),
        ("kind_of", np.int64, MAX_SHIPS),
    ],
    align=True,
)


class Options(Record):
    """The positions that might explain the hits, with the fields of OPTIONS."""


OPTIONS = np.dtype(
    [
        ("count", np.int64),
        ("clues", np.int64, MOST_OPTIONS),  # Those that each option accounts for.
        ("weight", np.float64, MOST_OPTIONS),
        ("mass", np.float64, MOST_OPTIONS),  # The weight of the explanations that use it.
        *((name, np.int8, MOST_OPTIONS) for name in ("kind", "hits", "top", "left", "bottom", "right")),
        ("first", np.int64, MOST_CLUES + 1),  # Options are grouped by their first clue.
        ("live", np.int32, LINES),
        ("clue_at", np.int8, CELL_SLOTS),
        ("everything", np.float64),  # The weight of all explanations, or zero if they were not visited.
        ("kept", np.int64),  # The first explanations found: their weights, and their options, ending in -1.
        ("kept_weight", np.float64, MOST_KEPT),
        ("kept_options", np.int16, (MOST_KEPT, DEEPEST_KEPT + 1)),
        # The search's stack.
        ("choice", np.int64, MAX_SHIPS + 1),
        ("explained", np.int64, MAX_SHIPS + 1),
        ("product", np.float64, MAX_SHIPS + 1),
    ],
    align=True,
)


class Beliefs(Record):
    """What the shooter remembers during a game, with the fields of STATE_FIELDS."""


STATE_FIELDS: list[tuple[object, ...]] = [
    ("open", np.float32, SPOTS),
    ("water", np.float32, SPOTS),  # Open cells, weighted by the hits beside them.
    ("noise", np.float32, SPOTS),
    ("prior", np.float32, (MAX_SHIPS, 2, SPOTS)),  # The policy's, but that a strategy may change it as it goes.
    ("cover", np.float32, (MAX_SHIPS, SPOTS)),  # The chance that one hidden ship of a kind covers a cell.
    ("crowd", np.float32, SPOTS),  # The same, summed over the hidden ships.
    ("wounded", np.float32, SPOTS),  # The chance that a ship that has been hit covers an open cell.
    ("feature", np.float32, (len(FEATURES), SPOTS)),
    ("score", np.float32, SPOTS),
    ("factor", np.float32, SPOTS),  # Scratch space, like the next two.
    ("starts", np.float32, (2, SPOTS)),
    ("spread", np.float32, SPOTS),
    ("room", np.float64, MAX_SHIPS),  # The weight of all the positions left to a hidden ship of each kind.
    ("hidden", np.float32, MAX_SHIPS),  # The expected number of ships of each kind that have not been hit.
    ("still_hidden", np.float32, MAX_SHIPS),  # A copy, while a volley is chosen.
    ("afloat", np.int64, MAX_SHIPS + 1),
    ("lattice_cost", np.float32, 2 * WIDEST_LATTICE),
    ("seen", np.int64),
    ("stage", np.int64),
    ("failures", np.int64),  # Of the search for explanations, in this game.
    ("options", OPTIONS),
]


@inner
def spot_of(params: Params, cell: SquareCode) -> int:
    return MARGIN + row_of(cell) * params.stride + column_of(cell)


@inner
def cell_of(params: Params, spot: int) -> SquareCode:
    row = (spot - MARGIN) // params.stride
    return cell_at(row, spot - MARGIN - row * params.stride)
