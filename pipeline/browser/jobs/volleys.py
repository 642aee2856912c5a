"""Grades the shots of blind volleys, each by what was known before its volley was called."""

from collections.abc import Sequence

import polars as pl

from pipeline.output.tables import frame
from pipeline.studies.advice.grades import grade
from pipeline.studies.advice.outlook import assess
from sim.rules import AnsweredShot, Rules

CAVEAT = (
    "These volleys were blind, so each shot is graded by what was known before its volley, "
    "against the best square that the volley left out."
)


def grades(rules: Rules, shots: Sequence[AnsweredShot], volleys: Sequence[range], effort: float) -> pl.DataFrame:
    rows = []
    for volley in volleys:
        before, taken = assess(rules, shots[: volley.start], effort), dict(shots[: volley.stop])
        left_out = [square for square in rules.squares() if square not in taken]
        for at in volley:
            rows.append(grade(before, at + 1, shots[at], max([shots[at][0], *left_out], key=before.chance)))
    return frame(rows, ship=pl.String)
