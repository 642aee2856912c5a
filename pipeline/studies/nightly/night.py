"""One night's run, and the making of a baseline."""

import time
from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import cast

import polars as pl

from analysis import figures
from analysis.histogram import Histogram
from analysis.nightly import Drift, judge
from analysis.proportion import Z_95
from pipeline.cells import Cell, Job
from pipeline.config.grid import MAIN_KEYS, Grid
from pipeline.config.request import Request
from pipeline.errors import BadInput
from pipeline.output.preflight import check_folder
from pipeline.output.publish import publish
from pipeline.output.report import Opening, Picture, Report, Section, Table, TrackedRun
from pipeline.output.results import Results
from pipeline.output.tables import frame, histogram_table, key_values, statistics
from pipeline.output.wording import left_out
from pipeline.run.fingerprint import fingerprint
from pipeline.run.session import Session
from pipeline.store.migrations import earlier_form
from pipeline.studies.nightly import baseline as baselines
from pipeline.studies.nightly.baseline import Baseline, Entry
from pipeline.studies.nightly.speed import relative_speed
from pipeline.studies.sweep import names
from pipeline.studies.sweep.family import grouped
from pipeline.support.activity import busy, counting
from pipeline.support.messages import counted, warn
from pipeline.support.spelling import show
from sim.compiling.jit import processor

SLOWEST_ALLOWED = 0.5
_MOST_DRAWN = 12
_ABOUT = "This checks that the code still plays Battleship as it did, by testing fresh games against stored ones."


def _telling_keys(grid: Grid[Cell], cell: Job) -> list[str]:
    """Leaves out what is as in the first cell, such as the seed, so they stay the same from night to night."""
    usual = grid.jobs[0].keys
    telling = (key for key in grid.columns if key in MAIN_KEYS or cell.keys.get(key) != usual.get(key))
    return [key for key in telling if cell.keys.get(key) is not None]


def cell_label(grid: Grid[Cell], cell: Job) -> str:
    return grid.label(cell, _telling_keys(grid, cell))


def _shift_metric(grid: Grid[Cell], cell: Cell) -> str:
    """MLflow refuses `=` in a name."""
    return "shift." + " ".join(f"{key}-{show(cell.keys[key])}" for key in _telling_keys(grid, cell))


def labelled(grid: Grid[Cell]) -> dict[str, Cell]:
    return {cell_label(grid, cell): cell for cell in grid.jobs}


def _speeds(cells: Mapping[str, Cell]) -> dict[str, float]:
    """One figure for each strategy's code, from its first cell."""
    firsts = [group[0] for group in grouped(cells.values(), lambda cell: cell.strategy.module)]
    return {cell.strategy.name: relative_speed(cell) for cell in counting(firsts, "Timing the strategies")}


def update(request: Request, grid: Grid[Cell], path: Path) -> None:
    check_folder(path.parent, "regress.baseline")
    cells, wanted = labelled(grid), grid.games(request.settings.games)
    with Session(request.settings) as session:
        session.fill(wanted, grid.label)
    histograms = session.histograms(wanted)
    entries = {
        label: Entry(
            histograms[cell], session.code(cell), session.decisions(cell)[0] if cell.placement.units.are_games else {}
        )
        for label, cell in counting(cells.items(), "Gathering the baseline's cells")
    }
    baselines.write(path, Baseline(entries, _speeds(cells), processor(), grid.jobs[0].seed))
    print(f"Wrote a baseline of {counted(len(entries), 'cell')} and {counted(sum(wanted.values()), 'game')} to {path}.")


def night(request: Request, grid: Grid[Cell], path: Path) -> Results:
    settings, cells, baseline = request.settings, labelled(grid), baselines.read(path)
    baseline.require(list(cells), path)
    if (seed := grid.jobs[0].seed) == baseline.seed:
        raise BadInput(f"seed={seed} is the baseline's own, so its games would not be fresh. Leave the seed out.")
    pinned = {label: _held_to(cell, baseline.cells[label].study) for label, cell in cells.items()}
    shares = grid.games(settings.games)
    games = {pinned[label]: shares[cell] for label, cell in cells.items()}
    with Session(settings) as session:
        session.fill(games, grid.label)
    by_cell = session.histograms(games)
    fresh = {label: by_cell[cell] for label, cell in pinned.items()}
    old = {label: baseline.cells[label].histogram for label in cells}
    with busy("Testing the cells against the baseline"):
        drifts = judge(fresh, old, false_alarm_rate=settings.regress.false_alarm_rate)
    labels = counting(cells, "Checking fingerprints")
    changed = {label for label in labels if fingerprint(cells[label]) != baseline.cells[label].fingerprint}
    report = _report(grid, cells, fresh, drifts, changed, _speeds(cells), baseline, session)
    return publish(request, report)


def _held_to(cell: Cell, decision: Mapping[str, str]) -> Cell:
    """Where the baseline rests on one decision, a new one would move the mean by several standard errors."""
    if not decision:
        return cell
    single = cell if cell.placement.units.are_games else cast(Cell, earlier_form(cell) or cell)
    return replace(single, placement=single.placement.with_options(decision))


