"""The best chance of sinking the fleet within a limit of shots, for each rule set, and its report."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

from analysis import figures
from pipeline.config.request import Request
from pipeline.output.publish import publish
from pipeline.output.report import Opening, Picture, Report, Section, Table, TrackedRun
from pipeline.output.results import Results
from pipeline.output.tables import frame
from pipeline.output.wording import left_out
from pipeline.run.session import Session
from pipeline.store.paths import rules_name
from pipeline.studies.perfect import naming
from pipeline.studies.perfect.gaps import MOST_DRAWN
from pipeline.studies.perfect.solving import solve_each
from pipeline.support.messages import counted, listed
from sim.rules import Rules
from sim.search.perfect import BestChance, best_chance

_ABOUT = (
    "On a board this small, the best possible chance of sinking a Battleship fleet with a limited number of shots can "
    "be worked out exactly."
)
_MOST_SAID = 2


def best_chances(request: Request, all_rules: Sequence[Rules]) -> Results:
    with Session(request.settings) as session:
        chances = solve_each(session, best_chance, all_rules, request.settings.effort)
    table = frame([naming.as_keys(rules) | _columns(found) for rules, found in chances.items()])
    shown = frame([{"rules": naming.in_words(rules)} | _columns(found) for rules, found in chances.items()])
    answer = [_in_words(rules, found) for rules, found in islice(chances.items(), _MOST_SAID)]
    opening = Opening(_ABOUT, answer)
    if len(chances) > _MOST_SAID:
        opening = Opening(_ABOUT, answer, [f"The table has all {len(chances):,} sets of rules."], table=shown)
    sections = [Section("Perfect play", [_picture(chances), Table("solve", shown)])]
    children = [
        TrackedRun(
            naming.in_words(rules), naming.as_keys(rules), {"layouts": found.layouts, "finished": float(found.finished)}
        )
        for rules, found in chances.items()
    ]
    metrics = {f"finished.{rules_name(rules)}": float(found.finished) for rules, found in chances.items()}
    run = TrackedRun(f"Perfect play on {listed(map(naming.in_words, all_rules), most=2)}", metrics=metrics)
    return publish(request, Report(run.name, opening, {"solve": table}, sections, run, [], children, rules=all_rules))


def _columns(found: BestChance) -> dict[str, Any]:
    return {"layouts": found.layouts, "finished": float(found.finished), "finished_exact": str(found.finished)}


def _in_words(rules: Rules, found: BestChance) -> str:
    where, within = f"On {naming.in_words(rules)}", f"within {counted(rules.shot_limit or 0, 'shot')}"
    if not found.finished:
        return f"{where}, the fleet can't be sunk {within}, since it covers {sum(rules.fleet)} squares."
    if found.finished == 1:
        return f"{where}, perfect play always sinks the fleet {within}."
    return (
        f"{where}, the best possible chance of sinking the fleet {within} is {float(found.finished):.2%} (exactly "
        f"{found.finished}), if each of the {counted(found.layouts, 'layout')} is equally likely."
    )


def _picture(chances: Mapping[Rules, BestChance]) -> Picture:
    drawn = islice(chances.items(), MOST_DRAWN)
    bars = [figures.Bar(naming.in_words(rules), float(found.finished)) for rules, found in drawn]
    figure = partial(figures.interval_figure, {"": bars}, "Games finished with perfect play", are_shares=True)
    caption = "The best chance that any strategy can have of finishing in time, when every layout is equally likely."
    return Picture("best-chances", figure, caption + left_out(len(bars), len(chances), "board", "the table"))
