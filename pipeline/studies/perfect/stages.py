"""Solves each rule set, plays any named strategies, and reports on both."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

import polars as pl

from analysis import figures
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.config.request import Request
from pipeline.output.publish import publish
from pipeline.output.report import Opening, Picture, Report, Section, Table, TrackedRun
from pipeline.output.results import Results
from pipeline.output.tables import frame
from pipeline.output.wording import left_out
from pipeline.run.session import Session
from pipeline.store.paths import rules_name
from pipeline.studies.perfect import hiding, naming
from pipeline.studies.perfect.gaps import MOST_DRAWN, Gaps
from pipeline.studies.perfect.solving import solve_each
from pipeline.studies.sweep.playing import play
from pipeline.support.messages import counted, listed
from sim.rules import Rules
from sim.search.perfect import Solution, solve

_ABOUT = (
    "On a board this small, the best possible way to sink a Battleship fleet can be worked out exactly. Fewer shots "
    "are better."
)
_MOST_SAID = 2


def perfect_play(request: Request, all_rules: Sequence[Rules], grid: Grid[Cell] | None) -> Results:
    settings = request.settings
    with Session(settings, adjusts=settings.adjust) as session:
        solutions = solve_each(session, solve, all_rules, settings.effort, settings.minimax)
        played = play(request, session, grid) if grid else None
        layouts = {
            cell: session.decisions(cell)[0]["layout"]
            for cell in (grid.jobs if grid else ())
            if cell.placement.traits.is_worst_case
        }
    tables = {"solve": frame([naming.as_keys(rules) | _columns(found) for rules, found in solutions.items()])}
    opening = _opening(solutions, tables["solve"])
    sections = [_section(solutions, tables["solve"])]
    metrics = {f"least_mean.{rules_name(rules)}": float(found.mean) for rules, found in solutions.items()}
    if settings.minimax:
        tables["hider"] = hiding.table(solutions)
        sections.append(hiding.section(solutions))
        metrics |= {f"value.{rules_name(rules)}": _columns(found)["value"] for rules, found in solutions.items()}
    if grid and played:
        gaps = Gaps(grid, solutions, played, layouts)
        tables["gaps"], opening, metrics = gaps.table, gaps.added_to(opening), metrics | gaps.metrics()
        sections.insert(0, gaps.section())
    children = [
        TrackedRun(
            naming.in_words(rules),
            naming.as_keys(rules),
            {name: value for name, value in _columns(found).items() if "exact" not in name},
        )
        for rules, found in solutions.items()
    ]
    run = TrackedRun(f"Perfect play on {listed(map(naming.in_words, all_rules), most=2)}", metrics=metrics)
    return publish(request, Report(run.name, opening, tables, sections, run, session.used, children, rules=all_rules))


def _columns(found: Solution) -> dict[str, Any]:
    value = {"value": float(found.value), "value_exact": str(found.value)} if found.value else {}
    return {"layouts": found.layouts, "mean": float(found.mean), "exact": str(found.mean)} | value


def _opening(solutions: Mapping[Rules, Solution], table: pl.DataFrame) -> Opening:
    answer, reasons = [], []
    for rules, found in islice(solutions.items(), _MOST_SAID):
        answer.append(
            f"On {naming.in_words(rules)}, perfect play takes {float(found.mean):.3f} shots on average (exactly "
            f"{found.mean}), if each of the {counted(found.layouts, 'layout')} is equally likely."
        )
        if found.value:
            reasons.append(
                f"If the hider also plays perfectly on {naming.in_words(rules)}, it takes {float(found.value):.3f} "
                f"shots (exactly {found.value}). That is the value of the game: the shooter can hold every layout to "
                "it, and can do no better against the hider's best mix of layouts."
            )
    if len(solutions) <= _MOST_SAID:
        return Opening(_ABOUT, answer, reasons)
    reasons.append(f"The table has all {len(solutions):,} sets of rules.")
    return Opening(_ABOUT, answer, reasons, table=_shown(solutions, table))


def _shown(solutions: Mapping[Rules, Solution], table: pl.DataFrame) -> pl.DataFrame:
    columns = [name for name in ("mean", "exact", "value", "value_exact", "layouts") if name in table.columns]
    return table.select(pl.Series("rules", list(map(naming.in_words, solutions))), *columns)


def _section(solutions: Mapping[Rules, Solution], table: pl.DataFrame) -> Section:
    least = [
        figures.Bar(naming.in_words(rules), float(found.mean)) for rules, found in islice(solutions.items(), MOST_DRAWN)
    ]
    figure = partial(figures.interval_figure, {"": least}, "Mean shots with perfect play")
    caption = "The fewest shots that any strategy can average, when every layout is equally likely."
    picture = Picture("least-means", figure, caption + left_out(len(least), len(solutions), "board", "the table"))
    return Section("Perfect play", [picture, Table("solve", _shown(solutions, table))])
