"""Turns the gaps in a store into tasks.

A task plays whole shards, and encodes, tallies and stores them. Only where one shard would take too long, or is partly
there already, is it played in pieces, which come back to be put together. A shard lies within one round of its job's
units, and its games wait for that round's decisions.
"""

import math
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, nullcontext, suppress
from functools import partial

from pipeline.cells import Decisions, Job, files_of, in_whole_series
from pipeline.errors import BadInput, RunFailed
from pipeline.run import worker
from pipeline.run.deciding import Deciding
from pipeline.run.driver_tasks import WithDriverTasks
from pipeline.run.filing import OpenCell, OpenShard, Writers
from pipeline.run.pace import Pace, task_seconds
from pipeline.run.pool import InlinePool, Pool, Task, TaskQueue, drain
from pipeline.run.progress import Progress
from pipeline.store import shards
from pipeline.store.cell_record import CellRecord
from pipeline.store.store import Access, Store
from pipeline.store.surveying import Survey
from pipeline.support.waiting import aside, finishes

_FIRST_TASK_GAMES = 200
_WHOLE_SHARD_SECONDS = 3.0
"""A shard that takes no longer is never played in pieces."""
_OVERRUN = 1.4
_RESCUE_SECONDS = 5.0


class Scheduler:
    def __init__(
        self,
        store: Store,
        codes: Mapping[Job, str],
        progress: Progress,
        task_games: int | None = None,
        access: Access | None = None,
        costs: Mapping[object, float] | None = None,
        adjusts: bool = False,
    ) -> None:
        """Workers that are given `access` write to the store if they can. `costs` are first guesses for `Pace`.

        With `adjusts`, the games' luck is stored too.
        """
        self._adjusts = adjusts
        self._codes, self._progress, self._task_games = codes, progress, task_games
        self._queue, self._pace = TaskQueue(), Pace(lambda: self._pool.cores, costs)
        self._writers = Writers(store, access, self._queue)
        self._deciding = Deciding(codes, self._queue, progress, Pace(lambda: self._pool.cores))
        self._open: dict[Job, OpenCell] = {}
        self._records: dict[Job, CellRecord] = {}
        self._pool: Pool = InlinePool()
        self._unsent = 0

    def run(self, pool: Pool, surveys: Mapping[Job, Survey]) -> dict[Job, CellRecord]:
        """Fills the gaps, and any survey's missing decisions. The records hold the decisions and the timings."""
        self._pool, self._unsent = pool, sum(survey.missing for survey in surveys.values())
        self._queue.put_first(self._first_tasks(job, survey) for job, survey in surveys.items())
        threads = self._writers.store.threads
        try:
            with nullcontext(pool) if isinstance(pool, InlinePool) else closing(WithDriverTasks(pool, threads)) as both:
                drain(both, self._queue)
        except (KeyboardInterrupt, RunFailed):
            self._rescue(threads)
            raise
        return self._records

    def _rescue(self, threads: int) -> None:
        cells = iter(list(self._open.values()))

        def rescue() -> None:
            for cell in cells:
                with suppress(BadInput, RunFailed):
                    cell.rescue()

        # Aside, because the store may be the very thing that has gone away.
        rescues, deadline = [aside(rescue) for _ in range(threads)], time.monotonic() + _RESCUE_SECONDS
        for each in rescues:
            finishes(each, deadline - time.monotonic())

    def _first_tasks(self, job: Job, survey: Survey) -> Iterator[Task]:
        def decided(first_round: Decisions) -> None:
            # The record goes first, so that shards without one always mean damage.
            record = CellRecord.new(job, self._codes[job], first_round, survey.unrecorded, survey.timings)
            self._writers.write(Store.note, (job, record), lambda _: self._open_cell(job, survey, record))

        if survey.decisions is None:
            yield from self._deciding.tasks(job, 0, None, decided)
        else:
            self._open_cell(job, survey, CellRecord.new(job, self._codes[job], survey.decisions, [], survey.timings))

    def _open_cell(self, job: Job, survey: Survey, record: CellRecord) -> None:
        def closed() -> None:
            self._records[job] = self._open.pop(job).record

        self._records[job] = record
        if survey.gaps:
            cell = OpenCell(job, record, survey.gaps, self._writers, closed)
            self._open[job] = cell
            self._queue.put_first(self._gap_tasks(cell, *gap) for gap in survey.gaps)

    def _gap_tasks(self, cell: OpenCell, first: int, stop: int) -> Iterator[Task | Iterable[Task]]:
        while first < stop:
            if whole := self._shards_task(cell, first, stop):
                first, task = whole
                yield task
            else:
                shard = OpenShard(first, min(shards.end_of(first), stop))
                yield self._deciding.tasks(cell.job, first, cell.record.decisions, partial(self._split, cell, shard))
                first = shard.stop

    def _seconds_for_a_task(self, cost: float, *, stores_as_it_goes: bool) -> float:
        return task_seconds(self._pool.cores, self._unsent * cost, stores_as_it_goes=stores_as_it_goes)

    def _shards_task(self, cell: OpenCell, first: int, stop: int) -> tuple[int, Task] | None:
        """A task for some whole shards from this game on, and where it stops. None if pieces would be better."""
        job, size = cell.job, shards.SHARD_GAMES
        cost, games = self._pace.cost(job.kind), min(size, stop - first)
        studying = self._deciding.seconds_for_round(job, first)
        if first % size or (self._task_games and self._task_games < games):
            return None
        seconds = None if cost is None or studying is None else games * cost + studying
        if self._task_games:
            count, limit = max(self._task_games // size, 1), math.inf
        elif cost is None or seconds is None:
            return None
        else:
            target = self._seconds_for_a_task(cost, stores_as_it_goes=self._writers.are_workers)
            if seconds > max(target, _WHOLE_SHARD_SECONDS):
                return None
            count, limit = max(round(target / seconds), 1), _OVERRUN * target
        until = min(first + count * size, stop)
        self._unsent -= until - first
        arguments = (
            job,
            cell.record.code,
            cell.record.decisions,
            first,
            until,
            limit,
            self._writers.access,
            self._adjusts,
        )
        expected = seconds and seconds * len(shards.holding(first, until))
        received = partial(self._received, cell, first, until)
        return until, Task(worker.play_shards, arguments, received, expected, files=files_of(job))

    def _received(self, cell: OpenCell, first: int, stop: int, receipt: worker.Receipt) -> None:
        self._pace.note(cell.job.kind, receipt.games, receipt.seconds)
        if rest := stop - first - receipt.games:  # A slow worker hands back what it hasn't reached.
            self._unsent += rest
            self._queue.put_first(self._gap_tasks(cell, stop - rest, stop))
        cell.take_shards(receipt)
        self._progress.advance(receipt.games)

    def _split(self, cell: OpenCell, shard: OpenShard, decisions: Decisions) -> None:
        self._queue.put_first(self._piece_tasks(cell, shard, decisions))

    def _piece_tasks(self, cell: OpenCell, shard: OpenShard, decisions: Decisions) -> Iterator[Task]:
        def played(first: int, result: worker.Played) -> None:
            self._pace.note(cell.job.kind, games := shards.rows(result.columns), result.seconds)
            cell.take_piece(shard, first, result)
            self._progress.advance(games)

        first = shard.saved
        while first < shard.stop:
            cost = self._pace.cost(cell.job.kind)
            fit = round(self._seconds_for_a_task(cost, stores_as_it_goes=False) / cost) if cost else _FIRST_TASK_GAMES
            fit = in_whole_series(cell.job, first + max(fit, 1)) - first  # The next would play a cut series again.
            games = min(self._task_games or fit, shard.stop - first)
            self._unsent -= games
            arguments = (cell.job, cell.record.code, decisions, first, games, self._adjusts)
            yield Task(worker.play, arguments, partial(played, first), cost and cost * games, files=files_of(cell.job))
            first += games
