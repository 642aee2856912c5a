"""The best value of any numeric setting, and the best region of several."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from analysis.optimum import Optimum, fit_optimum
from analysis.points import Floats, Indices, standard_errors
from analysis.verdicts import SIGNIFICANCE

_LOG_SPAN = 3.0
"""An evenly spaced grid is fitted as exponents from 1 to 20 would be, so a parabola spans a quarter of it or so."""
_ROWS_AT_ONCE = 200


def is_log_spaced(values: ArrayLike) -> bool:
    """
    >>> is_log_spaced([1, 2, 5, 10, 20]), is_log_spaced([10, 20, 30]), is_log_spaced([0, 1, 10, 100])
    (True, False, False)
    """
    grid = np.unique(np.asarray(values, dtype=np.float64))
    grid = grid[np.isfinite(grid)]
    if grid.size < 3 or grid[0] <= 0:
        return False
    in_log, plain = (np.diff(each / np.abs(each).max()) for each in (np.log(grid / grid[0]), grid))
    return bool(in_log.std() / in_log.mean() < plain.std() / plain.mean())


def fit_setting(values: ArrayLike, means: ArrayLike, errors: ArrayLike, *, highest: bool, **options: Any) -> Optimum:
    """Fits as `fit_optimum` does, on the grid's own scale, and for the `highest` mean if that is sought.

    >>> found = fit_setting([-2, 0, 2], [47, 45, 46], [0.01] * 3, highest=False)
    >>> round(found.exponent, 5), found.low, found.high
    (0.33333, -2.0, 2.0)
    """
    grid, sign = np.asarray(values, dtype=np.float64), -1 if highest else 1
    finite = np.unique(grid[np.isfinite(grid)])
    is_plain = not is_log_spaced(grid)
    start = finite[0] if finite.size else 0.0
    step = finite[-1] / _LOG_SPAN - start / _LOG_SPAN if finite.size > 1 else 1.0
    # Either way inf stays inf. On a plain scale -inf becomes 0, and on a log scale it is put there.
    inner = np.exp((grid - start) / step) if is_plain else np.maximum(grid, 0)
    tried = dict(zip(inner.tolist(), grid.tolist(), strict=True))
    found = fit_optimum(inner, sign * np.asarray(means, dtype=np.float64), errors, **options)

    def outer(value: Any) -> Any:
        return start + step * np.log(value) if is_plain else value

    def place(at: float | None) -> float | None:
        if at is None:
            return None
        return tried[at] if at in tried else float(outer(at))

    places: dict[str, Any] = {
        name: place(getattr(found, name)) for name in ("exponent", "low", "high", "good_low", "good_high")
    }
    return replace(
        found,
        **places,
        mean=None if found.mean is None else sign * found.mean,
        fitted=found.fitted and (outer(found.fitted[0]), sign * found.fitted[1]),
        paper_parabola=None,
        contenders=tuple(tried.get(each, each) for each in found.contenders),
    )


def might_be_lowest(means: Floats, errors: Floats, degrees_of_freedom: float) -> NDArray[np.bool_]:
    """The cells that no other surely beats. With 95% confidence, the truly lowest is among them.

    `errors` holds standard errors, or a covariance matrix. The truly lowest can be left out only by one of its own
    comparisons, so Bonferroni's correction is for those alone (Gupta, 1965).

    >>> might_be_lowest(np.array([45.0, 45.1, 46.0]), np.full(3, 0.1), math.inf).tolist()
    [True, True, False]
    """
    variances = np.diag(errors) if errors.ndim == 2 else errors**2
    least_sure = special.stdtrit(degrees_of_freedom, 1 - SIGNIFICANCE / max(len(means) - 1, 1))
    beaten = np.zeros(len(means), np.bool_)
    for first in range(0, len(means), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        shared = errors[rows] if errors.ndim == 2 else 0
        margins = least_sure * standard_errors(variances[rows, None] + variances - 2 * shared)
        beaten[rows] = (means[rows, None] - means > margins).any(axis=1)
    return ~beaten


def minimax(means: Floats, shooters: Indices) -> int:
    """The hider's best reply to the shooter that suffers least from it. `shooters` numbers each cell's, from 0."""
    replies = np.flatnonzero(shooters == np.argmin(_highest_of_each(means, shooters)))
    return int(replies[np.argmax(means[replies])])


def might_be_minimax(means: Floats, errors: Floats, degrees_of_freedom: float, shooters: Indices) -> NDArray[np.bool_]:
    """Marks the cells among which the true `minimax` is, with 95% confidence for all cells at once."""
    errors = np.sqrt(np.diag(errors)) if errors.ndim == 2 else errors
    margins = special.stdtrit(degrees_of_freedom, 1 - SIGNIFICANCE / 2 / len(means)) * np.nan_to_num(
        errors, nan=math.inf
    )
    least, most = (_highest_of_each(means + sign * margins, shooters) for sign in (-1, 1))
    return (least <= most.min())[shooters] & (means + margins >= least[shooters])


def _highest_of_each(values: Floats, shooters: Indices) -> Floats:
    highest = np.full(shooters.max() + 1, -math.inf)
    np.maximum.at(highest, shooters, values)
    return highest
