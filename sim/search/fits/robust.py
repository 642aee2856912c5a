"""Fits `robust` by alternating responses.

Several populations of layouts, the *islands*, breed to cost the shooter most. Every generation is played by two
shooters, nudged in opposite directions, which also gives the slope of its cost (an evolution strategy). The shooter
then steps downhill, minding the hardest islands most, and the weakest island now and then starts afresh.
"""

import json
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from sim.engine.layouts import dealt, random_indices
from sim.engine.rng import stream
from sim.players.built_in import BuiltInStrategy
from sim.search.fits import Mapper
from sim.search.fits.classes import END_GAP, LENGTH, NAMES, RULES, SIDE_GAP, to_logs, to_priors
from sim.search.fits.equilibrium import fit_equilibrium
from sim.search.fits.styles import fit_styles
from sim.search.mutation import offspring
from sim.strategies import robust
from sim.strategies.belief.policy import NEAR, Policy, even_priors
from sim.strategies.belief.records import FEATURES, FIRST_FINISHING, STAGES

_ROUNDS = 200
_ISLANDS = 18
_UNIFORM_TASKS = 2
_GENERATIONS = 10  # In each round.
_POPULATION = 144
_MUTATION = 0.06
_YOUTH = 25  # Rounds for which a new island is safe.
_RENEWAL = 5  # Rounds between new islands.
_SOFTNESS = 0.7  # An island counts e times less for each of these many shots that it falls short.
_FIRST_STEP, _LAST_STEP = 0.7, 0.12
_MOST_UNIFORM_MEAN = 46.3
_OVERSHOOT = 0.3
"""The hardest layouts stand further above the uniform mean than the islands do, so that excess counts for more."""

_WEIGHTS = STAGES * len(FEATURES)
_PRIORS = _WEIGHTS + len(NAMES)


class _Trial(NamedTuple):
    survivors: np.ndarray
    mean: float
    slope: np.ndarray


def fit_robust(run: Mapper, seed: int, effort: float = 1.0) -> dict[str, Any]:
    """The content of `sim/strategies/weights/robust.json`."""
    shooter = _fit_shooter(run, stream("fit robust", seed), effort)
    hider = fit_equilibrium(run, stream("fit hider", seed), effort)
    styles = fit_styles(run, shooter, stream("fit styles", seed), effort)
    return {"shooter": shooter.to_json(), "hider": hider.to_json(), **styles}


def _nudges() -> np.ndarray:
    """One row for each way to change the shooter's vector: weights, then logarithms of priors and of `near_hit`."""
    stage = np.arange(STAGES)
    finishing = stage >= FIRST_FINISHING
    # As `features.stage` counts them: the shortest hidden length above 2, and the hidden ships beyond the first.
    extra_length, extra_ships = np.divmod(stage % FIRST_FINISHING, 4)
    long = extra_length > 0
    crowd = extra_ships / 1.5 - 1  # From -1 for one ship, to 1 for four or more.
    hunting = ("noise", "scaled_noise", "shortest", "shortest_root", "lattice", "lattice_root")
    groups = [(name, 0.07 * ~finishing * where) for name in hunting for where in (1, long, crowd)]
    groups += [(name, 0.2 * finishing * where) for name in ("chance", *hunting) for where in (1, long)]
    groups += [(name, 0.4 * finishing) for name in ("wounded", "wounded_relative", "wounded_squared")]
    rows = []
    for name, sizes in groups:
        rows.append(np.zeros(_PRIORS + len(NEAR)))
        rows[-1][FEATURES.index(name) : _WEIGHTS : len(FEATURES)] = sizes
    trends = SIDE_GAP == 0, END_GAP == 0, SIDE_GAP / 4, END_GAP / 4
    priors = [trend * (length == LENGTH) for length in np.unique(LENGTH) for trend in trends] + list(np.eye(len(NAMES)))
    rows += [np.pad(0.03 * LENGTH * prior, (_WEIGHTS, len(NEAR))) for prior in priors]
    rows += [np.pad(near, (_PRIORS, 0)) for near in np.diag([0.06, 0.05, 0.04, 0.02, 0.03])]
    return np.array(rows)


