"""Grades the shots of blind volleys, each by what was known before its volley was called."""

from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from pipeline.output.tables import frame
from pipeline.studies.advice.outlook import Outlook, assess
from sim.rules import AnsweredShot, Rules, Square, square_name

CAVEAT = (
    "These volleys were blind, so each shot is graded by what was known before its volley, "
    "against the best square that the volley left out."
)


def grades(rules: Rules, shots: Sequence[AnsweredShot], volleys: Sequence[range], effort: float) -> pl.DataFrame:
    rows: list[dict[str, Any]] = []
    for volley in volleys:
        rows += _rows(assess(rules, shots[: volley.start], effort), [shots[shot][0] for shot in volley])
    return frame(rows)


def _rows(before: Outlook, called: Sequence[Square]) -> Iterator[dict[str, Any]]:
    taken = {*called, *(square for square, _ in before.shots)}
    left_out = [square for square in before.rules.squares() if square not in taken]
    for number, square in enumerate(called, len(before.shots) + 1):
        best = max([square, *left_out], key=before.chance)
        yield {
            "number": number,
            "shot": square_name(square),
            "chance": before.chance(square),
            "best": square_name(best),
            "best_chance": before.chance(best),
            "shortfall": before.chance(best) - before.chance(square),
            "se": float(max(before.count.chance_errors[each] for each in (square, best))),
            "exact": before.count.is_exact,
        }
