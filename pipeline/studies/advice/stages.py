"""From a position to its report."""

from functools import partial
from statistics import fmean

import numpy as np
import polars as pl

from analysis import figures
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.config.request import Request
from pipeline.output.publish import publish
from pipeline.output.report import Picture, Report, Section, Table, TrackedRun
from pipeline.output.results import Results
from pipeline.output.tables import frame, key_values
from pipeline.studies.advice import grades
from pipeline.studies.advice.outlook import Outlook, next_shot, whole_percent
from pipeline.studies.sweep import names
from pipeline.support.messages import counted
from sim.rules import square_name


def advise(request: Request, grid: Grid[Cell], outlook: Outlook) -> Results:
    settings, count, shots = request.settings, outlook.count, outlook.shots
    tables, sections = {"advice": _squares(outlook)}, []
    metrics = {"shots": float(len(shots)), "layouts": float(count.layouts), "layouts_se": count.layouts_error}
    if outlook.is_over:
        title = f"Grades for a game of {counted(len(shots), 'shot')}"
        findings = [f"The fleet was sunk in {counted(len(shots), 'shot')}."]
    else:
        title = f"Advice after {counted(len(shots), 'shot')}"
        aims = {cell: next_shot(cell, shots) for cell in grid.jobs}
        findings = [outlook.layouts_in_words(), outlook.likeliest_in_words()]
        findings += [outlook.aim_in_words(names.shooter(grid, cell), aim) for cell, aim in aims.items()]
        keys = [key for key in grid.columns if key != "placement"]
        tables["next_shots"] = frame(
            [
                key_values(cell, keys) | {"square": square_name(aim), "chance": outlook.chance(aim)}
                for cell, aim in aims.items()
            ]
        )
        sections.append(_chances(outlook, tables["advice"]))
        metrics["best_chance"] = outlook.chance(outlook.likeliest[0])
    if shots and (outlook.is_over or settings.grade):
        tables["grades"] = table = grades.grades(outlook, settings.effort, grid.jobs[0].seed)
        findings += grades.findings(table)
        sections.append(grades.section(table))
        metrics["mean_shortfall"] = fmean(table["shortfall"])
    run = TrackedRun(title, metrics=metrics)
    advisers = () if outlook.is_over else grid.jobs
    return publish(
        request, Report(title, findings, tables, sections, run, [], rules=[outlook.rules], advisers=advisers)
    )


def _squares(outlook: Outlook) -> pl.DataFrame:
    count, squares = outlook.count, outlook.rules.squares()
    called = {square for square, _ in outlook.shots}
    return pl.DataFrame(
        {
            "square": list(map(square_name, squares)),
            "chance": count.chances.ravel(),
            "layouts": count.covering.ravel(),
            "se": count.chance_errors.ravel(),
            "exact": count.is_exact,
            "called": [square in called for square in squares],
        }
    )


def _chances(outlook: Outlook, squares: pl.DataFrame) -> Section:
    values = outlook.count.chances
    labels = np.vectorize(whole_percent, otypes=[object])(values)
    for square, answer in outlook.shots:
        values[square], labels[square] = np.nan, "X" if answer.hit else "o"
    board = figures.Board(100 * values, outlook.likeliest, labels)
    caption = "The chance of a hit, in percent. X is a hit and o a miss, and the likeliest squares are outlined."
    shown = squares.filter(~pl.col("called")).sort("chance", descending=True, maintain_order=True)
    shown = shown.select("square", "chance", "layouts" if outlook.count.is_exact else "se")
    picture = Picture("chances", partial(figures.board_figure, {"": board}), caption)
    return Section("Chances", [picture, Table("advice", shown)])
