"""The sections of a sweep's report."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TypeVar

import numpy as np
import polars as pl

from analysis import figures
from analysis.comparison import format_p
from analysis.histogram import Histogram
from analysis.tails import P_FLOOR
from pipeline.cells import Cell
from pipeline.output.report import Picture, Section
from pipeline.run import adversaries
from pipeline.studies.sweep.family import grouped, same_opponent
from pipeline.studies.sweep.measure import FittedCurve, Measurements, PairTest
from pipeline.studies.sweep.words import shooter
from pipeline.support.messages import counted

T = TypeVar("T")

_MOST_CURVES, _MOST_ZOOMS, _MOST_SERIES, _MOST_MEANS, _MOST_BOARDS, _MOST_DOTS = 8, 3, 8, 40, 8, 200
_ON_SEARCHES = (
    "The hardest layouts found.",
    "The mean on each hardest layout is measured on games that the search never saw. "
    "It is a lower bound on the worst case, since a longer search may find a harder layout.",
)


def sections(measured: Measurements, tables: Mapping[str, pl.DataFrame]) -> list[Section]:
    fits = [fit for fit in measured.fits if len(fit.cells) > 1]
    found = [
        _frontier(measured),
        exponent_section(fits, tables["optimum"]) if fits else None,
        _distributions(measured),
        _adversaries(measured),
        Section("Your layouts", ["The hardest come first.", tables["layouts"]]) if "layouts" in tables else None,
        _tests(measured, tables["comparisons"]) if measured.tests else None,
        _cells(tables["summary"]),
    ]
    return [section for section in found if section]


def _spread_out(items: Sequence[T], count: int) -> list[T]:
    indices = np.linspace(0, len(items) - 1, min(count, len(items))).round().astype(int)
    return [items[index] for index in indices]


def exponent_section(fits: Sequence[FittedCurve], table: pl.DataFrame) -> Section:
    curves = [fit.curve for fit in fits]
    caption = "Mean shots against the exponent, with 95% intervals, and the fitted optimum where there is one."
    caption += f" These are the first {_MOST_CURVES} curves." * (len(curves) > _MOST_CURVES)
    interior = [curve for curve in curves if curve.optimum.status == "interior"][:_MOST_ZOOMS]
    zooms = [
        Picture(f"optimum-{number}", partial(figures.optimum_figure, curve), f"The minimum of {curve.label}, close up.")
        for number, curve in enumerate(interior, 1)
    ]
    method = (
        "The interval assumes that the curve has one valley, but not that it is smooth: each end moves inward, one "
        "exponent at a time, for as long as a one-sided test shows that the mean still falls from it. The optimum is "
        "the vertex of a weighted parabola in log exponent, fitted near the lowest point, and the interval does not "
        "depend on that parabola being right. Exponents from good low to good high are shown to be within the margin "
        "of the best tried; others may be too. Both leave out exponents 0 and inf. "
        "The paper's parabola goes through exponents 20, 25 and 30 alone."
    )
    picture = Picture("curves", partial(figures.curve_figure, curves[:_MOST_CURVES]), caption)
    return Section("The exponent", [picture, *zooms, method, table])


def _distributions(measured: Measurements) -> Section:
    cells, histograms = list(measured.grid.jobs), measured.histograms
    shown, caption = cells, ""
    if len(cells) > _MOST_SERIES:
        groups = same_opponent(cells)
        ends = [(group[0], min(group, key=lambda cell: histograms[cell].mean), group[-1]) for group in groups]
        shown = list(dict.fromkeys(cell for three in ends for cell in three))[:_MOST_SERIES]
        caption = (
            " Shown are the first, the best and the last cell against each placement; histograms.csv has them all."
        )

    def series(chosen: Sequence[Cell]) -> dict[str, Histogram]:
        return {measured.grid.short_label(cell): histograms[cell] for cell in chosen}

    pictures = [
        Picture(
            "histograms",
            partial(figures.histogram_figure, series(shown)),
            f"The share of games of each length.{caption}",
        ),
        Picture("ecdfs", partial(figures.ecdf_figure, series(shown)), "The share of games finished by each shot."),
    ]
    is_all_curves = sum(len(fit.cells) for fit in measured.fits if len(fit.cells) > 3) == len(cells)
    if 1 < len(cells) <= _MOST_MEANS and not is_all_curves:
        pictures.insert(
            0, Picture("means", partial(figures.means_figure, series(cells)), "Mean shots, with 95% intervals.")
        )
    return Section("Shots to sink the fleet", pictures)


def decision_board(measured: Measurements, cell: Cell) -> figures.Board:
    """A hardest layout; or the share of scoutings that ban each square, with their commonest bans outlined."""
    rules, decided = cell.rules, measured.decided(cell)
    values = np.full((rules.rows, rules.columns), np.nan)
    for ship, position in enumerate(rules.parse_layout(decided["layout"]) if "layout" in decided else ()):
        values[tuple(zip(*position.squares, strict=True))] = ship
    outlined = [rules.parse_square(name) for name in decided.get("banned", "").split()]
    if cell.units.are_games:
        return figures.Board(values, outlined, categorical=True)
    scoutings, shares = measured.decisions[cell]["banned"], np.zeros(values.shape)
    for name in " ".join(scoutings).split():
        shares[rules.parse_square(name)] += 1 / len(scoutings)
    return figures.Board(shares, outlined)


def _adversaries(measured: Measurements) -> Section | None:
    content: list[str | Picture] = []
    for setting in ("banned", "layout"):
        if cells := [cell for cell, decision in measured.decisions.items() if setting in decision]:
            shown = _spread_out(cells, _MOST_BOARDS)
            boards = {measured.grid.short_label(cell): decision_board(measured, cell) for cell in shown}
            caption, *texts = _on_scoutings(cells) if setting == "banned" else _ON_SEARCHES
            content += [Picture(setting, partial(figures.board_figure, boards), caption), *texts]
    return Section("The adversary", content) if content else None


def _on_scoutings(cells: Sequence[Cell]) -> list[str]:
    """A caption, and then paragraphs."""
    single = (
        "A cell with placement.scoutings=1 has its error and its tests for its own banned squares only. Another "
        "scouting can move its mean by more than that error."
    )
    if all(cell.units.are_games for cell in cells):
        return ["The squares that the adversary keeps off are outlined.", single]
    return [
        "The share of a cell's first round of scoutings that ban each square. Their commonest bans are outlined.",
        "Two scoutings can ban different squares, which moves the mean. So a cell's games take turns among many "
        "scoutings, and its error, its intervals and its tests count scoutings, not games.",
        *[single] * any(cell.units.are_games for cell in cells),
    ]


def _frontier(measured: Measurements) -> Section | None:
    """Drawn when strategies meet both `uniform` and `hardest`, under one set of rules."""
    if len({(cell.rules, cell.seed) for cell in measured.grid.jobs}) > 1:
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
            points[shooter(measured, group[0])] = (usual[0], max(worst))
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
    shown = table.drop("kind", "redraws", "first_mover_wins").with_columns(
        pl.Series("a", [measured.grid.short_label(test.pair.a) for test in measured.tests]),
        pl.Series("b", [measured.grid.short_label(test.pair.b) for test in measured.tests]),
        pl.Series("about", [_about(measured, test) for test in measured.tests]),
        *(pl.Series(name, list(map(format_p, table[name].fill_null(np.nan), each))) for name, each in floors.items()),
        pl.col("tally_difference", "tally_noise").round().cast(pl.Int64),
    )
    form = "paired, since the cells share their boards" if measured.grid.jobs[0].paired else "for independent samples"
    text = (
        f"The difference is a minus b, in shots, with its 95% interval. The tests are {form}: "
        f"Kolmogorov-Smirnov, valid under ties, and randomization of the means, with {measured.redraws:,} redraws. "
        f"Holm's correction covers all {family:,} pairs. "
        "The win probability is that of a beating b in a duel, averaged over who starts. The tally "
        "difference is the paper's sum of absolute differences, beside what noise alone would give."
    )
    layouts = "The layouts columns have the layout as the unit, and so are about the people who drew them."
    shown = shown.select("a", "b", "about", pl.exclude("a", "b", "about"))
    return Section("Tests", [text, *[layouts] * bool(measured.layouts), shown])


def _about(measured: Measurements, test: PairTest) -> str:
    """What a row's interval and tests count, or the one thing that they hold for."""
    cells = test.pair.a, test.pair.b
    if study := next(filter(None, map(adversaries.single_study, cells)), None):
        return f"one {study}"
    if test.by_layout:
        return "these layouts"
    in_units = [cell for cell in cells if not cell.units.are_games] or cells
    return counted(min(measured.histograms[cell].units for cell in in_units), in_units[0].units.name)


def _cells(summary: pl.DataFrame) -> Section:
    advice = "The lowest of many means is a little too low by luck. Confirm a winner with another seed."
    return Section("Every cell", [*[advice] * (summary.height > 2), summary.drop("cell", "id", "code")])
