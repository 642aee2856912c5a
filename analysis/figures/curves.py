"""Mean shots against the exponent, or any other setting."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike
from scipy import special

from analysis.figures.canvas import GREY, INK, add_legend, chart, fitting, most_lines, panel_chart, plain, series_styles
from analysis.figures.setting_axis import Axis
from analysis.optimum import PAPER_EXPONENTS, Optimum, paper_fit
from analysis.points import Floats

_SHOTS = "Mean shots to sink the fleet"
_DIAMOND: dict[str, Any] = {"marker": "D", "linestyle": "", "markerfacecolor": "white", "markeredgewidth": 1.5}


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
    axis: Axis = field(default_factory=Axis)


def curve_figure(panels: Mapping[str, Sequence[Curve]]) -> Figure:
    """Draws a panel under each title. A diamond marks each curve's optimum, and a band its interval."""
    curves = [curve for each in panels.values() for curve in each]
    labels = list(dict.fromkeys(curve.label for curve in curves))
    styles = dict(zip(labels, series_styles(labels), strict=True))
    axis, grid = _shared_axis(curves)
    figure, all_axes, columns = panel_chart(list(panels), axis.label, _SHOTS)
    for axes, own in zip(all_axes, panels.values(), strict=True):
        ends = axis.scale(axes, grid, 1 / columns)
        for curve in own:
            values, means, margins = _points(curve)
            style, on_axis = styles[curve.label], axis.holds(values)
            axes.plot(values[on_axis], means[on_axis], **style)
            size = 2.5 if values.size * columns > 30 else 4
            _draw_points(axes, np.clip(values, *ends), means, margins, style["color"], size)
            _draw_optimum(axes, curve.optimum, style["color"], ends)
    # With one panel, each label stands for one curve, so the legend can give its optimum.
    texts = {curve.label: _with_optimum(curve) if len(panels) == 1 else curve.label for curve in curves}
    add_legend(figure, [(Line2D([], [], **styles[label]), texts[label]) for label in labels])
    return figure


def optimum_figure(curve: Curve) -> Figure:
    """Draws a close view of the optimum, with the fit, its interval and the paper's parabola."""
    figure, axes = chart(curve.axis.label, _SHOTS)
    optimum, shade = curve.optimum, series_styles([curve.label])[0]["color"]
    grid, means, margins = _points(curve)
    shown = _near_the_optimum(curve, grid)
    curve.axis.scale(axes, grid[shown])
    ends = axes.get_xlim()
    dots = _draw_points(axes, grid[shown], means[shown], margins[shown], shade, size=4)
    scope = "" if optimum.scatter is None else " for one scouting"
    entries = [(dots, f"Mean, with its 95% interval{scope}"), *_draw_optimum(axes, optimum, shade, ends)]
    if optimum.fitted is not None and curve.axis.holds(optimum.fitted[0]).all():
        entries.append((axes.plot(*optimum.fitted, color=INK, linewidth=1.3)[0], "Fitted parabola"))
    if optimum.good_low is not None:
        entries.append((_draw_good_range(axes, optimum, shade, ends), f"Within {optimum.margin:g} shots of the best"))
    paper = paper_fit(grid, means) if curve.axis == Axis() else None
    if paper is not None and np.isin(PAPER_EXPONENTS, grid[shown]).any():
        span = np.linspace(PAPER_EXPONENTS[0] - 2, PAPER_EXPONENTS[-1] + 2)
        (line,) = axes.plot(span, paper(span), color=GREY, linestyle="--", linewidth=1.4)
        entries.append((line, "The paper's method: a parabola through 20, 25 and 30"))
    figure.suptitle(plain(_with_optimum(curve), fitting(76)), fontsize=10)
    add_legend(figure, entries)
    return figure


def optima_figure(rows: Mapping[str, Sequence[Curve]]) -> Figure:
    """Draws the optimum of each curve, in a row for each value of what was varied.

    An arrow shows an optimum that is bounded on one side only, and a dotted line one of which nothing is known.
    """
    curves = [curve for each in rows.values() for curve in each]
    labels = list(dict.fromkeys(curve.label for curve in curves))
    styles = dict(zip(labels, series_styles(labels), strict=True))
    axis, grid = _shared_axis(curves)
    names = [plain(name, fitting(30)) for name in rows]
    row_height = max(0.1 * len(labels) + 0.12, 0.1 + 0.14 * most_lines(names))
    figure, axes = chart(f"Best {axis.name}, with its 95% interval", "", height=1.3 + 1.1 * len(rows) * row_height)
    ends = axis.scale(axes, grid, 0.8)
    for row, own in enumerate(rows.values()):
        for curve in own:
            place = row + 0.8 * ((labels.index(curve.label) + 0.5) / len(labels) - 0.5)
            _draw_interval(axes, curve.optimum, place, styles[curve.label]["color"], ends)
    axes.set_yticks(range(len(rows)), names)
    axes.set_yticks(np.arange(len(rows) - 1) + 0.5, minor=True)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.tick_params(axis="y", which="both", length=0)
    axes.grid(False, axis="y")
    axes.grid(axis="y", which="minor", color="#c8c8c8", linewidth=0.6)
    add_legend(figure, [(Line2D([], [], color=styles[label]["color"], linewidth=2), label) for label in labels])
    return figure


