"""Sharpens the chances of the hidden ships by belief propagation, where ships may touch.

Two straight ships share a run of cells, and a run has one cell more than it has links. So the chance that a ship meets
a position is exactly its chances on the position's cells, less its chances on the position's links.
"""

import numpy as np

from sim.compiling.float_vectors import WIDTH, Floats, filled, larger, load, store, total
from sim.compiling.jit import inner
from sim.compiling.records import widen
from sim.strategies.belief.hidden import sum_crowd
from sim.strategies.belief.records import MARGIN, TINY, Params
from sim.strategies.belief.wounded import spots_of
from sim.strategies.foresight.records import Sight

_LEAST_CLEAR = 0.003  # However surely a position seems taken, it stays possible.
_NOBODY = -1


@inner
def forget_overlaps(sight: Sight, params: Params) -> None:
    for kind in range(params.kinds):
        for other in range(params.kinds):
            for at in range(MARGIN, params.stop, WIDTH):
                store(sight.overlap[kind, other, 0], at, filled(0))
                store(sight.overlap[kind, other, 1], at, filled(0))


@inner
def _meeting(cover: np.ndarray, links: np.ndarray, at: int, length: int, step: int) -> Floats:
    chance = load(cover, at)
    for k in range(1, length):
        chance = chance + (load(cover, at + k * step) - load(links, at + (k - 1) * step))
    return chance


@inner
def _link_wounded(sight: Sight, params: Params) -> None:
    options = sight.beliefs.options
    for at in range(MARGIN, params.stop, WIDTH):
        store(sight.links[0], at, filled(0))
        store(sight.links[1], at, filled(0))
    for option in range(options.count if options.everything else 0):
        spot, last, step = spots_of(options, params, option)
        while spot < last:
            sight.links[widen(step > 1), spot] += np.float32(options.mass[option] / options.everything)
            spot += step


@inner
def _weigh_alone(sight: Sight, params: Params, kind: int) -> None:
    state, length = sight.beliefs, params.length[kind]
    for down in range(2):
        step = params.stride if down else 1
        for at in range(MARGIN, params.stop, WIDTH):
            weight = load(state.prior[kind, down], at)
            for k in range(length):
                weight = weight * load(state.water, at + k * step)
            clear = 1 - _meeting(state.wounded, sight.links[down], at, length, step)
            store(sight.alone[kind, down], at, weight * larger(clear, _LEAST_CLEAR))


@inner
def _locate(sight: Sight, params: Params, kind: int, without: int, cover: np.ndarray) -> None:
    """Sets `cover` and `links` for a hidden ship, as they would be without one ship of the kind `without`."""
    state, length, weight = sight.beliefs, params.length[kind], filled(0)
    for down in range(2):
        for at in range(MARGIN, params.stop, WIDTH):
            here = load(sight.alone[kind, down], at)
            for other in range(params.kinds):
                ships = state.hidden[other] - np.float32((other == kind) + (other == without))
                while ships > 0:
                    here = here * larger(1 - load(sight.overlap[other, kind, down], at) * min(ships, 1), _LEAST_CLEAR)
                    ships -= np.float32(1)
            store(state.starts[down], at, here)
            weight = weight + here
    scale = np.float32(1) / max(total(weight), TINY)
    for at in range(MARGIN, params.stop, WIDTH):
        across, down = filled(0), filled(0)
        for k in range(length - 1):
            across = across + load(state.starts[0], at - k)
            down = down + load(state.starts[1], at - k * params.stride)
        ends = load(state.starts[0], at - (length - 1)) + load(state.starts[1], at - (length - 1) * params.stride)
        store(sight.links[0], at, across * scale)
        store(sight.links[1], at, down * scale)
        store(cover, at, (across + down + ends) * scale)


@inner
def sharpen(sight: Sight, params: Params) -> None:
    """Sets `cover` and `crowd` again. The overlaps carry over from the last shot, so one sweep is enough."""
    state = sight.beliefs
    _link_wounded(sight, params)
    for kind in range(params.kinds):
        if state.hidden[kind] > 0:
            _weigh_alone(sight, params, kind)
    for kind in range(params.kinds - 1, -1, -1):
        for other in range(params.kinds):
            if state.hidden[kind] > 0 and state.hidden[other] > (other == kind):
                _locate(sight, params, kind, other, state.spread)
                for down in range(2):
                    step = params.stride if down else 1
                    for at in range(MARGIN, params.stop, WIDTH):
                        meeting = _meeting(state.spread, sight.links[down], at, params.length[other], step)
                        store(sight.overlap[kind, other, down], at, meeting)
    for kind in range(params.kinds - 1, -1, -1):
        if state.hidden[kind] > 0:
            _locate(sight, params, kind, widen(_NOBODY), state.cover[kind])
    sum_crowd(state, params)
