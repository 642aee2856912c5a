"""The styles of `robust` as vectors, and the ways in which a fit may nudge them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.engine.layouts import random_indices
from sim.engine.rng import stream
from sim.players.built_in import BuiltInStrategy
from sim.rules import Rules
from sim.search.classes import classes_of
from sim.strategies import robust
from sim.strategies.belief.policy import NEAR
from sim.strategies.belief.records import FEATURES, FIRST_FINISHING, STAGES
from sim.strategies.robust import Style

_OPPOSITE_PAIRS = 3
"""A style is played as it is, and nudged in so many pairs of opposite ways. Without those it has narrow weak spots."""
_NUDGE_SIZE = 0.7

_WEIGHTS = STAGES * len(FEATURES)
_NEAR, _EXPOSURE = slice(_WEIGHTS, _WEIGHTS + len(NEAR)), slice(_WEIGHTS + len(NEAR), _WEIGHTS + len(NEAR) + 2)
_COLOUR, _PRIORS = slice(_EXPOSURE.stop, _EXPOSURE.stop + 1), slice(_EXPOSURE.stop + 1, None)
"""The parts of a vector, after the weights. It has the logarithms of `near_hit` and of the priors."""


class Draft(NamedTuple):
    """Some styles that are being fitted."""

    rules: Rules
    starts: Sequence[Style]
    table: list[float] | None
    vectors: np.ndarray

    @classmethod
    def of(cls, rules: Rules, starts: Sequence[Style], table: list[float] | None) -> "Draft":
        def vector(style: Style) -> np.ndarray:
            weights, near = style.policy.weights.ravel(), np.log(style.policy.near_hit)
            priors = classes_of(rules).to_logs(style.policy.priors)
            return np.concatenate([weights, near, style.exposure, [style.colour], priors])

        return cls(rules, starts, table, np.array(list(map(vector, starts))))

    def nudged(self, number: int, signs: np.ndarray) -> Style:
        """Returns one of the styles, with each nudge added so many times."""
        start, vector = self.starts[number], self.vectors[number] + signs @ nudges(self.rules)
        policy = replace(
            start.policy,
            weights=vector[:_WEIGHTS].reshape(STAGES, -1).round(4) + 0.0,
            priors=classes_of(self.rules).to_priors(vector[_PRIORS]),
            near_hit=np.exp(vector[_NEAR]).round(4).tolist(),
        )
        exposure, colour = vector[_EXPOSURE].clip(0).round(3).tolist(), abs(vector[_COLOUR]).round(3).item()
        return replace(start, policy=policy, exposure=exposure, colour=colour)

    def random_signs(self, key: np.uint64) -> np.ndarray:
        return random_indices(key, 0, len(nudges(self.rules)), 2) * 2 - 1

    def families(self, key: np.uint64) -> list[Style]:
        """Returns each style, followed by its nudged variants."""
        styles = []
        for number in range(len(self.starts)):
            ways = [self.random_signs(stream(key, number, pair)) for pair in range(_OPPOSITE_PAIRS)]
            styles += [self.nudged(number, signs) for signs in (0 * ways[0], *ways, *(-way for way in ways))]
        return styles

    def playing(self, styles: Sequence[Style]) -> BuiltInStrategy:
        return BuiltInStrategy(robust, self.rules, {"weights": robust.text_of(self.rules, styles, self.table)})


@lru_cache(maxsize=2)
def nudges(rules: Rules) -> np.ndarray:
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
    changes += [(_COLOUR, np.array([0.15]))]
    side, end = classes.side_gap, classes.end_gap
    trends = side == 0, end == 0, side / max(side.max(), 1), end / max(end.max(), 1)
    priors = [trend * (length == classes.length) for length in np.unique(classes.length) for trend in trends]
    changes += [(_PRIORS, 0.03 * classes.length.clip(max=5) * each) for each in (*priors, *np.eye(len(classes.names)))]
    rows = np.zeros((len(changes), _PRIORS.start + len(classes.names)))
    for row, (place, sizes) in zip(rows, changes, strict=True):
        row[place] = sizes
    return rows * _NUDGE_SIZE
