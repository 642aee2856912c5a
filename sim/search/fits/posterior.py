"""Fits the weights of the features by soft policy iteration.

Each round plays with the current weights, measures how many shots each feature saves, and takes those savings as the
next weights. Older rounds fade rather than vanish, which damps the iteration and averages out its noise.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from sim.engine.rng import stream
from sim.players.weights import heading
from sim.rules import Rules
from sim.search.fits import Fitting
from sim.search.fits.habits import with_habits
from sim.search.fits.practice import COLUMNS, practise
from sim.search.mutation import offspring
from sim.strategies.belief.policy import Policy
from sim.strategies.belief.records import FEATURES, STAGES
from sim.strategies.posterior import shipped_policy

_GAMES = 600_000  # On the classic board under `named`. Larger boards, and other feedback, make each game dearer.
_RESPONSE_GAMES, _RESPONSE_LAYOUTS = 40_000, 20_000
_ROUNDS = 30
_TASKS = 8
_TEMPERATURE = 0.025  # In shots.
_MEMORY = 0.9
_NOISE_VARIANCE = 12.0
_DRIFT = 0.05  # How far a weight is expected to be from its start, for each grouping of stages.
_FITTED = ["noise" not in name for name in FEATURES]  # Noise only breaks ties.
_FLOORS = {"wounded": 1.0, "wounded_relative": 0.2, "wounded_squared": 0.0}
"""Putting off a hit for one shot costs almost nothing, so these weights would fade. Always doing so costs much."""


def fit_posterior(fitting: Fitting) -> dict[str, Any]:
    return heading("posterior", fitting.rules) | {"policy": fitted_policy(fitting).to_json()}


def fitted_policy(fitting: Fitting) -> Policy:
    """Starts from the shipped weights, with what the placement's layouts show of its habits."""
    rules, start = fitting.rules, shipped_policy(fitting.rules)
    if fitting.layouts is not None:
        start = with_habits(start, rules, fitting.layouts, stream(fitting.key, "habits"), by_position=True)
    share = min(Rules().cells / rules.cells, 1) * (1 if rules.feedback == "named" else 0.5)
    return improve(fitting, start, int(_GAMES * share * fitting.effort))


def fit_response(fitting: Fitting, layouts: np.ndarray, shares: np.ndarray) -> dict[str, Any]:
    """Fits weights against a hider who draws a few layouts in these shares.

    Weights that knew those very layouts would be lost on any other. So a third of the practice is on mutants of them,
    a third on mutants of those, and a third on uniform layouts.
    """
    rules, key = fitting.rules, fitting.key
    parents = np.repeat(layouts, (shares * 1000).round().astype(int), axis=0)
    near = offspring(rules, parents, stream(key, "near"), _RESPONSE_LAYOUTS, crossing=0, mutation=1)
    far = offspring(rules, near, stream(key, "far"), _RESPONSE_LAYOUTS, crossing=0, mutation=1)
    sample = np.vstack([near, far, fitting.draw(stream(key, "uniform"), _RESPONSE_LAYOUTS)])
    start = with_habits(shipped_policy(rules), rules, sample, stream(key, "habits"), by_position=False)
    policy = improve(fitting._replace(layouts=sample), start, int(_RESPONSE_GAMES * fitting.effort))
    return heading("posterior", rules) | {"policy": policy.to_json()}


def improve(fitting: Fitting, start: Policy, games: int) -> Policy:
    """Returns the start with new weights, after so many games of practice. Its priors must suit the layouts."""
    rounds = min(max(games // 10_000, 1), _ROUNDS)
    each = max(games // (rounds * _TASKS), 1)
    policy, products = start, np.zeros((STAGES, COLUMNS, COLUMNS))
    for round_ in range(rounds):
        keys = [stream(fitting.key, round_, task) for task in range(_TASKS)]
        tasks = [(fitting.rules, policy, fitting.draw(stream(key, "layouts"), each), key, _TEMPERATURE) for key in keys]
        products = products * _MEMORY + sum(fitting.run(practise, tasks))
        policy = replace(start, weights=_savings(products, start.weights))
    return policy


def _savings(products: np.ndarray, start: np.ndarray) -> np.ndarray:
    """A ridge regression that draws the weights towards the start, and those of like stages towards each other."""
    size = len(FEATURES)
    gram, pull = np.zeros((STAGES * size, STAGES * size)), np.zeros((STAGES, size))
    for stage, sums in enumerate(products):
        controls = sums[size:-1, size:-1] + np.eye(COLUMNS - size - 1)
        sums = sums - sums[:, size:-1] @ np.linalg.solve(controls, sums[size:-1])
        block = slice(stage * size, (stage + 1) * size)
        gram[block, block] = sums[:size, :size]
        pull[stage] = -sums[:size, -1] - sums[:size, :size] @ start[stage]
    stages = np.arange(STAGES)
    kinship = sum(stages[:, None] // group == stages // group for group in (1, 4, 12, 24))
    spread = np.kron(kinship, np.diag(_FITTED)) * _DRIFT**2 / _NOISE_VARIANCE
    change = np.linalg.solve(spread @ gram + np.eye(len(gram)), spread @ pull.ravel())
    floors = [_FLOORS.get(name, -np.inf) for name in FEATURES]
    return np.maximum(start + change.reshape(STAGES, size), floors).round(4) + 0.0
