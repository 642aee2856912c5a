"""Where a sunk ship's neighbours are expected: a factor for each pair of positions of the classic fleet."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from sim.compiling.float_vectors import WIDTH, load, store
from sim.compiling.instructions import lowest_bit
from sim.compiling.jit import inner
from sim.compiling.records import widen
from sim.engine.bits import FIRST_COLUMN, cell_on, column_of, line_of, offset_of, position_on, row_of, starts
from sim.engine.view import NAMED, View, named_wreck
from sim.rules import PositionCode, Rules
from sim.strategies.belief.records import GAP, MARGIN, Beliefs, Params, spot_of

_RULES = Rules()
_LENGTHS = sorted(set(_RULES.fleet))
_PRIOR = (len(_LENGTHS), 2, -(-_RULES.rows * (_RULES.columns + GAP) // WIDTH) * WIDTH)
TABLE = _PRIOR + _PRIOR
"""The shape of a table: for each position of a sunk ship, what multiplies the prior. Both go without the margin."""
REACH = 3


class Pairs(NamedTuple):
    """A row for each position, shortest first, and a column for each other position, whose frame the gaps are in."""

    along: np.ndarray
    across: np.ndarray
    """1 where the two touch, and 0 or less where they overlap."""
    is_parallel: np.ndarray
    classes: np.ndarray
    """The same for pairs that the board's symmetries exchange, and 0 for those that clash or are out of reach."""
    slots: tuple[np.ndarray, ...]
    """Each position's index in a prior."""


@cache
def pairs() -> Pairs:
    positions = [position for length in _LENGTHS for position in _RULES.positions(length)]
    ends = np.array([(position.squares[0], position.squares[-1]) for position in positions])
    is_down = np.array([position.vertical for position in positions])
    rows, columns = np.maximum(ends[:, None, 0] - ends[:, 1], ends[:, 0] - ends[:, None, 1]).transpose(2, 0, 1)
    index = {each.tobytes(): number for number, each in enumerate(ends)}
    codes = []
    for turned in (ends, ends[:, :, ::-1]):
        for flips in ((0, 0), (0, 1), (1, 0), (1, 1)):
            images = np.sort(np.where(flips, _RULES.rows - 1 - turned, turned), axis=1)
            numbers = np.array([index[image.tobytes()] for image in images])
            codes.append(np.minimum.outer(numbers, numbers) * len(ends) + np.maximum.outer(numbers, numbers))
    gap = np.maximum(rows, columns)
    classes = np.unique(np.where((gap > 0) & (gap <= REACH), np.min(codes, axis=0), -1), return_inverse=True)[1]
    kinds = np.array([_LENGTHS.index(position.length) for position in positions])
    slots = kinds, is_down.astype(int), ends[:, 0] @ (_RULES.columns + GAP, 1)
    along, across = np.where(is_down, rows, columns), np.where(is_down, columns, rows)
    return Pairs(along, across, is_down[:, None] == is_down, classes.reshape(gap.shape), slots)


def fill_table(table: np.ndarray, factors: Sequence[float]) -> None:
    """Fills the table from a factor for each class of pairs."""
    slots = pairs().slots
    table[(*(each[:, None] for each in slots), *slots)] = np.array(factors)[pairs().classes]


@inner
def _wreck(view: View, ship: int) -> PositionCode:
    """A sunk ship's position. Without names, the first that runs through its sinking shot and lies on hits."""
    if view.feedback == NAMED:
        return named_wreck(view, ship)
    hit = view.hits - 1
    while view.hit_ships[hit] != ship:
        hit -= 1
    row, column, length = row_of(view.hit_cells[hit]), column_of(view.hit_cells[hit]), view.lengths[ship]
    across = starts(view.hit[row], length) & ((1 << length) - 1) << column + 1 >> length
    down = starts(view.hit[FIRST_COLUMN + column], length) & ((1 << length) - 1) << row + 1 >> length
    return position_on(row, lowest_bit(across)) if across else position_on(FIRST_COLUMN + column, lowest_bit(down))


@inner
def expect_neighbours(view: View, state: Beliefs, params: Params, table: np.ndarray, ship: int) -> None:
    """Changes what is expected around a ship that has just sunk."""
    position = widen(_wreck(view, ship))
    line = line_of(position)
    first = spot_of(params, cell_on(line, offset_of(position))) - MARGIN
    factors = table[params.kind_of[ship], line // FIRST_COLUMN, first]
    for kind in range(params.kinds):
        for down in range(2):
            prior = state.prior[kind, down]
            for at in range(MARGIN, params.stop, WIDTH):
                store(prior, at, load(prior, at) * load(factors[kind, down], at - MARGIN))