def _fault(drift: Drift, changed: bool) -> str:
    mean = f"mean {drift.shift:+.3f} shots (standard error {drift.se:.3f})"
    movement = f"{mean}, sd {drift.sd_ratio - 1:+.1%}, KS D {drift.ks_d:.4f}"
    fingerprint = "its fixed games play differently"
    return (
        f"{drift.cell} moved: {movement}{f'; {fingerprint}' if changed else ''}."
        if drift.moved
        else f"{drift.cell}: {fingerprint}; {movement}."
    )


def _speed_faults(speeds: Mapping[str, float], baseline: Baseline) -> list[str]:
    ratios = {name: speed / baseline.speeds[name] for name, speed in speeds.items() if name in baseline.speeds}
    slow = [
        f"{name} runs at {ratio:.0%} of the baseline's speed."
        for name, ratio in ratios.items()
        if ratio < SLOWEST_ALLOWED
    ]
    if processor() == baseline.processor:
        return slow
    for line in slow:
        warn(f"{line} That is no failure, since the baseline was made on another kind of processor.")
    return []


@busy("Making the tables and the findings")
def _report(
    grid: Grid[Cell],
    cells: Mapping[str, Cell],
    fresh: Mapping[str, Histogram],
    drifts: list[Drift],
    changed: set[str],
    speeds: Mapping[str, float],
    baseline: Baseline,
    session: Session,
) -> Report:
    seed, total = grid.jobs[0].seed, sum(histogram.games for histogram in fresh.values())
    moved = sorted(
        (drift for drift in drifts if drift.moved or drift.cell in changed), key=lambda drift: not drift.moved
    )
    faults = [_fault(drift, drift.cell in changed) for drift in moved] + _speed_faults(speeds, baseline)
    all_is_well = "No regression was found: every cell agrees with the baseline, and every fingerprint matches."
    size = f"This rests on {counted(total, 'fresh game')} in {counted(len(cells), 'cell')}, with seed={seed}."
    opening = Opening(
        _ABOUT, [f"Found {counted(len(faults), 'regression')}." if faults else all_is_well], [size], faults
    )
    rows = [asdict(drift) | {"fingerprint_changed": drift.cell in changed} for drift in drifts]
    speed_rows = [
        {"strategy": name, "speed": speed, "baseline": baseline.speeds.get(name)} for name, speed in speeds.items()
    ]
    tables = {
        "regress": frame(rows),
        "speed": frame(speed_rows),
        "summary": frame(
            [
                {"cell": label, **key_values(cell, grid.columns), **statistics(fresh[label])}
                for label, cell in cells.items()
            ]
        ),
        "histograms": histogram_table(fresh),
    }
    largest = sorted(drifts, key=lambda drift: -abs(drift.shift) / (drift.se or 1))
    called = {label: names.with_keys(cell, _telling_keys(grid, cell)) for label, cell in cells.items()}
    bars = [
        figures.Bar(called[each.cell], each.shift, each.shift - Z_95 * each.se, each.shift + Z_95 * each.se)
        for each in largest[:_MOST_DRAWN]
    ]
    figure = partial(figures.interval_figure, {"": bars}, "Change in mean shots since the baseline", level=0)
    caption = (
        "How far each mean has moved, with its 95% interval. The clearest moves come first. By luck alone, one line "
        "in 20 misses 0, so a mean must move well beyond that to count as a regression."
    ) + left_out(len(bars), len(drifts), "cell", "the table")
    lead = ["moved", "fingerprint_changed", "shift", "se"]
    shown = tables["regress"].select(pl.col("cell").replace_strict(called), *lead, pl.exclude("cell", *lead))
    table = Table("regress", shown.sort("moved", "fingerprint_changed", descending=True, maintain_order=True), lead=5)
    speed = Table("speed", tables["speed"])
    sections = [
        Section(
            "Against the baseline",
            [Picture("shifts", figure, caption), "The p-values make no allowance for the number of cells.", table],
        ),
        Section(
            "Speed",
            [
                "A speed is the number of games that are played in the time that a fixed piece of "
                "reference work takes.",
                speed,
            ],
        ),
    ]
    metrics = {"regressions": len(faults), "largest_shift": max(abs(drift.shift) for drift in drifts)}
    metrics |= {f"speed.{name}": speed for name, speed in speeds.items()}
    metrics |= {_shift_metric(grid, cells[drift.cell]): drift.shift for drift in drifts}
    children = [
        TrackedRun(
            label, cells[label].keys, statistics(fresh[label]) | {key: float(row[key]) for key in row if key != "cell"}
        )
        for label, row in zip(cells, rows, strict=True)
    ]
    title = f"Nightly regression, {time.strftime('%Y-%m-%d', time.gmtime())}"
    failure = "\n".join([f"Found {counted(len(faults), 'regression')}:", *faults]) if faults else None
    run = TrackedRun(title, {"seed": seed, "cells": len(cells), "processor": processor()}, metrics)
    return Report(
        title,
        opening,
        tables,
        sections,
        run,
        session.used,
        children,
        failure,
        [f"the stored games of seed {baseline.seed}"],
    )
