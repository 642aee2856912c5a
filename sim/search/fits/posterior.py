"""Fits `posterior`: the weights of its features to the rules, and its priors to the placement.

The weights follow an evolution strategy. Pairs of shooters, nudged in opposite directions, play the same layouts, and
the difference gives the slope of the mean. A nudge is worth a hundredth of a shot, so the games have their luck taken
out. That needs layouts whose chances are known, and so they are uniform ones.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sim.engine.games import Games
from sim.engine.layouts import dealings_of, dealt, random_indices
from sim.engine.rng import stream
from sim.luck.compiled import Luck
from sim.players.built_in import BuiltInStrategy
from sim.players.weights import heading
from sim.rules import Rules
from sim.search.fits import Fitting
from sim.search.fits.habits import with_habits
from sim.search.mutation import offspring
from sim.strategies import posterior
from sim.strategies.belief.policy import Policy, shipped_weights, weight_table
from sim.strategies.belief.records import FEATURES, FIRST_FINISHING, STAGES

_ROUNDS, _TASKS, _PAIRS, _GAMES = 24, 8, 8, 100
"""Each task of a round has so many pairs of shooters, and each shooter so many games."""
_FIRST_STEP, _LAST_STEP = 12.0, 4.0  # In nudges, for each shot that a nudge saves.
_FINALISTS, _GAMES_OF_A_FINALIST = 8, 6_000
_RESPONSE_LAYOUTS = 20_000


def fit_posterior(fitting: Fitting) -> dict[str, Any]:
    return heading("posterior", fitting.rules) | {"policy": fitted_policy(fitting).to_json()}


def fitted_policy(fitting: Fitting) -> Policy:
    """Starts from whichever shipped weights do best. Those stay in the running, so a fit that fails loses nothing."""
    shipped = [posterior.GENERAL, *map(Policy.from_json, shipped_weights("posterior").values())]
    start = _best_of(fitting, shipped, stream(fitting.key, "start"))
    path = _descend(fitting, start)
    late = [np.mean(path[len(path) // 2 :], axis=0), *path[-_FINALISTS:]]
    finalists = [start, *(replace(start, weights=each.round(4) + 0.0) for each in late)]
    best = _best_of(fitting, finalists, stream(fitting.key, "final"))
    if fitting.layouts is None:
        return best
    return with_habits(best, fitting.rules, fitting.layouts, stream(fitting.key, "habits"), by_position=True)


def fit_response(rules: Rules, layouts: np.ndarray, shares: np.ndarray, key: np.uint64) -> dict[str, Any]:
    """Fits the priors against a hider who draws a few layouts in these shares.

    Priors that knew those very layouts would be lost on any other. So they are fitted to a third of mutants of them,
    a third of mutants of those, and a third of uniform layouts.
    """
    parents = np.repeat(layouts, (shares * 1000).round().astype(int), axis=0)
    near = offspring(rules, parents, stream(key, "near"), _RESPONSE_LAYOUTS, crossing=0, mutation=1)
    far = offspring(rules, near, stream(key, "far"), _RESPONSE_LAYOUTS, crossing=0, mutation=1)
    sample = np.vstack([near, far, dealt(rules, uniform=True)(stream(key, "uniform"), 0, _RESPONSE_LAYOUTS)])
    policy = with_habits(posterior.shipped_policy(rules), rules, sample, stream(key, "habits"), by_position=False)
    return heading("posterior", rules) | {"policy": policy.to_json()}


def _nudges() -> np.ndarray:
    """One table of weights for each way to change a policy. Noise only breaks ties, so it is left alone."""
    stage = np.arange(STAGES)
    finishing, is_last_hunt = stage >= FIRST_FINISHING, (stage % 4 == 0) & (stage < FIRST_FINISHING)
    nudges = [weight_table({name: 0.15 * finishing}) for name in FEATURES if "wounded" in name]
    for name in (name for name in FEATURES if "noise" not in name and "wounded" not in name):
        nudges += [
            weight_table({name: sizes}) for sizes in (0.012 * ~finishing, 0.03 * finishing, 0.015 * is_last_hunt)
        ]
    return np.array(nudges)


_NUDGES = _nudges()


def _descend(fitting: Fitting, start: Policy) -> list[np.ndarray]:
    """Returns the weights after each round."""
    rounds = max(round(_ROUNDS * fitting.effort), 1)
    games, path = max(round(_GAMES * _ROUNDS * fitting.effort / rounds), 2), [start.weights]
    for round_ in fitting.rounds(rounds):
        policy = replace(start, weights=path[-1])
        tasks = [(fitting.rules, policy, stream(fitting.key, round_, task), games) for task in range(_TASKS)]
        step = _FIRST_STEP * (_LAST_STEP / _FIRST_STEP) ** (round_ / rounds) * games / _GAMES
        slope = np.mean(fitting.run(_slope, tasks), axis=0)
        path.append((path[-1] - step * np.tensordot(slope, _NUDGES, 1)).round(6))
    return path[1:]


def _slope(rules: Rules, policy: Policy, key: np.uint64, games: int) -> np.ndarray:
    """Returns the shots that each nudge adds."""
    signs = random_indices(stream(key, "signs"), 0, _PAIRS * len(_NUDGES), 2).reshape(_PAIRS, -1) * 2 - 1
    policies = [
        replace(policy, weights=policy.weights + side * nudge)
        for nudge in np.tensordot(signs, _NUDGES, 1)
        for side in (1, -1)
    ]
    up, down = _means(rules, policies, key, games).reshape(_PAIRS, 2).T
    return (up - down) @ signs / (2 * _PAIRS)


def _best_of(fitting: Fitting, policies: Sequence[Policy], key: np.uint64) -> Policy:
    games = max(round(_GAMES_OF_A_FINALIST * fitting.effort / _TASKS), 20)
    means = fitting.run(_means, [(fitting.rules, policies, stream(key, task), games) for task in range(_TASKS)])
    return policies[int(np.argmin(np.sum(means, axis=0)))]


def _means(rules: Rules, policies: Sequence[Policy], key: np.uint64, games: int) -> np.ndarray:
    """Returns each policy's mean, with the luck taken out. Each two policies have layouts of their own."""
    uniform = dealt(rules, uniform=True)

    def play(policy: Policy, layouts: np.ndarray) -> Games:
        weights = json.dumps(heading("posterior", rules) | {"policy": policy.to_json()})
        return BuiltInStrategy(posterior, rules, {"weights": weights}).play(
            layouts, key, calls=rules.room, sinkings=True
        )

    batches = [uniform(stream(key, "layouts"), number // 2 * games, games) for number in range(len(policies))]
    played, luck = list(map(play, policies, batches)), Luck(dealings_of(uniform))
    shots, terms = (
        np.array([each.shots for each in played], float),
        np.array(list(map(luck.terms, batches, played)), float),
    )
    flat = terms.reshape(shots.size, -1)
    worth = np.linalg.lstsq(flat - flat.mean(axis=0), shots.ravel() - shots.mean(), rcond=1e-4)[0]
    return (shots - terms @ worth).mean(axis=1)
