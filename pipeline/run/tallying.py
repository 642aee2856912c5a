"""What is tallied of each game as it is stored, and how those tallies are read.

Any change here that alters a count needs a new `VERSION` in `pipeline.store.tallies`.
"""

from functools import partial

import numpy as np

from analysis.learning import tally_series
from analysis.units import tally_groups
from pipeline.cells import Cell, Columns, Job
from pipeline.run.players import drawing_games, layout_stream
from pipeline.store.tallies import Tallies, Tally
from sim.engine.layouts import random_indices
from sim.units import Units

BY_GAME = "by_game"
_LIKE_SCOUTINGS = Units("scouting", at_once=25, round_games=250_000)


def grouping(job: Job) -> Units:
    """Independent games are grouped as `avoid`'s are, ready for a test against them."""
    return _LIKE_SCOUTINGS if job.units.are_games else job.units


def tally_for(job: Job) -> Tally:
    return partial(tally, job)


def tally(job: Job, first: int, columns: Columns) -> Tallies:
    """A table of groups by values for each of the job's outcomes, and the first of them by each side's layouts.

    In series, that one is also tallied by game of the series. Where a duel can be drawn, layouts go by a's points.
    """
    outcomes = job.outcomes(columns)
    counts = {name: by_groups(grouping(job), first, *each) for name, each in outcomes.items()}
    main, _ = next(iter(outcomes.values()))
    score = outcomes["a_points"][0] if "a_points" in outcomes else main
    counts |= {
        layouts_name(number): _by_layout(side, first, score)
        for number, side in enumerate(job.sides)
        if side.placement.layout_names
    }
    if (length := job.sides[0].series) > 1:
        counts[BY_GAME] = tally_series(main, np.arange(first, first + len(main)), length)
    return Tallies.of(counts)


def by_groups(units: Units, first: int, values: np.ndarray, width: int) -> np.ndarray:
    return tally_groups(values, units.of(np.arange(first, first + len(values))), width)


def layouts_name(side: int) -> str:
    return f"layouts_{side}"


def _by_layout(cell: Cell, first: int, values: np.ndarray) -> np.ndarray:
    """Counts each layout's games, and sums their values and the squares of those."""
    layouts, numbers = len(cell.placement.layout_names), values.astype(np.float64)
    drawn_in = drawing_games(cell, first, len(values))
    start = int(drawn_in[0])
    drawn = random_indices(layout_stream(cell), start, first + len(values) - start, layouts)[drawn_in - start]
    return np.array([np.bincount(drawn, weights, layouts) for weights in (None, numbers, numbers**2)], np.int64)
