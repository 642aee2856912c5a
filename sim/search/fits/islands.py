"""Hardens one style of `robust` against its hardest layouts, by alternating responses.

Several populations of layouts, the *islands*, breed to cost the shooter most. Every generation is played by two
shooters, nudged in opposite directions, which also gives the slope of its cost (an evolution strategy). The shooter
then steps downhill, minding the hardest islands most, and the weakest island now and then starts afresh.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.engine.layouts import dealt, random_indices
from sim.engine.rng import stream
from sim.players.built_in import BuiltInStrategy
from sim.rules import Rules
from sim.search.classes import classes_of
from sim.search.fits import Fitting
from sim.search.mutation import offspring
from sim.strategies import robust
from sim.strategies.belief.policy import NEAR
from sim.strategies.belief.records import FEATURES, FIRST_FINISHING, STAGES
from sim.strategies.robust import Style

_ROUNDS = 150
_ISLANDS = 16
_UNIFORM_TASKS = 2
_GENERATIONS = 10  # In each round.
_POPULATION = 144
_MUTATION = 0.06
_YOUTH = 25  # Rounds for which a new island is safe.
_RENEWAL = 5  # Rounds between new islands.
_SOFTNESS = 0.7  # An island counts e times less for each of these many shots that it falls short.
_FIRST_STEP, _LAST_STEP = 0.6, 0.12
_OVERSHOOT = 0.3
"""The hardest layouts stand further above the uniform mean than the islands do, so that excess counts for more."""

_WEIGHTS = STAGES * len(FEATURES)
_NEAR, _EXPOSURE = slice(_WEIGHTS, _WEIGHTS + len(NEAR)), slice(_WEIGHTS + len(NEAR), _WEIGHTS + len(NEAR) + 2)
_PRIORS = slice(_EXPOSURE.stop, None)
"""A style is one vector: its weights, the logarithms of `near_hit`, its exposure, and the logarithms of its priors."""


class _Shooter(NamedTuple):
    rules: Rules
    start: Style
    table: list[float] | None

    def style(self, vector: np.ndarray) -> Style:
        policy = replace(
            self.start.policy,
            weights=vector[:_WEIGHTS].reshape(STAGES, -1).round(4) + 0.0,
            priors=classes_of(self.rules).to_priors(vector[_PRIORS]),
            near_hit=np.exp(vector[_NEAR]).round(4).tolist(),
        )
        return replace(self.start, policy=policy, exposure=vector[_EXPOSURE].clip(0).round(3).tolist())


class _Trial(NamedTuple):
    survivors: np.ndarray
    mean: float
    slope: np.ndarray


def harden(fitting: Fitting, start: Style, table: list[float] | None) -> Style:
    rules, key, shooter = fitting.rules, fitting.key, _Shooter(fitting.rules, start, table)
    rounds = max(round(_ROUNDS * fitting.effort), 1)
    generations = max(round(_GENERATIONS * _ROUNDS * fitting.effort / rounds), 1)
    uniform, policy = dealt(rules, uniform=True), start.policy
    priors = classes_of(rules).to_logs(policy.priors)
    vector = np.concatenate([policy.weights.ravel(), np.log(policy.near_hit), start.exposure, priors])
    islands = [uniform(stream(key, "island", island), 0, _POPULATION) for island in range(_ISLANDS)]
    born, history = np.zeros(_ISLANDS), []
    for round_ in range(rounds):
        plain = [uniform(stream(key, round_, task), 0, _POPULATION * generations) for task in range(_UNIFORM_TASKS)]
        tasks = [
            (shooter, vector, layouts, task < _ISLANDS, stream(key, round_, task, "play"), generations)
            for task, layouts in enumerate(islands + plain)
        ]
        trials = fitting.run(_try_island, tasks)
        islands = [trial.survivors for trial in trials[:_ISLANDS]]
        means, slopes = np.array([trial.mean for trial in trials]), np.array([trial.slope for trial in trials])
        heed = np.exp((means[:_ISLANDS] - means[:_ISLANDS].max()) / _SOFTNESS)
        slope = heed @ slopes[:_ISLANDS] / heed.sum() - _OVERSHOOT * slopes[_ISLANDS:].mean(axis=0)
        step = _FIRST_STEP * (_LAST_STEP / _FIRST_STEP) ** (round_ / rounds)
        vector = (vector - step * min(Rules().cells / rules.cells, 1) * slope @ _nudges(rules)).round(6)
        history.append(vector)
        if round_ % _RENEWAL == 0 and (grown := np.flatnonzero(round_ - born >= _YOUTH)).size:
            weakest = grown[means[grown].argmin()]
            islands[weakest], born[weakest] = uniform(stream(key, round_, "island"), 0, _POPULATION), round_
    return shooter.style(np.mean(history[rounds * 3 // 4 :], axis=0))


@lru_cache(maxsize=2)
def _nudges(rules: Rules) -> np.ndarray:
    """One row for each way to change a style's vector."""
    classes, stage = classes_of(rules), np.arange(STAGES)
    finishing = stage >= FIRST_FINISHING
    # As `features.stage` counts them: the shortest hidden length above 2, and the hidden ships beyond the first.
    extra_length, extra_ships = np.divmod(stage % FIRST_FINISHING, 4)
    long = extra_length > 0
    crowd = extra_ships / 1.5 - 1  # From -1 for one ship, to 1 for four or more.
    hunting = ("noise", "scaled_noise", "shortest", "shortest_root", "lattice", "lattice_root")
    groups = [(name, 0.07 * ~finishing * where) for name in hunting for where in (1, long, crowd)]
    groups += [(name, 0.15 * (stage == last_hunt)) for name in hunting for last_hunt in (0, 4)]
    groups += [(name, 0.2 * finishing * where) for name in ("chance", *hunting) for where in (1, long)]
    groups += [(name, 0.4 * finishing) for name in ("wounded", "wounded_relative", "wounded_squared")]
    changes = [(slice(FEATURES.index(name), _WEIGHTS, len(FEATURES)), sizes) for name, sizes in groups]
    changes += [(_NEAR, sizes) for sizes in np.diag([0.06, 0.05, 0.04, 0.02, 0.03])]
    changes += [(_EXPOSURE, sizes) for sizes in 0.2 * np.eye(2)]
    side, end = classes.side_gap, classes.end_gap
    trends = side == 0, end == 0, side / max(side.max(), 1), end / max(end.max(), 1)
    priors = [trend * (length == classes.length) for length in np.unique(classes.length) for trend in trends]
    changes += [(_PRIORS, 0.03 * classes.length.clip(max=5) * each) for each in (*priors, *np.eye(len(classes.names)))]
    rows = np.zeros((len(changes), _PRIORS.start + len(classes.names)))
    for row, (place, sizes) in zip(rows, changes, strict=True):
        row[place] = sizes
    return rows


