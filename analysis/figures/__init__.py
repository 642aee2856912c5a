"""Figures of the findings. Each function returns a matplotlib `Figure`, and `render` turns one into a file's bytes."""

from analysis.figures.boards import Board, board_figure
from analysis.figures.canvas import render
from analysis.figures.curves import Curve, curve_figure, optimum_figure
from analysis.figures.distributions import difference_figure, ecdf_figure, histogram_figure, precision_figure
from analysis.figures.rankings import frontier_figure, means_figure, win_matrix_figure

__all__ = [
    "Board",
    "Curve",
    "board_figure",
    "curve_figure",
    "difference_figure",
    "ecdf_figure",
    "frontier_figure",
    "histogram_figure",
    "means_figure",
    "optimum_figure",
    "precision_figure",
    "render",
    "win_matrix_figure",
]
