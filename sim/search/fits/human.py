"""Fits the `human` hider to the share of people's games in which each square was covered.

Of all ways to draw layouts with those shares, one factor for each square gives that of greatest entropy, which assumes
nothing else. Newton's method finds the factors: a share's slope in the logarithm of a factor is a covariance.
"""

from typing import Any

import numpy as np

from sim.engine.coverage import covered
from sim.engine.rng import stream
from sim.rules import Rules
from sim.search.fits import Fitting
from sim.search.square_factors import favouring, shipped

_RULES = Rules()
_TASKS = (1, 1, 1, 1, 2, 4, 16)  # For each step. The last one's noise stays in the fit.
_LAYOUTS_PER_TASK = 100_000
_UNIT = 10_000
_LONGEST_STEP = 0.7
_RIDGE = 1e-4  # Every layout covers as many squares, so scaling all the factors changes nothing.


def fit_human(fitting: Fitting) -> dict[str, Any]:
    wanted, logs = np.ravel(shipped()["shares"]), np.zeros(_RULES.cells)
    layouts = max(round(_LAYOUTS_PER_TASK * fitting.effort), 1000)
    for step, count in enumerate(_TASKS):
        tasks = [(_factors(logs), stream(fitting.key, step, task), layouts) for task in range(count)]
        together = np.sum(fitting.run(_covered_together, tasks), axis=0) / (count * layouts)
        shares = np.diag(together)
        change = np.linalg.solve(together - np.outer(shares, shares) + _RIDGE * np.eye(len(logs)), wanted - shares)
        change -= change.mean()
        logs = (logs + change / max(np.abs(change).max() / _LONGEST_STEP, 1)).round(4)
    return shipped() | {"factors": _factors(logs)}


def _factors(logs: np.ndarray) -> list[list[int]]:
    return (_UNIT * np.exp(logs)).round().astype(int).reshape(_RULES.rows, _RULES.columns).tolist()


def _covered_together(factors: list[list[int]], key: np.uint64, layouts: int) -> np.ndarray:
    """Counts, for each two squares, the layouts that cover both."""
    boards = covered(_RULES, favouring(_RULES, factors)(key, 0, layouts)).reshape(layouts, -1)
    ships = (boards > 0).astype(np.float32)
    return (ships.T @ ships).astype(np.int64)
