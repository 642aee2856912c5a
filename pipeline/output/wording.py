"""A table's headings and values as a reader sees them, and what the report's own words mean."""

import math
import re
from typing import Any

from pipeline.support.spelling import show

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
    "corrected": "Holm's correction, which allows for the number of tests.",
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


def words_used(page: str) -> dict[str, str]:
    words = set(re.findall(r"\w+", " ".join(set(page.lower().split()))))
    return {word: meaning for word, meaning in GLOSSARY.items() if words & {word, f"{word}s"}}
