"""Plays the duels of a tournament's pairing. A fault forfeits one duel, and the rest go on."""

import atexit
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from pipeline.cells import BEFORE_SHOOTING, WHILE_SHOOTING, Bout
from pipeline.config.entrants import Entrant
from pipeline.config.tournament import Limits
from pipeline.parts import Part
from pipeline.run import players, taped, worker
from pipeline.run.entries.entry import Entry
from pipeline.run.entries.faults import Forfeit
from pipeline.run.entries.sandbox import Sandbox
from pipeline.run.entries.warming import warm
from sim.engine.account import scored
from sim.engine.games import Games
from sim.engine.layouts import dealt, encode
from sim.engine.past import Past, PastGame
from sim.engine.rng import stream
from sim.game.match import Match, moves
from sim.game.player import ONE_SHOT, Shooter, Start, Turn
from sim.game.referee import Fleet
from sim.players.programs import lines
from sim.rules import NOWHERE, Answer, Layout, Rules, Square

ENTRIES_KEPT = 8
"""A worker keeps so many entries' Python running between tasks."""
_DETAILS_KEPT = 3
_MOST_TIMEOUTS, _MOST_TIMED_OUT = 10, 1 / 3
"""An entrant that has run out of time so often, and in such a share of a task's duels, forfeits the rest of them."""


@dataclass(frozen=True)
class Terms:
    """How entrants are run."""

    sandbox: Sandbox
    limits: Limits
    key: str = field(repr=False)
    """Every fleet and seed follows from it, and no entrant can know it."""


_entries: dict[tuple[Entrant, Rules, Terms], Entry] = {}
"""The one that was used last comes last."""


def entry_of(entrant: Entrant, rules: Rules, terms: Terms) -> Entry:
    if not (entry := _entries.pop((entrant, rules, terms), None)):
        terms.sandbox.check()
        warm(entrant, rules)
        entry = Entry(entrant, rules, terms.sandbox, terms.limits)
    while len(_entries) >= ENTRIES_KEPT:
        _entries.pop(next(iter(_entries))).close()
    _entries[entrant, rules, terms] = entry
    return entry


@atexit.register
def close_entries() -> None:
    while _entries:
        _entries.popitem()[1].close()


class Contestant:
    """One side. What its entry doesn't do, a yardstick or a stand-in does."""

    def __init__(self, rules: Rules, strategy: Part, placement: Part, entry: Entry | None, secret: str) -> None:
        self._rules, self._strategy, self._placement, self._entry = rules, strategy, placement, entry
        self._layouts, self._shots, self._seeds = (stream(secret, use) for use in ("layouts", "shots", "seeds"))
        self._hunted: list[PastGame] | None = None
        self._duels = self._timeouts = 0

    def forget(self, *, in_series: bool) -> None:
        self._hunted = [] if in_series else None
        if self._entry:
            self._entry.forget(in_series=in_series)

    def place(self, game: int) -> Layout:
        if self._timeouts >= max(_MOST_TIMEOUTS, _MOST_TIMED_OUT * self._duels):
            cause = f"It had run out of time in {self._timeouts} of {self._duels} duels, so this one was not played."
            raise Forfeit("withdrawn", cause, was_stopped=False)
        self._duels += 1
        if self._entry:
            self._entry.begin(game, lines.about_game(self._seeds, game))
            if self._placement.is_entrant:
                return self._entry.place()
        return self.stand_in(game)

    def stand_in(self, game: int) -> Layout:
        sample = dealt(self._rules) if self._placement.is_entrant else players.sampler_of(self._placement, self._rules)
        return self._rules.decode(sample(self._layouts, game, 1)[0])

    def shooter(self, game: int) -> Shooter:
        if self._entry and self._strategy.is_entrant:
            return self._entry
        past = None if self._hunted is None else Past.of(self._rules, self._hunted)
        shooter = players.strategy_of(self._strategy, self._rules).shooter(self._shots, game, past)
        return _Watched(shooter, self._entry) if self._entry else shooter

    def end(self, hunted: PastGame, hidden: PastGame, forfeit: Forfeit | None) -> None:
        self._timeouts += bool(forfeit and forfeit.fault.kind == "time")
        if self._hunted is not None:
            self._hunted.append(hunted)
        if self._entry:
            self._entry.end(hunted, hidden)


