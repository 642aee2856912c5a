"""Solves a table of payoffs as a game: the shooter picks a row and wants few shots, and the hider picks a column."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog

from analysis.points import Floats


class Solution(NamedTuple):
    shooter: Floats
    """The share of each row in the mix whose worst column is least bad."""
    hider: Floats
    """The share of each column in a mix against which no row does better than `value`."""
    value: float


def solve_table(payoffs: Floats) -> Solution:
    """
    >>> found = solve_table(np.array([[3.0, 1.0], [0.0, 2.0]]))
    >>> found.shooter.round(3).tolist(), found.hider.round(3).tolist(), round(found.value, 3)
    ([0.5, 0.5], [0.25, 0.75], 1.5)
    """
    rows, columns = payoffs.shape
    # The unknowns are the rows' shares and, last, a value that no column may exceed.
    found = linprog(
        c=np.append(np.zeros(rows), 1),
        A_ub=np.column_stack([payoffs.T, -np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[np.append(np.ones(rows), 0)],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
    )
    return Solution(found.x[:-1].clip(0), (-found.ineqlin.marginals).clip(0), float(found.fun))


def in_thousandths(shares: Floats) -> Floats:
    """Rounds shares so that they still add up to 1.

    >>> in_thousandths(np.full(3, 1 / 3)).tolist()
    [0.333, 0.334, 0.333]
    """
    return np.diff((1000 * np.cumsum(shares) / shares.sum()).round(), prepend=0) / 1000
