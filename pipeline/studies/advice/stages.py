"""From a position to its report."""

from functools import partial
from statistics import fmean

import numpy as np
import polars as pl

from analysis import figures
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.config.reader.shots import call_name
from pipeline.config.request import Request
from pipeline.output.publish import publish
from pipeline.output.report import Opening, Picture, Report, Section, Table, TrackedRun
from pipeline.output.results import Results
from pipeline.output.tables import frame, key_values
from pipeline.studies.advice import grades
from pipeline.studies.advice.aims import next_turn, turn_in_words
from pipeline.studies.advice.outlook import Outlook, percent, whole_percent
from pipeline.studies.sweep import names
from pipeline.support.messages import counted, listed
from sim.rules import NOWHERE, square_name

CAPTION = "The chance of a hit, in percent. X is a hit and o a miss, and the likeliest squares are outlined."
AMOUNT = "Chance of a hit, in %"
ABOUT = "These chances come from counting the ways in which a Battleship fleet could lie, given the answers so far."


def advise(request: Request, grid: Grid[Cell], outlook: Outlook, volley: int | None) -> Results:
    """`volley` is the size of a blind volley, if shots are called in those."""
    settings, count, shots = request.settings, outlook.count, outlook.calls
    tables, sections = {"advice": squares_table(outlook)}, []
    metrics = {"shots": float(len(shots)), "layouts": float(count.layouts), "layouts_se": count.layouts_error}
    if outlook.is_over:
        title = f"Grades for a game of {counted(len(shots), 'shot')}"
        sunk = f"The fleet was sunk in {counted(len(shots), 'shot')}."
        answer, reasons = [sunk if outlook.is_sunk else outlook.shots_left_in_words()], []
    else:
        title = f"Advice after {counted(len(shots), 'shot')}"
        tables["next_shots"], aims = next_shots(grid, outlook, volley)
        answer, reasons = [_where_to_fire(outlook)], [*aims, outlook.layouts_in_words()]
        answer += filter(None, [outlook.shots_left_in_words()])
        sections.append(_chances(outlook, tables["advice"]))
        metrics["best_chance"] = outlook.chance(outlook.likeliest[0])
    if shots and (outlook.is_over or settings.grade):
        tables["grades"] = table = grades.grades(outlook, settings.effort, grid.jobs[0].seed)
        first, *others = grades.findings(table)
        (answer if outlook.is_over else reasons).append(first)
        reasons += others
        sections.append(grades.section(table))
        metrics["mean_shortfall"] = fmean(table["shortfall"])
    run = TrackedRun(title, metrics=metrics)
    advisers = () if outlook.is_over else grid.jobs
    opening = Opening(ABOUT, answer, reasons, [grades.BLIND_CAUTION] if volley and "grades" in tables else [])
    return publish(request, Report(title, opening, tables, sections, run, [], rules=[outlook.rules], advisers=advisers))


def _where_to_fire(outlook: Outlook) -> str:
    first, *others = squares = outlook.likeliest
    chance, called = outlook.chance_in_words(first), listed(map(square_name, squares), most=8)
    verb = "are the likeliest squares" if others else "is the likeliest square"
    source = ", by an exact count" if outlook.count.is_exact else " in the samples"
    return (
        f"{called} {verb}{source}. The chance of a hit there is {chance}, if every possible layout is equally likely."
    )


def next_shots(grid: Grid[Cell], outlook: Outlook, volley: int | None) -> tuple[pl.DataFrame, list[str]]:
    """Where each strategy would fire, as a table with a row for each shot, and in words."""
    turns = {cell: next_turn(cell, outlook, volley) for cell in grid.jobs}
    keys = [key for key in grid.columns if key != "placement"]
    rows = [
        key_values(cell, keys) | {"square": call_name(aim), "chance": 0.0 if aim == NOWHERE else outlook.chance(aim)}
        for cell, aims in turns.items()
        for aim in aims
    ]
    said = [" ".join(turn_in_words(outlook, names.shooter(grid, cell), aims)) for cell, aims in turns.items()]
    return frame(rows), said


def squares_table(outlook: Outlook) -> pl.DataFrame:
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


def chance_board(outlook: Outlook) -> figures.Board:
    values = outlook.count.chances
    labels = np.vectorize(whole_percent, otypes=[object])(values)
    for square, answer in outlook.shots:
        values[square], labels[square] = np.nan, "X" if answer.hit else "o"
    return figures.Board(100 * values, outlook.likeliest, labels)


def _chances(outlook: Outlook, squares: pl.DataFrame) -> Section:
    shown = squares.filter(~pl.col("called")).sort("chance", descending=True, maintain_order=True)
    shown = shown.select(
        "square",
        pl.Series("chance of a hit", [percent(each) for each in shown["chance"]], pl.String),
        pl.col("layouts").alias("layouts that cover it") if outlook.count.is_exact else pl.col("se"),
    )
    picture = Picture("chances", partial(figures.board_figure, {"": chance_board(outlook)}, AMOUNT), CAPTION)
    return Section("Chances", [picture, Table("advice", shown)])
