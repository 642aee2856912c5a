"""`solve`: exact best play on small boards."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pipeline.config.keys.effects import warn_if_given
from pipeline.config.request import Request
from pipeline.config.syntax.overrides import Overrides
from pipeline.config.variants import rule_sets
from pipeline.errors import BadInput
from pipeline.support.messages import counted
from sim.rules import Rules
from sim.search.perfect import solvable_layouts

if TYPE_CHECKING:
    from pipeline.output.results import Results


def run(request: Request) -> "Results | None":
    all_rules = list(dict.fromkeys(rules for grid in request.grids for rules in rule_sets(request.catalogue, grid)))
    effort = request.settings.effort
    plays = any(key.partition(".")[0] in ("strategy", "exponent") for key in request.given)
    if is_limited := any(rules.shot_limit for rules in all_rules):
        _check_limited(all_rules, minimax=request.settings.minimax, plays=plays)
    sizes = [len(solvable_layouts(rules, effort)) for rules in all_rules]
    if not plays:
        warn_if_given(request.given, ["games", "seed"], "unless a strategy is named, since perfect play is exact")
    # More effort is for the solver. The search has plenty on a board this small.
    searching: Overrides = {"placement": ["uniform", "hardest"], "placement.effort": [min(effort, 1.0)]}
    grid = request.cells(searching if request.settings.minimax else {"placement": ["uniform"]}) if plays else None
    if request.settings.preview:
        from pipeline.run.preview import preview

        print(f"{counted(len(sizes), 'rule set')} to solve, with up to {counted(max(sizes), 'layout')}.")
        if grid:
            preview(request.settings, grid.games(request.settings.games), grid.label)
        return None
    from pipeline.studies.perfect.limited import best_chances
    from pipeline.studies.perfect.stages import perfect_play

    return best_chances(request, all_rules) if is_limited else perfect_play(request, all_rules, grid)


def _check_limited(all_rules: Sequence[Rules], *, minimax: bool, plays: bool) -> None:
    gives = "Under rules.shot_limit, `solve` gives the best chance of finishing in time"
    if not all(rules.shot_limit for rules in all_rules):
        raise BadInput(f"{gives}, and otherwise a mean. Solve the rules with a limit and those without one apart.")
    if minimax:
        raise BadInput(f"{gives}, and only when every layout is equally likely. Leave out minimax, or the limit.")
    if plays:
        raise BadInput(
            f"{gives}, and plays no strategy. Leave out strategy and exponent. For a strategy's own chance, use "
            "`sweep` with the same rules and placement=uniform."
        )
