"""For a cell that plays a file of layouts, each layout's own results.

Errors that count games are about these layouts. A claim about the people who drew them has the layout as its unit.
"""

from typing import NamedTuple

import numpy as np

from pipeline.cells import Job
from pipeline.run.session import Session
from pipeline.run.tallying import layouts_name
from pipeline.support.messages import counted

FEWEST_TO_JUDGE = 10
"""With fewer layouts, Student's t leans too hard on their means being bell-shaped."""
IN_SERIES = "nothing is claimed, since a series may meet the same layout again"


class LayoutResults(NamedTuple):
    games: np.ndarray
    means: np.ndarray
    """nan for a layout that no game drew."""
    errors: np.ndarray


def by_layout(session: Session, job: Job, played: int, side: int = 0) -> LayoutResults:
    """Of the job's main outcome, in the first so many games, by the layout that this side fired at."""
    games, sums, squares = session.tallies(job, played)[layouts_name(side)].astype(np.float64)
    with np.errstate(invalid="ignore", divide="ignore"):
        means, errors = sums / games, np.sqrt(np.maximum(squares - sums**2 / games, 0) / (games - 1) / games)
    if job.sides[side].series > 1:  # These errors would count games.
        errors = np.full_like(errors, np.nan)
    return LayoutResults(games.astype(np.int64), means, errors)


def too_few_layouts(played: int) -> str | None:
    fault = f"games on {counted(played, 'layout')} are too few to judge: that takes {FEWEST_TO_JUDGE} layouts"
    return fault if played < FEWEST_TO_JUDGE else None
