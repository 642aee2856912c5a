"""Fits a curve to the cells that differ in one setting."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from analysis.figures import Axis, Curve
from analysis.optimum import Optimum, fit_optimum
from analysis.results import Result
from analysis.tuning import fit_setting, is_log_spaced
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.run import adversaries
from pipeline.run.session import Session
from pipeline.studies.sweep.family import Along
from pipeline.studies.sweep.names import setting_name
from pipeline.studies.sweep.pairing import errors_of

FEWEST_GAMES_TO_FIT = 30
"""With fewer, a mean is too far from normal, and its error too often 0 by luck."""


@dataclass(frozen=True)
class FittedCurve:
    cells: Sequence[Cell]
    curve: Curve
    details: Mapping[str, object] = field(default_factory=dict)
    """The swept keys that tell it from other curves of the same strategy and placement."""
    key: str = "exponent"
    """The setting along which it runs."""


def curve_details(grid: Grid[Cell], cell: Cell, along: str) -> dict[str, object]:
    others = (key for key in grid.swept if key not in ("strategy", "placement", along))
    return {key: cell.keys[key] for key in others if cell.keys.get(key) is not None}


def curve_label(grid: Grid[Cell], cell: Cell, along: str) -> str:
    others = grid.label(cell, curve_details(grid, cell, along))
    return f"{cell.strategy.name} vs {cell.placement.name}" + (f" ({others})" if others else "")


def fit_along(
    session: Session, grid: Grid[Cell], curve: Along, results: Mapping[Cell, Result], margin: float
) -> FittedCurve:
    key, cells = curve
    points = {float(cell.keys[key]): results[cell] for cell in cells}
    return replace(fit_curve(grid, cells[0], points, margin, errors_of(session, cells, results), key), cells=cells)


def fit_curve(
    grid: Grid[Cell],
    like: Cell,
    points: Mapping[float, Result],
    margin: float,
    joint_errors: tuple[np.ndarray, np.ndarray] | None = None,
    key: str = "exponent",
) -> FittedCurve:
    """Fits the results by the value of a setting, of cells that are otherwise like this one.

    `joint_errors` is what `errors_of` gives. Without it, the points are independent.
    """
    values, is_hiders = np.array(list(points)), key.startswith("placement.")
    means, errors, freedom, games = np.array([(*each.estimate, each.games) for each in points.values()]).T
    joint, joint_freedom = joint_errors or (errors, freedom)
    is_exponent = key == "exponent" and values.min() >= 0  # A user's own `exponent` may be negative.
    fit: Callable[..., Optimum] = fit_optimum if is_exponent else partial(fit_setting, highest=is_hiders)
    optimum = fit(
        values,
        means,
        joint * (math.nan if games.min() < FEWEST_GAMES_TO_FIT else 1),
        degrees_of_freedom=joint_freedom.clip(1),
        games=games,
        margin=margin,
        scouted=adversaries.single_study(like) is not None,
    )
    axis = Axis(setting_name(key), is_exponent or is_log_spaced(values), is_hiders)
    curve = Curve(curve_label(grid, like, key), values, means, errors, optimum, freedom, axis)
    return FittedCurve([like], curve, curve_details(grid, like, key), key)
