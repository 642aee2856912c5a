"""What every figure shares: size, colours, plain labels, a legend clear of the data, and rendering."""

import io
import math
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

WIDTH, NARROW_WIDTH, HEIGHT = 7.5, 3.7, 4.0  # inches
INK, GREY = "#222222", "#8c8c8c"
FAR_BEHIND = 1.25  # times the best: such a value would squeeze the rest together

# Okabe and Ito's palette, without the yellow that is lost on white.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_DASHES = ("-", "--", ":", "-.")

_LEGEND_CHARACTERS = 100  # what fits across the figure
_UNDATED: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class Style:
    """What the figures of one page share."""

    is_narrow: bool = False
    """For a phone: the same text, on half the width."""
    colours: dict[str, int] = field(default_factory=dict)
    """The number of each series that has been drawn so far."""


_style: ContextVar[Style | None] = ContextVar("style", default=None)


@contextmanager
def styled(style: Style) -> Iterator[None]:
    token = _style.set(style)
    try:
        yield
    finally:
        _style.reset(token)


def is_narrow() -> bool:
    return (_style.get() or Style()).is_narrow


def width() -> float:
    return NARROW_WIDTH if is_narrow() else WIDTH


def fitting(characters: int) -> int:
    """What fits in the figure that is being drawn, of so many across a wide one."""
    return round(characters * width() / WIDTH)


def series_styles(labels: Sequence[str]) -> list[dict[str, Any]]:
    """A series keeps its colour from figure to figure. Where two with one colour meet, dashes tell them apart."""
    colours, styles = (_style.get() or Style()).colours, []
    for label in (label for label in labels if label not in colours):
        taken = [colours[each] for each in labels if each in colours]
        colours[label] = min(range(len(COLOURS)), key=lambda each: (taken.count(each), [*colours.values()].count(each)))
    numbers = [colours[label] for label in labels]
    for index, number in enumerate(numbers):
        dashes = _DASHES[numbers[:index].count(number) % len(_DASHES)]
        styles.append({"color": COLOURS[number], "linestyle": dashes, "linewidth": 1.4})
    return styles


def render(figure: Figure, format: str) -> bytes:
    """The figure as a "png", "svg" or "pdf" file. The same figure always gives the same bytes."""
    if format not in _UNDATED:
        raise ValueError(f"cannot render a figure as {format!r}: choose from {', '.join(_UNDATED)}")
    _settle(figure)
    file = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "battleship"}):  # an SVG's ids are otherwise random
        figure.savefig(file, format=format, dpi=figure.dpi, metadata=_UNDATED[format])
    return file.getvalue()


def _settle(figure: Figure) -> None:
    """The layout would shift a little at each drawing."""
    if figure.get_constrained_layout():
        figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
        figure.set_layout_engine(None)


def blank_figure(height: float = HEIGHT) -> Figure:
    figure = Figure(figsize=(width(), height), dpi=200 if is_narrow() else 150, layout="constrained")
    FigureCanvasAgg(figure)
    return figure


def chart(x_label: str, y_label: str, height: float | None = None) -> tuple[Figure, Axes]:
    """Makes a figure with one pair of axes."""
    figure = blank_figure(height or (0.8 * HEIGHT if is_narrow() else HEIGHT))
    axes = figure.add_subplot(xlabel=plain(x_label, fitting(80)), ylabel=plain(y_label, 36))
    tidy(axes)
    return figure, axes


def panel_chart(titles: Sequence[str], x_label: str, y_label: str) -> tuple[Figure, list[Axes], int]:
    """Makes a figure with a pair of axes under each title. Also returns how many stand side by side."""
    if list(titles) == [""]:
        figure, axes = chart(x_label, y_label)
        return figure, [axes], 1
    rows, columns = panel_grid(
        len(titles), 2 if len(titles) == 4 else 4 if len(titles) in (8, 16) or len(titles) > 18 else 3
    )
    wrapped = [plain(title, fitting(80) // columns) for title in titles]
    figure = blank_figure(max(rows * (1.45 + 0.15 * most_lines(wrapped)) + 0.6, 3))
    all_axes = [figure.add_subplot(rows, columns, number) for number in range(1, len(titles) + 1)]
    for axes, title in zip(all_axes, wrapped, strict=True):
        tidy(axes)
        axes.set_title(title, fontsize=9)
        axes.locator_params(axis="y", nbins=4)
    all_axes[-1 - (columns - 1) // 2].set_xlabel(plain(x_label, fitting(80) // columns))
    figure.supylabel(y_label, fontsize=10)
    return figure, all_axes, columns


def tidy(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e8e8e8", linewidth=0.6)
    axes.set_axisbelow(True)
    axes.tick_params(labelsize=8.5)


def plain(text: str, width: int, lines: int = 6) -> str:
    """Wraps a user's text, and keeps it from being read as mathematics.

    Text that is too long for so many lines loses its middle, because a sweep's labels tend to differ at their ends.
    """
    wrapped = textwrap.wrap(" ".join(text.split()), width, break_on_hyphens=False)
    if len(wrapped) > lines:
        wrapped[lines - 1 :] = ["…" + " ".join(wrapped[lines - 1 :])[1 - width :]]
    return "\n".join(wrapped).replace("$", r"\$")


def most_lines(texts: Sequence[str]) -> int:
    return max(text.count("\n") + 1 for text in texts)


def as_percent(share: float, _: object = None) -> str:
    """Labels a tick."""
    return f"{100 * share:g}%"


def add_legend(figure: Figure, entries: Sequence[tuple[Artist, str]]) -> None:
    """Put a legend under the axes, and make the figure taller by as much."""
    if not entries:
        return
    longest = max(len(label) for _, label in entries)
    columns = max(1, min(len(entries), 5, fitting(_LEGEND_CHARACTERS) // (longest + 8)))
    labels = [plain(label, fitting(_LEGEND_CHARACTERS - 12)) for _, label in entries]
    legend = figure.legend(
        [handle for handle, _ in entries],
        [""] * len(entries),  # filled in below: some versions of matplotlib drop a label that starts with "_"
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        fontsize=8.5,
    )
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)
    rows = math.ceil(sum(label.count("\n") + 1 for label in labels) / columns)
    figure.set_figheight(figure.get_figheight() + 0.19 * (rows - 1))


def panel_grid(panels: int, most_columns: int) -> tuple[int, int]:
    """Rows and columns for small multiples, with the last row as full as it can be."""
    rows = max(1, math.ceil(panels / (max(most_columns // 2, 1) if is_narrow() else most_columns)))
    return rows, max(1, math.ceil(panels / rows))


def ink_on(background: Sequence[float]) -> str:
    """A text colour that can be read on the given red, green and blue."""
    return INK if 0.3 * background[0] + 0.59 * background[1] + 0.11 * background[2] > 0.5 else "white"
