"""For a cell that plays a file of layouts, each layout's own results.

Errors that count games are about these layouts. A claim about the people who drew them has the layout as its unit.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pipeline.cells import Cell
from pipeline.run import players
from pipeline.run.session import Session
from pipeline.support.messages import counted
from sim.engine.layouts import random_indices

FEWEST_TO_JUDGE = 10
"""With fewer layouts, Student's t leans too hard on their means being bell-shaped."""


class LayoutResults(NamedTuple):
    games: np.ndarray
    means: np.ndarray
    """nan for a layout that no game drew."""
    errors: np.ndarray


def by_layout(session: Session, cell: Cell, games: int) -> LayoutResults:
    return tally_by_layout(cell, (shard["shots"] for shard in session.games(cell, games)))


def tally_by_layout(cell: Cell, results: Iterable[np.ndarray]) -> LayoutResults:
    """From a result for each of the cell's games, in order and in batches."""
    layouts, first = len(cell.placement.layout_names), 0
    games, sums, squares = np.zeros((3, layouts))
    for batch in (each.astype(np.float64) for each in results):
        drawn = random_indices(players.layout_stream(cell), first, len(batch), layouts)
        for total, weights in ((games, None), (sums, batch), (squares, batch**2)):
            total += np.bincount(drawn, weights, layouts)
        first += len(batch)
    with np.errstate(invalid="ignore", divide="ignore"):
        means, errors = sums / games, np.sqrt(np.maximum(squares - sums**2 / games, 0) / (games - 1) / games)
    return LayoutResults(games.astype(np.int64), means, errors)


def too_few_layouts(played: int) -> str | None:
    fault = f"games on {counted(played, 'layout')} are too few to judge: that takes {FEWEST_TO_JUDGE} layouts"
    return fault if played < FEWEST_TO_JUDGE else None
