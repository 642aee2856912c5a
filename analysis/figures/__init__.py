"""Figures of the findings. Each function returns a matplotlib `Figure`, and `render` turns one into a file's bytes."""

from analysis.figures.bars import Bar, interval_figure, stack_figure
from analysis.figures.boards import Board, board_figure
from analysis.figures.canvas import Style, render, styled
from analysis.figures.curves import Curve, curve_figure, optima_figure, optimum_figure
from analysis.figures.distributions import (
    chance_figure,
    difference_figure,
    ecdf_figure,
    histogram_figure,
    precision_figure,
)
from analysis.figures.heat_maps import HeatMap, heat_map_figure
from analysis.figures.learning import learning_figure
from analysis.figures.rankings import frontier_figure, win_matrix_figure
from analysis.figures.searches import Panel, progress_figure, trials_figure
from analysis.figures.setting_axis import Axis

__all__ = [
    "Axis",
    "Bar",
    "Board",
    "Curve",
    "HeatMap",
    "Panel",
    "Style",
    "board_figure",
    "chance_figure",
    "curve_figure",
    "difference_figure",
    "ecdf_figure",
    "frontier_figure",
    "heat_map_figure",
    "histogram_figure",
    "interval_figure",
    "learning_figure",
    "optima_figure",
    "optimum_figure",
    "precision_figure",
    "progress_figure",
    "render",
    "stack_figure",
    "styled",
    "trials_figure",
    "win_matrix_figure",
]
