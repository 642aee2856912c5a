"""Counts by search. Once the hits are covered, the last three ships are counted without being placed."""

from typing import NamedTuple

import numpy as np

from sim.compiling.instructions import count_bits, lowest_bit
from sim.compiling.jit import kernel
from sim.counting.last_three import count_last_three
from sim.counting.options import WORD, Options, Stack, narrowest_need, new_stack, place

_LAST_SHIPS = 3
_LEAST_WORK_FOR_THREE = 3_000
_MOST_LEAVES = 5_000_000
_TOO_DEAR = -1


class _Found(NamedTuple):
    layouts: np.ndarray
    """For each option, those that use it."""
    leaves: np.ndarray
    """Layouts that lack three ships, which are put off so that many can be counted at once."""
    lacking: np.ndarray
    """Those ships, as bits."""


def count_exactly(options: Options, most_work: float) -> np.ndarray | None:
    """Counts the layouts that use each option. Returns None if that is too much work."""
    stack, ships = new_stack(options), len(options.first_word) - 1
    room = min(int(most_work / _LEAST_WORK_FOR_THREE) + 1, _MOST_LEAVES)
    leaves = np.empty((room, max(ships - _LAST_SHIPS, 0)), np.int32)
    found = _Found(np.zeros(len(options.clashes), np.int64), leaves, np.empty(room, np.int64))
    count = _search(options, stack, np.zeros_like(stack.free), found, int(most_work))
    if count == _TOO_DEAR:
        return None
    for lacking in np.unique(found.lacking[:count]):
        last = np.flatnonzero(lacking >> np.arange(ships) & 1)
        count_last_three(options, last, leaves[:count][found.lacking[:count] == lacking], found.layouts)
    return found.layouts


@kernel
def _count_last_two(options: Options, free: np.ndarray, ships: np.ndarray, layouts: np.ndarray) -> int:
    """The ways to place up to two ships that have no hit to cover, which are credited to their options."""
    first, total = options.first_word, 1
    for slot in range(len(ships)):
        own, other, total = ships[slot], ships[len(ships) - 1 - slot], 0
        for word in range(first[own], first[own + 1]):
            bits = free[word]
            while bits:
                option, bits, ways = word * WORD + lowest_bit(bits), bits & bits - 1, int(own == other)
                for at in range(first[other], first[other + 1]):
                    ways += count_bits(free[at] & ~options.clashes[option, at])
                layouts[option] += ways
                total += ways
    return total


@kernel
def _search(options: Options, stack: Stack, untried: np.ndarray, found: _Found, work: int) -> int:
    """Returns the number of leaves that it has put off."""
    ships, words = len(options.first_word) - 1, stack.free.shape[1]
    depth = leaves = 0
    while True:
        left, free = ships - depth, stack.free[depth]
        is_leaf = left <= _LAST_SHIPS and stack.unmet_count[depth] == left
        need, size = narrowest_need(options, stack, depth), 0
        for word in range(words):
            untried[depth, word] = 0 if is_leaf else free[word] & options.needs[need, word]
            size += count_bits(free[word])
        work -= words * (2 * stack.unmet_count[depth] + 8 + 2 * size * is_leaf)
        if work < 0 or leaves == len(found.leaves):
            return _TOO_DEAR
        if is_leaf and left == _LAST_SHIPS:
            last = stack.unmet[depth]
            found.lacking[leaves] = 1 << last[0] | 1 << last[1] | 1 << last[2]
            for level in range(depth):
                found.leaves[leaves, level] = stack.placed[level]
            leaves += 1
        elif is_leaf:
            layouts = _count_last_two(options, free, stack.unmet[depth, :left], found.layouts)
            for level in range(depth):
                found.layouts[stack.placed[level]] += layouts
        word = 0
        while word == words or not untried[depth, word]:
            word += 1
            if word >= words:
                depth, word = depth - 1, 0
                if depth < 0:
                    return leaves
        bits = untried[depth, word]
        untried[depth, word] = bits & bits - 1
        place(options, stack, depth, word * WORD + lowest_bit(bits))
        depth += 1
