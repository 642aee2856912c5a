"""From stored games to a sweep's statistics."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import mode
from typing import Any

import numpy as np

from analysis.comparison import Comparison, holm, redraws_for
from analysis.estimates import Mean
from analysis.figures import Axis, Curve
from analysis.histogram import Histogram
from analysis.optimum import Optimum, fit_optimum
from analysis.tuning import fit_setting, is_log_spaced
from analysis.verdicts import UNJUDGED, Verdict, judge
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.run import adversaries
from pipeline.run.session import Session
from pipeline.studies.sweep.comparing import Comparing
from pipeline.studies.sweep.family import MOST_PAIRED, Along, Pair
from pipeline.studies.sweep.layouts import LayoutResults, by_layout
from pipeline.studies.sweep.names import setting_name
from pipeline.studies.sweep.pairing import covariance_of_means
from pipeline.support.activity import busy, counting
from pipeline.support.environment import temporary_environment

FEWEST_GAMES_TO_FIT = 30
"""With fewer, a mean is too far from normal, and its error too often 0 by luck."""


@dataclass(frozen=True)
class PairTest:
    pair: Pair
    comparison: Comparison
    ks_p_holm: float
    randomization_p_holm: float
    verdict: Verdict = UNJUDGED
    """On the difference of the means. Every sentence and ranking takes it from here."""
    by_layout: Mean | None = None
    """Where a cell plays a file of layouts: the difference with the person as the unit."""
    layouts_p_holm: float = math.nan
    people_verdict: Verdict = UNJUDGED
    """On `by_layout`."""


@dataclass(frozen=True)
class FittedCurve:
    cells: Sequence[Cell]
    curve: Curve
    details: Mapping[str, object] = field(default_factory=dict)
    """The swept keys that tell it from other curves of the same strategy and placement."""
    key: str = "exponent"
    """The setting along which it runs."""


@dataclass(frozen=True)
class Measurements:
    grid: Grid[Cell]
    histograms: Mapping[Cell, Histogram]
    decisions: Mapping[Cell, Mapping[str, Any]]
    codes: Mapping[Cell, str]
    tests: Sequence[PairTest]
    fits: Sequence[FittedCurve]
    redraws: int
    layouts: Mapping[Cell, LayoutResults] = field(default_factory=dict)

    def decided(self, cell: Cell) -> dict[str, str]:
        """What a cell's adversary decided. Of a round of scoutings, this is the commonest result."""
        return {key: mode(value) if isinstance(value, list) else value for key, value in self.decisions[cell].items()}


@busy("Working out the statistics")
def measure(
    session: Session,
    grid: Grid[Cell],
    histograms: Mapping[Cell, Histogram],
    pairs: Sequence[Pair],
    curves: Sequence[Along],
) -> Measurements:
    redraws = redraws_for(len(pairs), session.settings.redraws) if pairs else session.settings.redraws
    comparisons = _compared(Comparing(session, histograms, redraws), pairs)
    adjusted = holm([each.ks_p for each in comparisons]), holm([each.randomization_p for each in comparisons])
    units = [min(histograms[pair.a].units, histograms[pair.b].units) for pair in pairs]
    verdicts = judge([each.difference.resting_on(count) for each, count in zip(comparisons, units, strict=True)])
    tests = [
        PairTest(*each) for each in zip(pairs, comparisons, *(p.tolist() for p in adjusted), verdicts, strict=True)
    ]
    on_layouts = counting([cell for cell in grid.jobs if cell.placement.layout_names], "Tallying cells by layout")
    layouts = {cell: by_layout(session, cell, histograms[cell].games) for cell in on_layouts}
    return Measurements(
        grid,
        histograms,
        decisions={cell: session.decisions(cell)[0] for cell in grid.jobs},
        codes={cell: session.code(cell) for cell in grid.jobs},
        tests=_with_layouts_as_units(tests, histograms, layouts),
        fits=[_fit(session, grid, curve, histograms) for curve in counting(curves, "Fitting curves")],
        redraws=redraws,
        layouts=layouts,
    )


def _compared(comparing: Comparing, pairs: Sequence[Pair]) -> list[Comparison]:
    with temporary_environment({}):  # The import sets a variable.
        from threadpoolctl import threadpool_limits
    with threadpool_limits(1, "blas"):  # On matrices this small, more threads spend their time waiting for each other.
        return [comparing.compare(pair.a, pair.b) for pair in counting(pairs, "Testing pairs of cells")]


