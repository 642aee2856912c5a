"""One Parquet file of games. Shard k holds the first games, or all, of those numbered from `k * SHARD_GAMES`."""

import io
import zlib

import numpy as np
import polars as pl

from pipeline.cells import Columns

SHARD_GAMES = 250_000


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
    pl.DataFrame(columns).write_parquet(buffer, compression="zstd", row_group_size=SHARD_GAMES, metadata=metadata)
    return buffer.getvalue()


def decode(path: str, data: bytes | None) -> Columns | None:
    """None unless the file is whole."""
    if not data:
        return None
    try:
        seal = pl.read_parquet_metadata(io.BytesIO(data))["battleship.crc32"]
        columns = {column.name: column.to_numpy() for column in pl.read_parquet(io.BytesIO(data))}
        return columns if seal == _seal(path, columns) else None
    except (Exception, pl.exceptions.PanicException):  # Damage can take any form.
        return None