class _Watched(Shooter):
    """A stand-in's shots, with the other side's going to the entry whose fleet they are fired at."""

    def __init__(self, shooter: Shooter, entry: Entry) -> None:
        self._shooter, self._entry = shooter, entry

    def meet(self, start: Start) -> None:
        self._entry.meet(start)

    def shoot(self, turn: Turn = ONE_SHOT) -> Square:
        return self._shooter.shoot(turn)

    def volley(self, turn: Turn) -> list[Square]:
        return self._shooter.volley(turn)

    def hear(self, square: Square, answer: Answer) -> None:
        self._shooter.hear(square, answer)

    def watch(self, square: Square, answer: Answer) -> None:
        self._entry.watch(square, answer)


@dataclass
class _Side:
    """What one side did in one duel."""

    target: Fleet
    forfeit: Forfeit | None = None
    stage: int = 0
    """When it forfeited."""
    fired: int = 0
    seconds: float = 0.0
    won: bool = False


def _duel(job: Bout, contestants: Sequence[Contestant], game: int) -> list[_Side]:
    """A side that has not forfeited plays on alone until it has sunk the fleet, and may yet forfeit."""
    sides = []
    for contestant in contestants:
        try:
            sides.append(_Side(Fleet(job.a.rules, contestant.place(game))))
        except Forfeit as forfeit:
            sides.append(_Side(Fleet(job.a.rules, contestant.stand_in(game)), forfeit, BEFORE_SHOOTING))
    a, b = sides
    a.target, b.target = b.target, a.target
    shooters = [contestant.shooter(game) for contestant in contestants]
    match = Match(a.target, b.target, turns=job.turns, first=0 if job.a_starts(game) else 1)
    if not (a.forfeit or b.forfeit):
        _play(match, sides, shooters)
    winner = match.winner
    for number, (side, shooter) in enumerate(zip(sides, shooters, strict=True)):
        side.fired = len(side.target.calls)
        if not side.forfeit:
            _play(match.alone(number), [side], [shooter])
    for number, (own, other) in enumerate(((a, b), (b, a))):
        own.won = not own.forfeit and (winner == number or bool(other.forfeit))
        hunted, hidden = (
            PastGame(
                each.target.layout, tuple(square for square in each.target.calls[: each.fired] if square != NOWHERE)
            )
            for each in (own, other)
        )
        contestants[number].end(hunted, hidden, own.forfeit)
    return sides


def _play(match: Match, sides: Sequence[_Side], shooters: Sequence[Shooter]) -> None:
    began = time.perf_counter()
    try:
        for move in moves(match, shooters):
            began, before = time.perf_counter(), began
            sides[move.player].seconds += began - before
    except Forfeit as forfeit:
        sides[match.player].forfeit, sides[match.player].stage = forfeit, WHILE_SHOOTING


def play_bout(
    job: Bout, code: str, entrants: Mapping[str, Entrant], terms: Terms, first: int, games: int
) -> pl.DataFrame:
    """A worker's task. It returns the rows of the tape. Each series, or else the task, begins with no memory."""
    worker.check_fingerprint(job, code)
    rules, series, contestants = job.a.rules, job.a.series, []
    for name, own, other in (("a", job.a, job.b), ("b", job.b, job.a)):
        entrant = entrants.get(job.keys[name])
        entry = entry_of(entrant, rules, terms) if entrant else None
        contestants.append(Contestant(rules, own.strategy, other.placement, entry, f"{terms.key} {job.id} {name}"))
    duels = []
    for game in range(first, first + games):
        if game == first or (series > 1 and game % series == 0):
            for contestant in contestants:
                contestant.forget(in_series=series > 1)
        duels.append(_duel(job, contestants, game))
    for contestant in contestants:
        contestant.forget(in_series=False)
    return taped.as_rows([_written(rules, first, sides) for sides in zip(*duels, strict=True)])


def _written(rules: Rules, first: int, sides: Sequence[_Side]) -> tuple[np.ndarray, Games]:
    games = Games.blank(rules, np.arange(first, first + len(sides)), rules.room, sinkings=True)
    faults, details = [], dict[str, int]()
    for row, side in enumerate(sides):
        games.write_down(row, side.target)
        if fault := side.forfeit and side.forfeit.fault:
            details[fault.kind] = details.get(fault.kind, 0) + 1
        faults.append(
            fault._replace(detail=fault.detail if details[fault.kind] <= _DETAILS_KEPT else "").encode()
            if fault
            else ""
        )
    layouts = encode([side.target.layout for side in sides])
    return layouts, replace(
        scored(rules, layouts, games) if rules.may_stop_short else games,
        seconds=sum(side.seconds for side in sides),
        won=np.array([side.won for side in sides]),
        fired=np.array([side.fired for side in sides]),
        forfeited=np.array([side.stage for side in sides], np.uint16),
        faults=np.array(faults),
    )
