"""A hider that has preferences for each ship's position, and for how close ships lie. Touching must be allowed."""

from collections.abc import Sequence

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import Record, new_record
from sim.engine.layouts import Sampler, dealt
from sim.engine.rng import game_key, random_below, random_fraction
from sim.rules import Position, Rules
from sim.strategies.belief.policy import NEAR, Priors, class_name

_SWEEPS = 12


def near_pairs(rules: Rules, positions: Sequence[Position]) -> np.ndarray:
    """Counts the pairs of cells of two positions that lie each distance in NEAR apart, and then the rest."""
    squares = np.array(rules.squares())
    covers = np.zeros((len(positions), rules.cells), np.float32)
    for index, position in enumerate(positions):
        covers[index, [row * rules.columns + column for row, column in position.squares]] = 1
    gaps = np.sort(np.abs(squares[:, None] - squares), axis=2)
    return np.array([covers @ (gaps == gap).all(axis=2) @ covers.T for gap in (*NEAR, (0, 0))], np.int64)


class Hider:
    """Aims to draw a layout in proportion to its ships' priors, times a factor for each pair of cells that are near.

    Each layout starts uniform, and every ship is then offered a few moves by the rule of Metropolis and Hastings.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        lengths = sorted(set(rules.fleet))
        self.positions = [position for length in lengths for position in rules.positions(length)]
        self.names = [class_name(rules, position) for position in self.positions]
        self.pairs = near_pairs(rules, self.positions)
        self._codes = np.array([position.code for position in self.positions], np.int16)
        self._lengths = np.array([position.length for position in self.positions])
        self._index = np.zeros((max(lengths) + 1, self._codes.max() + 1), np.int64)
        self._index[self._lengths, self._codes] = np.arange(len(self.positions))

    def indices(self, layouts: np.ndarray) -> np.ndarray:
        """Turns position codes into indices into `positions`."""
        return self._index[list(self.rules.fleet), layouts]

    def sampler(self, priors: Priors, near: Sequence[float]) -> Sampler:
        affinity = np.ones(self.pairs.shape[1:])
        for factor, pairs in zip((*near, 0.0), self.pairs, strict=True):
            affinity *= np.cumprod([1.0] + [factor] * pairs.max())[pairs]  # Powers, the same on every processor.
        return self.sampler_by_pairs(priors, affinity)

    def sampler_by_pairs(self, priors: Priors, affinity: np.ndarray) -> Sampler:
        """Makes a sampler with a factor for each pair of `positions`, which is zero where they clash."""
        weights = np.array([priors.get(name, 1.0) for name in self.names])
        first_option = np.searchsorted(self._lengths, self.rules.fleet)
        options = np.bincount(self._lengths)[list(self.rules.fleet)]
        uniform = dealt(self.rules, uniform=True)

        def sample(key: np.uint64, first: int, games: int) -> np.ndarray:
            layouts = np.ascontiguousarray(self.indices(uniform(key, first, games)))
            _settle(new_record([("rng", np.uint64)]), weights, affinity, first_option, options, ~key, first, layouts)
            return self._codes[layouts]

        return sample


@kernel
def _settle(
    dealer: Record,
    weights: np.ndarray,
    affinity: np.ndarray,
    first_option: np.ndarray,
    options: np.ndarray,
    key: np.uint64,
    first: int,
    layouts: np.ndarray,
) -> None:
    for game in range(len(layouts)):
        layout, dealer.rng = layouts[game], game_key(key, first + game)
        for _ in range(_SWEEPS):
            for ship in range(len(layout)):
                offer = first_option[ship] + random_below(dealer, options[ship])
                old, new = weights[layout[ship]], weights[offer]
                for other in range(len(layout)):
                    if other != ship:
                        old *= affinity[layout[other], layout[ship]]
                        new *= affinity[layout[other], offer]
                if random_fraction(dealer) * old < new:
                    layout[ship] = offer
