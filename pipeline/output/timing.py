"""Each strategy's time for a move, as the workers measured it. It varies from run to run, so it is no result."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from pipeline.cells import Part, Timing, show
from pipeline.output.report import Report, Section
from pipeline.store.ledger import GamesUsed

TABLE = "timing"
_MOST_SAID = 6
_METHOD = (
    "One worker's time for a move, with the referee's answer, over all of these cells' stored games that were timed. "
    "It leaves out loading and compiling, and depends on the machines that played."
)


def microseconds(timing: Timing) -> float:
    return float(f"{timing.seconds / timing.moves * 1e6:.3g}")


def with_timing(report: Report) -> Report:
    if not (timings := _by_strategy(report.used)):
        return report
    rows = [(name, microseconds(timing), timing.moves) for name, timing in timings.items()]
    table = pl.DataFrame(rows, ["strategy", "microseconds_per_move", "moves"], orient="row")
    section = Section("Time for a move", [_METHOD, table])
    return replace(report, tables={**report.tables, TABLE: table}, sections=[*report.sections, section])


def in_words(report: Report) -> list[str]:
    """A line, unless there is nothing or too much to say."""
    if TABLE not in report.tables or report.tables[TABLE].height > _MOST_SAID:
        return []
    times = (f"{name} {_readable(time)}" for name, time, _ in report.tables[TABLE].iter_rows())
    return [f"Time for a move: {'; '.join(times)}"]


def _readable(microseconds: float) -> str:
    """
    >>> [_readable(each) for each in (0.0342, 41.0, 1500.0, 2e6)]
    ['34.2 ns', '41 µs', '1.5 ms', '2 s']
    """
    scale, unit = next((each for each in ((1e6, "s"), (1e3, "ms"), (1, "µs")) if microseconds >= each[0]), (1e-3, "ns"))
    return f"{microseconds / scale:.3g} {unit}"


def _by_strategy(used: Sequence[GamesUsed]) -> dict[str, Timing]:
    """Each is named with the settings and the rules that tell it from its namesakes."""
    timed = [(side, timing) for each in used for side, timing in zip(each.job.sides, each.timings, strict=False)]
    totals: dict[tuple[Part, tuple[tuple[str, object], ...]], Timing] = defaultdict(Timing)
    values: dict[tuple[str, str], set[object]] = defaultdict(set)
    for side, timing in timed:
        rules = {f"rules.{key}": value for key, value in side.rules.identity.items()}
        keys = tuple((side.strategy.options | rules | {"code": side.strategy.played_by}).items())
        totals[side.strategy, keys] = totals[side.strategy, keys].plus(timing)
    for part, keys in totals:
        for key, value in keys:
            values[part.name, key].add(value)

    def label(part: Part, keys: tuple[tuple[str, object], ...]) -> str:
        details = " ".join(f"{key}={show(value)}" for key, value in keys if len(values[part.name, key]) > 1)
        return f"{part.name} ({details})" if details else part.name

    return {label(*strategy): timing for strategy, timing in totals.items()}