_NUDGES = _nudges()


def _policy(vector: np.ndarray) -> Policy:
    return replace(
        robust.GENERAL,
        weights=vector[:_WEIGHTS].reshape(STAGES, -1).round(4) + 0.0,
        priors=to_priors(vector[_WEIGHTS:_PRIORS]),
        near_hit=np.exp(vector[_PRIORS:]).round(4).tolist(),
    )


def _shots(vector: np.ndarray, layouts: np.ndarray, key: np.uint64, first: int) -> np.ndarray:
    shooter = BuiltInStrategy(robust, RULES, {"weights": json.dumps({"shooter": _policy(vector).to_json()})})
    return shooter.play(layouts, key, first).shots.astype(np.int64)


def _try_island(vector: np.ndarray, survivors: np.ndarray, breeds: bool, key: np.uint64, generations: int) -> _Trial:
    """Breeds an island for a round, or else plays it as it is. The slope is in shots for each nudge."""
    mean, slope = 0.0, np.zeros(len(_NUDGES))
    for generation in range(generations):
        if breeds:
            layouts = offspring(
                RULES, survivors, stream(key, generation), _POPULATION, crossing=0.5, mutation=_MUTATION
            )
        else:
            layouts = survivors[generation::generations]
        signs = random_indices(stream(key, generation, "signs"), 0, len(_NUDGES), 2) * 2 - 1
        nudge, first = signs @ _NUDGES, generation * _POPULATION
        up, down = _shots(vector + nudge, layouts, key, first), _shots(vector - nudge, layouts, key, first)
        mean += (up + down).mean() / (2 * generations)
        slope += signs * (up - down).mean() / (2 * generations)
        if breeds:
            survivors = layouts[np.argsort(-up - down, kind="stable")[: _POPULATION // 2]]
    return _Trial(survivors, mean, slope)


def _fit_shooter(run: Mapper, key: np.uint64, effort: float) -> Policy:
    rounds = max(round(_ROUNDS * effort), 1)
    generations = max(round(_GENERATIONS * _ROUNDS * effort / rounds), 1)
    uniform, start = dealt(RULES, uniform=True), robust.GENERAL
    vector = np.concatenate([start.weights.ravel(), to_logs(even_priors(RULES)), np.log(start.near_hit)])
    islands = [uniform(stream(key, "island", island), 0, _POPULATION) for island in range(_ISLANDS)]
    born, history, uniform_weight = np.zeros(_ISLANDS), [], -_OVERSHOOT
    for round_ in range(rounds):
        plain = [uniform(stream(key, round_, task), 0, _POPULATION * generations) for task in range(_UNIFORM_TASKS)]
        tasks = [
            (vector, layouts, task < _ISLANDS, stream(key, round_, task, "play"), generations)
            for task, layouts in enumerate(islands + plain)
        ]
        trials = run(_try_island, tasks)
        islands = [trial.survivors for trial in trials[:_ISLANDS]]
        means, slopes = np.array([trial.mean for trial in trials]), np.array([trial.slope for trial in trials])
        heed = np.exp((means[:_ISLANDS] - means.max()) / _SOFTNESS)
        # A Lagrange multiplier, which keeps the mean against uniform layouts within its limit.
        uniform_weight = max(uniform_weight + 0.05 * (means[_ISLANDS:].mean() - _MOST_UNIFORM_MEAN), -_OVERSHOOT)
        slope = heed @ slopes[:_ISLANDS] / heed.sum() + uniform_weight * slopes[_ISLANDS:].mean(axis=0)
        step = _FIRST_STEP * (_LAST_STEP / _FIRST_STEP) ** (round_ / rounds)
        vector = (vector - step * slope @ _NUDGES).round(6)
        history.append(vector)
        if round_ % _RENEWAL == 0 and (grown := np.flatnonzero(round_ - born >= _YOUTH)).size:
            weakest = grown[means[grown].argmin()]
            islands[weakest], born[weakest] = uniform(stream(key, round_, "island"), 0, _POPULATION), round_
    return _policy(np.mean(history[rounds * 3 // 4 :], axis=0))
