"""The questions of `until=decided`: which comparisons and optima are still open, and what should be played for them."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from analysis.estimates import FEWEST_UNITS
from analysis.results import Result
from analysis.sequential import is_decided, judge_at_any_time, sharpening_needed
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.studies.sweep.allocator import Allocator, Question
from pipeline.studies.sweep.comparing import Comparing
from pipeline.studies.sweep.family import Pair, all_curves
from pipeline.studies.sweep.fitting import FittedCurve, fit_along

FIRST_GAMES = 200
GAMES_FOR_A_CURVE = 60_000_000
_LEAST_GROWTH, _MOST_GROWTH = 1.15, 4
"""From one round to the next. Smaller steps waste rounds, and larger ones games."""
_SPENT = 3
"""More games are of no use once something else makes an error that is this many times theirs."""


def comparisons(allocator: Allocator, pairs: Sequence[Pair]) -> Question:
    margin = allocator.session.settings.margin

    def question(results: Mapping[Cell, Result]) -> dict[Cell, int]:
        comparing = Comparing(allocator.session, allocator.histograms, results)
        differences = [comparing.difference(pair.a, pair.b) for pair in pairs]
        verdicts = judge_at_any_time(differences, margin)
        still_open = {
            (pair.a, pair.b): sharpening_needed(difference, verdict, margin)
            for pair, difference, verdict in zip(pairs, differences, verdicts, strict=True)
            if not is_decided(verdict, margin) and _can_be_judged(pair.a) and _can_be_judged(pair.b)
        }
        uses = Counter(cell for pair in still_open for cell in pair)
        wanted: dict[Cell, int] = {}
        for pair, sharpening in still_open.items():
            for cell, other in (pair, pair[::-1]):
                factor = _growth(results[cell], results[other], uses[cell] / uses[other], sharpening)
                wanted[cell] = max(_grown(cell, results[cell], factor), wanted.get(cell, 0))
        return wanted

    return question


def _can_be_judged(cell: Cell) -> bool:
    """A fixed number of scoutings may be too few for any verdict, however many games are played."""
    return cell.units.round_games is not None or cell.units.at_once >= FEWEST_UNITS


def _growth(own: Result, other: Result, uses: float, sharpening: float) -> float:
    """How many times its games a cell needs, for the variance of its difference from another to shrink so many times.

    The two share the variance that is allowed. If it is in `uses` times as many open comparisons as the other, as a
    baseline is, it is cheapest to give it the root of that times the games.
    """
    if not (allowed := (own.se**2 + other.se**2) / max(sharpening, _LEAST_GROWTH)) > 0:  # There is no error yet.
        return _MOST_GROWTH
    return own.se**2 / max(allowed / (1 + math.sqrt(uses)), allowed - other.se**2)


def _grown(cell: Cell, result: Result, factor: float) -> int:
    round_games = cell.units.round_games
    if factor <= 1 or (not round_games and result.se > _SPENT * result.games_se):  # No new scoutings are to come.
        return result.games
    games = math.ceil(result.games * min(max(factor, _LEAST_GROWTH), _MOST_GROWTH))
    # A round's scoutings cost the same however few games follow them, so later rounds are played whole.
    return games + -games % round_games if round_games and games > round_games else games


def optima(allocator: Allocator, grid: Grid[Cell], *, has_own_cap: bool) -> Question:
    """Unless the user has set the cap, a curve stops at about `GAMES_FOR_A_CURVE` in all."""
    session, curves = allocator.session, [curve for curve in all_curves(grid) if len(curve.cells) > 2]
    for_a_curve = math.inf if has_own_cap else GAMES_FOR_A_CURVE

    def question(results: Mapping[Cell, Result]) -> dict[Cell, int]:
        wanted: dict[Cell, int] = {}
        for curve in curves:
            # A claim that was just good enough to stop on would be too bold, so the curve must pass half the margin.
            fit = fit_along(session, grid, curve, results, session.settings.margin / 2)
            cells = _open_cells(fit, results)
            if cells and not fit.curve.optimum.is_decided(allocator.cap):
                spent_elsewhere = sum(results[cell].games for cell in {*fit.cells} - {*cells})
                most = int(min(allocator.cap, (for_a_curve - spent_elsewhere) / len(cells)))
                wanted |= {
                    cell: max(games, wanted.get(cell, 0)) for cell, games in _raised(cells, results, most).items()
                }
        return wanted

    return question


def _open_cells(fit: FittedCurve, results: Mapping[Cell, Result]) -> Sequence[Cell]:
    """Returns the cells that might be the best, unless a single scouting's scatter dwarfs their error."""
    found = fit.curve.optimum
    if found.status == "too_few_points":
        return fit.cells
    cells = [cell for cell in fit.cells if float(cell.keys[fit.key]) in found.contenders]
    return [cell for cell in cells if results[cell].se * _SPENT > (found.scatter or 0)]


def _raised(cells: Sequence[Cell], results: Mapping[Cell, Result], most: int) -> dict[Cell, int]:
    """The cells rise together, since a slope is only as sure as its least sure part."""
    growth = {cell: min(most / results[cell].games, _MOST_GROWTH) for cell in cells}
    steps = {cell: _grown(cell, results[cell], growth[cell]) for cell in cells if growth[cell] > 1}
    level = min((games for cell, games in steps.items() if games > results[cell].games), default=0)
    return {cell: min(games, level) for cell, games in steps.items()}
