"""The figures that the paper describes, drawn from our games."""

from functools import partial

import numpy as np

from analysis import figures
from analysis.histogram import Histogram
from pipeline.cells import Cell
from pipeline.output.report import Picture
from pipeline.studies.paper import published
from pipeline.studies.paper.evidence import Evidence
from pipeline.studies.paper.published import NAME_ALONE, PATTERNS
from pipeline.studies.paper.tables import Rows, table_1_rows, table_5_rows
from pipeline.studies.sweep.adversary_report import decision_board
from pipeline.support.spelling import show
from sim.strategies.pattern_settings import parse_groups


def _exponent_title(exponent: float) -> str:
    return f"Exponent {show(exponent)}"


def _pattern_board(cell: Cell) -> figures.Board:
    values = np.full((cell.rules.rows, cell.rules.columns), np.nan)
    for number, group in enumerate(parse_groups(cell.rules, cell.strategy.options["grid"]), 1):
        values[tuple(zip(*group, strict=True))] = number
    labels = [["" if np.isnan(value) else f"{value:.0f}" for value in row] for row in values]
    return figures.Board(values, labels=labels, categorical=True)


def patterns(evidence: Evidence) -> Picture:
    boards = {"Default": _pattern_board(evidence.design.default)} | {
        PATTERNS[name].title + (" (name alone)" if name in NAME_ALONE else ""): _pattern_board(cell)
        for name, cell in evidence.design.patterns.items()
    }
    caption = "Default and the eight reconstructed patterns. Hunting takes one square from each numbered group in turn."
    return Picture("patterns", partial(figures.board_figure, boards), caption)


def _games(rows: Rows) -> dict[str, Histogram]:
    return {name: histogram for name, (_, histogram) in rows.items()}


def histograms(evidence: Evidence) -> Picture:
    figure = partial(figures.histogram_figure, _games(table_1_rows(evidence)))
    return Picture("histograms", figure, "The share of games of each length, for Default and the patterns.")


def differences(evidence: Evidence) -> Picture:
    others = _games(table_1_rows(evidence))
    figure = partial(figures.difference_figure, others.pop("Default"), others)
    caption = (
        "How many more games of each length a pattern had than Default. The paper subtracts the other way. "
        "A better pattern has more short games and fewer long ones."
    )
    return Picture("differences", figure, caption)


def ecdfs(evidence: Evidence) -> Picture:
    series = _games(table_5_rows(evidence)) | {"Exponent 100": evidence[evidence.design.weighted[100]]}
    caption = (
        "The share of games finished by each shot. Exponent 100 is drawn over Prob Max, and hides it where they agree."
    )
    return Picture("ecdfs", partial(figures.ecdf_figure, series), caption)


def curves(evidence: Evidence) -> Picture:
    caption = (
        "Each dot is the mean at one exponent, with its 95% interval. A diamond marks an optimum, and the band of the "
        "same colour is its 95% interval."
    )
    return Picture(
        "curves", partial(figures.curve_figure, {"": [fit.curve for fit in evidence.measured.fits]}), caption
    )


def optimum(evidence: Evidence) -> Picture:
    caption = "The lowest means against the paper's adversary, with the paper's parabola if it opens upward."
    return Picture("optimum", partial(figures.optimum_figure, evidence.avoid_fit.curve), caption)


def openings(evidence: Evidence) -> Picture:
    boards = {
        _exponent_title(x): figures.Board(100 * each.called, each.banned) for x, each in evidence.openings.items()
    }
    caption = (
        f"The share of games in which each square is among the first {published.SCOUTED_SHOTS} shots. "
        "The squares that the adversary most often keeps off are outlined."
    )
    return Picture("openings", partial(figures.board_figure, boards, "Games, in %"), caption)


def hardest(evidence: Evidence) -> Picture:
    boards = {
        f"{_exponent_title(exponent)}: {evidence[cell].mean:.1f} shots": decision_board(evidence.measured, cell)
        for exponent, cell in evidence.design.hardest.items()
    }
    caption = (
        "The hardest layouts that were found, with their means on fresh games. A ship's squares show its length. A "
        "longer search may find harder ones."
    )
    return Picture("hardest", partial(figures.board_figure, boards), caption)


def precision(evidence: Evidence) -> Picture:
    design = evidence.design
    errors = {size: games.mean - evidence[design.default_again].mean for size, games in evidence.first_games.items()}
    caption = (
        "How the error of a mean shrinks with more games. A dot shows how far the mean of Default's first games is "
        "from that of a second, full run."
    )
    return Picture("precision", partial(figures.precision_figure, evidence[design.default].sd, errors), caption)
