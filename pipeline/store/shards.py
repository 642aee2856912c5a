"""One Parquet file of games. Shard k holds the first games, or all, of those numbered from `k * SHARD_GAMES`."""

import io
import zlib

import numpy as np
import polars as pl
import polars.selectors as cs

from pipeline.cells import Columns

SHARD_GAMES = 250_000
NUMBER = pl.Int64
"""The type of every number in a file. In a reader's hands an unsigned one would wrap below zero, and a narrower one
would overflow in squares and sums. The file is no larger for it."""


def holding(first: int, stop: int) -> range:
    """The shards of these games."""
    return range(first // SHARD_GAMES, -(-stop // SHARD_GAMES))


def end_of(game: int) -> int:
    """Where the shard of this game stops, once it is full."""
    return (game // SHARD_GAMES + 1) * SHARD_GAMES


def rows(columns: Columns | None) -> int:
    return len(next(iter(columns.values()))) if columns else 0


def head(columns: Columns, count: int) -> Columns:
    return {name: values[:count] for name, values in columns.items()}


def concatenate(pieces: list[Columns]) -> Columns:
    return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}


def _seal(path: str, columns: Columns) -> str:
    """A checksum of the games and of where they belong, so that a file copied over another is noticed too."""
    checksum = zlib.crc32(path.encode())
    for name in sorted(columns):
        checksum = zlib.crc32(columns[name].astype("<u2", copy=False).tobytes(), checksum)
    return f"{checksum:08x}"


def encode(path: str, columns: Columns) -> bytes:
    buffer = io.BytesIO()
    metadata = {"battleship.crc32": _seal(path, columns)}
    games = pl.DataFrame(columns).cast({cs.integer(): NUMBER})
    games.write_parquet(buffer, compression="zstd", row_group_size=SHARD_GAMES, metadata=metadata)
    return buffer.getvalue()


def decode(path: str, data: bytes | None) -> Columns | None:
    """Returns the columns, or None unless the file is whole."""
    if not data:
        return None
    try:
        seal = pl.read_parquet_metadata(io.BytesIO(data))["battleship.crc32"]
        # The seal covers 16 bits of each number, as games are played. The cast fails if damage has set any other.
        games = pl.read_parquet(io.BytesIO(data)).cast({cs.integer(): pl.UInt16})
        columns = {column.name: column.to_numpy() for column in games}
        return columns if seal == _seal(path, columns) else None
    except (Exception, pl.exceptions.PanicException):  # Damage can take any form.
        return None
