"""A game so far, as a problem of exact cover.

An *option* is a position that one ship could have, going by the answers and ignoring the other ships. A *need* is a
ship, which must lie somewhere, or a hit, which some ship must cover. A layout agrees with the answers just when it is
a set of options that meets every need and has no clash. Sets of options are held as bits, and each ship starts a word.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.compiling.instructions import count_bits
from sim.compiling.jit import kernel
from sim.rules import AnsweredShot, Rules

WORD = 64
_NOBODY = -1


class Options(NamedTuple):
    needs: np.ndarray
    """For each ship, and then for each hit, the options that meet it."""
    clashes: np.ndarray
    """For each option, those that it rules out. They include all of its own ship's."""
    first_word: np.ndarray
    """Of each ship, and one past the last."""


class Stack(NamedTuple):
    """A layout in the making, with a row for each number of ships placed."""

    free: np.ndarray
    """The options that clash with none of those placed."""
    unmet: np.ndarray
    """Needs, in order."""
    unmet_count: np.ndarray
    placed: np.ndarray


def list_options(rules: Rules, shots: Sequence[AnsweredShot]) -> tuple[Options, np.ndarray]:
    """The options, and whether each covers each square."""
    kept = [_possible(rules, shots, ship) for ship in range(len(rules.fleet))]
    first_word = np.cumsum([0, *(-(-len(each) // WORD) for each in kept)])
    covers, claims = np.zeros((2, first_word[-1] * WORD, rules.cells), np.bool_)
    belongs = np.zeros((len(kept), len(covers)), np.bool_)
    for ship, (length, own) in enumerate(zip(rules.fleet, kept, strict=True)):
        rows = slice(first_word[ship] * WORD, first_word[ship] * WORD + len(own))
        covers[rows], claims[rows] = (table[own] for table in _positions(rules, length))
        belongs[ship, rows] = True
    of_ship, on_square = _as_bits(belongs), _as_bits(covers.T)
    clashes = np.repeat(of_ship, np.diff(first_word) * WORD, axis=0)
    for square in range(rules.cells):
        clashes[claims[:, square]] |= on_square[square]
    hits = [row * rules.columns + column for (row, column), answer in shots if answer.hit]
    return Options(np.vstack([of_ship, on_square[hits]]), clashes, first_word), covers


def _as_bits(table: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(np.packbits(table, axis=1, bitorder="little")).view(np.int64)


@lru_cache(maxsize=32)
def _positions(rules: Rules, length: int) -> tuple[np.ndarray, np.ndarray]:
    """Says, for each position and square, whether a ship there covers it, and whether it denies it to others."""
    positions = list(rules.positions(length))
    covers, claims = np.zeros((2, len(positions), rules.rows + 2, rules.columns + 2), np.bool_)
    for number, position in enumerate(positions):
        for table, squares in ((covers, position.squares), (claims, rules.claimed(position))):
            for row, column in squares:
                table[number, row + 1, column + 1] = True
    return covers[:, 1:-1, 1:-1].reshape(-1, rules.cells), claims[:, 1:-1, 1:-1].reshape(-1, rules.cells)


def _possible(rules: Rules, shots: Sequence[AnsweredShot], ship: int) -> np.ndarray:
    """The numbers of a ship's positions that would have given these answers."""
    shots = [(square, answer) for square, answer in shots if not answer.wasted]
    never = len(shots)
    fired_at, named = np.full(rules.cells, never), np.full(rules.cells, _NOBODY)
    hit = np.zeros(rules.cells, np.bool_)
    for time, ((row, column), answer) in enumerate(shots):
        square = row * rules.columns + column
        fired_at[square], hit[square] = time, answer.hit
        named[square] = _NOBODY if answer.ship is None else answer.ship
    covers, claims = _positions(rules, rules.fleet[ship])
    not_its_own = (fired_at < never) & ~hit | (named != _NOBODY) & (named != ship)
    is_possible = ~covers[:, not_its_own].any(axis=1) & covers[:, named == ship].all(axis=1)
    is_possible &= ~(claims & ~covers)[:, hit].any(axis=1)
    if rules.feedback != "silent":
        is_possible &= _sinks_as_announced(rules, shots, ship, (covers * fired_at).max(axis=1))
    return np.flatnonzero(is_possible)


def _sinks_as_announced(rules: Rules, shots: Sequence[AnsweredShot], ship: int, sinks_at: np.ndarray) -> np.ndarray:
    """`sinks_at` has the shot that would sink the ship in each position, or the number of shots if none would."""
    covers = _positions(rules, rules.fleet[ship])[0]
    sinkings = [time for time, (_, answer) in enumerate(shots) if answer.sunk and answer.ship in (None, ship)]
    agrees = np.isin(sinks_at, [*sinkings, len(shots)])
    for time in sinkings:
        (row, column), answer = shots[time]
        agrees &= ~covers[:, row * rules.columns + column] | (sinks_at == time)
        if answer.wreck:
            wreck = np.zeros((rules.rows, rules.columns), np.bool_)
            wreck[tuple(np.transpose(answer.wreck.squares))] = True
            agrees &= (covers == wreck.ravel()).all(axis=1)
    return agrees


def new_stack(options: Options) -> Stack:
    levels, (needs, words) = len(options.first_word), options.needs.shape
    stack = Stack(*(np.zeros(shape, np.int64) for shape in ((levels, words), (levels, needs), levels, levels)))
    stack.free[0], stack.unmet[0], stack.unmet_count[0] = np.bitwise_or.reduce(options.needs), range(needs), needs
    return stack


@kernel
def place(options: Options, stack: Stack, depth: int, option: int) -> None:
    """Fills in the row after `depth`."""
    stack.placed[depth] = option
    for word in range(stack.free.shape[1]):
        stack.free[depth + 1, word] = stack.free[depth, word] & ~options.clashes[option, word]
    unmet = 0
    for index in range(stack.unmet_count[depth]):
        need = stack.unmet[depth + 1, unmet] = stack.unmet[depth, index]
        unmet += ~options.needs[need, option // WORD] >> option % WORD & 1
    stack.unmet_count[depth + 1] = unmet


@kernel
def narrowest_need(options: Options, stack: Stack, depth: int) -> int:
    """The unmet need that the fewest free options meet."""
    narrowest, fewest = 0, len(options.clashes) + 1
    for index in range(stack.unmet_count[depth]):
        need, ways = stack.unmet[depth, index], 0
        for word in range(stack.free.shape[1]):
            ways += count_bits(stack.free[depth, word] & options.needs[need, word])
        if ways < fewest:
            narrowest, fewest = need, ways
    return narrowest
