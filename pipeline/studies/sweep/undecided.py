"""The questions of `until=decided`: which comparisons and optima are still open, and what should be played for them."""

import math
from collections.abc import Mapping, Sequence

from analysis.results import Result
from analysis.sequential import is_decided, judge_at_any_time, sharpening_needed
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.studies.sweep.allocator import Allocator, Question
from pipeline.studies.sweep.comparing import Comparing
from pipeline.studies.sweep.family import Pair, all_curves
from pipeline.studies.sweep.fitting import FittedCurve, fit_along

FIRST_GAMES = 200
_LEAST_GROWTH, _MOST_GROWTH = 1.25, 4
"""From one round to the next. Smaller steps waste rounds, and larger ones games."""
_SPENT = 3
"""More games are of no use once something else makes an error that is this many times theirs."""


def comparisons(allocator: Allocator, pairs: Sequence[Pair]) -> Question:
    margin = allocator.session.settings.margin

    def question(results: Mapping[Cell, Result]) -> dict[Cell, int]:
        comparing = Comparing(allocator.session, allocator.histograms, results)
        differences = [comparing.difference(pair.a, pair.b) for pair in pairs]
        wanted: dict[Cell, int] = {}
        for pair, difference, verdict in zip(pairs, differences, judge_at_any_time(differences, margin), strict=True):
            if not is_decided(verdict, margin):
                growth = _growth(results[pair.a], results[pair.b], sharpening_needed(difference, verdict, margin))
                for cell, factor in zip((pair.a, pair.b), growth, strict=True):
                    wanted[cell] = max(_grown(cell, results[cell], factor), wanted.get(cell, 0))
        return wanted

    return question


def _growth(a: Result, b: Result, sharpening: float) -> list[float]:
    """How many times its games each cell needs, for the variance of their difference to be so many times smaller.

    Each may have half of the variance that is allowed, and whatever the other leaves of its half.
    """
    variances = a.se**2, b.se**2
    if not (allowed := sum(variances) / max(sharpening, _LEAST_GROWTH)) > 0:  # There is no error to go by yet.
        return [_MOST_GROWTH, _MOST_GROWTH]
    return [own / max(allowed / 2, allowed - other) for own, other in (variances, variances[::-1])]


def _grown(cell: Cell, result: Result, factor: float) -> int:
    round_games = cell.units.round_games
    if factor <= 1 or (not round_games and result.se > _SPENT * result.games_se):  # No new scoutings are to come.
        return result.games
    games = math.ceil(result.games * min(max(factor, _LEAST_GROWTH), _MOST_GROWTH))
    # A round's scoutings cost the same however few games follow them, so later rounds are played whole.
    return games + -games % round_games if round_games and games > round_games else games


def optima(allocator: Allocator, grid: Grid[Cell]) -> Question:
    session, curves = allocator.session, [curve for curve in all_curves(grid) if len(curve.cells) > 2]

    def question(results: Mapping[Cell, Result]) -> dict[Cell, int]:
        wanted: dict[Cell, int] = {}
        for curve in curves:
            # A claim that was just good enough to stop on would be too bold, so the curve must pass half the margin.
            fit = fit_along(session, grid, curve, results, session.settings.margin / 2)
            growing = [cell for cell in _open_cells(fit, results) if results[cell].games < allocator.cap]
            steps = {cell: _grown(cell, results[cell], _MOST_GROWTH) for cell in growing}
            # The open cells rise together, since a slope is only as sure as its least sure part.
            level = min((games for cell, games in steps.items() if games > results[cell].games), default=0)
            wanted |= {cell: max(min(games, level), wanted.get(cell, 0)) for cell, games in steps.items()}
        return wanted

    return question


def _open_cells(fit: FittedCurve, results: Mapping[Cell, Result]) -> Sequence[Cell]:
    """Returns the cells that might be the best, and their neighbours. There are none once the curve is decided."""
    found = fit.curve.optimum
    if found.status == "too_few_points":
        return fit.cells
    if found.is_decided:
        return []
    contending = {index for index, cell in enumerate(fit.cells) if float(cell.keys[fit.key]) in found.contenders}
    cells = [cell for index, cell in enumerate(fit.cells) if contending & {index - 1, index, index + 1}]
    return [cell for cell in cells if results[cell].se * _SPENT > (found.scatter or 0)]
