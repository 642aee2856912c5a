"""The public names for writing a strategy or a placement. They keep working in every later release."""

from sim.compiling.jit import kernel
from sim.engine.bits import cell_at, column_of, row_of
from sim.engine.rng import random_below, random_fraction
from sim.engine.view import (
    HIT,
    MAX_CELLS,
    MISS,
    SUNK,
    UNKNOWN,
    View,
    is_afloat,
    is_fired,
    is_hit,
    is_open,
    position_count,
    random_open_cell,
)
from sim.engine.view import is_live as _is_live
from sim.players.own.loading import compiled
from sim.players.own.plain_view import PlainView, Shot
from sim.players.race import Race
from sim.rules import Position, Rules
from sim.strategies.finishing import FINISHER, NO_SHOT, finishing_shot

__all__ = [
    "FINISHER",
    "HIT",
    "MISS",
    "NO_SHOT",
    "SUNK",
    "UNKNOWN",
    "PlainView",
    "Position",
    "Race",
    "Rules",
    "Shot",
    "cell_at",
    "column_of",
    "compiled",
    "finishing_shot",
    "is_afloat",
    "is_fired",
    "is_hit",
    "is_live",
    "is_open",
    "position_count",
    "random_below",
    "random_fraction",
    "random_open_cell",
    "row_of",
]


@kernel
def is_live(view: View, hit: int) -> bool:
    """Whether the game's `hit`-th hit, counted from zero, may belong to a ship that is still afloat."""
    if not -1 <= hit <= MAX_CELLS:
        raise IndexError("is_live takes the number of a hit, below view.hits")
    return 0 <= hit < view.hits and _is_live(view, hit)
