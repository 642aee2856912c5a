"""A short name for how the running code plays a job. Games are filed under it, so unlike games are never pooled."""

import hashlib
from dataclasses import replace
from functools import lru_cache

from pipeline.cells import Cell, Duel, Job, recorded_parts
from pipeline.parts import Part
from pipeline.run.adversaries import needs_study
from pipeline.run.games import play_games
from pipeline.run.players import module_of, sampler_of, strategy_of
from pipeline.store.migrations import study_in_fingerprint
from pipeline.support.spelling import digest
from sim.engine.games import VERSION
from sim.engine.layouts import dealt
from sim.engine.rng import stream
from sim.game.match import Match, play
from sim.game.referee import Fleet
from sim.players.probing import probed
from sim.players.programs.program import Program
from sim.rules import BLIND, Rules, Turns

_GAMES = 32
_PLAIN_GAMES = 4
"""Plain Python may take seconds over a game, and every worker plays these."""
_LONGEST_SERIES = 8


def _fixed_games(strategy: Part, placement: Part, rules: Rules) -> str:
    """Returns a digest of a few games. A recorded player has no part in them, since it may never repeat itself."""
    sample = dealt(rules) if placement.is_recorded else sampler_of(placement, rules)
    shooter = None if strategy.is_recorded else strategy_of(strategy, rules)
    for player in (sample, *(strategy_of(each, rules) for each in strategy.players if shooter)):
        if isinstance(player, Program):  # One that plays series may remember what it has played.
            player.start_afresh()
    layouts = sample(
        stream("fingerprint", "layouts"), 0, _GAMES if shooter and shooter.is_for_compiling else _PLAIN_GAMES
    )
    played = hashlib.sha256(layouts.astype("<i2").tobytes())
    if shooter:
        games = shooter.play(layouts, stream("fingerprint", "shots"), calls=rules.cells)
        played.update(games.calls.astype("<i2").tobytes())
    return played.hexdigest() + (" with a recorded placement" if placement.is_recorded else "")


@lru_cache(maxsize=16_384)
def _fingerprint(strategy: Part, placement: Part, rules: Rules, studies: bool) -> str:
    played = _fixed_games(strategy, placement, rules)
    # Fixed games miss rare branches. A version that developers raise, or a user's code and data, covers those.
    parts = strategy, *strategy.members, placement
    versions = [part.own.source if part.own else module_of(part).VERSION for part in parts]
    versions += ["sees the race" for code in strategy.own_codes if code.sees_race]
    data = [each for part in parts if part.own for each in _dependencies(part, rules)]
    study = study_in_fingerprint(placement.module, probed(module_of(placement))) if studies else []
    return digest([VERSION, versions, played, *study, *data])


def _dependencies(part: Part, rules: Rules) -> list[str]:
    from pipeline.run.own_players import dependencies_of

    found = dependencies_of(part, rules)
    helpers = [f"{helper.name}\n{helper.source}" for helper in found.helpers]
    return [*(file.digest for file in (*part.data_files, *found.files)), *helpers]


@lru_cache(maxsize=16_384)
def _of_series(strategy: Part, placement: Part, rules: Rules, series: int) -> str:
    """A few short series, which show what either side makes of the past."""
    games = _GAMES if strategy_of(strategy, rules).is_for_compiling else _PLAIN_GAMES
    length = min(series, games, _LONGEST_SERIES)
    cell = Cell(strategy, replace(placement, keep=min(placement.keep, length)), rules, paired=True, series=length)
    ((layouts, played),) = play_games(cell, ({},), 0, games, in_full=True)
    return hashlib.sha256(layouts.astype("<i2").tobytes() + played.calls.astype("<i2").tobytes()).hexdigest()


@lru_cache(maxsize=1024)
def _of_volleys(strategy: Part, rules: Rules) -> str:
    """A few games of a built-in in blind volleys, which its solo games don't show."""
    shooter, key, calls = strategy_of(strategy, rules), stream("fingerprint", "volleys"), []
    for game, layout in enumerate(dealt(rules)(key, 0, _PLAIN_GAMES)):
        match = Match(fleet := Fleet(rules, rules.decode(layout)), turns=Turns(BLIND), volley=len(rules.fleet))
        play(match, [shooter.shooter(key, game)])
        calls.append(fleet.calls)
    return digest(calls)


def fingerprint(job: Job) -> str:
    """Tells apart code that plays this job differently. The leading letter keeps readers from seeing a number."""
    sides = [_fingerprint(side.strategy, side.placement, side.rules, needs_study(side)) for side in job.sides]
    sides += [
        _of_series(side.strategy, side.placement, side.rules, side.series)
        for side in job.sides
        if side.series > 1 and not recorded_parts(side)
    ]
    if isinstance(job, Duel) and job.turns.is_blind:
        sides += [_of_volleys(each, side.rules) for side in job.sides for each in side.strategy.players if not each.own]
    return "f" + digest(sides, 10)