def _with_layouts_as_units(
    tests: Sequence[PairTest], histograms: Mapping[Cell, Histogram], layouts: Mapping[Cell, LayoutResults]
) -> list[PairTest]:
    def difference(a: Cell, b: Cell) -> Mean:
        if max(a.series, b.series) > 1:
            return Mean(math.nan, math.nan, 1)
        if a.placement.options.get("layouts") == b.placement.options.get("layouts"):
            return Mean.of(layouts[a].people - layouts[b].people)
        return Mean.difference(*(Mean.of(layouts[c].people) if c in layouts else histograms[c] for c in (a, b)))

    pairs = (test.pair for test in tests)
    found = {pair: difference(pair.a, pair.b) for pair in pairs if pair.a in layouts or pair.b in layouts}
    adjusted = dict(zip(found, holm([each.p for each in found.values()]).tolist(), strict=True))
    verdicts = dict(zip(found, judge(list(found.values())), strict=True))
    return [
        replace(test, by_layout=found[pair], layouts_p_holm=adjusted[pair], people_verdict=verdicts[pair])
        if (pair := test.pair) in found
        else test
        for test in tests
    ]


def curve_details(grid: Grid[Cell], cell: Cell, along: str) -> dict[str, object]:
    others = (key for key in grid.swept if key not in ("strategy", "placement", along))
    return {key: cell.keys[key] for key in others if cell.keys.get(key) is not None}


def curve_label(grid: Grid[Cell], cell: Cell, along: str) -> str:
    others = grid.label(cell, curve_details(grid, cell, along))
    return f"{cell.strategy.name} against {cell.placement.name}" + (f" ({others})" if others else "")


def covariance_of(session: Session, cells: Sequence[Cell], histograms: Mapping[Cell, Histogram]) -> np.ndarray | None:
    """Returns the covariance of the means, if the cells shared their boards and are few enough."""
    if not cells[0].paired or len(cells) > MOST_PAIRED:
        return None
    covariance = covariance_of_means(session, cells, min(histograms[cell].games for cell in cells))
    # Scoutings are never shared, so they add to each cell's own variance and to nothing else.
    np.fill_diagonal(covariance, np.fmax(np.diag(covariance), [histograms[cell].se ** 2 for cell in cells]))
    return covariance


def _fit(session: Session, grid: Grid[Cell], curve: Along, histograms: Mapping[Cell, Histogram]) -> FittedCurve:
    key, cells = curve
    points = {float(cell.keys[key]): histograms[cell] for cell in cells}
    covariance = covariance_of(session, cells, histograms)
    return replace(fit_curve(grid, cells[0], points, session.settings.margin, covariance, key), cells=cells)


def fit_curve(
    grid: Grid[Cell],
    like: Cell,
    points: Mapping[float, Histogram],
    margin: float,
    covariance: np.ndarray | None = None,
    key: str = "exponent",
) -> FittedCurve:
    """Fits the results by the value of a setting, of cells that are otherwise like this one."""
    values = np.array(list(points))
    means, errors = np.array([(each.mean, each.se) for each in points.values()]).T
    has_too_few_games = min(each.games for each in points.values()) < FEWEST_GAMES_TO_FIT
    freedom, is_hiders = np.array([each.degrees_of_freedom for each in points.values()]), key.startswith("placement.")
    is_exponent = key == "exponent" and values.min() >= 0  # A user's own `exponent` may be negative.
    fit: Callable[..., Optimum] = fit_optimum if is_exponent else partial(fit_setting, highest=is_hiders)
    optimum = fit(
        values,
        means,
        (errors if covariance is None else covariance) * (math.nan if has_too_few_games else 1),
        degrees_of_freedom=max(float(freedom.min()), 1),
        margin=margin,
        scouted=adversaries.single_study(like) is not None,
    )
    axis = Axis(setting_name(key), is_exponent or is_log_spaced(values), is_hiders)
    curve = Curve(curve_label(grid, like, key), values, means, errors, optimum, freedom, axis)
    return FittedCurve([like], curve, curve_details(grid, like, key), key)
