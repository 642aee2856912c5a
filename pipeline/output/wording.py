"""A table's headings and values as a reader sees them, and what the report's own words mean."""

import math
import re
from typing import Any

from analysis.sequential import is_decided
from analysis.verdicts import Verdict
from pipeline.support.spelling import show

VERDICT_RULE = (
    "A verdict names a difference when its interval leaves out a tie, which is 0 shots or 50% of duels. These "
    "intervals are widened by Holm's correction, so that the chance of any false difference among them is at most 5%."
)
RULE_AT_ANY_TIME = (
    "A verdict names a difference when its interval leaves out 0. Play stopped as verdicts were reached, so these "
    "intervals are widened: the chance that any of them ever missed its true value is at most 5%. The p-values make no "
    "allowance for that stopping, and decide nothing."
)

_HEADINGS = {
    "se": "standard error",
    "fresh_se": "its standard error",
    "sd": "standard deviation",
    "q1": "lower quartile",
    "q3": "upper quartile",
    "min": "shortest",
    "max": "longest",
    "mean": "mean shots",
    "mean_difference": "difference",
    "ks_d": "KS D",
    "ks_p": "KS p",
    "ks_p_holm": "KS p, corrected",
    "randomization_p_holm": "randomization p, corrected",
    "layouts_p_holm": "layouts p, corrected",
    "opponent": "against",
    "about": "counts",
    "value_exact": "exact value",
    "best": "best square",
    "worst_case_gap": "worst case less the value",
    "a": "first",
    "b": "second",
}
GLOSSARY = {
    "adjusted": "With the luck of each shot measured and taken out. The true mean is the same, and the error smaller.",
    "cell": (
        "One point of the grid: a strategy against a placement, with their settings. A place on the board is a square."
    ),
    "avoid": "The paper's adversary. It watches a shooter's openings, and keeps its ships off the squares called most.",
    "scouting": (
        "One watching of the shooter by the placement avoid. Games that follow the same one are not independent, "
        "so errors count scoutings."
    ),
    "watcher": "Keeps its ships off the squares that the shooter has called most, early in the games of this series.",
    "hardest": "The one layout on which a search found that the shooter takes longest.",
    "uniform": "Every legal layout is equally likely. Under the placement random, ships are placed one after another.",
    "edge": (
        "A curve's status when it surely improves one way, but not surely turns again: its optimum is only bounded."
    ),
    "scatter": "How far a single scouting or search moves a cell's mean, as a standard deviation.",
    "salvo": "Turns in which a player fires one shot for each of their own ships afloat.",
    "corrected": "Holm's correction widens intervals, and raises p-values, to allow for the number of comparisons.",
}


def heading(column: str) -> str:
    """
    >>> heading("paper_q1"), heading("strategy.skip_dead")
    ("paper's lower quartile", 'strategy.skip dead')
    """
    if column.startswith("paper_") and column != "paper_differs":
        return f"paper's {heading(column.removeprefix('paper_'))}"
    return _HEADINGS.get(column) or (column if " " in column else column.replace("_", " "))


def text(column: str, value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        is_setting = column.endswith(("exponent", "margin")) or "." in column
        if is_setting and float(f"{value:.6g}") == value:
            return show(value)
        return f"{value:.2g}" if 0 < abs(value) < 0.001 else f"{value:,.3f}"
    return f"{value:,}" if type(value) is int and column != "seed" else show(value)


def verdict_figures(verdict: Verdict, decimals: int = 2, *, is_share: bool = False) -> tuple[str, str]:
    """A verdict's value and its interval, with more decimals where rounding would hide which side it lies on.

    >>> verdict_figures(Verdict(-1.2, -2.4, -0.002)), verdict_figures(Verdict(0.4, 0.3, 0.52, 0.5), 1, is_share=True)
    (('-1.200', '-2.400 to -0.002'), ('40.0%', '30.0% to 52.0%'))
    """
    if verdict.sign:
        clearance = min(abs(end - verdict.level_with) for end in (verdict.low, verdict.high))
        while round(100 * clearance if is_share else clearance, decimals) == 0:
            decimals += 1
    form = f".{decimals}%" if is_share else f".{decimals}f"
    if verdict.level_with == 0:
        form = f"+{form}"
    interval = f"{verdict.low:{form}} to {verdict.high:{form}}" if verdict.is_judged else ""
    return f"{verdict.value:{form}}", interval


def evidence(verdict: Verdict, decimals: int = 2, *, is_share: bool = False) -> str:
    """The figures that a verdict rests on.

    >>> evidence(Verdict(-1.2, -2.5, 0.1, family=3))
    '-1.20, 95% interval -2.50 to +0.10, corrected for 3 comparisons'
    """
    value, interval = verdict_figures(verdict, decimals, is_share=is_share)
    if not verdict.is_judged:
        return value
    correction = f", corrected for {verdict.family:,} comparisons" if verdict.family > 1 else ""
    return f"{value}, 95% interval {interval}{correction}"


def relation(verdict: Verdict, margin: float | None = None) -> str:
    """The verdict on a difference in shots, to stand between the names of the first and the second.

    Give a `margin` only if the family's intervals all hold together, since Holm's don't.
    """
    if margin and not verdict.sign and is_decided(verdict, margin):
        return f"is within {show(margin)} shots of"
    if not verdict.is_judged:
        return "has too little data to be judged against"
    return {-1: "takes fewer shots than", 0: "can't be told from", 1: "takes more shots than"}[verdict.sign]


def words_used(page: str) -> dict[str, str]:
    words = set(re.findall(r"\w+", " ".join(set(page.lower().split()))))
    return {word: meaning for word, meaning in GLOSSARY.items() if words & {word, f"{word}s"}}
