"""What `advise` works out: the chances in a position, and the grades of a game."""

from functools import lru_cache
from typing import Any

from pipeline.browser.shapes import shades
from pipeline.studies.advice import grades
from pipeline.studies.advice.outlook import assess, percent, whole_percent
from sim.rules import AnsweredShot, Rules

_IN_WORDS = {"chance_words": "chance", "best_words": "best_chance"}


@lru_cache(maxsize=256)
def outlook(rules: Rules, shots: tuple[AnsweredShot, ...], effort: float) -> dict[str, Any]:
    """Refuses answers that can't all be true."""
    found = assess(rules, shots, effort)
    if found.is_over:
        return {"over": True}
    return {
        "over": False,
        "percents": [list(map(whole_percent, row)) for row in found.count.chances.tolist()],
        "shades": shades(found.count.chances, shots),
        "likeliest": found.likeliest,
        "words": [found.layouts_in_words(), found.likeliest_in_words()],
    }


@lru_cache(maxsize=16)
def graded(rules: Rules, shots: tuple[AnsweredShot, ...], effort: float) -> dict[str, Any]:
    if not shots:
        return {"findings": ["No shot was fired."], "grades": []}
    table = grades.grades(assess(rules, shots, effort), effort, seed=0)
    rows = [
        row | {name: ("" if row["exact"] else "about ") + percent(row[of]) for name, of in _IN_WORDS.items()}
        for row in table.iter_rows(named=True)
    ]
    return {"findings": grades.findings(table), "caveat": grades.CAVEAT, "grades": rows}
