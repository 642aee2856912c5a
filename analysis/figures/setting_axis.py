"""The axis of a setting, such as the exponent. Values like 0 and inf, which have no place on it, stand at its ends."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator
from numpy.typing import NDArray

from analysis.figures.canvas import GREY, fitting
from analysis.points import Floats

# Matplotlib's log axis overflows near the ends of the floats. Values beyond these stand with 0 or inf.
_LEAST_ON_AXIS, _MOST_ON_AXIS = 1e-100, 1e100
_TICKS = 14
"""So many labels fit across a wide figure."""


@dataclass(frozen=True)
class Axis:
    """The setting along which a curve runs."""

    name: str = "exponent"
    is_log: bool = True
    seeks_highest: bool = False

    @property
    def label(self) -> str:
        return self.name[:1].upper() + self.name[1:]

    def holds(self, grid: Floats) -> NDArray[np.bool_]:
        """Says which values have a place of their own on the axis."""
        return ((grid >= _LEAST_ON_AXIS) if self.is_log else (grid >= -_MOST_ON_AXIS)) & (grid <= _MOST_ON_AXIS)

    def scale(self, axes: Axes, grid: Floats, share_of_width: float = 1) -> tuple[float, float]:
        """Scales and labels the x axis for these values, and returns the places of the least and the greatest."""
        most_ticks = max(round(fitting(_TICKS) * share_of_width), 3)
        axes.ticklabel_format(axis="y", useOffset=False)
        return (_log_axis if self.is_log else _plain_axis)(axes, grid, grid[self.holds(grid)], most_ticks)


def _log_axis(axes: Axes, grid: Floats, ordinary: Floats, most_ticks: int) -> tuple[float, float]:
    least, most = (float(ordinary.min()), float(ordinary.max())) if ordinary.size else (1.0, 1.0)
    decades = math.log10(most) - math.log10(least)
    gap = 10 ** (max(decades, 0.08) * max(0.1, 1.2 / most_ticks))
    candidates: Iterable[float] = ordinary[:1]
    if decades > 0.9:
        steps = (1, 2, 5) if 3 * decades < most_ticks else (1,)
        candidates = LogLocator(subs=steps, numticks=most_ticks).tick_values(least, most)
    elif decades > 0:
        candidates = MaxNLocator(most_ticks // 2 + 1, steps=[1, 2, 5, 10]).tick_values(least, most)
    ticks = {float(tick): f"{tick:g}" for tick in candidates if least / 1.001 <= tick <= most * 1.001}
    if len(ticks) < 2 and ordinary.size:
        ticks = {end: f"{end:g}" for end in (least, most)}
    left, right = least, most
    if (tiny := grid[grid < _LEAST_ON_AXIS]).size:
        ticks[left := least / gap] = f"≤ {tiny.max():g}" if np.ptp(tiny) else f"{tiny[0]:g}"
        axes.axvline(least / gap**0.5, color=GREY, linewidth=0.6, linestyle=":")
    if (huge := grid[grid > _MOST_ON_AXIS]).size:
        ticks[right := most * gap] = f"{huge.min():g}" if huge.min() == huge.max() else f"≥ {huge.min():g}"
        axes.axvline(most * gap**0.5, color=GREY, linewidth=0.6, linestyle=":")
    axes.set_xscale("log")
    axes.minorticks_off()
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.set_xlim(left / gap**0.3, right * gap**0.3)
    return left, right


def _plain_axis(axes: Axes, grid: Floats, ordinary: Floats, most_ticks: int) -> tuple[float, float]:
    least, most = (float(ordinary.min()), float(ordinary.max())) if ordinary.size else (0.0, 0.0)
    gap = (most - least or 1) * max(0.1, 1.2 / most_ticks)
    locator = MaxNLocator(most_ticks * 2 // 3, steps=[1, 2, 5, 10], integer=bool(np.all(ordinary % 1 == 0)))
    candidates = locator.tick_values(least, most + gap / 1e6)
    ticks = {float(tick): f"{tick:g}" for tick in candidates if least - gap / 4 <= tick <= most + gap / 4}
    left = least - gap if (grid < least).any() else least
    right = most + gap if (grid > most).any() else most
    ticks |= {place: label for place, label in ((left, "-inf"), (right, "inf")) if not least <= place <= most}
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.set_xlim(left - gap * 0.3, right + gap * 0.3)
    return left, right
