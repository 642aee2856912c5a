"""Turns the gaps in a store into tasks, and the tasks' results into shards.

A task plays part or all of one shard, and is sized to take about a second. Its games wait on the driver until those
before them in the shard have arrived, so a shard always holds an unbroken run from its first game. A shard lies
within one round of its job's units, and its games wait for that round's decisions.
"""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from pipeline.cells import Columns, Decisions, Job
from pipeline.errors import BadInput, RunFailed
from pipeline.run import worker
from pipeline.run.deciding import Deciding
from pipeline.run.pace import Pace
from pipeline.run.pool import Pool, Task, TaskQueue, drain
from pipeline.run.progress import Progress
from pipeline.store import shards
from pipeline.store.shards import SHARD_GAMES
from pipeline.store.store import Gap, Store, Survey, code_folder

_FIRST_TASK_GAMES = 200
_SAVE_SECONDS = 5.0
_RESCUE_SECONDS = 5.0


@dataclass(eq=False)
class _OpenShard:
    job: Job
    first_round: Decisions
    gap: Gap
    saved: int
    pieces: dict[int, Columns] = field(default_factory=dict)
    saved_at: float = field(default_factory=time.monotonic)

    def unbroken(self) -> list[Columns]:
        run, offset = [], self.saved
        while offset in self.pieces:
            run.append(self.pieces[offset])
            offset += shards.rows(run[-1])
        return run


class Scheduler:
    def __init__(self, store: Store, codes: Mapping[Job, str], progress: Progress, task_games: int | None) -> None:
        self._store, self._codes, self._progress, self._task_games = store, codes, progress, task_games
        self._queue = TaskQueue()
        self._open: set[_OpenShard] = set()
        self._pace, self._deciding = Pace(_FIRST_TASK_GAMES), Deciding(codes, self._queue, progress)

    def run(self, pool: Pool, surveys: Mapping[Job, Survey]) -> None:
        self._queue.put_each_first(self._first_tasks(job, survey) for job, survey in surveys.items())
        try:
            drain(pool, self._queue)
        except (KeyboardInterrupt, RunFailed):
            # In a thread that can be left behind, because the store may be the very thing that has gone away.
            rescue = threading.Thread(target=self._save_open_shards, daemon=True)
            rescue.start()
            rescue.join(_RESCUE_SECONDS)
            raise

    def _save_open_shards(self) -> None:
        with suppress(BadInput, RunFailed):
            for shard in list(self._open):
                self._save(shard)

    def _first_tasks(self, job: Job, survey: Survey) -> Iterator[Task]:
        def decided(first_round: Decisions) -> None:
            self._store.note(job, self._codes[job], first_round, survey.unrecorded)
            self._queue_rounds(job, survey, first_round)

        if survey.decisions is None:
            yield from self._deciding.tasks(job, 0, None, decided)
        else:
            self._queue_rounds(job, survey, survey.decisions)

    def _queue_rounds(self, job: Job, survey: Survey, first_round: Decisions) -> None:
        def decided(shard: _OpenShard, decisions: Decisions) -> None:
            self._queue.put_first(self._game_tasks(shard, decisions))

        self._queue.put_each_first(
            self._deciding.tasks(
                job, gap.shard * SHARD_GAMES, first_round, partial(decided, _OpenShard(job, first_round, gap, gap.have))
            )
            for gap in survey.gaps
        )

    def _game_tasks(self, shard: _OpenShard, decisions: Decisions) -> Iterator[Task]:
        job, gap, offset = shard.job, shard.gap, shard.gap.have
        self._open.add(shard)
        while offset < gap.want:
            games = min(self._task_games or self._pace.for_a_task(job.kind), gap.want - offset)
            arguments = (job, self._codes[job], decisions, gap.shard * SHARD_GAMES + offset, games)
            yield Task(worker.play, arguments, partial(self._played, shard, offset))
            offset += games

    def _played(self, shard: _OpenShard, offset: int, played: worker.Played) -> None:
        games = shards.rows(played.columns)
        self._pace.note(shard.job.kind, games, played.seconds)
        shard.pieces[offset] = played.columns
        is_whole = shard.saved + sum(map(shards.rows, shard.unbroken())) == shard.gap.want
        if is_whole or time.monotonic() - shard.saved_at > _SAVE_SECONDS:
            self._save(shard)
        self._progress.advance(games)

    def _save(self, shard: _OpenShard) -> None:
        if not (run := shard.unbroken()):
            return
        code, columns, first = self._codes[shard.job], shards.concatenate(run), shard.gap.shard * SHARD_GAMES
        saved = shard.saved + shards.rows(columns)
        self._store.extend(code_folder(shard.job, code), shard.gap.shard, shard.saved, columns)
        self._store.note(shard.job, code, shard.first_round, [(first, first + saved)])
        shard.saved, shard.saved_at = saved, time.monotonic()
        shard.pieces = {offset: piece for offset, piece in shard.pieces.items() if offset >= saved}
        if saved == shard.gap.want:
            self._open.discard(shard)
