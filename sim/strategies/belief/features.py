"""Scores each cell as a weighted sum of features, with one set of weights for each stage of the game.

The likeliest cell is seldom the best. Most games end in a hunt for the shortest ship, which is cheapest when the shots
so far lie on one lattice, and a position that later shots would cover anyway is worth little.
"""

import numpy as np

from sim.compiling.float_vectors import WIDTH, Floats, filled, if_positive, larger, largest, load, root, store, total
from sim.compiling.jit import inner
from sim.compiling.records import widen
from sim.strategies.belief.hidden import spread
from sim.strategies.belief.records import (
    BASIC_FEATURES,
    FEATURES,
    FIRST_FINISHING,
    MARGIN,
    TINY,
    WIDEST_LATTICE,
    Beliefs,
    Params,
)

(
    _CHANCE,
    _NOISE,
    _SCALED_NOISE,
    _SHORTEST,
    _SHORTEST_ROOT,
    LATTICE,
    _LATTICE_ROOT,
    _WOUNDED,
    _WOUNDED_RELATIVE,
    _WOUNDED_SQUARED,
    _SECOND,
    _SHORTEST_SQUARED,
    _SOFT_LATTICE,
    _SECOND_LATTICE,
    _BESIDE,
    _DIAGONAL,
    _TWO_AWAY,
    _KNIGHT,
    _SHORTEST_BESIDE,
    _SHORTEST_DIAGONAL,
    _SHORTEST_PRICED,
    _LONGER_PRICED,
    _SHORTEST_REPRICED,
    _LONGER_REPRICED,
) = range(len(FEATURES))

HOPELESS = np.float32(-1e6)
"""The score of an open cell that no ship seems to cover. Closed cells score less still."""
_LIKELY_HIDDEN = 0.3
_DEEPEST_MARKDOWN = 0.6
SHARP, _MIDDLING, _SOFT = 2.0, 0.5, 0.2  # How fast a lattice loses favour with its cost.
_ONE = np.float32(1)


@inner
def stage(finishing: np.bool_, shortest: int, hidden: int) -> int:
    """Hunting or finishing; the shortest hidden ship is up to 2, 3 or more long; 1, 2, 3 or more ships are hidden."""
    return widen(finishing) * FIRST_FINISHING + (min(max(shortest, 2), 4) - 2) * 4 + min(max(hidden, 1), 4) - 1


@inner
def peak(field: np.ndarray, params: Params) -> np.float32:
    peak = filled(TINY)
    for at in range(MARGIN, params.stop, WIDTH):
        peak = larger(peak, load(field, at))
    return largest(peak)


@inner
def next_kind(state: Beliefs, params: Params, first: int) -> int:
    """The first kind from this one on that seems to have a hidden ship, or -1."""
    for kind in range(first, params.kinds):
        if state.hidden[kind] > _LIKELY_HIDDEN:
            return kind
    return -1


@inner
def mark_lattice(state: Beliefs, params: Params, kind: int, scale: np.float32, sharpness: float, feature: int) -> None:
    """A kind's `cover`, times the share of the cheap lattices that each cell lies on.

    Every n-th diagonal meets each position of a ship of length n once. The shots needed to find it there grow with
    the sum of the roots of the cells' chances. Leaves those roots in `factor`, and times the share in `spread`.
    """
    length, cost = params.length[kind], state.lattice_cost
    lattices = 0 if length == 1 or length > WIDEST_LATTICE else 2 if length == 2 else 2 * length
    for at in range(MARGIN, params.stop, WIDTH):
        store(state.factor, at, root(load(state.cover[kind], at) * scale))
    least = np.float32(np.inf)
    for lattice in range(lattices):
        roots = filled(0)
        for at in range(MARGIN, params.stop, WIDTH):
            roots = roots + load(state.factor, at) * load(params.lattices[length, lattice], at)
        cost[lattice] = total(roots)
        least = min(least, cost[lattice])
    shares = TINY
    for lattice in range(lattices):
        excess = _ONE + (cost[lattice] - least) * np.float32(sharpness)
        cost[lattice] = _ONE / (excess * excess * excess * excess)
        shares += cost[lattice]
    for at in range(MARGIN, params.stop, WIDTH):
        on_lattice = filled(0)
        for lattice in range(lattices):
            on_lattice = on_lattice + load(params.lattices[length, lattice], at) * cost[lattice]
        store(state.spread, at, on_lattice * (_ONE / shares) * load(state.factor, at))
        store(state.feature[feature], at, load(state.spread, at) * load(state.factor, at))


@inner
def _ring(field: np.ndarray, at: int, one: int, other: int) -> Floats:
    """The mean of four cells around each: two offsets and their opposites."""
    return (load(field, at + one) + load(field, at - one) + (load(field, at + other) + load(field, at - other))) * 0.25


