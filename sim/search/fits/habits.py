"""Learns from a sample of a placement's layouts where it puts its ships, and how near to each other.

A logistic regression learns to tell the sample from uniform layouts. Its coefficients are then the logarithms of how
much likelier each position, and each pair of near squares, makes a layout. Those are a policy's priors and `near_hit`.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from sim.engine.coverage import covered
from sim.engine.layouts import dealt
from sim.rules import Rules
from sim.search.classes import classes_of
from sim.strategies.belief.policy import NEAR, Policy
from sim.strategies.belief.records import GAP

_CLASS_SPREAD, _NEAR_SPREAD = 1.0, 0.3
"""How far a coefficient is expected to be from zero."""
_POSITION_SPREADS = (0.0, 0.03, 0.2, 1.0)
"""The same for a position's difference from its class. The one that best predicts a part of the sample is used."""
_HELD_OUT = 5  # One layout in so many.
_LEAST_PRIOR = 0.003  # A position that the sample never had stays possible.


def with_habits(policy: Policy, rules: Rules, sample: np.ndarray, key: np.uint64, *, by_position: bool) -> Policy:
    """Unless it goes `by_position`, positions that the board's symmetries exchange are treated alike."""
    classes = classes_of(rules)
    design = _design(rules, np.vstack([sample, dealt(rules, uniform=True)(key, 0, len(sample))]))
    signs, is_held_out = np.repeat([1.0, -1.0], len(sample)), np.arange(2 * len(sample)) % _HELD_OUT == 0

    def spreads(of_a_position: float) -> np.ndarray:
        sizes = len(classes.names), len(classes.positions), len(NEAR), 1
        return np.repeat([_CLASS_SPREAD, of_a_position, _NEAR_SPREAD, 10.0], sizes)

    fits = [
        _regression(design[~is_held_out], signs[~is_held_out], spreads(each))
        for each in _POSITION_SPREADS[: None if by_position else 1]
    ]
    best = min(fits, key=lambda each: np.logaddexp(0, -signs[is_held_out] * (design[is_held_out] @ each)).sum())
    of_class, own, near, _ = np.split(best, np.cumsum([len(classes.names), len(classes.positions), len(NEAR)]))
    priors = classes.to_priors(of_class)
    if own.any():
        weights = np.array([*priors.values()])[classes.of_position] * np.exp(own)
        priors = dict(zip(map(str, classes.positions), weights.round(4).tolist(), strict=True))
    priors = {name: max(weight, _LEAST_PRIOR) for name, weight in priors.items()}
    return replace(policy, priors=priors, near_hit=np.exp(near).round(4).clip(_LEAST_PRIOR).tolist())


def _design(rules: Rules, layouts: np.ndarray) -> sparse.csr_array:
    """Counts, for each layout, its ships in each class and in each position, and its near squares. Last comes a 1."""
    classes = classes_of(rules)
    positions = classes.indices(layouts)
    columns = np.hstack([classes.of_position[positions], len(classes.names) + positions])
    starts, width = np.arange(0, columns.size + 1, columns.shape[1]), len(classes.names) + len(classes.positions)
    ships = sparse.csr_array((np.ones(columns.size), columns.ravel(), starts), (len(layouts), width))
    return sparse.hstack([ships, near_squares(rules, layouts), np.ones((len(layouts), 1))], format="csr")


def near_squares(rules: Rules, layouts: np.ndarray) -> np.ndarray:
    """Counts, for each layout and each distance in NEAR, the pairs of squares of different ships that lie so."""
    boards = covered(rules, layouts)
    padded, counts = np.pad(boards, ((0, 0), (GAP, GAP), (GAP, GAP))), np.zeros((len(layouts), len(NEAR)))
    for row, column in np.ndindex(2 * GAP + 1, 2 * GAP + 1):
        if (gaps := tuple(sorted((abs(row - GAP), abs(column - GAP))))) in NEAR:
            others = padded[:, row : row + rules.rows, column : column + rules.columns]
            counts[:, NEAR.index(gaps)] += ((others > 0) & (boards > others)).sum(axis=(1, 2))
    return counts


def _regression(design: sparse.csr_array, signs: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    # Columns are scaled to a like curvature, so that the minimiser needs few steps.
    scales = spreads / np.sqrt(1 + spreads**2 * design.power(2).sum(axis=0) / 4)
    stiffness = np.divide(scales, spreads, out=np.ones(len(spreads)), where=spreads > 0) ** 2

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        margins = signs * (design @ (scaled * scales))
        slope = -(design.T @ (signs * expit(-margins))) * scales
        return np.logaddexp(0, -margins).sum() + stiffness @ scaled**2 / 2, slope + stiffness * scaled

    return minimize(loss, np.zeros(len(spreads)), jac=True, method="L-BFGS-B", options={"maxiter": 200}).x * scales
