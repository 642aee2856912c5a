"""The tape of a recorded job: every layout and every shot of its games, which can never be played again.

It is kept beside the shards, in blocks of about a thousand games. Games may come in any order, and leave holes.
"""

import io
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from pipeline.cells import Decisions
from pipeline.store.ranges import Ranges

BLOCK_GAMES = 1000
_HEADING, _SEAL = "battleship.tape", "battleship.crc32"


@dataclass(frozen=True)
class Tape:
    code: str
    """The fingerprint of the code that played."""
    decisions: Decisions
    rows: pl.DataFrame
    """One for each `game` and `side`, in that order."""

    @classmethod
    def joined(cls, tapes: Sequence["Tape"]) -> "Tape":
        """Where a game is on several, the first of them counts."""
        rows = pl.concat([each.rows for each in tapes]).unique(["game", "side"], keep="first").sort("game", "side")
        return replace(tapes[0], rows=rows)

    @property
    def held(self) -> Ranges:
        games = self.rows["game"].unique().sort().to_numpy()
        runs = np.split(games, np.flatnonzero(np.diff(games) > 1) + 1)
        return [(int(run[0]), int(run[-1]) + 1) for run in runs if len(run)]

    def between(self, first: int, stop: int) -> "Tape":
        start, end = self.rows["game"].search_sorted(pl.Series([first, stop]), side="left")
        return replace(self, rows=self.rows[start:end])

    def blocks(self, series: int) -> dict[int, "Tape"]:
        """No series is split between two blocks, so that each is stored whole or not at all."""
        block = (pl.col("game") - pl.col("game") % series) // BLOCK_GAMES
        return {number: replace(self, rows=rows) for (number,), rows in self.rows.group_by(block.alias("block"))}

    def encode(self) -> bytes:
        buffer, heading = io.BytesIO(), json.dumps([self.code, self.decisions])
        self.rows.write_parquet(buffer, metadata={_HEADING: heading, _SEAL: _seal(heading, self.rows)})
        return buffer.getvalue()

    @classmethod
    def decode(cls, data: bytes) -> "Tape | None":
        """Returns None unless the file is whole."""
        try:
            metadata, rows = pl.read_parquet_metadata(io.BytesIO(data)), pl.read_parquet(io.BytesIO(data))
            code, decisions = json.loads(metadata[_HEADING])
            return cls(code, tuple(decisions), rows) if metadata[_SEAL] == _seal(metadata[_HEADING], rows) else None
        except (Exception, pl.exceptions.PanicException):  # Damage can take any form.
            return None


def _seal(heading: str, rows: pl.DataFrame) -> str:
    checksum = zlib.crc32(heading.encode())
    for column in rows:
        content = "\0".join(column).encode() if column.dtype == pl.String else column.to_numpy().tobytes()
        checksum = zlib.crc32(content, checksum)
    return f"{checksum:08x}"
