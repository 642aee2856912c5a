"""Fits the `equilibrium` hider by alternating responses.

The hider is written as the one style of a `robust` that knows it: its priors, `near_hit` and table of pairs say how
layouts are drawn, and its other weights are those of a `posterior` that was fitted to such layouts. A regression on
many layouts says what each kind of pair adds to a game. The hider shifts a little towards those that cost most, and the
shooter's beliefs follow at once.
"""

from dataclasses import replace
from functools import cache
from itertools import permutations
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from sim.engine.rng import stream
from sim.players.built_in import BuiltInStrategy
from sim.players.weights import heading
from sim.rules import Rules
from sim.search.classes import classes_of
from sim.search.fits import Fitting
from sim.search.hider import Hider, shipped_equilibrium
from sim.strategies import robust
from sim.strategies.belief.neighbours import REACH, pairs
from sim.strategies.robust import Style

_CLASSES = classes_of(Rules())
_ROUNDS, _TASKS, _GAMES_PER_TASK = 40, 4, 25_000
_STEP = 0.14  # In the logarithm of a factor, for each shot.
_DECAY = 0.2  # In shots. So much of a pair's cost is left for each unit of its factor's logarithm.
_RIDGE, _FINE_SCALE = 45.0, 2.5


@cache
def _hider(rules: Rules) -> Hider:
    return Hider(rules)


@cache
def _codings() -> np.ndarray:
    """Ways to sort the ordered pairs of positions, from coarse to fine. Each sort has a parameter, after the priors."""
    (along, across, is_parallel, classes, _), own = pairs(), _CLASSES.of_position
    rough = along.clip(0), across.clip(0), is_parallel
    length = _CLASSES.length[own]
    traits = length, length[:, None], _CLASSES.side_gap[own].clip(0, 2), _CLASSES.end_gap[own].clip(0, 1)
    codings, first = [], len(_CLASSES.names)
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


def _result(start: Style, vector: np.ndarray) -> tuple[Style, list[float]]:
    factors = np.ones(pairs().classes.max() + 1)
    factors[pairs().classes] = np.exp(_pair_logs(vector))
    priors = _CLASSES.to_priors(_CLASSES.to_logs(start.policy.priors) + vector[: len(_CLASSES.names)])
    return replace(start, policy=replace(start.policy, priors=priors)), factors.round(2).tolist()


def _try(rules: Rules, start: Style, vector: np.ndarray, key: np.uint64, games: int) -> tuple[np.ndarray, np.ndarray]:
    """Draws layouts just as the shooter expects them. Returns them, as indices of positions, and their shots."""
    style, table = _result(start, vector)
    affinity = (np.exp(_pair_logs(vector)) * _hider(rules).affinity(style.policy.near_hit)).round(6)
    layouts = _hider(rules).sampler(style.policy.priors, affinity)(stream(key, "layouts"), 0, games)
    shooter = BuiltInStrategy(robust, rules, {"weights": robust.text_of(rules, [style], table)})
    return classes_of(rules).indices(layouts).astype(np.int16), shooter.play(layouts, key).shots


def _design(layouts: np.ndarray, size: int) -> sparse.csr_array:
    """Counts how often each parameter applies in each layout."""
    ordered = [_codings()[:, one, other] for one, other in permutations(layouts.T, 2)]
    columns = np.vstack([_CLASSES.of_position[layouts.T], *ordered]).T
    starts = np.arange(0, columns.size + 1, columns.shape[1])
    return sparse.csr_array((np.ones(columns.size, np.float32), columns.ravel(), starts), (len(layouts), size))


def fit_equilibrium(fitting: Fitting) -> dict[str, Any]:
    """Starts from the shipped hider, without its table."""
    (start,), _ = robust.styles_in(shipped_equilibrium())
    rounds = max(round(_ROUNDS * fitting.effort), 1)
    games = max(round(_GAMES_PER_TASK * _ROUNDS * fitting.effort / rounds), 1)
    history = [np.zeros(_codings().max() + 1)]
    scales = np.where(np.arange(len(history[0])) < _codings()[-1].min(), 1, _FINE_SCALE)
    for round_ in fitting.rounds(rounds):
        vector = history[-1]
        keys = [stream(fitting.key, "neighbours", round_, task) for task in range(_TASKS)]
        trials = fitting.run(_try, [(fitting.rules, start, vector, key, games) for key in keys])
        layouts, shots = map(np.concatenate, zip(*trials, strict=True))
        design = _design(layouts, len(vector))
        excess = shots - _DECAY * (design @ vector)
        costs = lsqr(design @ sparse.diags_array(scales), excess - excess.mean(), damp=_RIDGE, iter_lim=16)[0] * scales
        history.append((vector + _STEP * costs).round(6))
    style, table = _result(start, np.mean(history[len(history) // 2 :], axis=0))
    return heading("robust", fitting.rules) | robust.content_of([style], table)
