"""Fits a table of `sim.strategies.belief.neighbours`, so that no way of placing two ships costs much more than another.

A regression on many layouts says what each kind of pair adds to a game. Pairs that cost more are then expected more.
Layouts are drawn in clusters, and with the dear pairs in them, because those are where the hardest are found.
"""

import json
from dataclasses import replace
from functools import cache
from itertools import permutations

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from sim.engine.rng import stream
from sim.players.built_in import BuiltInStrategy
from sim.search.fits import Mapper
from sim.search.fits.classes import END_GAP, LENGTH, NAMES, RULES, SIDE_GAP, classic_hider, to_logs, to_priors
from sim.strategies import robust
from sim.strategies.belief.neighbours import REACH, pairs
from sim.strategies.belief.policy import Policy

_ROUNDS, _GAMES_PER_TASK = 40, 25_000
_HIDERS = ((2, 0.4), (3, 1.5)) * 2  # For each task: the power of the table, and the logarithm of its liking to touch.
_STEP = 0.14  # In the logarithm of a factor, for each shot.
_DECAY = 1.5  # In shots. So much of a pair's cost is left for each unit of that logarithm.
_RIDGE, _FINE_SCALE = 45.0, 2.5


@cache
def _classes() -> np.ndarray:
    """Returns each position's class, as an index into NAMES."""
    return np.array([NAMES.index(name) for name in classic_hider().names])


@cache
def _codings() -> np.ndarray:
    """Ways to sort the ordered pairs of positions, from coarse to fine. Each sort has a parameter, after the priors."""
    (along, across, is_parallel, classes, _), own = pairs(), _classes()
    rough = along.clip(0), across.clip(0), is_parallel
    traits = LENGTH[own], LENGTH[own, None], SIDE_GAP[own].clip(0, 2), END_GAP[own].clip(0, 1)
    codings, first = [], len(NAMES)
    for columns in ((along.clip(-REACH), across, is_parallel), *((*rough, trait) for trait in traits), (classes,)):
        keys = sum((column + REACH) * 32**place for place, column in enumerate(columns))
        codings.append(
            first + np.unique(np.where(classes > 0, keys, -1), return_inverse=True)[1].reshape(classes.shape)
        )
        first = codings[-1].max() + 1
    return np.array(codings, np.int32)


def _pair_logs(vector: np.ndarray) -> np.ndarray:
    logs = vector[_codings()].sum(axis=0)
    return logs + logs.T - 2 * logs[0, 0]  # A position clashes with itself, so that is a pair out of reach.


def _result(start: Policy, vector: np.ndarray) -> tuple[Policy, list[float]]:
    factors = np.ones(pairs().classes.max() + 1)
    factors[pairs().classes] = np.exp(_pair_logs(vector))
    return replace(start, priors=to_priors(to_logs(start.priors) + vector[: len(NAMES)])), factors.round(2).tolist()


def _try(
    start: Policy, vector: np.ndarray, power: float, liking: float, key: np.uint64, games: int
) -> tuple[np.ndarray, np.ndarray]:
    """Layouts, as indices of positions, and their shots."""
    policy, factors = _result(start, vector)
    touches = np.maximum(pairs().along, pairs().across) == 1
    affinity = np.exp(power * _pair_logs(vector) + liking * touches) * (classic_hider().pairs[-1] == 0)
    layouts = classic_hider().sampler_by_pairs(policy.priors, affinity.round(6))(stream(key, "layouts"), 0, games)
    fit = {"styles": [{"policy": policy.to_json(), "heeds_wrecks": True}], "neighbours": factors}
    shots = BuiltInStrategy(robust, RULES, {"weights": json.dumps(fit)}).play(layouts, key).shots
    return classic_hider().indices(layouts).astype(np.int16), shots


def _design(layouts: np.ndarray, size: int) -> sparse.csr_array:
    """Counts how often each parameter applies in each layout."""
    ordered = [_codings()[:, one, other] for one, other in permutations(layouts.T, 2)]
    columns = np.vstack([_classes()[layouts.T], *ordered]).T
    starts = np.arange(0, columns.size + 1, columns.shape[1])
    return sparse.csr_array((np.ones(columns.size, np.float32), columns.ravel(), starts), (len(layouts), size))


def fit_neighbours(run: Mapper, start: Policy, key: np.uint64, effort: float) -> tuple[Policy, list[float]]:
    """The start with new priors, and a factor for each class of pairs."""
    rounds = max(round(_ROUNDS * effort), 1)
    games = max(round(_GAMES_PER_TASK * _ROUNDS * effort / rounds), 1)
    history = [np.zeros(_codings().max() + 1)]
    scales = np.where(np.arange(len(history[0])) < _codings()[-1].min(), 1, _FINE_SCALE)
    for round_ in range(rounds):
        vector = history[-1]
        trials = run(
            _try, [(start, vector, *each, stream(key, round_, task), games) for task, each in enumerate(_HIDERS)]
        )
        layouts, shots = map(np.concatenate, zip(*trials, strict=True))
        design = _design(layouts, len(vector))
        excess = shots - _DECAY * (design @ vector)
        costs = lsqr(design @ sparse.diags_array(scales), excess - excess.mean(), damp=_RIDGE, iter_lim=16)[0] * scales
        history.append((vector + _STEP * costs).round(6))
    return _result(start, np.mean(history[len(history) // 2 :], axis=0))
