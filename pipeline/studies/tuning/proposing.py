"""Chooses the settings to try next, with Optuna.

The proposals follow from the seed and the scores so far, and from nothing else. So an interrupted search needs no state
of its own: it asks the same questions again, and the store has the answers.
"""

from collections.abc import Callable, Sequence
from itertools import cycle, islice

import numpy as np
import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution

from analysis.bowl import bottom
from pipeline.config.space import Point, Space

_RANDOM_TRIALS, _TRIALS_BETWEEN_GUESSES = 20, 10


class Proposer:
    def __init__(self, space: Space, seed: int) -> None:
        self._space = space
        self._scales = [each.key for each in space.dimensions if not each.is_named]
        self._distributions: dict[str, BaseDistribution] = {
            each.key: CategoricalDistribution(range(len(each.values))) if each.is_named else FloatDistribution(0, 1)
            for each in space.dimensions
        }
        self._names = cycle(
            [(each.key, n) for each in space.dimensions if each.is_named for n in range(len(each.values))]
        )
        self._asked, self._next_guess = 0, _RANDOM_TRIALS
        level = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        sampler = optuna.samplers.TPESampler(
            seed=seed % 2**32, n_startup_trials=_RANDOM_TRIALS, multivariate=True, constant_liar=True
        )
        self._study = optuna.create_study(sampler=sampler)
        optuna.logging.set_verbosity(level)

    def try_batch(self, size: int, costs_of: Callable[[Sequence[Point]], Sequence[float]]) -> None:
        """Proposes so many points at once, and learns what they cost."""
        if self._asked >= self._next_guess:
            self._next_guess = self._asked + _TRIALS_BETWEEN_GUESSES
            for guess in [*self._bottoms(), *self._renamed()]:
                self._study.enqueue_trial(guess)
        trials = [self._study.ask(self._distributions) for _ in range(size)]
        self._asked += size
        for trial, cost in zip(trials, costs_of([self._point(trial.params) for trial in trials]), strict=True):
            self._study.tell(trial, cost)

    def _point(self, places: Point) -> Point:
        return {
            each.key: each.values[places[each.key]] if each.is_named else each.at(places[each.key])
            for each in self._space.dimensions
        }

    def _renamed(self) -> list[dict[str, float]]:
        """Optuna can settle early on a name that was lucky. So the best trial is tried with the other names in turn."""
        best = self._study.best_params
        return [best | {key: name} for key, name in islice(self._names, 2) if best[key] != name]

    def _bottoms(self) -> list[dict[str, float]]:
        """Optuna finds the right valley, but is slow to reach its bottom. A bowl through the best trials gets there."""
        trials = self._study.get_trials(deepcopy=False, states=[optuna.trial.TrialState.COMPLETE])
        names = {key: value for key, value in self._study.best_params.items() if key not in self._scales}
        alike = [trial for trial in trials if names.items() <= trial.params.items()]
        places = np.array([[trial.params[key] for key in self._scales] for trial in alike])
        costs = np.array([trial.value for trial in alike])
        found = (bottom(places, costs, is_tilted=is_tilted) for is_tilted in (False, True))
        return [names | dict(zip(self._scales, each.tolist(), strict=True)) for each in found if each is not None]
