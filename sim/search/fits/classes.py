"""The classes of positions under the classic rules, and priors as vectors of their logarithms."""

from collections import Counter
from functools import cache

import numpy as np

from sim.rules import Rules
from sim.search.hider import Hider
from sim.strategies.belief.policy import Priors, class_name

RULES = Rules()
_SIZES = Counter(class_name(RULES, p) for length in sorted(set(RULES.fleet)) for p in RULES.positions(length))
NAMES = list(_SIZES)
SIZE = np.array(list(_SIZES.values()))
LENGTH, SIDE_GAP, END_GAP = np.array([name.split(":") for name in NAMES], int).T


@cache
def classic_hider() -> Hider:
    return Hider(RULES)


def to_priors(logs: np.ndarray) -> Priors:
    """Scaled to a mean of 1 over each length's positions."""
    weights = np.exp(logs)
    means = np.bincount(LENGTH, weights * SIZE)[LENGTH] / np.bincount(LENGTH, SIZE)[LENGTH]
    return dict(zip(NAMES, (weights / means).round(4).tolist(), strict=True))


def to_logs(priors: Priors) -> np.ndarray:
    return np.log([priors.get(name, 1) for name in NAMES])
