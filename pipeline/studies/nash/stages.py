"""Solves the table, searches for layouts that hurt the solution, and repeats. This is the double oracle method."""

import json
from collections.abc import Sequence

import numpy as np

from analysis.estimates import Mean
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.config.mixes import member_text
from pipeline.config.request import Request
from pipeline.config.variants import built_in_strategy
from pipeline.output.publish import publish
from pipeline.output.results import Results
from pipeline.run.session import Session
from pipeline.studies.nash.report import Outcome, Round, report
from pipeline.studies.nash.table import Member, Payoffs, as_array
from pipeline.studies.sweep import names
from pipeline.support.activity import busy
from pipeline.support.messages import counted, note
from sim.engine.layouts import encode
from sim.engine.rng import stream
from sim.search.fits.posterior import fit_response

_SEARCHES_IN_A_ROUND = 4
_FRUITLESS_ROUNDS = 2
_CHECKING_MULTIPLE = 5
"""The mix's worst case is measured on so many times the games of a payoff."""


def nash(request: Request, grid: Grid[Cell], responses: int) -> Results:
    """The first so many rounds each add a response."""
    settings, like = request.settings, grid.jobs[0]
    members = [_member(grid, cell) for cell in grid.jobs]
    rounds: list[Round] = []
    files: dict[str, bytes] = {}
    with Session(settings, is_quiet=True) as session:
        table = Payoffs(request, session, like, members)
        note("Searching for each strategy's hardest layout.")
        table.add(table.search(members))
        while len(rounds) < settings.rounds and not _is_settled(rounds):
            if len(files) < responses:
                files |= _respond(table, like, len(files) + 1)
            rounds.append(found := _round(table))
            note(
                f"Round {len(rounds)}: the best mix took {found.value:.2f} shots on the layouts so far, and "
                f"{found.hardest.mean:.2f} on the hardest of the next {_SEARCHES_IN_A_ROUND} searches."
            )
        means, solution = table.means(), table.solved()
        note(f"Searching afresh for the mix's hardest layout, after {counted(len(rounds), 'round')}.")
        known = table.layouts[int(np.argmax(solution.shooter @ as_array(means)))]
        checks = table.check(table.mix(solution.shooter.tolist()), known, _CHECKING_MULTIPLE * settings.games)
    outcome = Outcome(table.members, table.layouts, means, solution, rounds, _is_settled(rounds), checks)
    return publish(request, report(outcome, session.used, files))


def _member(grid: Grid[Cell], cell: Cell) -> Member:
    keys = {
        setting: "exponent" if setting == "exponent" else f"strategy.{setting}" for setting in cell.strategy.unusual
    }
    text = member_text(cell.strategy.name, {setting: cell.keys[key] for setting, key in keys.items()})
    return Member(names.shooter(grid, cell), text, cell.strategy)


def _round(table: Payoffs) -> Round:
    solution = table.solved()
    shares = solution.shooter.tolist()
    table.add(found := table.search([table.mix(shares)] * _SEARCHES_IN_A_ROUND))
    columns = dict(zip(table.layouts, zip(*table.means(), strict=True), strict=True))
    hardest = max((Mean.average(columns[layout], shares) for layout in found), key=lambda each: each.mean)
    return Round(len(table.members), solution.value, hardest)


def _is_settled(rounds: Sequence[Round]) -> bool:
    """Whether the last rounds found no layout that is surely harder than those before."""
    last = rounds[-_FRUITLESS_ROUNDS:]
    return len(last) == _FRUITLESS_ROUNDS and all(each.hardest.interval[0] <= each.value + 1e-9 for each in last)


def _respond(table: Payoffs, like: Cell, number: int) -> dict[str, bytes]:
    """Adds a `posterior` that is fitted against the hider's best mix, and returns the file of its weights."""
    solution = table.solved()
    layouts, key = encode(list(map(like.rules.parse_layout, table.layouts))), stream("response", like.seed, number)
    with busy("Fitting a response to the hardest layouts"):
        weights = fit_response(like.rules, layouts, solution.hider, key)
    file, text = f"response-{number}.json", json.dumps(weights)
    part = built_in_strategy("posterior", {"weights": text}, like.rules)
    table.members.append(Member(f"response {number}", member_text(part.name, {"weights": file}), part))
    return {file: f"{text}\n".encode()}