def _try_island(
    shooter: _Shooter, vector: np.ndarray, survivors: np.ndarray, breeds: bool, key: np.uint64, generations: int
) -> _Trial:
    """Breeds an island for a round, or else plays it as it is. The slope is in shots for each nudge."""
    rules, nudges = shooter.rules, _nudges(shooter.rules)
    strategy = BuiltInStrategy(robust, rules, {"weights": robust.text_of(rules, [shooter.start], shooter.table)})

    def shots(nudged: np.ndarray, layouts: np.ndarray, first: int) -> np.ndarray:
        robust.set_style(strategy.params, 0, shooter.style(nudged), rules)
        return strategy.play(layouts, key, first).shots.astype(np.int64)

    mean, slope = 0.0, np.zeros(len(nudges))
    for generation in range(generations):
        if breeds:
            layouts = offspring(
                rules, survivors, stream(key, generation), _POPULATION, crossing=0.5, mutation=_MUTATION
            )
        else:
            layouts = survivors[generation::generations]
        signs = random_indices(stream(key, generation, "signs"), 0, len(nudges), 2) * 2 - 1
        nudge, first = signs @ nudges, generation * _POPULATION
        up, down = shots(vector + nudge, layouts, first), shots(vector - nudge, layouts, first)
        mean += (up + down).mean() / (2 * generations)
        slope += signs * (up - down).mean() / (2 * generations)
        if breeds:
            survivors = layouts[np.argsort(-up - down, kind="stable")[: _POPULATION // 2]]
    return _Trial(survivors, mean, slope)
