"""The sections of a report on what adversaries decided, and on what that costs."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from analysis import figures
from pipeline.cells import Cell
from pipeline.output.report import Picture, Section
from pipeline.run import adversaries
from pipeline.studies.sweep import names
from pipeline.studies.sweep.family import grouped
from pipeline.studies.sweep.measure import Measurements
from pipeline.studies.sweep.plotting import spread_out
from sim.rules import Rules

_MOST_BOARDS, _MOST_DOTS = 8, 200
_ON_SEARCHES = (
    "The hardest layouts found.",
    "The mean on each hardest layout is measured on games that the search never saw. "
    "It is a lower bound on the worst case, since a longer search may find a harder layout.",
)


def layout_board(rules: Rules, layout: str) -> figures.Board:
    values = np.full((rules.rows, rules.columns), np.nan)
    for ship, position in enumerate(rules.parse_layout(layout)):
        values[tuple(zip(*position.squares, strict=True))] = ship
    key = [f"{name}, {length} long" for name, length in zip(rules.ship_names, rules.fleet, strict=True)]
    return figures.Board(values, categorical=True, key=key)


def decision_board(measured: Measurements, cell: Cell) -> figures.Board:
    """A hardest layout; or the share of scoutings that ban each square, with their commonest bans outlined."""
    rules, decided = cell.rules, measured.decided(cell)
    if "layout" in decided:
        return layout_board(rules, decided["layout"])
    values = np.full((rules.rows, rules.columns), np.nan)
    outlined = [rules.parse_square(name) for name in decided.get("banned", "").split()]
    if cell.placement.units.are_games:
        return figures.Board(values, outlined, categorical=True)
    scoutings, shares = measured.decisions[cell]["banned"], np.zeros(values.shape)
    for name in " ".join(scoutings).split():
        shares[rules.parse_square(name)] += 1 / len(scoutings)
    return figures.Board(shares, outlined)


def decisions_section(measured: Measurements, setting: str) -> Section:
    """What the adversaries of one kind decided: `banned` or `layout`."""
    cells = [cell for cell, decision in measured.decisions.items() if setting in decision]
    title = "The paper's adversary" if setting == "banned" else "The hardest layouts"
    if not cells:
        return Section(title, [])
    boards = {
        names.full(measured.grid, cell): decision_board(measured, cell) for cell in spread_out(cells, _MOST_BOARDS)
    }
    caption, *texts = _on_scoutings(cells) if setting == "banned" else _ON_SEARCHES
    return Section(title, [Picture(setting, partial(figures.board_figure, boards), caption), *texts])


def _on_scoutings(cells: Sequence[Cell]) -> list[str]:
    """A caption, and then paragraphs."""
    single = (
        "A cell with placement.scoutings=1 has its error and its tests for its own banned squares only. Another "
        "scouting can move its mean by more than that error."
    )
    if all(cell.placement.units.are_games for cell in cells):
        return ["The squares that the adversary keeps off are outlined.", single]
    return [
        "The share of a cell's first round of scoutings that ban each square. Their commonest bans are outlined.",
        "Two scoutings can ban different squares, which moves the mean. So a cell's games take turns among many "
        "scoutings, and its error, its intervals and its tests count scoutings, not games.",
        *([single] if any(cell.placement.units.are_games for cell in cells) else []),
    ]


def frontier_section(measured: Measurements) -> Section | None:
    """Drawn when strategies meet both `uniform` and `hardest`, under one set of rules."""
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
    caption = "Each strategy's mean against uniform layouts, and on the hardest found. Lower left is better."
    dots, path = dict(spread_out(list(points.items()), _MOST_DOTS)), spread_out(sorted(curve), _MOST_DOTS)
    if (shown := len(dots) + len(path)) < len(points) + len(curve):
        caption += f" Shown are {shown} of {len(points) + len(curve):,}, evenly spread; summary.csv has them all."
    picture = Picture("frontier", partial(figures.frontier_figure, dots, path), caption)
    return Section("Mean against worst case", [picture])
