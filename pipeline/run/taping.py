"""Stores a recorded job's games as they finish: on its tape at once, and soon after in its shard, as any games are."""

import time
from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from pipeline.cells import Decisions, Job
from pipeline.run import tallying, taped
from pipeline.store import ranges
from pipeline.store.cell_record import CellRecord
from pipeline.store.paths import code_folder
from pipeline.store.store import Store
from pipeline.store.tape import Tape
from pipeline.store.timings import Timing, added

_FILING_SECONDS = 1.0


class OpenTape:
    def __init__(self, store: Store, job: Job, record: CellRecord, due: tuple[int, int], tape: Tape | None) -> None:
        """`due` is the range of games that the shard lacks, and `tape` is what has been recorded already."""
        self.job, self.record, self._store = job, record, store
        self._folder, (self._filed, self._stop) = code_folder(job, record.code), due
        self._unfiled = tape and tape.between(*due)
        self.missing = ranges.without([due], tape.held if tape else [])
        """The games that are still to be played."""
        self._filed_at = time.monotonic()

    @property
    def decisions(self) -> Decisions:
        return self.record.decisions

    def pieces(self, most_games: int = 1) -> Iterator[tuple[int, int]]:
        """Yields the first game and the size of each piece of what is missing. A piece is one or more whole series."""
        series = self.job.sides[0].series
        size = max(most_games // series, 1) * series
        for first, stop in list(self.missing):
            yield from ((start, min(size, stop - start)) for start in range(first, stop, size))

    def add(self, rows: pl.DataFrame) -> None:
        new = Tape(self.record.code, self.decisions, rows)
        kept = self._store.keep_tape(self._folder, new, self.job.sides[0].series)
        self._unfiled = Tape.joined([self._unfiled, kept] if self._unfiled else [kept]).between(self._filed, self._stop)
        self.missing = ranges.without(self.missing, new.held)
        if not self.missing or time.monotonic() - self._filed_at > _FILING_SECONDS:
            self.file()

    def file(self) -> None:
        """Adds to the shard those games that follow its last without a hole."""
        stop = self.missing[0][0] if self.missing else self._stop
        if not self._unfiled or stop <= self._filed:
            return
        sides = [games for _, games in taped.as_sides(self._unfiled.between(self._filed, stop))]
        span = self._store.extend(self._folder, self._filed, self.job.columns(*sides), tallying.tally_for(self.job))
        timings = tuple(Timing(games.seconds, int(games.shots.sum())) for games in sides)
        if all(timing.moves for timing in timings):  # An entrant may have forfeited before any shot.
            self.record = replace(self.record, timings=added(self.record.timings, timings))
        self._store.note(self.job, self.record, [span])
        self._filed, self._filed_at = stop, time.monotonic()
        self._unfiled = self._unfiled.between(stop, self._stop) if self.missing else None
