"""Mean shots against the exponent, or any other setting."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator, MaxNLocator
from numpy.typing import ArrayLike, NDArray
from scipy import special

from analysis.figures.canvas import GREY, INK, add_legend, chart, fitting, is_narrow, plain, series_styles
from analysis.optimum import PAPER_EXPONENTS, Optimum, paper_fit

Floats = NDArray[np.float64]

# Matplotlib's log axis overflows near the ends of the floats. Exponents beyond these stand with 0 or inf.
_LEAST_ON_AXIS, _MOST_ON_AXIS = 1e-100, 1e100

_INTERVAL = "95% interval of the optimum"
_GOOD_STYLE: dict[str, Any] = {"linewidth": 2, "marker": "|", "markersize": 7, "markeredgewidth": 1.5}
_GOOD_ROW = 0.035  # of the axes' height


@dataclass(frozen=True)
class Axis:
    """The setting along which a curve runs."""

    name: str = "exponent"
    is_log: bool = True
    seeks_highest: bool = False

    def holds(self, grid: Floats) -> NDArray[np.bool_]:
        """The values that have a place of their own on it."""
        return _on_log_axis(grid) if self.is_log else np.abs(grid) <= _MOST_ON_AXIS

    def chart(self) -> tuple[Figure, Axes]:
        return chart(self.name[:1].upper() + self.name[1:], "Mean shots to sink the fleet")

    def scale(self, axes: Axes, grid: Floats) -> tuple[float, float]:
        """Returns the places of the least and the greatest values."""
        return (_log_axis if self.is_log else _plain_axis)(axes, grid)


@dataclass(frozen=True)
class Curve:
    """One line of a sweep. `errors` holds standard errors, or the covariance matrix of paired means.

    `degrees_of_freedom` is that of the errors: one number, or one for each exponent.
    """

    label: str
    exponents: ArrayLike
    means: ArrayLike
    errors: ArrayLike
    optimum: Optimum
    degrees_of_freedom: ArrayLike = math.inf
    axis: Axis = Axis()


def curve_figure(curves: Sequence[Curve]) -> Figure:
    """Every curve with its 95% bars, fit and interval. Exponents 0 and inf stand apart at the ends of the log axis."""
    axis = min((curve.axis for curve in curves), key=lambda each: each.is_log, default=Axis())
    figure, axes = axis.chart()
    points, styles = [_points(curve) for curve in curves], series_styles([curve.label for curve in curves])
    ends = axis.scale(axes, np.concatenate([np.empty(0), *(grid for grid, _, _ in points)]))
    _leave_room_below(axes, rows=sum(curve.optimum.good_low is not None for curve in curves))
    rows = itertools.count()
    entries: list[tuple[Artist, str]] = []
    for curve, (grid, means, margins), style in zip(curves, points, styles, strict=True):
        on_axis, shade = axis.holds(grid), style["color"]
        positions = np.clip(grid, *ends)
        (line,) = axes.plot(grid[on_axis], means[on_axis], **style)
        _draw_points(axes, positions, means, margins, shade, size=2.5 if grid.size > 30 else 4)
        _draw_fit(axes, curve.optimum, shade, ends)
        if curve.optimum.good_low is not None:
            _draw_good_range(axes, curve.optimum, shade, next(rows), ends)
        entries.append((line, f"{curve.label}: {_finding(curve)}"))
    # Each curve has these in its own colour, so the legend shows them once, in grey.
    optima = [curve.optimum for curve in curves]
    if any(optimum.low is not None and optimum.high is not None for optimum in optima):
        entries.append((Patch(color=GREY, alpha=0.2, linewidth=0), _INTERVAL))
    for margin in sorted({optimum.margin for optimum in optima if optimum.good_low is not None}):
        entries.append((Line2D([], [], color=GREY, **_GOOD_STYLE), _good_label(margin)))
    add_legend(figure, entries)
    return figure


def optimum_figure(curve: Curve) -> Figure:
    """A close view of the minimum, with the fit, its interval and the paper's parabola."""
    figure, axes = curve.axis.chart()
    optimum, shade = curve.optimum, series_styles([curve.label])[0]["color"]
    grid, means, margins = _points(curve)
    shown, slack = curve.axis.holds(grid), 1.3 if curve.axis.is_log else 1
    low, high = (default if end is None else end for end, default in ((optimum.low, -np.inf), (optimum.high, np.inf)))
    near = shown & (low / slack <= grid) & (grid <= high * slack)
    if optimum.fitted is not None:
        near |= (optimum.fitted[0][0] / slack**0.2 <= grid) & (grid <= optimum.fitted[0][-1] * slack**0.2)
    if optimum.good_low is not None and optimum.good_high is not None:
        near |= shown & (optimum.good_low <= grid) & (grid <= optimum.good_high)
    if near.sum() >= 3:
        shown = near
    curve.axis.scale(axes, grid[shown])
    ends = axes.get_xlim()
    dots = _draw_points(axes, grid[shown], means[shown], margins[shown], shade, size=4)
    entries = [(dots, "Mean, with its 95% interval"), *_draw_fit(axes, optimum, shade, ends)]
    if optimum.scatter is not None:
        entries[0] = (dots, "Mean, with its 95% interval for one scouting")
    if optimum.good_low is not None:
        _leave_room_below(axes, rows=1)
        entries.append((_draw_good_range(axes, optimum, shade, 0, ends), _good_label(optimum.margin)))
    if (
        curve.axis == Axis()
        and (paper := paper_fit(grid, means)) is not None
        and np.isin(PAPER_EXPONENTS, grid[shown]).any()
    ):
        span = np.linspace(PAPER_EXPONENTS[0] - 2, PAPER_EXPONENTS[-1] + 2)
        (line,) = axes.plot(span, paper(span), color=GREY, linestyle="--", linewidth=1.4)
        vertex = "" if optimum.paper_parabola is None else f": {optimum.paper_parabola:.1f}"
        entries.append((line, f"Parabola through 20, 25 and 30{vertex}"))
    axes.set_title(plain(f"{curve.label}: {_finding(curve)}", fitting(76), lines=3), fontsize=10)
    add_legend(figure, entries)
    return figure


