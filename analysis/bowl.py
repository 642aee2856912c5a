"""Finds the bottom of a bowl that is fitted to noisy points. A search tries that place next."""

import numpy as np
from scipy.optimize import minimize

from analysis.points import Floats

_POINTS_FOR_A_TERM = 3


def bottom(places: Floats, costs: Floats, *, is_tilted: bool) -> Floats | None:
    """Fits a quadratic to the points that are nearest to the cheapest, and returns its lowest place among them.

    A bowl that `is_tilted` also has a term for each pair of coordinates. Returns None if the points are too few.

    >>> places = np.random.default_rng(0).random((40, 2))
    >>> bottom(places, ((places - [0.3, 0.6]) ** 2).sum(axis=1), is_tilted=False).round(3).tolist()
    [0.3, 0.6]
    """
    size = places.shape[1]
    rows, columns = np.triu_indices(size) if is_tilted else np.diag_indices(size)

    def terms(offsets: Floats) -> Floats:
        return np.column_stack([np.ones(len(offsets)), offsets, offsets[:, rows] * offsets[:, columns]])

    needed = _POINTS_FOR_A_TERM * (1 + size + len(rows))
    if not size or len(places) < needed:
        return None
    centre = places[np.argmin(costs)]
    near = np.argsort(np.linalg.norm(places - centre, axis=1), kind="stable")[: max(needed, len(places) // 3)]
    offsets = places[near] - centre
    weights = np.linalg.lstsq(terms(offsets), costs[near])[0]
    bounds = list(zip(offsets.min(axis=0), offsets.max(axis=0), strict=True))
    lowest = minimize(lambda offset: (terms(offset[None]) @ weights)[0], np.zeros(size), bounds=bounds)
    return (centre + lowest.x).round(6).clip(0, 1)
