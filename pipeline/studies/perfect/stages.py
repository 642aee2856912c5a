"""Solves each rule set, plays any named strategies, and reports on both."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import polars as pl

from analysis import figures
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.config.request import Request
from pipeline.output.publish import publish
from pipeline.output.report import Picture, Report, Section, Table, TrackedRun
from pipeline.output.results import Results
from pipeline.output.tables import frame
from pipeline.run.session import Session
from pipeline.store.paths import rules_name
from pipeline.studies.perfect import hiding, naming
from pipeline.studies.perfect.gaps import MOST_DRAWN, Gaps
from pipeline.studies.sweep.playing import play
from pipeline.support.activity import busy
from pipeline.support.messages import counted, note
from sim.rules import Rules
from sim.search.perfect import Solution, solve


def perfect_play(request: Request, all_rules: Sequence[Rules], grid: Grid[Cell] | None) -> Results:
    settings = request.settings
    note(f"Solving {counted(len(all_rules), 'rule set')}.")
    with Session(settings, adjusts=settings.adjust) as session:
        arguments = [(rules, settings.effort, settings.minimax) for rules in all_rules]
        # One rule set is one task, and not worth starting Ray for.
        with busy("Still solving"):
            solved = session.run(solve, arguments) if len(arguments) > 1 else [solve(*arguments[0])]
        solutions = dict(zip(all_rules, solved, strict=True))
        played = play(request, session, grid) if grid else None
        layouts = {
            cell: session.decisions(cell)[0]["layout"]
            for cell in (grid.jobs if grid else ())
            if cell.placement.traits.is_worst_case
        }
    tables = {"solve": frame([naming.as_keys(rules) | _columns(found) for rules, found in solutions.items()])}
    findings = [line for rules, found in solutions.items() for line in _findings(rules, found)]
    sections = [_section(solutions, tables["solve"])]
    metrics = {f"least_mean.{rules_name(rules)}": float(found.mean) for rules, found in solutions.items()}
    if settings.minimax:
        tables["hider"] = hiding.table(solutions)
        sections.append(hiding.section(solutions))
        metrics |= {f"value.{rules_name(rules)}": _columns(found)["value"] for rules, found in solutions.items()}
    if grid and played:
        gaps = Gaps(grid, solutions, played, layouts)
        tables["gaps"], findings, metrics = gaps.table, findings + gaps.findings(), metrics | gaps.metrics()
        sections.insert(0, gaps.section())
    children = [
        TrackedRun(
            naming.in_words(rules),
            naming.as_keys(rules),
            {name: value for name, value in _columns(found).items() if "exact" not in name},
        )
        for rules, found in solutions.items()
    ]
    run = TrackedRun("Perfect play", metrics=metrics)
    return publish(request, Report(run.name, findings, tables, sections, run, session.used, children, rules=all_rules))


def _columns(found: Solution) -> dict[str, Any]:
    value = {"value": float(found.value), "value_exact": str(found.value)} if found.value else {}
    return {"layouts": found.layouts, "mean": float(found.mean), "exact": str(found.mean)} | value


def _findings(rules: Rules, found: Solution) -> list[str]:
    layouts = counted(found.layouts, "layout")
    lines = [f"the least possible mean is {found.mean} = {float(found.mean):.4f} shots, over {layouts}."]
    if found.value:
        lines.append(
            f"the value of the game is {found.value} = {float(found.value):.4f} shots. The best shooter can "
            f"guarantee that mean against every layout, and none can beat it against the mix in hider.csv."
        )
    return [f"{naming.in_words(rules)}: {line}" for line in lines]


def _section(solutions: Mapping[Rules, Solution], table: pl.DataFrame) -> Section:
    labels = [naming.in_words(rules) for rules in solutions]
    least = [figures.Bar(label, mean) for label, mean in zip(labels[:MOST_DRAWN], table["mean"], strict=False)]
    figure = partial(figures.interval_figure, {"": least}, "Least possible mean, in shots")
    picture = Picture("least-means", figure, "Perfect play, when every legal layout is equally likely.")
    columns = [name for name in ("mean", "exact", "value", "value_exact", "layouts") if name in table.columns]
    return Section("Perfect play", [picture, Table("solve", table.select(pl.Series("rules", labels), *columns))])
