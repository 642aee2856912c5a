"""Solves small rule sets, and measures how far strategies fall short of that."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from itertools import islice
from typing import Any

import polars as pl

from analysis import figures
from pipeline.cells import Cell, show
from pipeline.config.grid import Grid
from pipeline.config.request import Request
from pipeline.output.publish import publish
from pipeline.output.report import Picture, Report, Section, Table, TrackedRun
from pipeline.output.results import Results
from pipeline.output.tables import frame, key_values
from pipeline.run.session import Session
from pipeline.studies.sweep import names, runs
from pipeline.studies.sweep.playing import play
from pipeline.support.activity import busy
from pipeline.support.messages import counted, note
from sim.rules import Rules
from sim.search.solver import solve

_MOST_DRAWN, _MOST_PANELS = 20, 4


def _metric_name(rules: Rules) -> str:
    return f"{rules.size}_{'-'.join(map(str, rules.fleet))}_{rules.touching}_{rules.feedback}"


def _name(rules: Rules) -> str:
    return f"{rules.size} {show(rules.fleet)}, touching={rules.touching}, feedback={rules.feedback}"


def _keys(rules: Rules) -> dict[str, Any]:
    return {f"rules.{key}": value for key, value in (asdict(rules) | {"fleet": show(rules.fleet)}).items()}


def perfect_play(request: Request, all_rules: Sequence[Rules], grid: Grid[Cell] | None) -> Results:
    note(f"Solving {counted(len(all_rules), 'rule set')}.")
    with Session(request.settings) as session:
        histograms = play(session, grid) if grid else {}
        arguments = [(rules,) for rules in all_rules]
        # One rule set is one task, and not worth starting Ray for.
        with busy("Still solving"):
            solved = session.run(solve, arguments) if len(arguments) > 1 else [solve(all_rules[0])]
    solutions = dict(zip(all_rules, solved, strict=True))
    rows = [
        _keys(rules) | {"layouts": found.layouts, "mean": float(found.mean), "exact": str(found.mean)}
        for rules, found in solutions.items()
    ]
    findings = [
        f"{_name(rules)}: the least possible mean is {found.mean} = {float(found.mean):.4f} shots, "
        f"over {counted(found.layouts, 'layout')}."
        for rules, found in solutions.items()
    ]
    tables = {"solve": frame(rows)}
    least = [figures.Bar(_name(rules), float(found.mean)) for rules, found in solutions.items()]
    shown = tables["solve"].select(pl.Series("rules", [bar.label for bar in least]), "mean", "exact", "layouts")
    figure = partial(figures.interval_figure, {"": least[:_MOST_DRAWN]}, "Least possible mean, in shots")
    picture = Picture("least-means", figure, "Perfect play, when every legal layout is equally likely.")
    sections = [Section("Perfect play", [picture, Table("solve", shown)])]
    metrics = {f"least_mean.{_metric_name(rules)}": float(found.mean) for rules, found in solutions.items()}
    if grid:
        shooter = [key for key in grid.columns if key.partition(".")[0] in ("strategy", "exponent", "seed")]
        gaps = []
        for cell, histogram in histograms.items():
            gap = histogram.mean - float(solutions[cell.rules].mean)
            gaps.append(
                _keys(cell.rules) | key_values(cell, shooter) | {"mean": histogram.mean, "se": histogram.se, "gap": gap}
            )
            findings.append(
                f"{_name(cell.rules)}: {grid.label(cell, shooter)} takes {gap:+.3f} shots more "
                f"(standard error {histogram.se:.2g})."
            )
        tables["gaps"] = frame(gaps)
        bars = {
            cell: figures.Bar(names.shooter(grid, cell), row["gap"], histograms[cell].margin())
            for cell, row in zip(histograms, gaps, strict=True)
        }
        panels = {
            _name(rules): [bars[cell] for cell in bars if cell.rules == rules][:_MOST_DRAWN]
            for rules in all_rules[:_MOST_PANELS]
        }
        figure = partial(figures.interval_figure, panels, "Shots more than perfect play takes", zero=0)
        shown = tables["gaps"].select(
            pl.Series("strategy", [bar.label for bar in bars.values()]),
            pl.Series("rules", [_name(cell.rules) for cell in bars]),
            "gap",
            "mean",
            "se",
        )
        picture = Picture("gaps", figure, "Each strategy's mean less the least possible, with its 95% interval.")
        sections.insert(0, Section("Strategies", [picture, Table("gaps", shown)]))
        metrics |= {f"gap.{runs.lasting_name(cell, 'strategy')}": bar.value for cell, bar in islice(bars.items(), 200)}
    children = [
        TrackedRun(_name(rules), _keys(rules), {"mean": float(found.mean), "layouts": found.layouts})
        for rules, found in solutions.items()
    ]
    return publish(
        request,
        Report(
            "Perfect play",
            findings,
            tables,
            sections,
            TrackedRun("Perfect play", metrics=metrics),
            session.used,
            children,
            rules=all_rules,
        ),
    )
