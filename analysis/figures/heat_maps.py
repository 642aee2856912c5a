"""Mean shots over two settings."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from analysis.figures.canvas import COLOURS, INK, add_legend, chart, fitting, ink_on

Place = tuple[float, float]
_OUTLINE = COLOURS[1]


class HeatMap(NamedTuple):
    across: str
    up: str
    means: Mapping[Place, float]
    region: Sequence[Place]
    winner: Place


def heat_map_figure(heat: HeatMap) -> Figure:
    """Each value tried has a column or a row of the same size, however they are spaced."""
    figure, axes = chart(heat.across.capitalize(), heat.up.capitalize(), height=4.2)
    columns, rows = (
        {value: at for at, value in enumerate(sorted(set(each)))} for each in zip(*heat.means, strict=True)
    )
    means, inside = np.full((len(rows), len(columns)), np.nan), np.zeros((len(rows) + 2, len(columns) + 2), np.bool_)
    for (x, y), mean in heat.means.items():
        means[rows[y], columns[x]] = mean
    for x, y in heat.region:
        inside[rows[y] + 1, columns[x] + 1] = True
    axes.grid(False)
    mesh = axes.pcolormesh(np.arange(len(columns) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5, means, cmap="Blues")
    for axis, values, most in ((axes.xaxis, columns, fitting(12)), (axes.yaxis, rows, 16)):
        named = list(values)[:: math.ceil(len(values) / most)]
        axis.set_ticks([values[each] for each in named], [f"{each:g}" for each in named])
    has_numbers = len(columns) <= fitting(10) and len(rows) <= 12
    for row, column in np.argwhere(np.isfinite(means) & has_numbers):
        ink = ink_on(list(mesh.to_rgba(means[row, column])))
        axes.text(column, row, f"{means[row, column]:.2f}", ha="center", va="center_baseline", fontsize=8, color=ink)
    _outline(axes, inside)
    star = {"marker": "*", "linestyle": "", "markersize": 10, "markerfacecolor": "white", "color": INK}
    lift = 0.3 if has_numbers else 0  # This keeps the star off the number.
    axes.plot(columns[heat.winner[0]], rows[heat.winner[1]] + lift, **star)  # type: ignore[arg-type]
    colour_bar = figure.colorbar(mesh, label="Mean shots")
    colour_bar.ax.tick_params(labelsize=8.5)
    colour_bar.ax.ticklabel_format(useOffset=False)
    region = Patch(fill=False, color=_OUTLINE, linewidth=2)
    add_legend(figure, [(Line2D([], [], **star), "Winner"), (region, "Might be the best")])  # type: ignore[arg-type]
    return figure


def _outline(axes: Axes, inside: np.ndarray) -> None:
    """`inside` has an empty border."""
    rows, columns = np.nonzero(np.diff(inside, axis=0))
    axes.hlines(rows - 0.5, columns - 1.5, columns - 0.5, color=_OUTLINE, linewidth=2, clip_on=False, zorder=3)
    rows, columns = np.nonzero(np.diff(inside, axis=1))
    axes.vlines(columns - 0.5, rows - 1.5, rows - 0.5, color=_OUTLINE, linewidth=2, clip_on=False, zorder=3)
