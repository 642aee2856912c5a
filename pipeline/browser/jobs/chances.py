"""What `advise` works out: the chances in a position, and the grades of a game."""

from functools import lru_cache
from typing import Any

from pipeline.browser.jobs import volleys
from pipeline.browser.refusals import Refusal
from pipeline.browser.shapes import shades
from pipeline.studies.advice import grades
from pipeline.studies.advice.outlook import Impossible, Outlook, assess, percent, whole_percent
from sim.rules import AnsweredShot, Rules, Square

MISTAKE, BLUNDER = 0.10, 0.25
"""How far below the best on offer a shot's chance of a hit has to be, to earn each name."""
_IN_WORDS = {"chance_words": "chance", "best_words": "best_chance"}


@lru_cache(maxsize=256)
def _assessed(rules: Rules, shots: tuple[AnsweredShot, ...], effort: float) -> Outlook:
    try:
        return assess(rules, shots, effort)
    except Impossible as error:
        at_fault = [shots[number - 1][0] for number in (*error.conflicts, error.number)]
        raise Refusal(422, str(error), at_fault) from None


def outlook(rules: Rules, shots: tuple[AnsweredShot, ...], effort: float) -> dict[str, Any]:
    """Refuses answers that can't all be true. A game that is over has no chances."""
    found = _assessed(rules, shots, effort)
    if found.is_over:
        return {}
    return {
        "percents": [list(map(whole_percent, row)) for row in found.count.chances.tolist()],
        "shades": shades(found.count.chances, shots),
        "likeliest": found.likeliest,
        "words": [found.layouts_in_words(), found.likeliest_in_words()],
    }


def of_aim(rules: Rules, shots: tuple[AnsweredShot, ...], effort: float, shooter: str, aim: Square) -> dict[str, str]:
    found = _assessed(rules, shots, effort)
    about = "" if found.count.is_exact else "about "
    return {"chance": about + percent(found.chance(aim)), "why": found.why_not_likeliest(shooter, aim)}


@lru_cache(maxsize=16)
def graded(rules: Rules, shots: tuple[AnsweredShot, ...], effort: float, blind: tuple[range, ...]) -> dict[str, Any]:
    """`blind` has the shots of each volley, if the volleys were blind."""
    if not shots:
        return {"findings": ["No shot was fired."], "grades": []}
    if blind:
        table, caveat = volleys.grades(rules, shots, blind, effort), f"{volleys.CAVEAT} {grades.CAVEAT}"
    else:
        table, caveat = grades.grades(assess(rules, shots, effort), effort, seed=0), grades.CAVEAT
    rows = [
        row
        | {name: ("" if row["exact"] else "about ") + percent(row[of]) for name, of in _IN_WORDS.items()}
        | {"verdict": verdict(row["chance"], row["best_chance"], row["se"])}
        for row in table.iter_rows(named=True)
    ]
    scale = (
        f"A mistake is a shot whose chance of a hit was at least {100 * MISTAKE:.0f} percentage points below the best, "
        f"such as {2 * MISTAKE:.0%} when {3 * MISTAKE:.0%} was on offer. A blunder is {100 * BLUNDER:.0f} or more "
        "below, or could not have hit at all."
    )
    return {"findings": grades.findings(table), "caveat": f"{scale} {caveat}", "grades": rows}


def verdict(chance: float, best: float, error: float) -> str:
    """Sampled chances get the benefit of two standard errors. A volley may have to be filled with hopeless squares.

    >>> [verdict(chance, 0.5, 0) for chance in (0.5, 0.45, 0.35, 0.2)], verdict(0, 0.05, 0), verdict(0.35, 0.5, 0.05)
    (['best', 'good', 'mistake', 'blunder'], 'blunder', 'good')
    >>> verdict(0, 0, 0)
    'best'
    """
    shortfall = best - chance - 2 * error
    if shortfall >= BLUNDER or chance == error == 0 < best:
        return "blunder"
    if shortfall >= MISTAKE:
        return "mistake"
    return "best" if chance == best and not error else "good"
