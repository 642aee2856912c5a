"""The phrases that every study builds its sentences from."""

from analysis.estimates import Mean
from analysis.rounding import rounded_mean, rounded_verdict
from analysis.sequential import is_decided
from analysis.verdicts import Verdict
from pipeline.support.messages import plural
from pipeline.support.spelling import show
from sim.rules import Rules, Turns

TOO_CLOSE = "too close to call"
ABOUT_SHOTS = "A strategy fires at a hidden Battleship fleet until every ship is sunk. Fewer shots are better."
VERDICT_RULE = (
    "One side is called better only if the 95% interval leaves out a tie, which is 0 shots or 50% of duels. The more "
    "pairs are compared, the likelier it is that one looks different by luck. So these intervals are widened by "
    "Holm's correction, which keeps the chance of any false winner among them to 5%."
)
RULE_AT_ANY_TIME = (
    "One side is called better only if the 95% interval leaves out 0. Play stopped as soon as verdicts were reached, "
    "so these intervals are widened until the chance that any of them ever missed its true value is at most 5%. The "
    "p-values make no allowance for that stopping, and decide nothing."
)
ON_SMALL_P = (
    "A p-value written with < is only a ceiling. It is the smallest that its test can give, however large the "
    "difference is."
)
_RULES = {
    ("touching", "allowed"): "ships may touch",
    ("touching", "corners"): "ships may touch only at a corner",
    ("touching", "never"): "ships never touch",
    ("feedback", "named"): "the shooter hears which ship it hit",
    ("feedback", "sunk"): "the shooter hears which ship it hit only when that sinks",
    ("feedback", "silent"): "the shooter hears only hit or miss",
    ("feedback", "shown"): "the shooter is shown each ship as it sinks",
    ("feedback", "unnamed"): "the shooter hears that a ship has sunk, but not which",
    ("bad_shots", "wasted"): "a repeated or unreadable shot is wasted",
}


def left_out(drawn: int, total: int, noun: str, where: str) -> str:
    """Returns the sentence for a caption whose figure draws only some things. It is empty if all are drawn."""
    if drawn >= total:
        return ""
    return f" This shows only {drawn:,} of the {total:,} {plural(noun)}, and {where} has them all."


def rule_in_words(key: str, value: object) -> str:
    if key == "shot_limit":
        return f"each side has {value} shots"
    return _RULES.get((key, show(value)), f"{key} {show(value)}")


def turns_in_words(turns: Turns) -> str:
    """
    >>> turns_in_words(Turns()), turns_in_words(Turns("blind", again=True))
    ('one shot a turn', 'blind Salvo and another shot for a hit')
    """
    words = ["blind Salvo" if turns.is_blind else "Salvo"] * bool(turns.salvo) + [
        "another shot for a hit"
    ] * turns.again
    return " and ".join(words) or "one shot a turn"


def fleet_in_words(rules: Rules) -> str:
    lengths = [str(length) for length in rules.fleet]
    if len(lengths) == 1:
        return f"one ship of length {lengths[0]}"
    return f"ships of length {', '.join(lengths[:-1])} and {lengths[-1]}"


def shots(mean: Mean) -> str:
    """
    >>> shots(Mean(43.5214, 0.02, 999))
    '43.52 shots on average (95% interval 43.48 to 43.56)'
    """
    found = rounded_mean(mean)
    return f"{found.value} shots on average{found.in_brackets}"


def comparison(a: str, b: str, verdict: Verdict, margin: float | None = None) -> str:
    """Returns a clause that names the winner first. `verdict` is on a's shots less b's.

    Give a `margin` only if the family's intervals all hold together, since Holm's don't.

    >>> comparison("A", "B", Verdict(1.2, 0.9, 1.5))
    'B takes 1.2 fewer shots than A (95% interval 0.9 to 1.5)'
    """
    winner, loser, saved = (b, a, verdict) if verdict.value > 0 else (a, b, verdict.turned())
    saving = rounded_verdict(saved)
    if not saved.is_judged:
        return f"there is too little to judge between {winner} and {loser}, whose means are {saving.value} shots apart"
    if saved.sign:
        return f"{winner} takes {saving.value} fewer shots than {loser}{saving.in_brackets}"
    if saved.low == saved.high:
        return f"{a} and {b} took exactly as many shots as each other"
    if margin and is_decided(saved, margin):
        return f"{winner} and {loser} are within {show(margin)} shots of each other, with 95% confidence"
    return (
        f"{winner} and {loser} are {TOO_CLOSE}: the first takes anything from {saving.high} fewer shots to "
        f"{saving.low.removeprefix('-')} more (95% interval)"
    )


def verdict_label(verdict: Verdict, margin: float | None = None) -> str:
    """Returns a table's entry for the verdict on one cell's shots less another's."""
    if not verdict.is_judged:
        return "too little to judge"
    if margin and not verdict.sign and is_decided(verdict, margin):
        return f"within {show(margin)} shots"
    return {-1: "fewer shots", 0: TOO_CLOSE, 1: "more shots"}[verdict.sign]


def place_label(place: int, is_tied: bool) -> str:
    return f"{place} (tied)" if is_tied else str(place)