@inner
def _surroundings(state: Beliefs, params: Params, shortest: int, scale: np.float32) -> None:
    feature, chance, down = state.feature, state.feature[_CHANCE], params.stride
    for at in range(MARGIN, params.stop, WIDTH):
        here, own = load(chance, at), load(state.cover[shortest], at) * scale
        knight = _ring(chance, at, down + 2, down - 2) + _ring(chance, at, 2 * down + 1, 2 * down - 1)
        store(feature[_SHORTEST_SQUARED], at, own * own)
        store(feature[_BESIDE], at, here * _ring(chance, at, 1, down))
        store(feature[_DIAGONAL], at, here * _ring(chance, at, down + 1, down - 1))
        store(feature[_TWO_AWAY], at, here * _ring(chance, at, 2, 2 * down))
        store(feature[_KNIGHT], at, here * knight * 0.5)
        store(feature[_SHORTEST_BESIDE], at, own * scale * _ring(state.cover[shortest], at, 1, down))
        store(feature[_SHORTEST_DIAGONAL], at, own * scale * _ring(state.cover[shortest], at, down + 1, down - 1))


@inner
def _price(state: Beliefs, params: Params, shortest: int, scale: np.float32) -> None:
    """Chances again, with each position marked down by how likely its other cells are to be fired at soon.

    The first round guesses those from the plain chances, and the second from the first.
    """
    feature, appeal = state.feature, state.score
    for at in range(MARGIN, params.stop, WIDTH):
        plain = load(feature[_CHANCE], at) + load(feature[_SHORTEST], at)
        store(appeal, at, plain + load(feature[LATTICE], at) * 0.5)
    for short in range(_SHORTEST_PRICED, _SHORTEST_REPRICED + 1, 2):
        top = _ONE / peak(appeal, params)
        for at in range(MARGIN, params.stop, WIDTH):
            soon = load(appeal, at) * top
            store(state.factor, at, load(state.water, at) * (1 - soon * soon * _DEEPEST_MARKDOWN))
            store(feature[short], at, filled(0))
            store(feature[short + 1], at, filled(0))
        for kind in range(params.kinds):
            if state.hidden[kind] > _LIKELY_HIDDEN:
                spread(state, params, kind)
                priced = feature[short + (kind != shortest)]
                share = scale * state.hidden[kind] / max(state.room[kind], 1.0)
                for at in range(MARGIN, params.stop, WIDTH):
                    store(priced, at, load(priced, at) + load(state.spread, at) * share)
        for at in range(MARGIN, params.stop, WIDTH):
            own_markdown = load(state.water, at) / larger(load(state.factor, at), TINY)
            own, longer = load(feature[short], at) * own_markdown, load(feature[short + 1], at) * own_markdown
            store(feature[short], at, own)
            store(feature[short + 1], at, longer)
            store(appeal, at, own * 2 + longer)


@inner
def score_cells(state: Beliefs, params: Params) -> np.float32:
    """Sets `stage`, `feature` and `score`, and returns the highest score."""
    feature, hidden = state.feature, np.float32(0)
    for kind in range(params.kinds):
        hidden += state.hidden[kind]
    shortest = max(next_kind(state, params, widen(0)), 0)
    second = next_kind(state, params, shortest + 1)
    hunting, finishing = peak(state.crowd, params), peak(state.wounded, params)
    state.stage = stage(finishing > hunting * np.float32(0.5), params.length[shortest], int(hidden + 0.5))

    scale, relative = min(hidden, _ONE) / hunting, _ONE / max(hunting, finishing)
    own_scale = min(state.hidden[shortest], _ONE) / peak(state.cover[shortest], params)
    for at in range(MARGIN, params.stop, WIDTH):
        chance, wounded = load(state.crowd, at) * scale, load(state.wounded, at)
        store(feature[_CHANCE], at, chance)
        store(feature[_NOISE], at, load(state.noise, at))
        store(feature[_SCALED_NOISE], at, (chance + wounded * relative) * load(state.noise, at))
        store(feature[_SHORTEST], at, load(state.cover[shortest], at) * (scale * state.hidden[shortest]))
        store(feature[_WOUNDED], at, wounded)
        store(feature[_WOUNDED_RELATIVE], at, wounded * relative)
        store(feature[_WOUNDED_SQUARED], at, wounded * wounded)
    mark_lattice(state, params, shortest, own_scale, SHARP, widen(LATTICE))
    for at in range(MARGIN, params.stop, WIDTH):
        store(feature[_SHORTEST_ROOT], at, load(state.factor, at))
        store(feature[_LATTICE_ROOT], at, load(state.spread, at))
    if params.features > BASIC_FEATURES:
        other, other_scale = max(second, 0), scale * state.hidden[second] if second >= 0 else np.float32(0)
        for at in range(MARGIN, params.stop, WIDTH):
            store(feature[_SECOND], at, load(state.cover[other], at) * other_scale)
        mark_lattice(state, params, shortest, own_scale, _SOFT, widen(_SOFT_LATTICE))
        mark_lattice(state, params, other, other_scale, _MIDDLING, widen(_SECOND_LATTICE))
        _surroundings(state, params, shortest, own_scale)
        _price(state, params, shortest, scale)

    best, weights = filled(2 * HOPELESS), params.weights[state.stage]
    for at in range(MARGIN, params.stop, WIDTH):
        score = filled(0)
        for index in range(params.features):
            score = score + load(feature[index], at) * weights[index]
        score = if_positive(load(state.crowd, at) + load(state.wounded, at), score, HOPELESS)
        score = if_positive(load(state.open, at), score, 2 * HOPELESS)
        store(state.score, at, score)
        best = larger(best, score)
    return largest(best)
