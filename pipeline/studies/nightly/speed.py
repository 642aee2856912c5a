"""Speed as a ratio to a fixed piece of work, measured turn about, so that a busy or slow machine cancels out."""

import time
from statistics import median

import numpy as np

from pipeline.cells import Cell
from pipeline.run import worker
from pipeline.run.fingerprint import fingerprint
from sim.compiling.jit import ordinary

_ROUNDS = 9
_ROUND_SECONDS = 0.02
_SERIES = 32
"""Series are played in step, so a few would mostly time Python."""
_REFERENCE_STEPS = 1_000_000


@ordinary
def _reference(steps: int) -> int:
    """Table look-ups and unpredictable branches, as in a game. It must never change, nor use the game's code."""
    table, state, total = np.arange(4096), 1, 0
    for _ in range(steps):
        state = (state * 1103515245 + 12345) & 0x7FFFFFFF
        if state >> 20 & 1:
            table[state >> 8 & 4095] += total & 7
        else:
            total += table[state >> 12 & 4095] & 255
    return total


def relative_speed(cell: Cell) -> float:
    """The games that are played in the time of a million reference steps."""
    code, games = fingerprint(cell), 8 if cell.series == 1 else _SERIES * cell.series
    ratios: list[float] = []
    _reference(1)
    # A user's strategy plays in another process, which times it by the wall clock.
    clock = time.perf_counter if cell.strategy.own_codes else time.thread_time
    while len(ratios) < _ROUNDS:
        began = clock()
        (timing,) = worker.play(cell, code, ({},), 0, games).timings
        played = clock()
        _reference(_REFERENCE_STEPS)
        seconds = timing.seconds if cell.strategy.own_codes else played - began
        if seconds < _ROUND_SECONDS and not ratios:
            games *= 2
        else:
            ratios.append(games * (clock() - played) / seconds)
    return float(f"{median(ratios):.4g}")
