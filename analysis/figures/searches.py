"""The trials of a search: in the order in which they were made, and against each setting."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from analysis.figures.canvas import COLOURS, GREY, as_percent, chart, panel_chart, plain

_MOST_NAMES = 6


class Panel(NamedTuple):
    """One setting."""

    places: Sequence[float]
    """Each trial's value or, if the setting has `names`, the index of its name."""
    winner: float
    is_log: bool = False
    names: Sequence[str] = ()


def progress_figure(scores: Sequence[float], y_label: str, *, seeks_highest: bool, are_shares: bool) -> Figure:
    figure, axes = chart("Trial", y_label)
    numbers, best = np.arange(1, len(scores) + 1), (np.maximum if seeks_highest else np.minimum).accumulate(scores)
    axes.plot(numbers, scores, "o", color=GREY, markersize=3)
    axes.step(numbers, best, where="post", color=COLOURS[0], linewidth=1.6)
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if are_shares:
        axes.yaxis.set_major_formatter(as_percent)
    return figure


def trials_figure(panels: Mapping[str, Panel], scores: Sequence[float], y_label: str, *, are_shares: bool) -> Figure:
    figure, all_axes, _ = panel_chart(list(panels), "Value of the setting", y_label)
    for axes, panel in zip(all_axes, panels.values(), strict=True):
        axes.plot(panel.places, scores, "o", color=GREY, markersize=2.5, alpha=0.7)
        axes.axvline(panel.winner, color=COLOURS[0], linewidth=1.2)
        if panel.is_log:
            axes.set_xscale("log")
        if panel.names:
            ticks = np.unique(np.linspace(0, len(panel.names) - 1, _MOST_NAMES).round().astype(int)).tolist()
            axes.set_xticks(ticks, [plain(panel.names[tick], 10, 2) for tick in ticks])
            axes.set_xlim(-0.5, len(panel.names) - 0.5)
        if are_shares:
            axes.yaxis.set_major_formatter(as_percent)
    return figure
