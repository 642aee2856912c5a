"""A hider that has preferences for each ship's position, and for how close ships lie. Touching must be allowed."""

import json
from collections.abc import Sequence
from importlib import resources
from typing import Any

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import Record, new_record
from sim.engine.layouts import Sampler, dealt
from sim.engine.rng import game_key, random_below, random_fraction
from sim.rules import Position, Rules
from sim.search.classes import classes_of
from sim.strategies.belief.neighbours import pairs
from sim.strategies.belief.policy import NEAR, Priors
from sim.strategies.robust import Style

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
        self._classes = classes_of(rules)
        self.pairs = near_pairs(rules, self._classes.positions)

    def affinity(self, near: Sequence[float]) -> np.ndarray:
        """Returns a factor for each pair of positions, from one for each distance in NEAR. It is zero for a clash."""
        affinity = np.ones(self.pairs.shape[1:])
        for factor, counts in zip((*near, 0.0), self.pairs, strict=True):
            affinity *= np.cumprod([1.0] + [factor] * counts.max())[counts]  # Powers, the same on every processor.
        return affinity

    def sampler(self, priors: Priors, affinity: np.ndarray) -> Sampler:
        classes = self._classes
        weights = np.array([priors.get(name, 1.0) for name in classes.names])[classes.of_position]
        lengths = classes.length[classes.of_position]
        first_option, options = np.searchsorted(lengths, self.rules.fleet), np.bincount(lengths)[list(self.rules.fleet)]
        uniform = dealt(self.rules, uniform=True)

        def sample(key: np.uint64, first: int, games: int) -> np.ndarray:
            layouts = np.ascontiguousarray(classes.indices(uniform(key, first, games)))
            _settle(new_record([("rng", np.uint64)]), weights, affinity, first_option, options, ~key, first, layouts)
            return classes.codes[layouts]

        return sample


def shipped_equilibrium() -> dict[str, Any]:
    return json.loads((resources.files("sim") / "placements/weights/equilibrium.json").read_text())


def as_expected(rules: Rules, style: Style, table: list[float] | None) -> Sampler:
    """Draws layouts as a `robust` of this style expects them."""
    hider, factors = Hider(rules), np.array(table)[pairs().classes] if table else 1
    return hider.sampler(style.policy.priors, hider.affinity(style.policy.near_hit) * factors)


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
