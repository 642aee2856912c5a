"""The report on cells in which some games ended with ships afloat. It speaks of ships sunk and of games finished.

A mean number of shots would count each of those games as if it had been won at the limit, so none is given.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import polars as pl

from analysis import figures
from analysis.estimates import Mean
from analysis.proportion import share_interval
from analysis.ranking import holm_multipliers, ties
from analysis.rounding import rounded, rounded_mean
from analysis.verdicts import judge
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.output.report import Method, Opening, Picture, Report, Section, Table, TrackedRun
from pipeline.output.tables import frame, key_values
from pipeline.output.wording import TOO_CLOSE, left_out, place_label
from pipeline.run.session import Session
from pipeline.studies.sweep import names, runs, scope
from pipeline.studies.sweep.family import Pair
from pipeline.support.messages import counted, listed
from sim.engine.account import FINISHING_MISSES, HUNTING_MISSES, Account

_ABOUT = "A strategy has a limited number of shots at a hidden Battleship fleet. The more ships it sinks, the better."
_CAUTION = "Some games ran out of shots, so there is no mean number of shots to sink the fleet."
_METHOD = (
    "Against each opponent, the strategies are ranked by the ships that they sank in a game. A place is one "
    "more than the "
    "number that surely sank more, with Holm's correction for every pair."
)
_MOST_DRAWN, _MOST_PANELS, _MOST_SAID = 20, 6, 3


@dataclass(frozen=True)
class Yield:
    """What a cell's shots achieved, on average."""

    games: int
    sunk: Mean
    finished: Mean
    hits: float
    wasted: float
    shots: Mean

    @classmethod
    def of(cls, session: Session, cell: Cell, games: int) -> "Yield":
        mean = partial(session.mean_of, cell, games)
        if not cell.rules.may_stop_short:
            fleet, exactly = cell.rules.fleet, partial(Mean, se=0.0, degrees_of_freedom=games)
            return cls(games, exactly(len(fleet)), exactly(1), sum(fleet), 0, mean("shots"))
        return cls(games, mean("sunk"), mean("finished"), mean("hits").mean, mean("wasted").mean, mean("shots"))

    @property
    def columns(self) -> dict[str, float]:
        return {"finished": self.finished.mean, "hits": self.hits, "ships_sunk": self.sunk.mean, "wasted": self.wasted}


def yields(session: Session, games: Mapping[Cell, int]) -> dict[Cell, Yield]:
    """There are none unless some cell's games could have ended with ships afloat."""
    if not any(cell.rules.may_stop_short for cell in games):
        return {}
    return {cell: Yield.of(session, cell, count) for cell, count in games.items()}


def has_unfinished(found: Mapping[Cell, Yield]) -> bool:
    return any(each.finished.mean < 1 for each in found.values())


def with_yields(report: Report, grid: Grid[Cell], found: Mapping[Cell, Yield]) -> Report:
    """Adds to the usual report, of cells whose games were all finished."""
    if not found:
        return report
    summary = report.tables["summary"].hstack(frame([found[cell].columns for cell in grid.jobs]))
    reasons = ["Every game was finished within its limit on shots.", *_on_waste(grid, found)]
    return replace(report.with_findings(reasons=reasons), tables={**report.tables, "summary": summary})


def report(
    session: Session,
    grid: Grid[Cell],
    found: Mapping[Cell, Yield],
    pairs: Sequence[Pair],
    accounts: Mapping[Cell, Account],
) -> Report:
    """With `accounts`, it also splits the misses, as `explain` does."""
    groups: dict[str, list[Cell]] = {}
    for cell in sorted(grid.jobs, key=lambda cell: -found[cell].sunk.mean):
        groups.setdefault(names.opponent(grid, cell), []).append(cell)
    tied = {cell: own for cells in groups.values() for cell, own in _ties(cells, found).items()}
    shown = frame([_shown(grid, cells, cell, found[cell], tied[cell]) for cells in groups.values() for cell in cells])
    sections = [Section("Ships sunk", [*_pictures(grid, groups, found), Table("limited", shown), Method(_METHOD)])]
    tables = {"summary": frame([_row(session, grid, cell, found[cell]) for cell in grid.jobs])}
    tables["comparisons"] = _comparisons(grid, found, pairs)
    if accounts:
        tables["explain"] = frame(
            [{"cell": grid.label(cell)} | _split(found[cell], accounts[cell]) for cell in grid.jobs]
        )
        rows = [{"strategy": names.full(grid, cell)} | _split(found[cell], accounts[cell]) for cell in grid.jobs]
        sections.append(Section("Where the shots of a game go", [Table("explain", frame(rows))]))
    answer = [_best(grid, cells, found, tied) for cells in list(groups.values())[:_MOST_SAID]]
    reasons = [*_on_waste(grid, found), scope.size({cell: each.games for cell, each in found.items()})]
    opening = Opening(
        _ABOUT,
        answer,
        reasons,
        [_CAUTION] * has_unfinished(found) + [*scope.single_studies(grid.jobs)],
        shown if len(found) > 1 else None,
    )
    children = [
        TrackedRun(grid.short_label(cell), {"cell": grid.label(cell), **cell.keys}, found[cell].columns)
        for cell in found
    ]
    title = f"Within a limit on shots: {names.title(grid)}"
    run = TrackedRun(
        title,
        runs.shared_params(grid, session.settings),
        {"most_ships_sunk": max(each.sunk.mean for each in found.values())},
    )
    return Report(title, opening, tables, sections, run, session.used, children)


def _to_judge(cell: Cell, found: Mapping[Cell, Yield]) -> Mean:
    return found[cell].sunk.resting_on(cell.units.count(found[cell].games))


