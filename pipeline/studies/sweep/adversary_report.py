"""The sections of a report on what adversaries decided, and on what that costs."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from analysis import figures
from analysis.rounding import rounded_mean
from pipeline.cells import Cell
from pipeline.output.report import Picture, Section
from pipeline.output.wording import left_out
from pipeline.run import adversaries
from pipeline.studies.sweep import names
from pipeline.studies.sweep.family import grouped
from pipeline.studies.sweep.measure import Measurements
from pipeline.studies.sweep.plotting import spread_out
from sim.rules import Rules

_MOST_BOARDS, _MOST_DOTS = 12, 200
_ON_SEARCHES = (
    "The hardest layout that was found for each. A ship's squares show its length.",
    "The mean on each of these layouts is measured on fresh games. The true worst case is at least as bad, since a "
    "longer search may find a harder layout.",
)


def layout_board(rules: Rules, layout: str) -> figures.Board:
    values = np.full((rules.rows, rules.columns), np.nan)
    lengths = np.full(values.shape, "", object)
    for ship, position in enumerate(rules.parse_layout(layout)):
        squares = tuple(zip(*position.squares, strict=True))
        values[squares], lengths[squares] = ship, str(position.length)
    key = [f"{name}, {length} long" for name, length in zip(rules.ship_names, rules.fleet, strict=True)]
    return figures.Board(values, labels=lengths, categorical=True, key=key)


def decision_board(measured: Measurements, cell: Cell) -> figures.Board:
    """Draws a hardest layout, or the percentage of scoutings that ban each square with the commonest bans outlined."""
    rules, decided = cell.rules, measured.decided(cell)
    if "layout" in decided:
        return layout_board(rules, decided["layout"])
    values = np.full((rules.rows, rules.columns), np.nan)
    outlined = [rules.parse_square(name) for name in decided.get("banned", "").split()]
    if cell.placement.units.are_games:
        return figures.Board(values, outlined, categorical=True)
    scoutings, shares = measured.decisions[cell]["banned"], np.zeros(values.shape)
    for name in " ".join(scoutings).split():
        shares[rules.parse_square(name)] += 100 / len(scoutings)
    return figures.Board(shares, outlined)


def decisions_section(measured: Measurements, setting: str) -> Section:
    """Shows what the adversaries of one kind decided: `banned` or `layout`."""
    cells = [cell for cell, decision in measured.decisions.items() if setting in decision]
    title = "The squares that were avoided" if setting == "banned" else "The hardest layouts"
    if not cells:
        return Section(title, [])
    if setting == "layout":
        cells.sort(key=lambda cell: measured.results[cell].mean)
    boards = {_heading(measured, cell): decision_board(measured, cell) for cell in spread_out(cells, _MOST_BOARDS)}
    caption, *texts = _on_scoutings(cells) if setting == "banned" else _ON_SEARCHES
    caption += left_out(len(boards), len(cells), "cell", "summary.csv")
    figure = partial(figures.board_figure, boards, "Scoutings that avoid it, in %")
    return Section(title, [Picture(setting, figure, caption), *texts])


def _heading(measured: Measurements, cell: Cell) -> str:
    return f"{names.full(measured.grid, cell)}: {rounded_mean(measured.results[cell].estimate).value} shots"


def _on_scoutings(cells: Sequence[Cell]) -> list[str]:
    """Returns a caption, and then any paragraphs."""
    if all(cell.placement.units.are_games for cell in cells):
        return ["The ships were kept off the outlined squares."]
    return [
        "How often the placement chose to keep its ships off each square, in its first round of scoutings. Its "
        "commonest choice is outlined.",
        "Two scoutings can lead to different squares, which moves the mean. So a cell's games take turns among many "
        "scoutings, and its intervals allow for how much those vary.",
    ]


def frontier_section(measured: Measurements) -> Section | None:
    """It is drawn when strategies meet both `uniform` and `hardest`, under one set of rules."""
    if len({(cell.rules, cell.seed, cell.series) for cell in measured.grid.jobs}) > 1:
        return None
    points, curve = {}, []
    longest = max((fit.cells for fit in measured.fits if len(fit.cells) > 2), key=len, default=())
    on_curve = {cell.strategy for cell in longest}
    for group in grouped(measured.grid.jobs, lambda cell: cell.strategy):
        usual = [measured.results[cell].mean for cell in group if cell.placement.traits.is_uniform]
        worst = [
            measured.results[cell].mean
            for cell in group
            if cell.placement.traits.is_worst_case and adversaries.needs_study(cell)
        ]
        if usual and worst and group[0].strategy in on_curve:
            curve.append((group[0].exponent or 0.0, usual[0], max(worst)))
        elif usual and worst:
            points[names.shooter(measured.grid, group[0])] = (usual[0], max(worst))
    if len(points) + len(curve) < 2:
        return None
    caption = "Each strategy's mean against uniform, and on the hardest layout found for it. Lower left is better."
    dots, path = dict(spread_out(list(points.items()), _MOST_DOTS)), spread_out(sorted(curve), _MOST_DOTS)
    caption += left_out(len(dots) + len(path), len(points) + len(curve), "point", "summary.csv")
    picture = Picture("frontier", partial(figures.frontier_figure, dots, path), caption)
    return Section("Mean against worst case", [picture])
