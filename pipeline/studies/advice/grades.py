"""Each shot's chance of a hit, beside the best that was on offer."""

from functools import partial
from statistics import fmean
from typing import Any

import polars as pl

from analysis import figures
from pipeline.config.reader.shots import WASTED, answer_fields, answer_text, call_name
from pipeline.output.report import Picture, Section, Table
from pipeline.output.tables import frame
from pipeline.studies.advice.outlook import Outlook, assess, percent
from pipeline.support.activity import counting
from pipeline.support.messages import counted
from sim.rules import AnsweredShot, Square, square_name

CAVEAT = (
    "A shot is graded only by its chance of a hit. The likeliest square is not always the quickest way to the end, "
    "so even the strongest strategies often choose one that is slightly less likely."
)
BLIND_CAUTION = (
    "A log does not say where its volleys begin, so each shot is graded as if all the shots before it had been "
    "answered. In a blind volley they had not, so its later shots can look worse than they were."
)


def grades(game: Outlook, effort: float, seed: int) -> pl.DataFrame:
    rows = []
    for number in counting(range(len(game.calls)), "Grading the shots"):
        before, shot = assess(game.rules, game.calls[:number], effort, seed), game.calls[number]
        best = shot[0] if shot[0] in before.likeliest else before.likeliest[0]
        rows.append(grade(before, number + 1, shot, best))
    return frame(rows, ship=pl.String)


def grade(before: Outlook, number: int, shot: AnsweredShot, best: Square) -> dict[str, Any]:
    """Returns the row that compares a shot with the best square on offer."""
    square, answer = shot
    chance, aims = (0.0, [best]) if answer.wasted else (before.chance(square), [square, best])
    return {
        "number": number,
        "shot": call_name(square),
        "answer": answer_text(before.rules, answer),
        "ship": answer_fields(before.rules, answer)[1] or None,
        "chance": chance,
        "best": square_name(best),
        "best_chance": before.chance(best),
        "shortfall": before.chance(best) - chance,
        "se": float(max(before.count.chance_errors[each] for each in aims)),
        "exact": before.count.is_exact,
    }


def findings(table: pl.DataFrame) -> list[str]:
    worst = table.sort("shortfall", descending=True, maintain_order=True).row(0, named=True)
    exact, sampled = table.filter("exact"), table.filter(~pl.col("exact"))
    about = "about " if sampled.height else ""
    taken, best = (percent(fmean(table[column])) for column in ("chance", "best_chance"))
    lines = [
        f"If all layouts are equally likely, a shot's chance of a hit was {about}{taken} on average, "
        f"and the best on offer {about}{best}."
    ]
    if sampled.height:
        lines.append(
            f"For {counted(sampled.height, 'shot')} the chances are sampled, with standard errors of up to "
            f"{100 * max(sampled['se']):.2g} percentage points."
        )
    if exact.height:
        shots = counted(exact.height, "other shot" if sampled.height else "shot")
        lines.append(f"Of {shots}, {(exact['shortfall'] == 0).sum()} had the best chance on offer.")
    if worst["shortfall"] > 4 * worst["se"]:
        about = "" if worst["exact"] else "about "
        had = "it was wasted" if worst["answer"] == WASTED else f"{worst['shot']} had {about}{percent(worst['chance'])}"
        lines.append(
            f"Shot {worst['number']} gave up most: {had}, "
            f"when {worst['best']} had {about}{percent(worst['best_chance'])}."
        )
    return lines


def section(table: pl.DataFrame) -> Section:
    chances = {"The best on offer": table["best_chance"].to_list(), "The shot taken": table["chance"].to_list()}
    shown = table.select(
        pl.format("{}. {}", "number", "shot").alias("shot"),
        "chance",
        "best",
        "best_chance",
        "shortfall",
        "answer",
        "ship",
    )
    return Section(
        "Grades",
        [
            Picture(
                "grades", partial(figures.chance_figure, chances), "Each shot's chance, given the answers before it."
            ),
            CAVEAT,
            Table("grades", shown, lead=5),
        ],
    )
