"""Labels beside the points of a scatter plot, kept clear of the data and of one another."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from analysis.figures.canvas import GREY

_DIRECTIONS = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)]
_GAPS = (6, 16, 28)  # in points; beyond the first, a line leads to the label


@dataclass(frozen=True)
class Note:
    text: str
    x: float
    y: float
    colour: str
    optional: bool = False  # left out where there is no room right beside its point


def place_notes(
    figure: Figure, axes: Axes, notes: Sequence[Note], dots: NDArray[np.float64], path: NDArray[np.float64]
) -> None:
    """Give each note in turn the nearest free place. `dots` and the line `path` are rows of (x, y) to keep clear of."""
    figure.draw_without_rendering()  # the axes' final size decides what overlaps
    pixels = figure.dpi / 72
    along_path = np.linspace(path[:-1], path[1:], 30).reshape(-1, 2)
    obstacles = axes.transData.transform(np.concatenate([dots, path, along_path]))
    taken: list[Bbox] = []

    def clashes(box: Bbox) -> int:
        outside = not (axes.bbox.contains(*box.min) and axes.bbox.contains(*box.max))
        covered = box.padded(3 * pixels).count_contains(obstacles)
        return covered + 100 * (outside + box.padded(pixels).count_overlaps(taken))

    for note in notes:
        text = axes.text(note.x, note.y, note.text, color=note.colour, fontsize=8.5, ha="center", va="center")
        text.set_in_layout(False)
        size = np.array(text.get_window_extent().size)
        anchor = axes.transData.transform((note.x, note.y))
        places = [
            (gap, anchor + np.array(direction) * (gap * pixels / math.hypot(*direction) + size / 2))
            for gap in (_GAPS[:1] if note.optional else _GAPS)
            for direction in _DIRECTIONS
        ]
        boxes = [Bbox([centre - size / 2, centre + size / 2]) for _, centre in places]
        best = int(np.argmin([clashes(box) for box in boxes]))
        if note.optional and clashes(boxes[best]):
            text.remove()
            continue
        gap, centre = places[best]
        to_data = axes.transData.inverted().transform
        text.set_position(tuple(to_data(centre)))
        taken.append(boxes[best])
        if gap > _GAPS[0]:
            leader = to_data([anchor, np.clip(anchor, boxes[best].min, boxes[best].max)])
            axes.plot(*leader.T, color=GREY, linewidth=0.6, scalex=False, scaley=False)
