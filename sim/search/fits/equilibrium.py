"""Fits the `equilibrium` hider by alternating responses.

The hider is written as the policy of a shooter who knows it: its priors and `near_hit` say how layouts are drawn, and
its weights are the best response that was found. The hider shifts a little towards whatever costs that shooter most,
the shooter's beliefs follow at once, and now and then its weights are fitted again.
"""

import json
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np

from sim.engine.layouts import Sampler
from sim.engine.rng import stream
from sim.players.built_in import BuiltInStrategy
from sim.rules import Rules
from sim.search.fits import Mapper
from sim.search.fits.classes import LENGTH, NAMES, RULES, classic_hider, to_logs, to_priors
from sim.search.fits.posterior import improve
from sim.strategies import posterior
from sim.strategies.belief.policy import NEAR, Policy, even_priors

_TURNS = ((20, 100_000), (12, 250_000))  # Rounds of the hider, then games of the shooter's fit.
_TASKS = 4
_GAMES_PER_TASK = 4_000
_STEPS = np.append(0.025 * LENGTH, [0.025] * len(NEAR))  # For each shot gained. Long ships matter less.
_RIDGE = 30.0


def fit_equilibrium(run: Mapper, key: np.uint64, effort: float) -> Policy:
    policy = replace(posterior.GENERAL, priors=to_priors(to_logs(even_priors(RULES))))
    for turn, (full_rounds, games) in enumerate(_TURNS):
        rounds = max(round(full_rounds * effort), 1)
        each = max(round(_GAMES_PER_TASK * full_rounds * effort / rounds), 1)
        for round_ in range(rounds):
            tasks = [(policy, stream(key, turn, round_, task), each) for task in range(_TASKS)]
            sums = np.sum(run(_measure, tasks), axis=0)
            gains = np.linalg.solve(sums[:-1, :-1] + _RIDGE * np.eye(len(sums) - 1), sums[:-1, -1])
            logs = np.append(to_logs(policy.priors), np.log(policy.near_hit))
            logs += gains * _STEPS / (1 + 4 * turn * round_ / rounds + round_ / rounds)
            near_hit = np.exp(logs[len(NAMES) :]).round(4).tolist()
            policy = replace(policy, priors=to_priors(logs[: len(NAMES)]), near_hit=near_hit)
        policy = improve(run, RULES, policy, partial(_layouts, policy), stream(key, turn), int(games * effort))
    return policy


def _layouts(policy: Policy, _: Rules) -> Sampler:
    return classic_hider().sampler(policy.priors, policy.near_hit)


def _measure(policy: Policy, key: np.uint64, games: int) -> np.ndarray:
    """Centred sums of products of each layout's counts (ships in each class, near pairs) and, last, its shots."""
    hider, layouts = classic_hider(), _layouts(policy, RULES)(stream(key, "layouts"), 0, games)
    shooter = BuiltInStrategy(posterior, RULES, {"weights": json.dumps({"named": policy.to_json()})})
    ships = hider.indices(layouts).T
    classes = np.array(hider.names)[:, None] == NAMES
    pairs = np.sum([hider.pairs[:-1, one, other] for one, other in combinations(ships, 2)], axis=0)
    table = np.column_stack([classes[ships].sum(axis=0), pairs.T, shooter.play(layouts, key).shots])
    table = table - table.mean(axis=0)
    return table.T @ table
