"""The hider's best mix."""

from collections.abc import Mapping
from functools import partial
from itertools import islice

import numpy as np
import polars as pl

from analysis import figures
from pipeline.output.report import Picture, Section, Table
from pipeline.output.tables import frame
from pipeline.output.wording import left_out
from pipeline.studies.perfect import naming
from sim.rules import Rules, layout_text
from sim.search.perfect import Solution

_MOST_BOARDS = 4


def _rows(found: Solution) -> list[dict[str, object]]:
    likeliest_first = sorted(found.mix.items(), key=lambda each: -each[1])
    return [
        {"layout": layout_text(each), "chance": float(chance), "exact": str(chance)} for each, chance in likeliest_first
    ]


def table(solutions: Mapping[Rules, Solution]) -> pl.DataFrame:
    return frame([naming.as_keys(rules) | row for rules, found in solutions.items() for row in _rows(found)])


def _board(rules: Rules, found: Solution) -> figures.Board:
    percents = np.zeros((rules.rows, rules.columns))
    for layout, chance in found.mix.items():
        for square in (square for position in layout for square in position.squares):
            percents[square] += 100 * float(chance)
    return figures.Board(percents, labels=np.char.mod("%.0f", percents))


def section(solutions: Mapping[Rules, Solution]) -> Section:
    boards = {naming.in_words(rules): _board(rules, found) for rules, found in islice(solutions.items(), _MOST_BOARDS)}
    rows = [
        row | ({"rules": naming.in_words(rules)} if len(solutions) > 1 else {})
        for rules, found in solutions.items()
        for row in _rows(found)
    ]
    caption = "How often the hider's best mix of layouts covers each square, in percent."
    caption += left_out(len(boards), len(solutions), "board", "the table")
    return Section(
        "The hider's best mix",
        [
            Picture("hider", partial(figures.board_figure, boards, "Chance of a ship, in %"), caption),
            "Even a shooter who knows this mix can't average less than the value of the game. Other mixes "
            "may be as good.",
            Table("hider", frame(rows)),
        ],
    )
