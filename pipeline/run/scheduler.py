"""Turns the gaps in a store into tasks, and the tasks' results into shards.

A task plays part or all of one shard, and is sized to take about a second. Its games wait on the driver until those
before them in the shard have arrived, so a shard always holds an unbroken run from its first game.
"""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pipeline.cells import Columns, Decisions, Job
from pipeline.errors import BadInput, RunFailed
from pipeline.run import players, worker
from pipeline.run.pool import Pool, Task, TaskQueue, drain
from pipeline.run.progress import Progress
from pipeline.store import shards
from pipeline.store.shards import SHARD_GAMES
from pipeline.store.store import Gap, Store, Survey, code_folder

_TASK_SECONDS = 1.0
_FIRST_TASK_GAMES = 200
_SAVE_SECONDS = 5.0
_RESCUE_SECONDS = 5.0


@dataclass(eq=False)
class _OpenShard:
    job: Job
    decisions: Decisions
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
        self._rates: dict[object, float] = {}

    def run(self, pool: Pool, surveys: Mapping[Job, Survey]) -> None:
        self._queue.put_first(task for job, survey in surveys.items() for task in self._first_tasks(job, survey))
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
        if survey.decisions is not None:
            return self._game_tasks(job, survey, survey.decisions)
        if not any(map(players.needs_study, job.sides)):
            return self._begin(job, survey, tuple({} for _ in job.sides))
        return self._study_tasks(job, survey)

    def _study_tasks(self, job: Job, survey: Survey) -> Iterator[Task]:
        """The adversary's restarts, if it has any, then its decision, which sets off the games."""
        code = self._codes[job]
        leads: list[list[Any]] = [[None] * players.leads_needed(cell) for cell in job.sides]
        waiting = {(side, restart) for side, own in enumerate(leads) for restart in range(len(own))}

        def decided(decisions: Decisions) -> None:
            self._queue.put_first(self._begin(job, survey, decisions))

        decision = Task(worker.study, (job, code, leads), decided)

        def found(side: int, restart: int, lead: Any) -> None:
            leads[side][restart] = lead
            waiting.remove((side, restart))
            self._progress.advance(searches=1)
            if not waiting:
                self._queue.put_first([decision])

        if not waiting:
            yield decision
        for side, restart in sorted(waiting):
            yield Task(worker.find_lead, (job, code, job.sides[side], restart), partial(found, side, restart))

    def _begin(self, job: Job, survey: Survey, decisions: Decisions) -> Iterator[Task]:
        self._store.note(job, self._codes[job], decisions, survey.unrecorded)
        return self._game_tasks(job, survey, decisions)

    def _game_tasks(self, job: Job, survey: Survey, decisions: Decisions) -> Iterator[Task]:
        for gap in survey.gaps:
            shard, offset = _OpenShard(job, decisions, gap, gap.have), gap.have
            self._open.add(shard)
            while offset < gap.want:
                games = min(self._games_per_task(job), gap.want - offset)
                arguments = (job, self._codes[job], decisions, gap.shard * SHARD_GAMES + offset, games)
                yield Task(worker.play, arguments, partial(self._played, shard, offset))
                offset += games

    def _games_per_task(self, job: Job) -> int:
        rate = self._rates.get(job.kind)
        return self._task_games or (max(round(rate * _TASK_SECONDS), 1) if rate else _FIRST_TASK_GAMES)

    def _played(self, shard: _OpenShard, offset: int, played: worker.Played) -> None:
        games = shards.rows(played.columns)
        # A short task is mostly overhead, so it may raise the estimate but not lower it.
        rate, kind = games / played.seconds, shard.job.kind
        self._rates[kind] = rate if played.seconds > _TASK_SECONDS / 4 else max(rate, self._rates.get(kind, 0))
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
        self._store.note(shard.job, code, shard.decisions, [(first, first + saved)])
        shard.saved, shard.saved_at = saved, time.monotonic()
        shard.pieces = {offset: piece for offset, piece in shard.pieces.items() if offset >= saved}
        if saved == shard.gap.want:
            self._open.discard(shard)
