"""Counts the ways to add the same three ships, X, Y and Z, to each of many layouts that lack them.

An option's *degree* in a ship is the number of that ship's free options that it clashes with. Beside an option x there
are `(Y's size - x's degree in Y) * (Z's size - x's degree in Z)` pairs, less those that clash with each other. Those
are all the clashes between Y and Z, less the ones that x has ruled out already.

Only which options are free differs from one layout to the next, so layouts go side by side in the *lanes* of vectors.
"""

from typing import NamedTuple

import numpy as np

from sim.compiling.instructions import lowest_bit
from sim.compiling.jit import kernel
from sim.counting.options import WORD, Options

_LANES = 128
_SHIPS = 3


class _Lanes(NamedTuple):
    is_free: np.ndarray
    """For each option."""
    degree: np.ndarray
    """For each of the three ships, and each option."""
    size: np.ndarray
    clashes: np.ndarray
    """For each of the three, those between the other two."""
    degree_left: np.ndarray
    ways: np.ndarray
    total: np.ndarray


def count_last_three(options: Options, ships: np.ndarray, leaves: np.ndarray, layouts: np.ndarray) -> None:
    """Adds to each option's `layouts`. Each leaf lists the options of all the other ships."""
    size, theirs = len(options.clashes), np.bitwise_or.reduce(options.needs[ships])
    bounds = np.column_stack([options.first_word[ships], options.first_word[ships + 1]])
    shapes = [(size,), (_SHIPS, size), (_SHIPS,), (_SHIPS,), (), (), ()]
    types = np.int16, np.int16, np.int32, np.int32, np.int16, np.int32, np.int64
    lanes = _Lanes(*(np.zeros((*shape, _LANES), kind) for shape, kind in zip(shapes, types, strict=True)))
    for first in range(0, len(leaves), _LANES):
        placed = leaves[first : first + _LANES]
        free = theirs & ~np.bitwise_or.reduce(options.clashes[placed], axis=1)
        lanes.is_free[:, : len(free)] = np.unpackbits(free.view(np.uint8), axis=1, bitorder="little").T
        lanes.is_free[:, len(free) :] = lanes.size[:] = lanes.clashes[:] = lanes.total[:] = 0
        _count(options.clashes, bounds, np.bitwise_or.reduce(free), lanes, layouts)
        np.add.at(layouts, placed, lanes.total[: len(free), None] // _SHIPS)


@kernel
def _count(clashes: np.ndarray, bounds: np.ndarray, used: np.ndarray, lanes: _Lanes, layouts: np.ndarray) -> None:
    """`used` are the options that are free in any lane, and `bounds` the words of each ship."""
    for is_measured in range(2):
        for x in range(_SHIPS):
            for word in range(bounds[x, 0], bounds[x, 1]):
                bits = used[word]
                while bits:
                    option, bits = word * WORD + lowest_bit(bits), bits & bits - 1
                    if is_measured:
                        layouts[option] += _ways_beside(clashes, bounds, used, lanes, x, option)
                    else:
                        _measure(clashes, bounds, used, lanes, x, option)


@kernel
def _measure(clashes: np.ndarray, bounds: np.ndarray, used: np.ndarray, lanes: _Lanes, x: int, option: int) -> None:
    """Sets an option's degrees, and adds it to the sizes and the clashes."""
    y, z = (x + 1) % _SHIPS, (x + 2) % _SHIPS
    for other in (y, z):
        degree = lanes.degree[other, option]
        for lane in range(_LANES):
            degree[lane] = 0
        for word in range(bounds[other, 0], bounds[other, 1]):
            bits = clashes[option, word] & used[word]
            while bits:
                is_free, bits = lanes.is_free[word * WORD + lowest_bit(bits)], bits & bits - 1
                for lane in range(_LANES):
                    degree[lane] += is_free[lane]
    is_free, size, between, degree = lanes.is_free[option], lanes.size[x], lanes.clashes[z], lanes.degree[y, option]
    for lane in range(_LANES):
        size[lane] += is_free[lane]
        between[lane] += is_free[lane] * degree[lane]


@kernel
def _ways_beside(clashes: np.ndarray, bounds: np.ndarray, used: np.ndarray, lanes: _Lanes, x: int, option: int) -> int:
    """The layouts that use an option, which are added to each lane's `total` too."""
    y, z, ways, left = (x + 1) % _SHIPS, (x + 2) % _SHIPS, lanes.ways, lanes.degree_left
    for lane in range(_LANES):
        room = lanes.size[y][lane] - lanes.degree[y, option][lane], lanes.size[z][lane] - lanes.degree[z, option][lane]
        ways[lane] = room[0] * room[1] - lanes.clashes[x][lane]
    for ship, other in ((y, z), (z, y)):
        for word in range(bounds[ship, 0], bounds[ship, 1]):
            bits = clashes[option, word] & used[word]
            while bits:
                lost, bits = word * WORD + lowest_bit(bits), bits & bits - 1
                degree, is_free = lanes.degree[other, lost], lanes.is_free[lost]
                for lane in range(_LANES):
                    left[lane] = degree[lane]
                # A clash that is ruled out at both ends is given back at Z's end only.
                for at in range(bounds[z, 0], bounds[z, 1] if ship == y else 0):
                    both = clashes[option, at] & clashes[lost, at] & used[at]
                    while both:
                        twice, both = lanes.is_free[at * WORD + lowest_bit(both)], both & both - 1
                        for lane in range(_LANES):
                            left[lane] -= twice[lane]
                for lane in range(_LANES):
                    ways[lane] += is_free[lane] * left[lane]
    layouts, is_free = 0, lanes.is_free[option]
    for lane in range(_LANES):
        lanes.total[lane] += is_free[lane] * ways[lane]
        layouts += is_free[lane] * ways[lane]
    return layouts