def _draw_interval(axes: Axes, optimum: Optimum, place: float, shade: str, ends: tuple[float, float]) -> None:
    if optimum.low is None and optimum.high is None:
        axes.plot(ends, [place, place], color=shade, linestyle=":", linewidth=1)
        return
    low = ends[0] if optimum.low is None else max(optimum.low, ends[0])
    high = ends[1] if optimum.high is None else min(optimum.high, ends[1])
    axes.plot([low, high], [place, place], color=shade, linewidth=1.6)
    axes.plot(low, place, marker="<" if optimum.low is None else "|", color=shade, markersize=5)
    axes.plot(high, place, marker=">" if optimum.high is None else "|", color=shade, markersize=5)
    if optimum.exponent is not None:
        axes.plot(np.clip(optimum.exponent, *ends), place, color=shade, markersize=5, **_DIAMOND)


def _shared_axis(curves: Sequence[Curve]) -> tuple[Axis, Floats]:
    """Returns an axis that suits all the curves, and all their values along it."""
    axis = min((curve.axis for curve in curves), key=lambda each: each.is_log)
    return axis, np.concatenate([np.asarray(curve.exponents, dtype=np.float64) for curve in curves])


def _near_the_optimum(curve: Curve, grid: Floats) -> np.ndarray:
    optimum, on_axis, slack = curve.optimum, curve.axis.holds(grid), 1.3 if curve.axis.is_log else 1
    low, high = (default if end is None else end for end, default in ((optimum.low, -np.inf), (optimum.high, np.inf)))
    near = on_axis & (low / slack <= grid) & (grid <= high * slack)
    if optimum.fitted is not None:
        near |= (optimum.fitted[0][0] / slack**0.2 <= grid) & (grid <= optimum.fitted[0][-1] * slack**0.2)
    if optimum.good_low is not None and optimum.good_high is not None:
        near |= on_axis & (optimum.good_low <= grid) & (grid <= optimum.good_high)
    return near if near.sum() >= 3 else on_axis


def _points(curve: Curve) -> tuple[Floats, Floats, Floats]:
    """Returns the exponents, means and 95% margins, sorted by exponent."""
    grid, means, errors = (np.asarray(part, dtype=np.float64) for part in (curve.exponents, curve.means, curve.errors))
    if errors.ndim == 2:
        errors = np.sqrt(np.diag(errors))
    order = np.argsort(grid)
    margins = special.stdtrit(np.asarray(curve.degrees_of_freedom, dtype=np.float64), 0.975) * errors
    return grid[order], means[order], np.nan_to_num(margins[order])


def _draw_points(axes: Axes, x: Floats, means: Floats, margins: Floats, shade: str, size: float) -> Artist:
    axes.vlines(x, means - margins, means + margins, color=shade, linewidth=0.8)
    return axes.plot(x, means, "o", color=shade, markersize=size)[0]


def _draw_optimum(axes: Axes, optimum: Optimum, shade: str, ends: tuple[float, float]) -> list[tuple[Artist, str]]:
    """`ends` are the places that stand for anything beyond them, such as 0 and inf."""
    if optimum.exponent is None or optimum.mean is None or optimum.low is None or optimum.high is None:
        return []
    band = axes.axvspan(*np.clip([optimum.low, optimum.high], *ends), color=shade, alpha=0.1, linewidth=0)
    (diamond,) = axes.plot(np.clip(optimum.exponent, *ends), optimum.mean, color=shade, zorder=4, **_DIAMOND)
    return [(diamond, "Optimum"), (band, "95% interval of the optimum")]


def _draw_good_range(axes: Axes, optimum: Optimum, shade: str, ends: tuple[float, float]) -> Artist:
    """Draws a bracket along the foot of the axes."""
    axes.set_ymargin(0.09)
    axes.yaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    span = np.clip(np.array([optimum.good_low, optimum.good_high], dtype=np.float64), *ends)
    style: dict[str, Any] = {"color": shade, "linewidth": 2, "marker": "|", "markersize": 7, "markeredgewidth": 1.5}
    return axes.plot(span, [0.028, 0.028], transform=axes.get_xaxis_transform(), scaley=False, **style)[0]


def _with_optimum(curve: Curve) -> str:
    optimum = curve.optimum
    if optimum.status == "interior":
        return f"{curve.label}: best at {optimum.in_words()} ({optimum.low:g} to {optimum.high:g})"
    return (
        f"{curve.label}: best {optimum.in_words()}" if optimum.status == "edge" else f"{curve.label}: no optimum found"
    )
