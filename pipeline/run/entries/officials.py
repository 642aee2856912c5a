"""Hands out a tournament's work: first the trials of entries that have games to play, and then the pairings."""

import os
import secrets
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import polars as pl

from pipeline.cells import files_of
from pipeline.config.keys.settings import Settings
from pipeline.config.tournament import Tournament
from pipeline.run.entries.bouts import ENTRIES_KEPT, Terms, play_bout
from pipeline.run.entries.faults import Fault
from pipeline.run.entries.qualifying import Failure, qualify, with_files
from pipeline.run.entries.sandbox import Sandbox
from pipeline.run.pool import Pool, Task, TaskQueue, drain
from pipeline.run.progress import Progress
from pipeline.run.taping import OpenTape
from pipeline.store import ranges
from pipeline.support.activity import busy
from pipeline.support.messages import counted, duration, note
from sim.compiling.source import cache_home

DUELS_IN_A_TASK = 250
"""It is fixed, so that an entrant which does remember gives the same results on any cluster."""


class Officials:
    def __init__(self, settings: Settings, tournament: Tournament, pool: Callable[[], Pool]) -> None:
        self._entrants, self._pool = dict(tournament.entrants), pool
        self._rules = tournament.grid.jobs[0].a.rules
        hidden = ".", str(settings.entrants), settings.store, settings.out or ".", str(_key_folder())
        tools, private = (
            tuple(os.path.abspath(os.path.expanduser(path)) for path in paths) for paths in (settings.tools, hidden)
        )
        self.sandbox = Sandbox(settings.sandbox, settings.memory, tools, private)
        self._terms = Terms(self.sandbox, tournament.limits, _private_key())
        self.failures = {name: Failure("start", each.fault) for name, each in self._entrants.items() if each.fault}
        self._passed: set[str] = set()

    def qualify(self, names: Collection[str]) -> None:
        def done(name: str, result: Failure | bytes | None) -> None:
            if isinstance(result, Failure):
                self.failures[name] = result
            else:
                self._entrants[name] = with_files(self._entrants[name], result)
                self._passed.add(name)

        def task(name: str) -> Task:
            entrant = self._entrants[name]
            assert entrant.archive
            arguments = entrant, self._rules, self._terms
            return Task(qualify, arguments, partial(done, name), files=(entrant.archive,), is_once=True)

        if untried := [
            name for name in self._entrants if name in names and name not in {*self._passed, *self.failures}
        ]:
            pool = self._pool()
            note(f"Trying {counted(len(untried), 'entrant')}.")
            with busy(
                lambda: f"Still trying {counted(len(set(untried) - {*self._passed, *self.failures}), 'entrant')}."
            ):
                drain(pool, TaskQueue(map(task, untried)))

    def record(self, tapes: Sequence[OpenTape]) -> None:
        def done(tape: OpenTape, rows: pl.DataFrame) -> None:
            tape.add(rows)
            progress.advance(rows["game"].n_unique())
            for side, fault in rows.filter(pl.col("faults") != "").select("side", "faults").unique().iter_rows():
                if Fault.decode(fault).kind == "time" and (name := tape.job.keys["ab"[side]]) not in slow:
                    slow.add(name)
                    note(f"{name} runs out of time in some duels, and each of those has to be waited for.")

        def tasks(tape: OpenTape) -> Iterator[Task]:
            job = tape.job
            entrants = {name: self._entrants[name] for name in job.keys.values() if name in self._entrants}
            files = (*files_of(job), *(each.archive for each in entrants.values() if each.archive))
            for piece in tape.pieces(DUELS_IN_A_TASK):
                arguments = job, tape.record.code, entrants, self._terms, *piece
                yield Task(play_bout, arguments, partial(done, tape), files=files, is_once=True)

        def turn(tape: OpenTape) -> tuple[int, str]:
            """A few entrants at a time meet all the others, so that their processes can be kept."""
            return firsts.index(tape.job.keys["a"]) // (ENTRIES_KEPT - 2), tape.job.keys["b"]

        slow: set[str] = set()
        firsts = sorted({tape.job.keys["a"] for tape in tapes})
        duels, pool, began = sum(ranges.size(tape.missing) for tape in tapes), self._pool(), time.monotonic()
        note(f"Playing {counted(duels, 'duel')} in {counted(len(tapes), 'pairing')}.")
        with Progress(duels) as progress:
            queue = TaskQueue()
            queue.put_first(map(tasks, sorted(tapes, key=turn)))
            drain(pool, queue)
        note(f"Played {counted(duels, 'duel')} in {duration(time.monotonic() - began)} {pool.describe()}.")


def _key_folder() -> Path:
    return cache_home() / "tournament"


def _private_key() -> str:
    """Returns this user's key. It is kept, so that a command plays the same games again, but any key would do."""
    path, new = _key_folder() / "key", secrets.token_hex(32)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "x", opener=partial(os.open, mode=0o600)) as file:
            file.write(new)
    with suppress(OSError):
        return path.read_text() or new
    return new
