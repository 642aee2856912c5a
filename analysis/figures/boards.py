"""Small multiples of the board: heat maps, pattern groups and ship layouts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from numpy.typing import ArrayLike, NDArray

from analysis.figures.canvas import (
    COLOURS,
    add_legend,
    blank_figure,
    ink_on,
    is_narrow,
    most_lines,
    panel_grid,
    plain,
    width,
)

_BLANK = (0.95, 0.95, 0.95, 1.0)
_HEAT = "Blues"
_OUTLINE = 0.45 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


@dataclass(frozen=True)
class Board:
    """A value for each square, or nan for a blank one. `marked` squares, as (row, column), are outlined.

    Values are amounts, on one scale for the whole figure, unless `categorical` makes them the names of groups.
    `key` then names groups 0, 1 and so on in a legend.
    """

    values: ArrayLike
    marked: Sequence[tuple[int, int]] = ()
    labels: ArrayLike | None = None
    categorical: bool = False
    key: Sequence[str] = ()


def board_figure(boards: Mapping[str, Board], amount: str = "", *, from_zero: bool = True) -> Figure:
    """Draws the boards side by side under their titles. `amount` says what their shades stand for."""
    grids = [np.asarray(board.values, dtype=np.float64) for board in boards.values()]
    amounts = [
        grid[np.isfinite(grid)] for grid, board in zip(grids, boards.values(), strict=True) if not board.categorical
    ]
    known = np.concatenate([np.empty(0), *amounts])
    least = known.min(initial=0) if from_zero or not known.size else known.min()
    heat = ScalarMappable(Normalize(least, known.max(initial=0) or 1), _HEAT)

    sides = max((max(grid.shape) for grid in grids), default=1)
    rows, columns = panel_grid(
        len(boards), 2 if sides > 12 else 4 if is_narrow() or len(boards) not in (5, 6, 9) else 3
    )
    bar = bool(known.size) * (0 if is_narrow() else 1.2)
    across = min((width() - bar) / columns - 0.25, 3.6)
    height = min(across * max((grid.shape[0] / grid.shape[1] for grid in grids), default=1), 3.6)
    titles = [plain(title, round(10.5 * across)) for title in boards]
    under_a_title = height + 0.35 + 0.16 * most_lines(titles)
    figure = blank_figure(rows * under_a_title + 0.7 * (bool(known.size) and is_narrow()))
    figure.set_layout_engine("compressed")  # the constrained layout for axes of a fixed shape
    if rows > 1 and any(board.key for board in boards.values()):
        figure.set_layout_engine("compressed", hspace=0.08)  # With no colour bar they would fill the height.
    key: dict[str, Patch] = {}
    for index, (title, board, grid) in enumerate(zip(titles, boards.values(), grids, strict=True)):
        axes = figure.add_subplot(rows, columns, index + 1)
        colours = _group_colours(grid) if board.categorical else heat.to_rgba(grid)
        colours[np.isnan(grid)] = _BLANK
        for number, name in enumerate(board.key):
            key.setdefault(name, Patch(color=colours[grid == number][0]))
        _draw_board(axes, board, colours, square_points=72 * min(across / grid.shape[1], height / grid.shape[0]))
        axes.set_title(title, fontsize=9)
    if known.size:
        side = {"location": "bottom", "pad": 0.25 / figure.get_figheight()} if is_narrow() else {"pad": 0.02}
        scale = figure.colorbar(heat, ax=figure.axes, shrink=0.8, aspect=25, **side)
        scale.set_label(plain(amount, 40 if is_narrow() else round(13 * rows * height)), fontsize=9)
        scale.ax.tick_params(labelsize=8)
    add_legend(figure, [(patch, name) for name, patch in key.items()])
    figure.set_figheight(figure.get_figheight() + 0.35 * bool(key))
    return figure


def _group_colours(grid: NDArray[np.float64]) -> NDArray[np.float64]:
    groups = np.unique(grid[~np.isnan(grid)])
    if groups.size < len(COLOURS):
        palette = to_rgba_array(COLOURS)
    else:
        palette = colormaps["viridis"](np.linspace(0, 1, groups.size))
    return palette[np.minimum(np.searchsorted(groups, grid), len(palette) - 1)]


def _draw_board(axes: Axes, board: Board, colours: NDArray[np.float64], square_points: float) -> None:
    rows, columns = colours.shape[:2]
    axes.pcolormesh(np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5, colours, edgecolors="white", linewidth=0.4)
    axes.set(aspect="equal", ylim=(rows - 0.5, -0.5), frame_on=False)
    axes.set_xticks([])
    axes.set_yticks([])
    # Plain text costs a third of what ticks do, and nine boards have 180 of them. The layout measures two.
    size = min(8.0, (0.72 if columns <= 10 else 0.66) * square_points)
    for row, letter in enumerate(ascii_uppercase[:rows]):
        axes.text(-0.65, row, letter, ha="right", va="center_baseline", fontsize=size, in_layout=row == 0)
    for column in range(columns):
        is_last = column == columns - 1
        axes.text(column, rows - 0.35, str(column + 1), ha="center", va="top", fontsize=size, in_layout=is_last)
    outlines = [_OUTLINE + np.array([column, row]) for row, column in board.marked]
    marks = PolyCollection(outlines, facecolor="none", edgecolor=COLOURS[4], linewidth=1.6, joinstyle="miter")
    axes.add_collection(marks, autolim=False)
    if board.labels is not None:
        labels = np.asarray(board.labels, dtype=str)
        size = min(size, 1.4 * square_points / max(1, np.char.str_len(labels).max()))
        for row, column in np.argwhere(labels != ""):
            text = plain(str(labels[row, column]), 12)
            ink = ink_on(colours[row, column])
            axes.text(column, row, text, ha="center", va="center_baseline", fontsize=size, color=ink, in_layout=False)
