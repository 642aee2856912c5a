"""How the results of games are spread, and what that means for the precision of a mean."""

from collections.abc import Mapping

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator, StrMethodFormatter
from numpy.typing import ArrayLike

from analysis.figures.canvas import (
    COLOURS,
    GREY,
    HEIGHT,
    add_legend,
    as_percent,
    blank_figure,
    chart,
    fitting,
    panel_grid,
    plain,
    series_styles,
    tidy,
)
from analysis.histogram import Histogram, aligned
from analysis.proportion import Z_95

_SHOTS = "Shots to sink the fleet"


def histogram_figure(histograms: Mapping[str, Histogram]) -> Figure:
    """The share of games at each number of shots."""
    return _series_figure(histograms, "Share of games", cumulative=False)


def ecdf_figure(histograms: Mapping[str, Histogram]) -> Figure:
    """The share of games finished within each number of shots."""
    return _series_figure(histograms, "Share of games finished", cumulative=True)


def difference_figure(baseline: Histogram, others: Mapping[str, Histogram]) -> Figure:
    """Each cell's tallies less the baseline's, scaled to the smaller's games, over the band that noise alone fills."""
    rows, columns = panel_grid(len(others), 4 if len(others) > 4 else 2)
    figure = blank_figure(max(HEIGHT, 1.7 * rows))
    panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    entries: list[tuple[Artist, str]] = []
    for index, (label, other) in enumerate(others.items()):
        axes, shade = panels[index], series_styles([label])[0]["color"]
        shots = np.arange(min(baseline.min, other.min), max(baseline.max, other.max) + 1)
        counts, base = (tallies[shots] for tallies in aligned(other, baseline))
        games = min(other.games, baseline.games)
        pooled = (counts + base) / (other.games + baseline.games)
        noise = Z_95 * games * np.sqrt(pooled * (1 - pooled) * (1 / other.games + 1 / baseline.games))
        edges = np.append(shots, shots[-1] + 1) - 0.5
        axes.stairs(games * (counts / other.games - base / baseline.games), edges, fill=True, color=shade)
        band = axes.stairs(noise, edges, baseline=-noise, fill=True, color=GREY, alpha=0.4)
        entries = [(band, "What luck alone would give, 95% of the time")]
        axes.set_title(plain(label, fitting(84) // columns), fontsize=8.5)
        axes.use_sticky_edges = False
        axes.locator_params(nbins=4, integer=True)
        axes.tick_params(labelbottom=index + columns >= len(others))
        if index + columns >= len(others):
            axes.set_xlabel("Shots")
        tidy(axes)
    for unused in panels[len(others) :]:
        unused.remove()
    figure.supylabel("Difference in games", fontsize=10)
    add_legend(figure, entries)
    return figure


def precision_figure(sd: float, observed: Mapping[int, float]) -> Figure:
    """The 95% half-width of a mean against the number of games, with the absolute error observed at some sizes."""
    figure, axes = chart("Games", "Error of the mean, in shots")
    games = np.geomspace(min([100, *observed]), max([1_000_000, *observed]))
    (line,) = axes.plot(games, Z_95 * sd / np.sqrt(games), color=COLOURS[0])
    entries: list[tuple[Artist, str]] = [(line, "The error that 95% of means stay within")]
    if errors := {size: abs(error) for size, error in observed.items() if abs(error) > 0}:  # a log axis has no 0
        (dots,) = axes.plot(list(errors), list(errors.values()), "o", color=COLOURS[1], markersize=5)
        entries.append((dots, "The error seen"))
    axes.set_xscale("log")
    if sd > 0:
        axes.set_yscale("log")
    axes.minorticks_off()
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    add_legend(figure, entries)
    return figure


def chance_figure(chances: Mapping[str, ArrayLike]) -> Figure:
    """The chance of a hit at the first shot, the second, and so on."""
    figure, axes = chart("Shot", "Chance of a hit")
    entries: list[tuple[Artist, str]] = []
    for style, (label, each) in zip(series_styles(list(chances)), chances.items(), strict=True):
        entries.append((axes.plot(np.arange(1, np.size(each) + 1), each, **style)[0], label))
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(as_percent)
    add_legend(figure, entries)
    return figure


def _series_figure(histograms: Mapping[str, Histogram], y_label: str, *, cumulative: bool) -> Figure:
    figure, axes = chart(_SHOTS, y_label)
    entries: list[tuple[Artist, str]] = []
    for style, (label, histogram) in zip(series_styles(list(histograms)), histograms.items(), strict=True):
        shots = np.arange(histogram.min - 1, histogram.max + 2)
        shares = np.pad(histogram.counts[histogram.min :] / histogram.games, 1)
        heights, where = (np.cumsum(shares), "steps-post") if cumulative else (shares, "default")
        entries.append((axes.plot(shots, heights, drawstyle=where, **style)[0], label))
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(as_percent)
    add_legend(figure, entries)
    return figure
