"""Plays some points of a search, and gives each one score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from analysis.estimates import Mean
from pipeline.cells import Cell, Duel, Job, in_whole_series
from pipeline.config.grid import later_seed, seeds
from pipeline.config.request import Request
from pipeline.config.space import DUELLIST, STRATEGY, Point, Space, as_overrides
from pipeline.config.syntax.overrides import Overrides
from pipeline.run.session import Session
from pipeline.studies.duels.pairings import share_won
from pipeline.studies.sweep.allocator import Allocator


class Stage(NamedTuple):
    number: int
    """Each stage has games of its own."""
    has_common_boards: bool
    part_of_effort: float
    """For the search for a hardest layout."""


SEARCH, FINAL, CHECK = Stage(0, True, 0.1), Stage(1, True, 1.0), Stage(2, False, 1.0)


@dataclass(frozen=True)
class Scored:
    point: Point
    score: Mean
    """In shots, or as a share of duels won."""
    cost: float
    """The score, with the sign that makes lower better."""
    jobs: tuple[Job, ...]
    """One for each opponent."""


def seeks_hardest(request: Request, space: Space) -> bool:
    """Whether the opponent is each trial's own hardest layout."""
    return request.settings.aim == "worst" and space.side == STRATEGY and "placement" not in request.given


def jobs_of(request: Request, space: Space, point: Point, stage: Stage) -> dict[Any, str]:
    """Returns the cells or the duels of one point, with their labels. Keys that it lacks have their defaults."""
    own_seeds = [later_seed(seed, stage.number) for seed in seeds(request.grids[0])]
    grid: Overrides = {key: values for key, values in request.grids[0].items() if key not in space.keys}
    grid |= as_overrides(point) | {"seed": own_seeds}
    if seeks_hardest(request, space):
        effort = max(request.settings.effort * stage.part_of_effort, 0.001)
        grid |= {"placement": ["hardest"], "placement.effort": [effort]}
    found = replace(request, grids=(grid,)).stored_grid()
    keys = list(dict.fromkeys([*found.columns, *space.keys, "seed"]))
    return {_on_common_boards(job) if stage.has_common_boards else job: found.label(job, keys) for job in found.jobs}


def _on_common_boards(job: Job) -> Job:
    if isinstance(job, Cell):
        return replace(job, paired=True)
    if not job.units.are_games:  # Their players can't swap boards.
        return job
    a, b = (replace(getattr(job, side), paired=True, role=f"{side} of trials {job.a.seed}") for side in "ab")
    return replace(job, a=a, b=b)


class Scorer:
    def __init__(self, request: Request, space: Space, session: Session) -> None:
        self._request, self._space, self._session = request, space, session
        self._labels: dict[Job, str] = {}
        self._played = Allocator(session, self._labels.__getitem__)
        self._sign = 1 if space.side == STRATEGY else -1

    def score(self, points: Sequence[Point], stage: Stage) -> list[Scored]:
        each_points = [jobs_of(self._request, self._space, point, stage) for point in points]
        labels = {job: label for jobs in each_points for job, label in jobs.items()}
        self._labels |= labels
        means = self._of_duels(list(labels)) if self._space.side == DUELLIST else self._of_cells(list(labels))
        scores = [self._overall([means[job] for job in jobs]) for jobs in each_points]
        return [
            Scored(point, score, self._sign * score.mean, tuple(jobs))
            for point, score, jobs in zip(points, scores, each_points, strict=True)
        ]

    def _of_cells(self, cells: Sequence[Cell]) -> dict[Job, Mean]:
        self._played.play(dict.fromkeys(cells, self._request.settings.games))
        return {cell: self._played.results[cell].estimate for cell in cells}

    def _of_duels(self, duels: Sequence[Duel]) -> dict[Job, Mean]:
        games = {duel: in_whole_series(duel, self._request.settings.games) for duel in duels}
        self._session.fill(games, self._labels.__getitem__)
        return {duel: share_won(self._session, duel, games[duel]) for duel in duels}

    def _overall(self, means: Sequence[Mean]) -> Mean:
        if self._request.settings.aim == "worst":
            return max(means, key=lambda each: self._sign * each.mean)
        return Mean.average(means, [1] * len(means))
