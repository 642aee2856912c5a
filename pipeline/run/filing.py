"""Gets a cell's games, tallies and record into the store: by workers where they can reach it, or else by the driver."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from pipeline.cells import Columns, Job
from pipeline.run import tallying, worker, writing
from pipeline.run.pool import Task, TaskQueue
from pipeline.run.writing import Unwritten
from pipeline.store import ranges, shards
from pipeline.store.cell_record import CellRecord
from pipeline.store.luck import Piece
from pipeline.store.paths import code_folder
from pipeline.store.ranges import Ranges
from pipeline.store.store import Access, Encoded, Store
from pipeline.store.tallies import Span
from pipeline.store.timings import Timings, added
from pipeline.support.messages import note

_SAVE_SECONDS = 5.0
_RECORD_SECONDS = 60.0
_RECORD_SPANS = 200
_WRITE_SECONDS = 1.0


class Writers:
    """Sends each write to a worker for as long as workers succeed."""

    def __init__(self, store: Store, access: Access | None, queue: TaskQueue) -> None:
        self.store, self.access, self._queue = store, access, queue
        self.are_workers, self._has_said = access is not None, False

    def heard(self, unwritten: Unwritten | None) -> None:
        self.are_workers = self.access is not None and unwritten is None
        if unwritten and not self._has_said:
            self._has_said = True
            why = unwritten.why.partition(". ")[0].removesuffix(".")
            note(f"A worker on {unwritten.host} can't write to the store, so the driver writes for it. {why}.")

    def write(self, function: Callable[..., Any], arguments: tuple[Any, ...], done: Callable[[Any], None]) -> None:
        """`function(store, *arguments)`, wherever it can be done."""

        def tried(result: Any) -> None:
            self.heard(result if isinstance(result, Unwritten) else None)
            self.write_here(function, arguments, done) if isinstance(result, Unwritten) else done(result)

        if self.are_workers:
            self._queue.put_first([Task(writing.write, (self.access, function, *arguments), tried, _WRITE_SECONDS)])
        else:
            self.write_here(function, arguments, done)

    def write_here(self, function: Callable[..., Any], arguments: tuple[Any, ...], done: Callable[[Any], None]) -> None:
        self._queue.put_first([Task(function, (self.store, *arguments), done, on_driver=True)])


@dataclass(eq=False)
class OpenShard:
    """A shard that is played in pieces. They wait until those before them have come, so that it never has a hole."""

    saved: int
    stop: int
    pieces: dict[int, Columns] = field(default_factory=dict)
    saved_at: float = field(default_factory=time.monotonic)
    is_saving: bool = False

    def unbroken(self) -> Iterator[Columns]:
        first = self.saved
        while piece := self.pieces.get(first):
            yield piece
            first += shards.rows(piece)


class OpenCell:
    """A cell that is being added to. It keeps whatever is not yet safely stored, so that `rescue` can store it."""

    def __init__(self, job: Job, record: CellRecord, gaps: Ranges, writers: Writers, closed: Callable[[], None]):
        self.job, self.record = job, record
        self._missing, self._end = ranges.size(gaps), gaps[-1][1]
        self._writers, self._closed = writers, closed
        self._folder, self._tally = code_folder(job, record.code), tallying.tally_for(job)
        self._shards: set[OpenShard] = set()
        self._unwritten: dict[int, Encoded] = {}
        self._unrecorded: list[Span] = []
        self._luck: list[Piece] = []
        self._recorded_at, self._is_recording = time.monotonic(), False

    def take_shards(self, receipt: worker.Receipt) -> None:
        def written(shard: Encoded, span: Span) -> None:
            del self._unwritten[shard.first]
            self._stored([span], shard.stop - shard.first)

        self._writers.heard(receipt.why_unwritten)
        self._take_extras(receipt.timings, receipt.luck)
        for shard in receipt.unwritten:
            self._unwritten[shard.first] = shard
            self._writers.write_here(Store.put, (self._folder, shard, self._tally), partial(written, shard))
        self._stored(receipt.spans, receipt.games - sum(shard.stop - shard.first for shard in receipt.unwritten))

    def take_piece(self, shard: OpenShard, first: int, played: worker.Played) -> None:
        self._take_extras(played.timings, played.luck)
        self._shards.add(shard)
        shard.pieces[first] = played.columns
        self._save_if_due(shard)

    def _take_extras(self, timings: Timings, luck: Sequence[Piece]) -> None:
        self.record = replace(self.record, timings=added(self.record.timings, timings))
        self._luck += [replace(piece, is_end=piece.stop == self._end) for piece in luck]

    def _save_if_due(self, shard: OpenShard) -> None:
        def saved(span: Span) -> None:
            shard.saved, shard.saved_at, shard.is_saving = shard.saved + games, time.monotonic(), False
            shard.pieces = {first: piece for first, piece in shard.pieces.items() if first >= shard.saved}
            self._stored([span], games)
            self._shards.discard(shard) if shard.saved == shard.stop else self._save_if_due(shard)

        games = 0 if shard.is_saving else sum(map(shards.rows, shard.unbroken()))
        if games and (shard.saved + games == shard.stop or time.monotonic() - shard.saved_at >= _SAVE_SECONDS):
            shard.is_saving = True
            self._writers.write(Store.extend, self._extension(shard), saved)

    def _extension(self, shard: OpenShard) -> tuple[Any, ...]:
        return self._folder, shard.saved, shards.concatenate(list(shard.unbroken())), self._tally

    def _stored(self, spans: list[Span], games: int) -> None:
        self._unrecorded += spans
        self._missing -= games
        self._record_if_due()

    def _record_if_due(self) -> None:
        def recorded(_: None) -> None:
            del self._unrecorded[: len(spans)], self._luck[: len(luck)]
            self._recorded_at, self._is_recording = time.monotonic(), False
            self._record_if_due() if self._missing or self._unrecorded else self._closed()

        is_late = len(self._unrecorded) >= _RECORD_SPANS or time.monotonic() - self._recorded_at > _RECORD_SECONDS
        if self._unrecorded and not self._is_recording and (is_late or not self._missing):
            spans, luck, self._is_recording = list(self._unrecorded), list(self._luck), True
            self._writers.write(Store.note, (self.job, self.record, spans, luck), recorded)

    def rescue(self) -> None:
        """Stores, from the driver and at once, all that has come back."""
        store, spans = self._writers.store, list(self._unrecorded)
        spans += [store.put(self._folder, shard, self._tally) for shard in self._unwritten.values()]
        spans += [store.extend(*self._extension(shard)) for shard in self._shards if shard.saved in shard.pieces]
        if spans:
            store.note(self.job, self.record, spans, self._luck)