def _points(curve: Curve) -> tuple[Floats, Floats, Floats]:
    """Exponents, means and 95% margins, sorted by exponent."""
    grid, means, errors = (np.asarray(part, dtype=np.float64) for part in (curve.exponents, curve.means, curve.errors))
    if errors.ndim == 2:
        errors = np.sqrt(np.diag(errors))
    order = np.argsort(grid)
    margins = special.stdtrit(np.asarray(curve.degrees_of_freedom, dtype=np.float64), 0.975) * errors
    return grid[order], means[order], np.nan_to_num(margins[order])


def _on_log_axis(grid: Floats) -> NDArray[np.bool_]:
    return (grid >= _LEAST_ON_AXIS) & (grid <= _MOST_ON_AXIS)


def _log_axis(axes: Axes, grid: Floats) -> tuple[float, float]:
    """Scale and label the axis for these exponents, and return the places that stand for 0 and inf."""
    ordinary = grid[_on_log_axis(grid)]
    least, most = (float(ordinary.min()), float(ordinary.max())) if ordinary.size else (1.0, 1.0)
    gap = max(most / least, 1.2) ** 0.1
    candidates: Iterable[float]
    if most / least > 8:
        candidates = LogLocator(
            subs=(1, 2, 5) if most / least <= (200 if is_narrow() else 2e3) else (1,), numticks=fitting(12)
        ).tick_values(least, most)
    else:
        candidates = (
            MaxNLocator(fitting(8), steps=[1, 2, 5, 10]).tick_values(least, most) if most > least else ordinary[:1]
        )
    ticks = {float(tick): f"{tick:g}" for tick in candidates if least / 1.001 <= tick <= most * 1.001}
    left, right = least, most
    if (tiny := grid[grid < _LEAST_ON_AXIS]).size:
        ticks[left := least / gap] = f"≤ {tiny.max():g}" if np.ptp(tiny) else f"{tiny[0]:g}"
        axes.axvline(least / gap**0.5, color=GREY, linewidth=0.6, linestyle=":")
    if (huge := grid[grid > _MOST_ON_AXIS]).size:
        label = "∞" if np.isinf(huge.min()) else f"{huge.min():g}"
        ticks[right := most * gap] = label if huge.min() == huge.max() else f"≥ {label}"
        axes.axvline(most * gap**0.5, color=GREY, linewidth=0.6, linestyle=":")
    axes.set_xscale("log")
    axes.minorticks_off()
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.set_xlim(left / gap**0.3, right * gap**0.3)
    axes.ticklabel_format(axis="y", useOffset=False)
    return left, right


