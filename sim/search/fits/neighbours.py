"""Fits a table of `sim.strategies.belief.neighbours`, so that no way of placing two ships costs much more than another.

A regression on many layouts says what each kind of pair adds to a game. Pairs that cost more are then expected more.
"""

from dataclasses import replace
from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from sim.engine.rng import stream
from sim.players.built_in import BuiltInStrategy
from sim.rules import Rules
from sim.search.classes import classes_of
from sim.search.fits import Fitting
from sim.search.hider import Hider
from sim.strategies import robust
from sim.strategies.belief.neighbours import REACH, pairs
from sim.strategies.robust import Style


class Recipe(NamedTuple):
    hiders: tuple[tuple[float, float], ...]
    """For each task, the power of the table in its layouts' chances, and the logarithm of their liking to touch."""
    follows_near_hit: bool
    """Whether the style's `near_hit` counts in those chances too."""
    decay: float
    """In shots. So much of a pair's cost is left for each unit of its factor's logarithm."""


FOR_A_SHOOTER = Recipe(((4, 0.4), (6, 1.5)) * 2, False, 3.0)
"""Layouts are drawn in clusters, with the dear pairs in them, because those are where the hardest are found.

The table is kept mild. A strong one leaves a ship neglected wherever two of its low factors meet.
"""
FOR_A_HIDER = Recipe(((1, 0),) * 4, True, 0.2)
"""Layouts are drawn just as the shooter expects them."""

_CLASSES = classes_of(Rules())
_ROUNDS, _GAMES_PER_TASK = 40, 25_000
_STEP = 0.14  # In the logarithm of a factor, for each shot.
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


def _try(
    rules: Rules, start: Style, vector: np.ndarray, recipe: Recipe, task: int, key: np.uint64, games: int
) -> tuple[np.ndarray, np.ndarray]:
    """Layouts, as indices of positions, and their shots."""
    (style, table), (power, liking) = _result(start, vector), recipe.hiders[task]
    touches = np.maximum(pairs().along, pairs().across) == 1
    near = _hider(rules).affinity(
        style.policy.near_hit if recipe.follows_near_hit else [1.0] * len(style.policy.near_hit)
    )
    affinity = (np.exp(power * _pair_logs(vector) + liking * touches) * near).round(6)
    layouts = _hider(rules).sampler(style.policy.priors, affinity)(stream(key, "layouts"), 0, games)
    shooter = BuiltInStrategy(robust, rules, {"weights": robust.text_of(rules, [style], table)})
    return classes_of(rules).indices(layouts).astype(np.int16), shooter.play(layouts, key).shots


def _design(layouts: np.ndarray, size: int) -> sparse.csr_array:
    """Counts how often each parameter applies in each layout."""
    ordered = [_codings()[:, one, other] for one, other in permutations(layouts.T, 2)]
    columns = np.vstack([_CLASSES.of_position[layouts.T], *ordered]).T
    starts = np.arange(0, columns.size + 1, columns.shape[1])
    return sparse.csr_array((np.ones(columns.size, np.float32), columns.ravel(), starts), (len(layouts), size))


def fit_neighbours(fitting: Fitting, start: Style, recipe: Recipe) -> tuple[Style, list[float]]:
    """The start with new priors, and a factor for each class of pairs."""
    rounds = max(round(_ROUNDS * fitting.effort), 1)
    games = max(round(_GAMES_PER_TASK * _ROUNDS * fitting.effort / rounds), 1)
    history = [np.zeros(_codings().max() + 1)]
    scales = np.where(np.arange(len(history[0])) < _codings()[-1].min(), 1, _FINE_SCALE)
    for round_ in range(rounds):
        vector = history[-1]
        keys = [stream(fitting.key, "neighbours", round_, task) for task in range(len(recipe.hiders))]
        trials = fitting.run(_try, [(fitting.rules, start, vector, recipe, *each, games) for each in enumerate(keys)])
        layouts, shots = map(np.concatenate, zip(*trials, strict=True))
        design = _design(layouts, len(vector))
        excess = shots - recipe.decay * (design @ vector)
        costs = lsqr(design @ sparse.diags_array(scales), excess - excess.mean(), damp=_RIDGE, iter_lim=16)[0] * scales
        history.append((vector + _STEP * costs).round(6))
    return _result(start, np.mean(history[len(history) // 2 :], axis=0))
