"""Marks down the cells that have often been in danger, so that no position is left until last time after time.

A shooter that draws its shots at random still draws some cells far more often than others. A hider who knows that puts
ships where the danger is least, such as in a pocket between other ships. So each cell that might have been chosen, but
was not, is expected a little less from then on. The cells that have never been in danger then come up by themselves.
"""

import numpy as np

from sim.compiling.float_vectors import WIDTH, filled, larger, largest, load, store, total
from sim.compiling.jit import inner
from sim.strategies.belief.features import HOPELESS
from sim.strategies.belief.records import FEATURES, MARGIN, TINY, Beliefs, Params

_NOISE, _SCALED_NOISE = FEATURES.index("noise"), FEATURES.index("scaled_noise")
_REACH = np.float32(1.05)  # A cell whose score, without its noise, falls further short of the best was in no danger.


@inner
def mark_exposed(state: Beliefs, params: Params, strength: np.float32) -> None:
    """Call it after the cells have been scored. It divides each one's `water` by 1 + strength * its share of danger."""
    weights, best, danger = params.weights[state.stage], filled(2 * HOPELESS), state.factor
    for at in range(MARGIN, params.stop, WIDTH):
        score = load(state.score, at) - load(state.feature[_NOISE], at) * weights[_NOISE]
        score = score - load(state.feature[_SCALED_NOISE], at) * weights[_SCALED_NOISE]
        store(danger, at, score)
        best = larger(best, score)
    safe, all_danger = largest(best) - _REACH, filled(TINY)
    for at in range(MARGIN, params.stop, WIDTH):
        excess = larger(load(danger, at) - safe, 0)
        store(danger, at, excess * excess)
        all_danger = all_danger + excess * excess
    scale = strength / total(all_danger)
    for at in range(MARGIN, params.stop, WIDTH):
        store(state.water, at, load(state.water, at) / (load(danger, at) * scale + 1))