def _ties(cells: Sequence[Cell], found: Mapping[Cell, Yield]) -> dict[Cell, list[Cell]]:
    means = [_to_judge(cell, found) for cell in cells]
    rivals = ties(means, holm_multipliers(means), {})
    return {cell: [cells[other] for other in own] for cell, own in zip(cells, rivals, strict=True)}


def _finished(own: Yield) -> tuple[float, float, float]:
    return own.finished.mean, *share_interval(own.finished, own.games)


def _best(grid: Grid[Cell], cells: Sequence[Cell], found: Mapping[Cell, Yield], tied: Mapping[Cell, list[Cell]]) -> str:
    best = cells[0]
    name, sunk, finished = (
        names.shooter(grid, best),
        rounded_mean(found[best].sunk),
        rounded(*_finished(found[best]), is_share=True),
    )
    result = (
        f"sinks {sunk.value} of the {counted(len(best.rules.fleet), 'ship')} on average{sunk.in_brackets}, "
        "and finishes "
        f"{finished.value} of its games"
    )
    where = f"With {counted(best.rules.most_shots, 'shot')} against {scope.against(grid, best, ['rules.shot_limit'])}"
    if len(cells) == 1:
        return f"{where}, {name} {result}."
    if rivals := [names.shooter(grid, cell) for cell in tied[best]]:
        return f"{where}, {name} is {TOO_CLOSE} with {listed(rivals, most=3)}. It {result}."
    return f"{where}, {name} is best. It {result}."


def _on_waste(grid: Grid[Cell], found: Mapping[Cell, Yield]) -> list[str]:
    wasteful = sorted((cell for cell in found if found[cell].wasted), key=lambda cell: -found[cell].wasted)
    return [f"{names.full(grid, cell)} wastes {found[cell].wasted:.3g} shots a game." for cell in wasteful[:_MOST_SAID]]


def _shown(grid: Grid[Cell], cells: Sequence[Cell], cell: Cell, own: Yield, tied: Sequence[Cell]) -> dict[str, Any]:
    sunk, ahead = rounded_mean(own.sunk), [other for other in cells[: cells.index(cell)] if other not in tied]
    return (
        {"strategy": names.full(grid, cell), "place": place_label(len(ahead) + 1, bool(tied))}
        | {"ships sunk": sunk.value, "95% interval": sunk.interval}
        | {"games finished": rounded(*_finished(own), is_share=True).value, "hits": f"{own.hits:.1f}"}
        | {"wasted shots": f"{own.wasted:.1f}" if cell.rules.wastes else None}
    )


def _pictures(grid: Grid[Cell], groups: Mapping[str, Sequence[Cell]], found: Mapping[Cell, Yield]) -> list[Picture]:
    drawn = {f"against {name}": cells[:_MOST_DRAWN] for name, cells in list(groups.items())[:_MOST_PANELS]}
    missing = left_out(sum(map(len, drawn.values())), len(found), "cell", "the table")
    pictures = []
    for name, what, values in (
        ("ships-sunk", "Ships sunk in a game", lambda own: (own.sunk.mean, *own.sunk.interval)),
        ("finished", "Share of games finished", _finished),
    ):
        panels = {
            title: [figures.Bar(names.shooter(grid, cell), *values(found[cell])) for cell in cells]
            for title, cells in drawn.items()
        }
        figure = partial(figures.interval_figure, panels, what, are_shares=values is _finished)
        pictures.append(Picture(name, figure, f"{what}, with its 95% interval. More is better.{missing}"))
    return pictures


def _row(session: Session, grid: Grid[Cell], cell: Cell, own: Yield) -> dict[str, Any]:
    mean, se = own.shots[:2] if own.finished.mean == 1 else (float("nan"),) * 2
    _, low, high = _finished(own)
    return (
        {"cell": grid.label(cell), **key_values(cell, grid.columns), "games": own.games, "mean": mean, "se": se}
        | own.columns
        | {"ships_sunk_se": own.sunk.se, "finished_low": low, "finished_high": high, "shots_fired": own.shots.mean}
        | {
            "id": f"c{cell.id}",
            "code": session.code(cell),
            "unit": cell.units.name,
            "units": cell.units.count(own.games),
        }
        | {"adjusted_mean": float("nan"), "adjusted_se": float("nan")}
    )


def _comparisons(grid: Grid[Cell], found: Mapping[Cell, Yield], pairs: Sequence[Pair]) -> pl.DataFrame:
    differences = [Mean.difference(found[pair.a].sunk, found[pair.b].sunk) for pair in pairs]
    verdicts = judge([Mean.difference(_to_judge(pair.a, found), _to_judge(pair.b, found)) for pair in pairs])
    rows = [
        (grid.label(pair.a), grid.label(pair.b), each.mean, *each.interval, verdict.low, verdict.high)
        for pair, each, verdict in zip(pairs, differences, verdicts, strict=True)
    ]
    numbers = ("ships_sunk_difference", "low", "high", "holm_low", "holm_high")
    return pl.DataFrame(
        rows, {"a": pl.String, "b": pl.String} | dict.fromkeys(numbers, pl.Float64), orient="row"
    ).fill_nan(None)


def _split(own: Yield, account: Account) -> dict[str, float]:
    hunting, finishing = (float(account.sums[:, each].sum()) / own.games for each in (HUNTING_MISSES, FINISHING_MISSES))
    return {
        "shots_fired": own.shots.mean,
        "hits": own.hits,
        "hunting_misses": hunting,
        "finishing_misses": finishing,
    } | {"wasted": own.wasted}
