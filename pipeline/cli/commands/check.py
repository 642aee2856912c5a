"""`check`: the contract suite, on any strategy or placement."""

from collections.abc import Callable
from functools import partial

from pipeline.config.request import Request
from pipeline.errors import RunFailed
from pipeline.parts import Part
from pipeline.support.activity import busy
from pipeline.support.messages import counted
from sim.errors import PlayerError, SettingError
from sim.rules import Rules

_RECORDED_GAMES = 8


def run(request: Request) -> None:
    cells = request.cells().jobs
    from pipeline.run import players
    from sim.engine.rng import stream
    from sim.players import contract

    def strategy(part: Part, seed: int, rules: Rules) -> None:
        if part.is_recorded:
            contract.check_once(players.strategy_of(part, rules), seed, 1 if part.is_dear else _RECORDED_GAMES)
        else:
            contract.check_strategy(players.strategy_of(part, rules), seed)

    def placement(part: Part, seed: int, rules: Rules) -> None:
        sample = players.sampler_of(part, rules)
        if part.is_recorded:  # It is a program, whose layouts are checked as they come.
            sample(stream("contract", seed), 0, 1 if part.is_dear else _RECORDED_GAMES)
        else:
            contract.check_placement(part.module, sample, rules, seed)

    named = {"placement" for key in request.given if key.startswith("placement")}
    named |= {"strategy" for key in request.given if key.startswith(("strategy", "exponent"))}
    checks = {"strategy": strategy, "placement": placement}
    subjects = dict.fromkeys(
        (group, getattr(cell, group), cell.rules, cell.seed)
        for group in sorted(named or checks, reverse=True)
        for cell in cells
    )
    failures = 0
    for group, part, home, seed in subjects:
        with busy(f"Checking {group}={part.name}"):
            trials = [home] if part.is_dear else list(contract.trial_rules(home, seed))
            verdict, passed = _verdict(partial(checks[group], part, seed), trials)
        print(f"{group}={part.name}: {verdict}", flush=True)
        failures += not passed
    if failures:
        raise RunFailed(f"{failures} of {counted(len(subjects), 'check')} failed.")


def _verdict(check: Callable[[Rules], None], trials: list[Rules]) -> tuple[str, bool]:
    refusals = []
    for rules in trials:
        try:
            check(rules)
        except SettingError as error:
            refusals.append(str(error))
        except PlayerError as error:
            return f"FAILED on {rules}. {error}", False
    if len(refusals) == len(trials):
        return f"FAILED. It refuses every rule set: {refusals[0]}", False
    refused = f", and refuses {len(refusals)} that it does not suit" if refusals else ""
    return f"passes under {counted(len(trials) - len(refusals), 'rule set')}{refused}.", True
