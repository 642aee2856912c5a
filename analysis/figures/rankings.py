"""Strategies side by side: their means, their worst cases and their duels."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from analysis.figures.annotations import Note, place_notes
from analysis.figures.canvas import (
    COLOURS,
    FAR_BEHIND,
    GREY,
    HEIGHT,
    INK,
    add_legend,
    blank_figure,
    chart,
    fitting,
    ink_on,
    is_narrow,
    most_lines,
    plain,
)

_CROWD = 4  # so many points close together share one label


def frontier_figure(points: Mapping[str, tuple[float, float]], curve: Sequence[tuple[float, float, float]]) -> Figure:
    """Draws each strategy's (mean, worst case), with (exponent, mean, worst case) as a curve through them.

    Strategies far behind the best are listed in the legend and not drawn, and a crowd of points shares one label.
    """
    figure, axes = chart("Mean shots on a typical layout", "Mean shots on the hardest layout", HEIGHT + 0.4)
    best = min([mean for mean, _ in points.values()] + [mean for _, mean, _ in curve], default=0)
    shown = {name: point for name, point in points.items() if point[0] <= FAR_BEHIND * best}
    entries: list[tuple[Artist, str]] = []
    exponent_notes, path = [], np.empty((0, 2))
    if curve:
        exponents, path = np.array(sorted(curve))[:, 0], np.array(sorted(curve))[:, 1:]
        (line,) = axes.plot(*path.T, "o-", color=COLOURS[1], markersize=3.5, linewidth=1.3)
        entries.append((line, "weighted, with its exponents"))
        exponent_notes = [
            Note(f"{exponent:g}", mean, worst, COLOURS[1], optional=True)
            for exponent, (mean, worst) in zip(exponents, path, strict=True)
        ]
    dots = np.array(list(shown.values())).reshape(-1, 2)
    axes.plot(*dots.T, "o", color=COLOURS[0], markersize=6, markeredgecolor="white", markeredgewidth=0.6, zorder=3)
    axes.margins(0.1)

    notes = []
    for names in _crowds(shown, axes):
        mean, worst = np.mean([shown[name] for name in names], axis=0)
        label = plain(names[0], 24) + (f"\nand {len(names) - 1} more" if len(names) > 1 else "")
        notes.append(Note(label, mean, worst, INK))
        if len(names) > 1:
            entries.append((axes.plot([], [], "o", color=COLOURS[0])[0], f"Beside {names[0]}: {', '.join(names[1:])}"))
    if behind := [
        f"{name} ({mean:.1f} and {worst:.1f} shots)" for name, (mean, worst) in points.items() if name not in shown
    ]:
        entries.append((axes.plot([], [], ">", color=GREY)[0], f"Too far behind to draw: {', '.join(behind)}"))
    add_legend(figure, entries)
    place_notes(figure, axes, notes + exponent_notes, dots, path)
    return figure


def win_matrix_figure(names: Sequence[str], shares: ArrayLike) -> Figure:
    """Draws a round robin. `shares[i][j]` is the share of duels that i won against j, or nan if they did not meet."""
    table = np.asarray(shares, dtype=np.float64)
    if not names or table.shape != (len(names), len(names)):
        raise ValueError(f"{len(names)} players need a square table of that size, not one of shape {table.shape}")
    labels = [plain(f"{number}. {name}", 17 if is_narrow() else 34) for number, name in enumerate(names, 1)]
    figure = blank_figure(1.6 + len(names) * (0.16 + 0.14 * most_lines(labels)))
    axes = figure.add_subplot(xlabel="Opponent, by number", frame_on=False)
    lead = max(float(np.abs(table[np.isfinite(table)] - 0.5).max(initial=0)), 0.05)
    edges = np.arange(len(names) + 1) - 0.5
    mesh = axes.pcolormesh(edges, edges, table, cmap="RdBu", vmin=0.5 - lead, vmax=0.5 + lead, edgecolors="white")
    numbered = range(0, len(names), math.ceil(len(names) / fitting(20)))
    axes.set_xticks(numbered, [str(index + 1) for index in numbered])
    axes.set_yticks(range(len(names)), labels)
    axes.tick_params(length=0, labelsize=8.5)
    axes.invert_yaxis()
    colours, size = mesh.to_rgba(table), min(9.0, (64 if is_narrow() else 150) / len(names))
    for row, column in np.argwhere(np.isfinite(table) & (size >= 7)):
        text, ink = f"{100 * table[row, column]:.0f}", ink_on(colours[row, column])
        axes.text(column, row, text, ha="center", va="center_baseline", fontsize=size, color=ink, in_layout=False)
    scale = figure.colorbar(mesh, location="bottom", label="Duels won", aspect=30)
    scale.set_ticks([0.5 - lead, 0.5, 0.5 + lead], labels=[f"{each:.0%}" for each in (0.5 - lead, 0.5, 0.5 + lead)])
    scale.ax.tick_params(labelsize=8.5)
    return figure


def _crowds(points: Mapping[str, tuple[float, float]], axes: Axes) -> list[list[str]]:
    """The names in groups: each crowd together, in the order given, and every other point alone."""
    names = list(points)
    scaled = np.array(list(points.values())).reshape(-1, 2) / [np.ptp(axes.get_xlim()), np.ptp(axes.get_ylim())]
    linked = np.linalg.norm(scaled[:, None] - scaled, axis=2) < 0.07
    for _ in range(len(names).bit_length()):  # each squaring doubles the length of the chains followed
        linked = linked @ linked
    groups = {tuple(np.flatnonzero(row)) if row.sum() >= _CROWD else (index,) for index, row in enumerate(linked)}
    return [[names[index] for index in group] for group in sorted(groups)]
