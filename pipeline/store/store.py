"""A store: how its games, records and tallies are read, and how they are added to."""

import json
import secrets
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pipeline.cells import Columns, Job
from pipeline.errors import BadInput, RunFailed
from pipeline.store import luck, paths, ranges, shards, tallies
from pipeline.store.cell_record import FORMAT, CellRecord
from pipeline.store.files import Files
from pipeline.store.folder import Folder
from pipeline.store.luck import Piece
from pipeline.store.migrations import upgrade_folder
from pipeline.store.surveying import Survey, survey
from pipeline.store.tallies import Span, Tallies, Tally, checksum, mark
from pipeline.store.tape import BLOCK_GAMES, Tape
from pipeline.support.messages import note
from pipeline.support.waiting import in_threads

_TOKENS_KEPT = 200


@dataclass(frozen=True)
class Access:
    """How a worker opens the driver's store, and tells it from a copy or a namesake. It holds no secret."""

    location: str
    token: str
    options: Mapping[str, Any] = field(compare=False)


@dataclass(frozen=True)
class Encoded:
    """A shard, ready to be written."""

    first: int
    stop: int
    data: bytes = field(repr=False)
    tallies: Tallies = field(repr=False)

    @classmethod
    def of(cls, folder: str, first: int, columns: Columns, tally: Tally) -> "Encoded":
        data = shards.encode(paths.shard_path(folder, first // shards.SHARD_GAMES), columns)
        return cls(first, first + shards.rows(columns), data, tally(first, columns))


class Store:
    def __init__(self, location: str, patience: float = 0, **options: Any) -> None:
        self.location = location.rstrip("/") or "/"
        self._files: Files
        if location.startswith("s3://"):
            from pipeline.store.s3 import Bucket

            self._files = Bucket(location, patience, **options)
        elif "://" in location:
            raise BadInput(f"store={location} is not supported. Give a folder, or s3://bucket/prefix.")
        else:
            self._files = Folder(location, **options)
        self.threads = self._files.threads
        self._check_format()

    @classmethod
    def reached_by(cls, access: Access) -> "Store":
        store = cls(access.location, **access.options)
        if access.token.encode() not in (store._files.read(paths.TOKENS) or b"").split():
            raise BadInput(f"It doesn't share {access.location} with the driver.")
        return store

    def _check_format(self) -> None:
        if (found := self._format(self._files.read(paths.MARKER))) > FORMAT:
            raise BadInput(
                f"{self.location} has format {found}, and this release reads up to {FORMAT}. Upgrade the package."
            )

    def _format(self, marker: bytes | None) -> int:
        try:
            return int(json.loads(marker)["format"]) if marker else 0
        except (ValueError, TypeError, KeyError, OverflowError):
            raise BadInput(f"{self.location}/{paths.MARKER} is damaged. Delete it, and it is written again.") from None

    def open_for_writing(self) -> None:
        """Checks that games can be added, and brings a store of an earlier format up to this one."""
        self._files.check_writable()
        if self._format(self._files.read(paths.MARKER)) < FORMAT and (folders := self.folders()):
            note(f"Upgrading {self.location} to format {FORMAT}, which stores the same games as signed numbers.")
            in_threads(partial(upgrade_folder, self._files), folders, self.threads, "Upgrading cells")
        # The marker is raised last, so that an upgrade that was cut short is taken up again.
        marker = json.dumps({"format": FORMAT}).encode()
        self._files.update(paths.MARKER, lambda old: marker if self._format(old) < FORMAT else None)

    def invite(self) -> Access:
        """Leaves a new word in the store. A worker that can read it there has the very same store."""
        token = secrets.token_hex(8)
        self._files.update(paths.TOKENS, lambda old: b"\n".join([token.encode(), *(old or b"").split()][:_TOKENS_KEPT]))
        location, options = self._files.directions()
        return Access(location, token, options)

    def record(self, folder: str) -> CellRecord | None:
        return CellRecord.parse(folder, self._files.read(f"{folder}/{paths.RECORD}"))

    def folders(self, below: str = "") -> list[str]:
        """Every folder that holds a record or a shard, whole or not."""
        return sorted({found[1] for path in self._files.find(below) if (found := paths.OURS.fullmatch(path))})

    def existing(self, folders: Collection[str]) -> set[str]:
        return self._files.existing(folders)

    def records(self, below: str = "") -> dict[str, CellRecord]:
        """Every readable record below a folder, by its own folder, oldest first."""
        whole = [(folder, record) for folder in self.folders(below) if (record := self.record(folder))]
        return dict(sorted(whole, key=lambda entry: entry[1].created))

    def record_path(self, folder: str) -> str:
        return f"{self.location}/{folder}/{paths.RECORD}"

    def survey(self, folder: str, games: int, tally: Tally | None = None, *, verify: bool = False) -> Survey:
        """Reads only the shards whose stamps have changed since they were tallied, or all of them to `verify`."""
        return survey(self._files, self.location, folder, games, tally, verify)

    def read(self, folder: str, games: int, first: int = 0) -> Iterator[Columns]:
        """The games before `games`, a shard at a time, from the shard that holds `first` on."""
        for shard in shards.holding(first, games):
            path, want = paths.shard_path(folder, shard), min(games - shard * shards.SHARD_GAMES, shards.SHARD_GAMES)
            columns = shards.decode(path, self._files.read(path))
            if columns is None or shards.rows(columns) < want:
                raise RunFailed(
                    f"{self.location}/{path} is missing or damaged. Run `sweep` with verify=true to play it again."
                )
            yield shards.head(columns, want)

    def tallies(self, folder: str, games: int, tally: Tally) -> Tallies:
        """Tallies the first `games` games. Only games that no stored tallies stand for are read."""
        stored = tallies.decode(folder, self._files.read(f"{folder}/{paths.TALLIES}"))
        size = shards.SHARD_GAMES
        spans = [span for span in stored if span.stop == games or (span.stop < games and span.stop % size == 0)]

        def parts() -> Iterator[Tallies]:
            yield from (span.tallies for span in spans)
            for first, stop in ranges.without([(0, games)], [(span.first, span.stop) for span in spans]):
                yield from map(tally, range(first, stop, size), self.read(folder, stop, first))

        return Tallies.total(parts())

    def put(self, folder: str, shard: Encoded, tally: Tally) -> Span:
        return self._grow(folder, shard.first, shard.stop, lambda _: shard, tally)

    def extend(self, folder: str, first: int, columns: Columns, tally: Tally) -> Span:
        """Adds games to the shard that holds those before them."""
        offset = first % shards.SHARD_GAMES

        def extended(old: Columns | None) -> Encoded:
            if shards.rows(old) < offset:
                path = paths.shard_path(folder, first // shards.SHARD_GAMES)
                raise RunFailed(f"{self.location}/{path} is damaged. Run the same command again with verify=true.")
            whole = shards.concatenate([shards.head(old, offset), columns]) if old else columns
            return Encoded.of(folder, first - offset, whole, tally)

        return self._grow(folder, first, first + shards.rows(columns), extended, tally)

    def _grow(
        self, folder: str, first: int, stop: int, grown: Callable[[Columns | None], Encoded], tally: Tally
    ) -> Span:
        """A shard never shrinks, whoever else is writing to it. The span is of the shard as it then is."""
        number, offset = divmod(first, shards.SHARD_GAMES)
        path, start = paths.shard_path(folder, number), first - offset
        outcomes: list[Encoded] = []

        def change(data: bytes | None) -> bytes | None:
            old = shards.decode(path, data)
            if data and old and start + shards.rows(old) >= stop:
                outcomes.append(Encoded(start, start + shards.rows(old), data, tally(start, old)))
                return None
            outcomes.append(grown(old))
            return outcomes[-1].data

        stamp, shard = self._files.update(path, change, likely_new=not offset), outcomes[-1]
        return Span(start, shard.stop, mark([(number, stamp)]), mark([(number, checksum(shard.data))]), shard.tallies)

    def note(self, job: Job, news: CellRecord, spans: Sequence[Span] = (), pieces: Sequence[Piece] = ()) -> None:
        """Writes a job's record, or adds to it these decisions and completed games, with their spans and their luck."""
        folder = paths.code_folder(job, news.code)
        completed = [(span.first, span.stop) for span in spans]

        def noted(data: bytes | None) -> bytes:
            return (CellRecord.parse(folder, data) or news).updated(news, completed).encode(job)

        self._files.update(f"{folder}/{paths.RECORD}", noted, likely_new=not (completed or news.completed))
        if spans:
            self.keep_spans(folder, spans)
        if pieces:
            self.keep_luck(folder, pieces)

    def delete(self, folder: str) -> None:
        """Our files alone. The record goes last, so that a deletion that was cut short can be asked for again."""
        listing = self._files.stamps(folder)
        games = [paths.shard_path(folder, number) for number in paths.by_shard(folder, listing)]
        games += [paths.tape_path(folder, block) for block in paths.tape_blocks(listing)]
        for path in (f"{folder}/{paths.LUCK}", f"{folder}/{paths.TALLIES}", *games, f"{folder}/{paths.RECORD}"):
            self._files.delete(path)

    def keep_spans(self, folder: str, spans: Sequence[Span], stale: Sequence[Span] = ()) -> None:
        def kept(data: bytes | None) -> bytes:
            old = [span for span in tallies.decode(folder, data) if span not in stale]
            return tallies.encode(folder, tallies.merged([*old, *spans]))

        self._files.update(f"{folder}/{paths.TALLIES}", kept)

    def tape(self, folder: str, games: int) -> Tape | None:
        """Returns what has been recorded of the first so many games, if any of a job has been."""
        blocks = [block for block in paths.tape_blocks(self._files.stamps(folder)) if block * BLOCK_GAMES < games]
        places = [paths.tape_path(folder, block) for block in blocks]
        tapes = [self._whole_tape(path, self._files.read(path)) for path in places]
        return Tape.joined(tapes).between(0, games) if tapes else None

    def damaged_tapes(self, folder: str) -> list[str]:
        """Reads every block of a folder's tape, and returns where those are that are not whole."""
        places = [paths.tape_path(folder, block) for block in paths.tape_blocks(self._files.stamps(folder))]
        return [f"{self.location}/{path}" for path in places if not Tape.decode(self._files.read(path) or b"")]

    def keep_tape(self, folder: str, new: Tape, series: int) -> Tape:
        """Adds games, and returns the blocks that hold them. If another run has recorded one first, that stays."""
        kept: dict[str, Tape] = {}

        def added(path: str, block: Tape, data: bytes | None) -> bytes:
            kept[path] = block if data is None else Tape.joined([self._whole_tape(path, data), block])
            if kept[path].decisions != block.decisions:
                raise RunFailed(f"{self.location}/{path} was recorded against another study. Use another store.")
            return kept[path].encode()

        for number, block in new.blocks(series).items():
            path = paths.tape_path(folder, number)
            self._files.update(path, partial(added, path, block))
        return Tape.joined(list(kept.values()))

    def _whole_tape(self, path: str, data: bytes | None) -> Tape:
        if not (tape := Tape.decode(data or b"")):
            raise RunFailed(
                f"{self.location}/{path} is damaged, and recorded games can't be made again. "
                "Put back a copy of it, or delete the cell with `store` and play it anew."
            )
        return tape

    def luck(self, folder: str) -> list[Piece]:
        return luck.decode(folder, self._files.read(f"{folder}/{paths.LUCK}"))

    def keep_luck(self, folder: str, pieces: Sequence[Piece]) -> None:
        def kept(data: bytes | None) -> bytes:
            return luck.encode(folder, luck.merged([*luck.decode(folder, data), *pieces]))

        self._files.update(f"{folder}/{paths.LUCK}", kept)
