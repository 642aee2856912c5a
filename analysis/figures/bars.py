"""A row for each of some named things: a value with its interval, or a whole with its parts."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from analysis.figures.canvas import (
    COLOURS,
    FAR_BEHIND,
    GREY,
    INK,
    add_legend,
    as_percent,
    blank_figure,
    fitting,
    ink_on,
    is_narrow,
    most_lines,
    plain,
    tidy,
)
from analysis.rounding import rounded

_SHADES = ("#c9d3df", "#5b7fa6", "#1f3552", "#e6c78f", "#8a5a1f")  # Not those of any series.


class Bar(NamedTuple):
    label: str
    value: float
    low: float = math.nan
    high: float = math.nan
    joins_next: bool = False
    """Whether it is too close to call with the bar under it."""
    stands_out: bool = False


def _labels(texts: Sequence[str]) -> list[str]:
    return [plain(text, 19 if is_narrow() else 40) for text in texts]


def _row_height(labels: Sequence[str]) -> float:
    return 0.12 + 0.14 * most_lines(labels)


def interval_figure(
    panels: Mapping[str, Sequence[Bar]],
    x_label: str,
    *,
    level: float | None = None,
    are_shares: bool = False,
    drops_far_behind: bool = False,
) -> Figure:
    """Draws a panel under each title, with its rows from the top in the order given. `level` gets a line."""
    labels = [_labels([bar.label for bar in bars]) for bars in panels.values()]
    is_compact = not is_narrow() and len(panels) > 2 and all(len(text) <= 16 for each in labels for text in each)
    columns = 2 if is_compact else 1
    titles = [plain(title, fitting(90) // columns) for title in panels]
    own_heights = [len(each) * _row_height(each) + 0.2 for each in labels]
    heights = [max(own_heights[first : first + columns]) for first in range(0, len(panels), columns)]
    x_label = plain(x_label, fitting(84))
    around_a_panel = 0.4 + 0.16 * most_lines(titles)
    figure = blank_figure(sum(heights) + len(heights) * around_a_panel + 0.17 * most_lines([x_label]) + 0.15)
    grid = figure.add_gridspec(len(heights), columns, height_ratios=heights, wspace=0.08, hspace=0.05)
    for number, (title, bars, own) in enumerate(zip(titles, panels.values(), labels, strict=True)):
        axes = figure.add_subplot(grid[number])
        tidy(axes)
        _add_heading(axes, title, number % columns / columns)
        axes.set_yticks(range(len(bars)), own, fontsize=9)
        axes.set_ylim(len(bars) - 0.4, -0.6)
        _draw_bars(axes, bars, level, are_shares, drops_far_behind)
        axes.xaxis.set_major_locator(MaxNLocator(3 if is_narrow() or is_compact else 6, steps=[1, 2, 5, 10]))
    figure.supxlabel(x_label, fontsize=10)
    return figure


def _add_heading(axes: Axes, title: str, left: float) -> None:
    """A heading starts at the edge of the figure, where it has more room than over the axes. A blank title keeps it."""
    if title:
        axes.set_title("\n".join(" " * most_lines([title])), fontsize=9.5)
        place, coordinates = (left + 0.01, 1), ("figure fraction", "axes fraction")
        style: dict[str, Any] = {"fontsize": 9.5, "va": "bottom", "in_layout": False}
        axes.annotate(title, place, (0, 4), coordinates, "offset points", **style)


def _draw_bars(axes: Axes, bars: Sequence[Bar], level: float | None, are_shares: bool, drops_far_behind: bool) -> None:
    values = np.array([bar.value for bar in bars])
    near = values <= FAR_BEHIND * values.min()
    shown = near if drops_far_behind and near.sum() > 1 else np.ones(len(bars), np.bool_)
    typical_width = float(np.median([bar.high - bar.low for bar in bars]))  # So that all have the same decimals.
    beside = axes.get_yaxis_transform()
    text: dict[str, Any] = {"transform": beside, "va": "center_baseline", "fontsize": 9}
    for row, bar in enumerate(bars):
        colour, weight = (COLOURS[0], "bold") if bar.stands_out else (INK, "normal")
        value = rounded(bar.value, 0, typical_width, is_share=are_shares, is_signed=level == 0).value
        axes.text(1.03, row, value, color=colour, weight=weight, **text)
        axes.get_yticklabels()[row].set(color=colour, weight=weight)
        if shown[row]:
            axes.plot([bar.low, bar.high], [row, row], color=colour, linewidth=1.6)
            axes.plot(bar.value, row, "o", color=colour, markersize=5)
        else:
            axes.text(1, row, "far more →", ha="right", color="#595959", **text)
        if bar.joins_next and row + 1 < len(bars):
            ends = [0.015] * 2, [row, row + 1]
            axes.plot(*ends, transform=beside, color=GREY, linewidth=4, scalex=False, scaley=False)
    if level is not None:
        axes.axvline(level, color=GREY, linewidth=1)
    axes.set_xmargin(0.08)
    axes.ticklabel_format(axis="x", useOffset=False)
    if are_shares:
        axes.xaxis.set_major_formatter(as_percent)


def stack_figure(wholes: Mapping[str, Mapping[str, float]], x_label: str) -> Figure:
    """Draws each whole as a bar, divided into its parts."""
    labels, parts = _labels(list(wholes)), list(dict.fromkeys(part for each in wholes.values() for part in each))
    figure = blank_figure(1.1 + len(labels) * (_row_height(labels) + 0.1))
    tidy(axes := figure.add_subplot())
    sizes = np.array([[each.get(part, 0) for part in parts] for each in wholes.values()])
    starts, longest = sizes.cumsum(axis=1) - sizes, sizes.sum(axis=1).max()
    shades = _SHADES if len(parts) <= len(_SHADES) else colormaps["viridis"](np.linspace(0, 1, len(parts)))
    entries: list[tuple[Artist, str]] = []
    for part, size, start, shade in zip(parts, sizes.T, starts.T, map(to_rgba, shades), strict=False):
        entries.append((axes.barh(range(len(labels)), size, 0.7, start, color=shade, edgecolor="white")[0], part))
        for row in np.flatnonzero(size > longest * (0.17 if is_narrow() else 0.07)).tolist():
            place, ink = start[row] + size[row] / 2, ink_on(shade)
            axes.text(place, row, f"{size[row]:.1f}", ha="center", va="center_baseline", fontsize=8.5, color=ink)
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.set_xlabel(plain(x_label, fitting(44)))
    add_legend(figure, entries)
    return figure
