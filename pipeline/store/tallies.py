"""Counts that add up over games, kept beside a cell's shards so that nothing need read the games themselves.

All of it can be made again from the shards, so a file of tallies that is lost or damaged only costs time.
"""

import io
import json
import threading
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from pipeline.cells import Columns
from pipeline.store import shards

VERSION = 1
"""Raise it when what is tallied changes. Files of another version are made again."""

_SHORTEST_BLOCK = 1_000_000
_MARKS = 2**64
_UNPACKING = threading.Lock()
"""NumPy reads a header with Python's parser, which in Python 3.11 can fail if two threads are in it at once."""

Checksum = tuple[int, int]
"""A file's length and its CRC."""


@dataclass(frozen=True)
class Tallies:
    """Arrays of counts by name. They are mostly zeros, so they travel and wait compressed."""

    packed: bytes

    @classmethod
    def of(cls, counts: Columns) -> "Tallies":
        buffer = io.BytesIO()
        narrow = {
            name: each if each.min() < 0 else each.astype(np.min_scalar_type(int(each.max())))
            for name, each in counts.items()
        }
        np.savez_compressed(buffer, allow_pickle=False, **narrow)
        return cls(buffer.getvalue())

    @classmethod
    def total(cls, parts: Iterable["Tallies"]) -> "Tallies":
        remaining = iter(parts)
        first, counts = next(remaining), None
        for part in remaining:
            counts = counts or first.unpack()
            for name, each in part.unpack().items():
                counts[name] += each
        return cls.of(counts) if counts else first

    def unpack(self) -> Columns:
        with _UNPACKING, np.load(io.BytesIO(self.packed), allow_pickle=False) as arrays:
            return {name: arrays[name].astype(np.int64) for name in arrays}


Tally = Callable[[int, Columns], Tallies]
"""From the number of the first game, and the results from there on."""


@dataclass(frozen=True)
class Span:
    """All the games in some consecutive shards, and how to tell that those files are still the same."""

    first: int
    stop: int
    stamps: int
    """A mark of what a listing says of the files: sizes, with times or ETags. A copy has other stamps."""
    checksums: int
    """A mark of their bytes."""
    tallies: Tallies

    @property
    def shards(self) -> range:
        return shards.holding(self.first, self.stop)

    def lies_within(self, other: "Span") -> bool:
        """Says whether it lies within the other, and is shorter."""
        is_inside = other.first <= self.first and self.stop <= other.stop
        return is_inside and self.stop - self.first < other.stop - other.first


def mark(by_shard: Iterable[tuple[int, object]]) -> int:
    """A digest of something about each shard. The marks of spans add up to that of their union."""
    return sum(int.from_bytes(blake2b(repr(each).encode(), digest_size=8).digest()) for each in by_shard) % _MARKS


def checksum(data: bytes | None) -> Checksum:
    return len(data or b""), zlib.crc32(data or b"")


def block_end(game: int) -> int:
    """Spans merge only within a block, so that any round number of games has its tallies ready.

    >>> [block_end(game) for game in (0, 1_000_000, 25_000_000, 900_000_000)]
    [1000000, 2000000, 30000000, 1000000000]
    """
    step = max(10 ** (len(str(game)) - 1), _SHORTEST_BLOCK)
    return (game // step + 1) * step


def merged(spans: Iterable[Span]) -> list[Span]:
    """Of spans that overlap the later one stands, unless it adds nothing. A shard that may grow has its own span."""
    standing: list[Span] = []
    for span in spans:
        if not any(span.lies_within(other) for other in standing):
            standing = [other for other in standing if other.stop <= span.first or span.stop <= other.first] + [span]
    runs: list[list[Span]] = []
    for span in sorted(standing, key=lambda span: span.first):
        is_full = span.stop % shards.SHARD_GAMES == 0
        if runs and is_full and runs[-1][-1].stop == span.first and span.stop <= block_end(runs[-1][0].first):
            runs[-1].append(span)
        else:
            runs.append([span])
    return [_joined(run) for run in runs]


def _joined(run: Sequence[Span]) -> Span:
    stamps, checksums = sum(span.stamps for span in run) % _MARKS, sum(span.checksums for span in run) % _MARKS
    return Span(run[0].first, run[-1].stop, stamps, checksums, Tallies.total(span.tallies for span in run))


def _seal(folder: str, entries: list[list[object]]) -> str:
    return blake2b(json.dumps([VERSION, folder, entries]).encode(), digest_size=8).hexdigest()


def encode(folder: str, spans: Iterable[Span]) -> bytes:
    entries: list[list[object]] = [
        [span.first, span.stop, span.stamps, span.checksums, b64encode(span.tallies.packed).decode()] for span in spans
    ]
    return json.dumps({"version": VERSION, "seal": _seal(folder, entries), "spans": entries}).encode()


def decode(folder: str, data: bytes | None) -> list[Span]:
    """Returns the spans in order. There are none unless the file is whole, and belongs in this folder."""
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        fields = json.loads(data or b"")
        if fields["seal"] == _seal(folder, fields["spans"]):
            return [
                Span(first, stop, stamps, checksums, Tallies(b64decode(text)))
                for first, stop, stamps, checksums, text in fields["spans"]
            ]
    return []
