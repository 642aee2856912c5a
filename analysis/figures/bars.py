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
    FAR_BEHIND,
    GREY,
    INK,
    add_legend,
    blank_figure,
    fitting,
    ink_on,
    is_narrow,
    plain,
    tidy,
)

_SHADES = ("#c9d3df", "#5b7fa6", "#1f3552", "#e6c78f", "#8a5a1f")  # Not those of any series.


class Bar(NamedTuple):
    label: str
    value: float
    margin: float = math.nan
    joins_next: bool = False


def _labels(texts: Sequence[str]) -> list[str]:
    return [plain(text, 19 if is_narrow() else 44, lines=3 if is_narrow() else 2) for text in texts]


def _row_height(labels: Sequence[str]) -> float:
    return 0.1 + 0.135 * max(label.count("\n") + 1 for label in labels)


def interval_figure(
    panels: Mapping[str, Sequence[Bar]], x_label: str, *, zero: float | None = None, drops_far_behind: bool = False
) -> Figure:
    """A panel under each title, with its rows from the top in the order given. `zero` gets a line."""
    labels = [_labels([bar.label for bar in bars]) for bars in panels.values()]
    heights = [len(each) * _row_height(each) + 0.1 for each in labels]
    figure = blank_figure(sum(heights) + 0.62 * len(panels) + (0.5 if is_narrow() else 0.3))
    all_axes = figure.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (title, bars), own in zip(all_axes, panels.items(), labels, strict=True):
        tidy(axes)
        axes.set_title(plain(title, fitting(56), lines=3), fontsize=9, loc="left")
        axes.set_yticks(range(len(bars)), own)
        axes.set_ylim(len(bars) - 0.4, -0.6)
        _draw_bars(axes, bars, zero, drops_far_behind)
    figure.supxlabel(plain(x_label, fitting(84)), fontsize=10)
    return figure


def _draw_bars(axes: Axes, bars: Sequence[Bar], zero: float | None, drops_far_behind: bool) -> None:
    values, margins = np.array([(bar.value, bar.margin) for bar in bars]).T
    rows, margins = np.arange(len(bars)), np.nan_to_num(margins)
    near = values <= FAR_BEHIND * values.min()
    shown = near if drops_far_behind and near.sum() > 1 else np.ones(len(bars), np.bool_)
    axes.hlines(rows[shown], (values - margins)[shown], (values + margins)[shown], color=INK)
    axes.plot(values[shown], rows[shown], "o", color=INK, markersize=4)
    beside = axes.get_yaxis_transform()
    text: dict[str, Any] = {"transform": beside, "va": "center_baseline", "fontsize": 8.5}
    for row, bar in enumerate(bars):
        axes.text(1.02, row, format(bar.value, "+.2f" if zero == 0 else ".2f"), **text)
        if not shown[row]:
            axes.text(1, row, "off the scale →", ha="right", color="#595959", **text)
        if bar.joins_next and row + 1 < len(bars):
            ends = [0.015] * 2, [row, row + 1]
            axes.plot(*ends, transform=beside, color=GREY, linewidth=4, scalex=False, scaley=False)
    if zero is not None:
        axes.axvline(zero, color=GREY, linewidth=0.8)
    axes.set_xmargin(0.08)
    axes.xaxis.set_major_locator(MaxNLocator(fitting(7), steps=[1, 2, 5, 10]))
    axes.ticklabel_format(axis="x", useOffset=False)


def stack_figure(wholes: Mapping[str, Mapping[str, float]], x_label: str) -> Figure:
    """Each whole as a bar, divided into its parts."""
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
    axes.set_xlabel(plain(x_label, fitting(50)))
    add_legend(figure, entries)
    return figure
