"""Each strategy's time for a move, as the workers measured it. It varies from run to run, so it is in no CSV file."""

from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from pipeline.cells import Cell
from pipeline.output.report import Method, Section, Table
from pipeline.store.ledger import GamesUsed
from pipeline.store.timings import Timing
from pipeline.support.spelling import briefly, show

FILE = "timing.json"
_COLUMNS = {"strategy": pl.String, "microseconds_per_move": pl.Float64, "moves": pl.Int64}
_MOST_SAID = 8
_METHOD = (
    "This is the time that one worker took to choose a shot and hear the answer, averaged over all the stored games "
    "that were timed. It leaves out loading and compiling, and depends on the machines that played."
)

_Shooter = tuple[str, tuple[tuple[str, object], ...]]
"""A strategy's name, and its settings and rules."""


def microseconds(timing: Timing) -> float:
    return float(f"{timing.seconds / timing.moves * 1e6:.3g}")


def timing_table(used: Sequence[GamesUsed]) -> pl.DataFrame:
    """Each strategy is named with the settings and the rules that tell it from its namesakes."""
    totals: dict[_Shooter, Timing] = defaultdict(Timing)
    for each in used:
        for side, timing in zip(each.job.sides, each.timings, strict=False):
            totals[_shooter(side)] = totals[_shooter(side)].plus(timing)
    values: dict[tuple[str, str], set[object]] = defaultdict(set)
    for name, key, value in ((name, *item) for name, keys in totals for item in keys):
        values[name, key].add(value)

    def label(name: str, keys: tuple[tuple[str, object], ...]) -> str:
        details = " ".join(
            f"{key}={briefly(value)}" for key, value in keys if len(values[name, key]) > 1 and value is not None
        )
        return f"{name} ({details})" if details else name

    rows = [(label(*shooter), microseconds(timing), timing.moves) for shooter, timing in totals.items()]
    return pl.DataFrame(rows, _COLUMNS, orient="row")


def _shooter(cell: Cell) -> _Shooter:
    rules = {f"rules.{key}": value for key, value in cell.rules.identity.items()}
    return cell.strategy.name, tuple((cell.strategy.options | rules | {"code": cell.strategy.played_by}).items())


def sections(table: pl.DataFrame) -> list[Section]:
    times = pl.Series("microseconds for a move", map(show, table["microseconds_per_move"]), pl.String)
    shown = table.select("strategy", times, pl.col("moves").alias("moves timed"))
    return [Section("Time for a move", [Table("timing", shown), Method(_METHOD)])] if table.height else []


def in_words(table: pl.DataFrame, used: Sequence[GamesUsed]) -> tuple[str, ...]:
    """A line for somebody who is working on a strategy, unless there is too much to say."""
    if not 0 < table.height <= _MOST_SAID or not any(
        side.strategy.own_codes for each in used for side in each.job.sides
    ):
        return ()
    return (f"Time for a move: {'; '.join(f'{name} {_readable(time)}' for name, time, _ in table.iter_rows())}",)


def _readable(microseconds: float) -> str:
    """
    >>> [_readable(each) for each in (0.0342, 41.0, 1500.0, 2e6)]
    ['34.2 ns', '41 µs', '1.5 ms', '2 s']
    """
    scale, unit = next((each for each in ((1e6, "s"), (1e3, "ms"), (1, "µs")) if microseconds >= each[0]), (1e-3, "ns"))
    return f"{microseconds / scale:.3g} {unit}"
