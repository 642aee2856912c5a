"""The tasks that settle what a job's adversaries do in one round: any restarts first, then the studies."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from pipeline.cells import Cell, Decisions, Job, files_of
from pipeline.run import adversaries, worker
from pipeline.run.pace import Pace
from pipeline.run.pool import Task, TaskQueue
from pipeline.run.progress import Progress

_TASK_SECONDS = 1.0


class _Slots:
    """Results that arrive in any order. Once all have, they are handed on in order."""

    def __init__(self, size: int, then: Callable[[list[Any]], None]) -> None:
        self._size, self._then = size, then
        self._filled: dict[int, Any] = {}

    def fill(self, first: int, *values: Any) -> None:
        self._filled.update(enumerate(values, first))
        if len(self._filled) == self._size:
            self._then([self._filled[index] for index in range(self._size)])


class Deciding:
    def __init__(self, codes: Mapping[Job, str], queue: TaskQueue, progress: Progress, pace: Pace) -> None:
        self._codes, self._queue, self._progress = codes, queue, progress
        self._pace = pace

    def tasks(
        self, job: Job, game: int, first_round: Decisions | None, then: Callable[[Decisions], None]
    ) -> Iterator[Task]:
        """Makes the tasks for the round that holds this game. `first_round` is None until that is decided."""
        sides = _Slots(len(job.sides), lambda decisions: then(tuple(decisions)))
        for side, cell in enumerate(job.sides):
            if first_round is not None and not adversaries.is_renewed(cell, game):
                sides.fill(side, first_round[side])
            elif numbers := adversaries.studies_for(cell, game):
                yield from self._lead_tasks(job, cell, numbers, partial(sides.fill, side))
            else:
                sides.fill(side, {})

    def seconds_for_round(self, job: Job, game: int) -> float | None:
        """What one worker would need to decide this game's round by itself. None until that is known."""
        seconds = 0.0
        for cell in (cell for cell in job.sides if adversaries.is_renewed(cell, game)):
            if (cost := self._pace.cost(cell.kind)) is None:
                return None
            seconds += cost * cell.units.at_once
        return seconds

    def _lead_tasks(self, job: Job, cell: Cell, numbers: range, then: Callable[[Any], None]) -> Iterator[Task]:
        if not (restarts := adversaries.leads_needed(cell)):
            yield from self._study_tasks(job, cell, numbers, [], then)
        leads = _Slots(
            restarts, lambda found: self._queue.put_first(self._study_tasks(job, cell, numbers, found, then))
        )

        def found(restart: int, lead: Any) -> None:
            self._progress.advance(searches=1)
            leads.fill(restart, lead)

        for restart in range(restarts):
            self._progress.begin_searching()
            yield Task(
                worker.find_lead, (job, self._codes[job], cell, restart), partial(found, restart), files=files_of(job)
            )

    def _study_tasks(
        self, job: Job, cell: Cell, numbers: range, leads: list[Any], then: Callable[[Any], None]
    ) -> Iterator[Task]:
        studies = _Slots(len(numbers), lambda found: then(adversaries.as_decision(cell, found)))

        def studied(first: int, result: worker.Studied) -> None:
            self._pace.note(cell.kind, len(result.found), result.seconds)
            self._progress.advance()
            studies.fill(first, *result.found)

        first = 0
        while first < len(numbers):
            cost = self._pace.cost(cell.kind)
            batch = numbers[first : first + (max(round(_TASK_SECONDS / cost), 1) if cost else 1)]
            arguments = (job, self._codes[job], cell, batch, leads)
            yield Task(
                worker.study, arguments, partial(studied, first), cost and cost * len(batch), files=files_of(job)
            )
            first += len(batch)
