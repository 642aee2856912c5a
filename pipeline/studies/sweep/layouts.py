"""For a cell that plays a file of layouts, each layout's own results, and each person's.

Errors that count games are about these layouts. A claim about the people who drew them has the person as its unit.
"""

from typing import NamedTuple

import numpy as np

from pipeline.cells import Job
from pipeline.parts import Part
from pipeline.run.session import Session
from pipeline.run.tallying import layouts_name

FEWEST_TO_JUDGE = 10
"""With fewer people, Student's t leans too hard on their means being bell-shaped."""
NOBODY = -1
IN_SERIES = "nothing can be said, since a series may meet the same layout again"


class LayoutResults(NamedTuple):
    games: np.ndarray
    means: np.ndarray
    """nan for a layout that no game drew."""
    errors: np.ndarray
    people: np.ndarray
    """Each person's mean over all their games, at the index that `people_of` gives them. The rest are nan."""


def people_of(placement: Part) -> np.ndarray:
    """Returns, for each layout, the index of the one that stands for the person who drew it, or NOBODY.

    A layout with no stated owner is one person's. A copy of a layout is no new evidence, so it goes with the original.
    A person's first layout by name stands for them, since the placement's own order follows where the ships lie.
    """
    texts, names = placement.layouts, placement.layout_names
    owners = placement.layout_owners or (None,) * len(names)
    people = np.full(len(names), NOBODY)
    by_owner: dict[str, int] = {}
    by_ships: dict[str, int] = {}
    for index in sorted(range(len(names)), key=names.__getitem__):
        if (owner := owners[index]) == "":
            continue
        if (ships := " ".join(sorted(texts[index].split()))) not in by_ships:
            by_ships[ships] = index if owner is None else by_owner.setdefault(owner, index)
        people[index] = by_ships[ships]
    return people


def by_layout(session: Session, job: Job, played: int, side: int = 0) -> LayoutResults:
    """Sums up the shots, or a's score, of the first so many games, by the layout that this side fired at."""
    games, sums, squares = session.tallies(job, played)[layouts_name(side)].astype(np.float64)
    people = people_of(job.sides[side].placement)
    owned = people != NOBODY
    their_games, their_sums = (np.bincount(people[owned], each[owned], len(people)) for each in (games, sums))
    with np.errstate(invalid="ignore", divide="ignore"):
        their_means = their_sums / their_games
        means, errors = sums / games, np.sqrt(np.maximum(squares - sums**2 / games, 0) / (games - 1) / games)
    if job.sides[side].series > 1:  # These errors would count games.
        errors = np.full_like(errors, np.nan)
    return LayoutResults(games.astype(np.int64), means, errors, their_means)


def too_few_layouts(people: int) -> str | None:
    """Why nothing is said of people, if the layouts that were played come from so few."""
    if people >= FEWEST_TO_JUDGE:
        return None
    return f"nothing can be said. That takes {FEWEST_TO_JUDGE} different people, and these layouts count as {people}"
