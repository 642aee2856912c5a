"""The positions under some rules, their classes, and priors as vectors of logarithms with one for each class."""

from functools import lru_cache

import numpy as np

from sim.rules import Rules
from sim.strategies.belief.policy import Priors, class_name


class Classes:
    def __init__(self, rules: Rules) -> None:
        self._fleet = list(rules.fleet)
        self.positions = [position for length in sorted(set(rules.fleet)) for position in rules.positions(length)]
        own_names = [class_name(rules, position) for position in self.positions]
        numbers = {name: number for number, name in enumerate(dict.fromkeys(own_names))}
        self.names = list(numbers)
        self.of_position = np.array([numbers[name] for name in own_names])
        """Each position's class, as an index into `names`."""
        self.length, self.side_gap, self.end_gap = np.array([name.split(":") for name in self.names], int).T
        self.codes = np.array([position.code for position in self.positions], np.int16)
        self._index = np.zeros((max(rules.fleet) + 1, self.codes.max() + 1), np.int64)
        self._index[self.length[self.of_position], self.codes] = np.arange(len(self.positions))

    def indices(self, layouts: np.ndarray) -> np.ndarray:
        """Turns position codes into indices into `positions`."""
        return self._index[self._fleet, layouts]

    def to_priors(self, logs: np.ndarray) -> Priors:
        """Scaled to a mean of 1 over each length's positions."""
        weights, size, length = np.exp(logs), np.bincount(self.of_position), self.length
        means = np.bincount(length, weights * size)[length] / np.bincount(length, size)[length]
        return dict(zip(self.names, (weights / means).round(4).clip(1e-4).tolist(), strict=True))

    def to_logs(self, priors: Priors) -> np.ndarray:
        return np.log([priors.get(name, 1) for name in self.names])


@lru_cache(maxsize=4)
def classes_of(rules: Rules) -> Classes:
    return Classes(rules)
