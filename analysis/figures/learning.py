"""Results by game within a series."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from analysis.estimates import Mean
from analysis.figures.canvas import add_legend, as_percent, chart, series_styles

_MOST_MARKED = 40


def learning_figure(curves: Mapping[str, Sequence[Mean]], y_label: str, *, are_shares: bool = False) -> Figure:
    """Each game's mean, in a band of its 95% interval."""
    figure, axes = chart("Game of the series", y_label)
    entries: list[tuple[Artist, str]] = []
    for style, (label, means) in zip(series_styles(list(curves)), curves.items(), strict=True):
        games, marker = np.arange(1, len(means) + 1), "o" if len(means) <= _MOST_MARKED else ""
        ends = np.array([each.interval for each in means]).T
        axes.fill_between(games, *np.clip(ends, 0, 1 if are_shares else None), color=style["color"], alpha=0.18, lw=0)
        (line,) = axes.plot(games, [each.mean for each in means], marker=marker, markersize=3, **style)
        entries.append((line, label))
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if are_shares:
        axes.yaxis.set_major_formatter(as_percent)
    add_legend(figure, entries)
    return figure