def _plain_axis(axes: Axes, grid: Floats) -> tuple[float, float]:
    """Infinite values stand apart, at the ends."""
    ordinary = grid[np.abs(grid) <= _MOST_ON_AXIS]
    least, most = (float(ordinary.min()), float(ordinary.max())) if ordinary.size else (0.0, 0.0)
    gap = (most - least or 1) / 10
    locator = MaxNLocator(fitting(9), steps=[1, 2, 5, 10], integer=bool(np.all(ordinary % 1 == 0)))
    ticks = {
        float(tick): f"{tick:g}"
        for tick in locator.tick_values(least, most + gap / 1e6)
        if least - gap / 4 <= tick <= most + gap / 4
    }
    left = least - gap if (grid < least).any() else least
    right = most + gap if (grid > most).any() else most
    ticks |= {place: label for place, label in ((left, "-∞"), (right, "∞")) if not least <= place <= most}
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.set_xlim(left - gap * 0.3, right + gap * 0.3)
    axes.ticklabel_format(axis="y", useOffset=False)
    return left, right


def _draw_points(axes: Axes, x: Floats, means: Floats, margins: Floats, shade: str, size: float) -> Artist:
    axes.vlines(x, means - margins, means + margins, color=shade, linewidth=0.8)
    return axes.plot(x, means, "o", color=shade, markersize=size)[0]


def _draw_fit(axes: Axes, optimum: Optimum, shade: str, ends: tuple[float, float]) -> list[tuple[Artist, str]]:
    """`ends` are the places that stand for anything beyond them, such as 0 and inf."""
    entries: list[tuple[Artist, str]] = []
    if optimum.low is not None and optimum.high is not None:
        band = axes.axvspan(*np.clip([optimum.low, optimum.high], *ends), color=shade, alpha=0.1, linewidth=0)
        entries.append((band, _INTERVAL))
    if optimum.fitted is not None and (axes.get_xscale() != "log" or _on_log_axis(optimum.fitted[0]).all()):
        entries.append((axes.plot(*optimum.fitted, color=INK, linewidth=1.3)[0], "Fitted parabola"))
    if optimum.exponent is not None and optimum.mean is not None:
        axes.plot(
            np.clip(optimum.exponent, *ends),
            optimum.mean,
            "D",
            color=INK,
            markerfacecolor="white",
            markersize=6,
            zorder=4,
        )
    return entries


def _leave_room_below(axes: Axes, rows: int) -> None:
    axes.set_ymargin(0.05 + 1.2 * _GOOD_ROW * rows)


def _draw_good_range(axes: Axes, optimum: Optimum, shade: str, row: int, ends: tuple[float, float]) -> Artist:
    """A bracket along the foot of the axes."""
    span = np.clip(np.array([optimum.good_low, optimum.good_high], dtype=np.float64), *ends)
    heights = np.full(2, _GOOD_ROW * (row + 0.8))
    return axes.plot(span, heights, color=shade, transform=axes.get_xaxis_transform(), scaley=False, **_GOOD_STYLE)[0]


def _good_label(margin: float) -> str:
    return f"Shown to be within {margin:g} shots of the best tried"


def _finding(curve: Curve) -> str:
    optimum, best = curve.optimum, "highest" if curve.axis.seeks_highest else "lowest"
    if optimum.status == "interior":
        return f"optimum {optimum.exponent:.3g} ({optimum.low:g} to {optimum.high:g})"
    if optimum.status == "edge":
        return f"{best} {optimum.bounds()}"
    return "no optimum found" if optimum.status == "flat" else "too few points to fit"
