"""Turns games into rows of a tape, and back. For a recorded job, `play_games` reads the tape and calls nobody."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import polars as pl

from pipeline.cells import Job, recorded_parts, tape_name, tape_of
from pipeline.errors import RunFailed
from pipeline.store.tape import Tape
from pipeline.support.data_files import DataFile
from sim.engine.games import Games
from sim.engine.series import Side


def as_rows(sides: Sequence[Side]) -> pl.DataFrame:
    """The games must have their calls and their sinkings. Their time is shared among them by their lengths."""

    def of_side(side: int, layouts: np.ndarray, games: Games) -> pl.DataFrame:
        seconds = games.seconds / max(int(games.shots.sum()), 1) * games.shots
        columns = {"game": games.numbers, "side": np.full(len(layouts), side), "layout": layouts.astype(np.int16)}
        return pl.DataFrame(columns | games.arrays | {"seconds": seconds})

    return pl.concat([of_side(side, *each) for side, each in enumerate(sides)]).sort("game", "side")


def as_sides(tape: Tape) -> list[Side]:
    """The tape must have no holes."""

    def side(rows: pl.DataFrame) -> Side:
        arrays = {column.name: column.to_numpy(writable=True) for column in rows.drop("game", "side", "seconds")}
        layouts = arrays.pop("layout")
        return layouts, Games(**arrays, first=rows["game"][0], seconds=float(rows["seconds"].sum()))

    return list(map(side, tape.rows.partition_by("side")))


def attach(job: Job, content: bytes) -> None:
    """The encoded tape then travels with the job, as its data files do."""
    recorded_parts(job)[0].tapes[tape_name(job)] = DataFile.kept("tape.parq", content)


def read(job: Job, first: int, count: int) -> list[Side]:
    file = tape_of(job)
    tape = file and _opened(file).between(first, first + count)
    if not tape or tape.rows.height < count * len(job.sides):
        raise RunFailed(
            f"{recorded_parts(job)[0].name} is recorded, and the tape of the cell c{job.id} lacks some of its games. "
            "Put back its files, whose names begin with `tape`, or delete the cell with `store` and play it anew."
        )
    return as_sides(tape)


@lru_cache(maxsize=2)
def _opened(file: DataFile) -> Tape:
    tape = Tape.decode(file.path.read_bytes())
    assert tape
    return tape
