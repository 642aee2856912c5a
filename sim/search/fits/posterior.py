"""Fits the weights of the features by soft policy iteration.

Each round plays with the current weights, measures how many shots each feature saves, and takes those savings as the
next weights. Older rounds fade rather than vanish, which damps the iteration and averages out its noise.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from sim.engine.layouts import Sampler, dealt
from sim.engine.rng import stream
from sim.rules import Rules
from sim.search.fits import Mapper
from sim.search.fits.practice import COLUMNS, practise
from sim.strategies.belief.policy import Policy
from sim.strategies.belief.records import FEATURES, STAGES
from sim.strategies.posterior import GENERAL, SEA_BATTLE

Hiding = Callable[[Rules], Sampler]

_GAMES = {"named": 600_000, "sunk": 150_000}
_SEA_BATTLE_GAMES = 150_000
_ROUNDS = 30
_TASKS = 8
_TEMPERATURE = 0.025  # In shots.
_MEMORY = 0.9
_NOISE_VARIANCE = 12.0
_DRIFT = 0.05  # How far a weight is expected to be from its start, for each grouping of stages.
_FITTED = ["noise" not in name for name in FEATURES]  # Noise only breaks ties.
_FLOORS = {"wounded": 1.0, "wounded_relative": 0.2, "wounded_squared": 0.0}
"""Putting off a hit for one shot costs almost nothing, so these weights would fade. Always doing so costs much."""


def fit_posterior(run: Mapper, seed: int, effort: float = 1.0) -> dict[str, Any]:
    """The content of `sim/strategies/weights/posterior.json`."""
    policy, result = GENERAL, {}
    for feedback, games in _GAMES.items():
        rules, key = Rules(feedback=feedback), stream("fit posterior", seed, feedback)
        policy = improve(run, rules, policy, _uniform, key, int(games * effort))
        result[feedback] = policy.to_json()
    key, games = stream("fit posterior", seed, "sea_battle"), int(_SEA_BATTLE_GAMES * effort)
    return result | {"sea_battle": improve(run, SEA_BATTLE, GENERAL, _uniform, key, games).to_json()}


def improve(run: Mapper, rules: Rules, start: Policy, hider: Hiding, key: np.uint64, games: int) -> Policy:
    """The start, with its weights fitted against a hider. The hider must be picklable, and suit the start's priors."""
    rounds = min(max(games // 10_000, 1), _ROUNDS)
    each = max(games // (rounds * _TASKS), 1)
    policy, products = start, np.zeros((STAGES, COLUMNS, COLUMNS))
    for round_ in range(rounds):
        tasks = [(rules, policy, hider, stream(key, round_, task), each) for task in range(_TASKS)]
        products = products * _MEMORY + sum(run(_practise_against, tasks))
        policy = replace(start, weights=_savings(products, start.weights))
    return policy


def _uniform(rules: Rules) -> Sampler:
    return dealt(rules, uniform=True)


def _practise_against(rules: Rules, policy: Policy, hider: Hiding, key: np.uint64, games: int) -> np.ndarray:
    return practise(rules, policy, hider(rules)(stream(key, "layouts"), 0, games), key, _TEMPERATURE)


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
