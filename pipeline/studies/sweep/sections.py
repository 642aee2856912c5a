"""The sections of a sweep's report."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
import polars as pl

from analysis import figures
from analysis.comparison import format_p
from analysis.histogram import Histogram
from analysis.tails import P_FLOOR
from pipeline.cells import Cell, show
from pipeline.config.grid import Grid
from pipeline.output.report import Picture, Section, Table
from pipeline.output.tables import frame, interval_text
from pipeline.run import adversaries
from pipeline.studies.sweep import names, ranking, words
from pipeline.studies.sweep.family import grouped, same_opponent
from pipeline.studies.sweep.measure import FittedCurve, Measurements, PairTest
from pipeline.support.messages import counted
from sim.rules import Rules

T = TypeVar("T")

_MOST_CURVES, _MOST_ZOOMS, _MOST_SERIES, _MOST_BOARDS, _MOST_DOTS = 8, 3, 8, 8, 200
_ON_SEARCHES = (
    "The hardest layouts found.",
    "The mean on each hardest layout is measured on games that the search never saw. "
    "It is a lower bound on the worst case, since a longer search may find a harder layout.",
)


_STATUSES = {
    "interior": "found",
    "edge": "not enclosed by the values tried",
    "flat": "no sure slope",
    "too_few_points": "too few values or games",
}
_FIT_METHOD = (
    "The interval assumes that the curve has one valley, but not that it is smooth: each end moves inward, "
    "one value at "
    "a time, for as long as a one-sided test shows that the mean still improves from it. "
    "The optimum is the vertex of a "
    "weighted parabola, fitted near the best point on the figure's scale, and the interval does not depend on that "
    "parabola being right. The values that are as good are shown to be within the margin of the best tried; others may "
    "be too."
)
_ON_EXPONENTS = " Both leave out exponents 0 and inf. The paper's parabola goes through exponents 20, 25 and 30 alone."

Plotted = Mapping[str, Sequence[Cell]]
"""The cells that the user has chosen for the figures, by label."""


def sections(
    measured: Measurements,
    tables: Mapping[str, pl.DataFrame],
    ranked: Sequence[Sequence[ranking.Place]],
    plot: Plotted,
    on_habits: Sequence[Section],
) -> list[Section]:
    cells, fits = measured.grid.jobs, [fit for fit in measured.fits if len(fit.cells) > 1]
    is_all_curves = len({cell for fit in fits if len(fit.cells) > 3 for cell in fit.cells}) == len(cells)
    on_curves = [curve_section(each, plot) for each in _by_setting(fits)]
    on_ranks = [ranking.section(measured, ranked, is_drawn=not is_all_curves)] * (len(cells) > 1)
    found = [
        _frontier(measured),
        *([*on_curves, *on_ranks] if is_all_curves else [*on_ranks, *on_curves]),
        _distributions(measured, plot),
        *(decisions_section(measured, setting) for setting in ("banned", "layout")),
        *on_habits,
        _layouts(measured, tables["layouts"]) if "layouts" in tables else None,
        _tests(measured, tables["comparisons"]) if measured.tests else None,
        _cells(measured, tables["summary"]),
    ]
    return [section for section in found if section and section.content]


def _by_setting(fits: Sequence[FittedCurve]) -> list[list[FittedCurve]]:
    return [[fit for fit in fits if fit.key == key] for key in dict.fromkeys(fit.key for fit in fits)]


def _spread_out(items: Sequence[T], count: int) -> list[T]:
    indices = np.linspace(0, len(items) - 1, min(count, len(items))).round().astype(int)
    return [items[index] for index in indices]


def _chosen_curves(fits: Sequence[FittedCurve], plot: Plotted) -> list[figures.Curve]:
    curves, fits = (
        [],
        [replace(fit, curve=replace(fit.curve, label=names.with_keys(fit.cells[0], fit.details))) for fit in fits],
    )
    for label, cells in plot.items():
        among = set(cells)
        own = [fit.curve for fit in fits if among.issuperset(fit.cells)]
        curves += [replace(curve, label=f"{label}: {curve.label}" if len(own) > 1 else label) for curve in own]
    return curves or [fit.curve for fit in fits]


def curve_section(fits: Sequence[FittedCurve], plot: Plotted) -> Section:
    """For curves along one setting."""
    key, name, curves = fits[0].key, fits[0].curve.axis.name, _chosen_curves(fits, plot)
    suffix = "" if key == "exponent" else "-" + re.sub(r"\W+", "-", key, flags=re.ASCII)
    caption = f"Mean shots against {'the exponent' if key == 'exponent' else name}, with 95% intervals"
    caption += ", and the fitted optimum where there is one."
    caption += f" These are {_MOST_CURVES} of {len(curves):,} curves; the key plot chooses." * (
        len(curves) > _MOST_CURVES
    )
    curves = _spread_out(curves, _MOST_CURVES)
    interior = [curve for curve in curves if curve.optimum.status == "interior"][:_MOST_ZOOMS]
    zooms = [
        Picture(
            f"optimum{suffix}-{number}",
            partial(figures.optimum_figure, each),
            f"The optimum of {each.label}, close up.",
        )
        for number, each in enumerate(interior if key == "exponent" or len(fits) <= _MOST_ZOOMS else [], 1)
    ]
    table = Table(f"optimum{suffix}", frame(list(map(_fit_row, fits))), lead=6)
    content = [Picture(f"curves{suffix}", partial(figures.curve_figure, curves), caption), *zooms]
    title = "The exponent" if key == "exponent" else f"The setting {name}"
    return Section(title, [*content, table, _FIT_METHOD + _ON_EXPONENTS * (key == "exponent")])


def _fit_row(fit: FittedCurve) -> dict[str, object]:
    found, cell = fit.curve.optimum, fit.cells[0]

    def span(low: float | None, high: float | None) -> str:
        if low is None or high is None:
            return "" if low is high else f"below {show(high)}" if low is None else f"above {show(low)}"
        return " to ".join(dict.fromkeys([show(low), show(high)]))

    subject = names.with_keys(cell, fit.details)
    return (
        {"curve": subject, "optimum": _STATUSES[found.status] if found.one_valley else "more than one"}
        | {"best value": found.exponent, "95% interval": span(found.low, found.high), "mean shots": found.mean}
        | {"as good": span(found.good_low, found.good_high), "margin": found.margin, "status": found.status}
        | {"scatter": found.scatter, "the paper's parabola": found.paper_parabola}
    )


def chosen_series(grid: Grid[Cell], histograms: Mapping[Cell, Histogram], plot: Plotted) -> tuple[dict[str, Cell], str]:
    """The cells for a figure with a line each, by label, and what its caption must add."""

    def best(cells: Sequence[Cell]) -> Cell:
        return min(cells, key=lambda cell: histograms[cell].mean)

    if plot:
        labels = {
            label if len(cells) == 1 else f"{label}: {names.full(grid, best(cells))}": best(cells)
            for label, cells in plot.items()
        }
        return labels, " Where a label stands for several cells, the best is shown." * any(
            len(each) > 1 for each in plot.values()
        )
    shown, more = list(grid.jobs), ""
    if len(shown) > _MOST_SERIES:
        ends = (cell for group in same_opponent(shown) for cell in (group[0], best(group), group[-1]))
        shown = list(dict.fromkeys(ends))[:_MOST_SERIES]
        more = " Shown are the first, the best and the last cell against each placement; the key plot chooses others."
    return {names.full(grid, cell): cell for cell in shown}, more


def _distributions(measured: Measurements, plot: Plotted) -> Section:
    cells, more = chosen_series(measured.grid, measured.histograms, plot)
    series = {label: measured.histograms[cell] for label, cell in cells.items()}
    pictures = [
        Picture("histograms", partial(figures.histogram_figure, series), f"The share of games of each length.{more}"),
        Picture("ecdfs", partial(figures.ecdf_figure, series), "The share of games finished by each shot."),
    ]
    return Section("Shots to sink the fleet", pictures)


def _layouts(measured: Measurements, table: pl.DataFrame) -> Section:
    called = {measured.grid.label(cell): names.full(measured.grid, cell) for cell in measured.layouts}
    shown = table.select(
        "layout", pl.col("cell").replace_strict(called).alias("strategy"), "mean", "se", "games", "ships"
    )
    text = "The highest means come first. Luck plays a part in which those are, so the first and the last overstate."
    return Section("Your layouts", [text, Table("layouts", shown)])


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
        names.full(measured.grid, cell): decision_board(measured, cell) for cell in _spread_out(cells, _MOST_BOARDS)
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
        *[single] * any(cell.placement.units.are_games for cell in cells),
    ]


def _frontier(measured: Measurements) -> Section | None:
    """Drawn when strategies meet both `uniform` and `hardest`, under one set of rules."""
    if len({(cell.rules, cell.seed, cell.series) for cell in measured.grid.jobs}) > 1:
        return None
    points, curve = {}, []
    longest = max((fit.cells for fit in measured.fits if len(fit.cells) > 2), key=len, default=())
    on_curve = {cell.strategy for cell in longest}
    for group in grouped(measured.grid.jobs, lambda cell: cell.strategy):
        usual = [measured.histograms[cell].mean for cell in group if cell.placement.name == "uniform"]
        worst = [
            measured.histograms[cell].mean
            for cell in group
            if cell.placement.name == "hardest" and adversaries.needs_study(cell)
        ]
        if usual and worst and group[0].strategy in on_curve:
            curve.append((group[0].exponent or 0.0, usual[0], max(worst)))
        elif usual and worst:
            points[names.shooter(measured.grid, group[0])] = (usual[0], max(worst))
    if len(points) + len(curve) < 2:
        return None
    caption = "Each strategy's mean against uniform layouts, and on the hardest found. Lower left is better."
    dots, path = dict(_spread_out(list(points.items()), _MOST_DOTS)), _spread_out(sorted(curve), _MOST_DOTS)
    if (shown := len(dots) + len(path)) < len(points) + len(curve):
        caption += f" Shown are {shown} of {len(points) + len(curve):,}, evenly spread; summary.csv has them all."
    picture = Picture("frontier", partial(figures.frontier_figure, dots, path), caption)
    return Section("Mean against worst case", [picture])


def _tests(measured: Measurements, table: pl.DataFrame) -> Section:
    family, least = len(measured.tests), 1 / (measured.redraws + 1)
    ks_floors = np.array([test.comparison.ks_floor for test in measured.tests])
    floors = {"ks_p": ks_floors, "randomization_p": np.full(family, least)}
    floors |= {"layouts_p": np.full(family, P_FLOOR)} if measured.layouts else {}
    floors |= {f"{column}_holm": each * family for column, each in floors.items()}
    tests, grid = measured.tests, measured.grid
    shown = table.drop("kind", "redraws", "first_mover_wins").with_columns(
        pl.Series("a", [names.full(grid, test.pair.a) for test in tests]),
        pl.Series("b", [names.full(grid, test.pair.b) for test in tests]),
        pl.Series("verdict", [words.short_verdict(measured, test) for test in tests]),
        pl.Series("95% interval", [interval_text(test.comparison.low, test.comparison.high, "+.3f") for test in tests]),
        pl.Series("about", [_about(measured, test) for test in tests]),
        *(pl.Series(name, list(map(format_p, table[name].fill_null(np.nan), each))) for name, each in floors.items()),
        pl.col("tally_difference", "tally_noise").round().cast(pl.Int64),
    )
    form = "paired, since the cells share their boards" if measured.grid.jobs[0].paired else "for independent samples"
    text = (
        f"A difference is the first less the second, in shots, with its 95% interval. The tests are {form}: "
        f"Kolmogorov-Smirnov, valid under ties, and randomization of the means, with {measured.redraws:,} redraws. "
        f"Holm's correction covers all {family:,} pairs. "
        "The win probability is that of the first beating the second in a duel, averaged over who starts. The tally "
        "difference is the paper's sum of absolute differences, beside what noise alone would give."
    )
    layouts = "The layouts columns have the layout as the unit, and so are about the people who drew them."
    lead = ["a", "verdict", "b", "mean_difference", "95% interval", "randomization_p_holm", "about"]
    shown = shown.select(*lead, pl.exclude(*lead, "low", "high"))
    return Section("Tests", [text, *[layouts] * bool(measured.layouts), Table("tests", shown, lead=len(lead))])


def _about(measured: Measurements, test: PairTest) -> str:
    """What a row's interval and tests count, or the one thing that they hold for."""
    cells = test.pair.a, test.pair.b
    if study := next(filter(None, map(adversaries.single_study, cells)), None):
        return f"one {study}"
    if test.by_layout:
        return "these layouts"
    in_units = [cell for cell in cells if not cell.units.are_games] or cells
    return counted(min(measured.histograms[cell].units for cell in in_units), in_units[0].units.name)


def _cells(measured: Measurements, summary: pl.DataFrame) -> Section:
    grid, lead = measured.grid, ["mean", "se", "median", "max", "games"]
    sides = (
        pl.Series(side.__name__, [side(grid, cell) for cell in grid.jobs]) for side in (names.shooter, names.opponent)
    )
    shown = summary.select(
        *sides,
        *lead,
        *(name for name in summary.columns if name not in ("cell", "id", "code", "strategy", "placement", *lead)),
    )
    return Section("Every cell", [Table("cells", shown, lead=2 + len(lead))])
