"""Plays a few games of each job on the driver, so that faulty settings or code show up before Ray starts."""

from collections.abc import Callable, Iterable
from functools import cache, partial

import numpy as np

from pipeline.cells import Cell, Job, parts_of, recorded_parts
from pipeline.parts import Part
from pipeline.run import players
from pipeline.run.fingerprint import fingerprint
from pipeline.run.games import play_games
from pipeline.support.messages import note
from pipeline.support.waiting import aside, finishes
from sim.engine.layouts import dealt
from sim.errors import PlayerError
from sim.rules import Rules

_QUIET_SECONDS = 3
_VETTING_SECONDS = 0.3
_MOST_VETTED_AT_LENGTH = 10
_VETTED_OF_A_SERIES = 8


@cache
def _say_compiling(name: str, is_ours: bool) -> None:
    note(f"Compiling {name}." if is_ours else f"Getting {name} ready.")


class Trials:
    def __init__(self) -> None:
        self.costs: dict[object, float] = {}
        """The seconds that a game took, for each kind of job with a user's code. It may be anything."""
        self._vetted: dict[tuple[Part, Rules, bool], float] = {}

    def trial(self, job: Job) -> str:
        """The job's fingerprint."""
        codes = [part.own for part in parts_of(job) if part.own]
        if any(code.debug for code in codes):
            return self._trial(job)  # A debugger wants the main thread.
        result = aside(partial(self._trial, job))  # Compiling can't be interrupted.
        try:
            if not finishes(result, _QUIET_SECONDS):
                _say_compiling(" and ".join(dict.fromkeys(side.strategy.name for side in job.sides)), not codes)
            finishes(result)
        except BaseException:
            if codes:
                from pipeline.run.own_players import SUPERVISORS

                for supervisor in SUPERVISORS.values():
                    supervisor.interrupt()
            raise
        return result.result()

    def _trial(self, job: Job) -> str:
        code = fingerprint(job)
        parts = [(side, part) for side in job.sides for part in (side.placement, *side.strategy.players)]
        own = [(side, part) for side, part in parts if part.own and not part.is_recorded]
        seconds = sum(self._vetted_once(side, part) for side, part in own)
        if job.sides[0].series > 1 and job.kind not in self.costs and not recorded_parts(job):
            _vet_series(job)
        if own:
            self.costs[job.kind] = seconds
        return code

    def _vetted_once(self, cell: Cell, part: Part) -> float:
        """Returns the seconds that a game of this code takes."""
        if (key := (part, cell.rules, cell.series > 1)) not in self._vetted:
            self._vetted[key] = self._vet(cell, part)
        return self._vetted[key]

    def _vet(self, cell: Cell, part: Part) -> float:
        """Uses the cell's own first games, so that a fault names the game in which a sweep would meet it."""
        from pipeline.run import own_players

        seconds = _VETTING_SECONDS if len(self._vetted) < _MOST_VETTED_AT_LENGTH else 0
        if part is cell.placement:
            hider = own_players.placement_of(part, cell.rules)
            hider.vet(players.layout_stream(cell), seconds, in_series=cell.series > 1)
            return hider.seconds_per_game
        shooter = own_players.strategy_of(part, cell.rules)
        assert isinstance(shooter, own_players.OwnStrategy | own_players.ProgramStrategy)
        sample: Callable[[int], np.ndarray] = partial(players.layouts_of, cell, {}, 0)
        if cell.placement.is_program or cell.placement.is_recorded:  # It may not give the same layouts twice.
            sample = partial(dealt(cell.rules), players.layout_stream(cell), 0)
        shooter.vet(sample, players.shot_stream(cell), seconds, in_series=cell.series > 1)
        return shooter.seconds_per_game


def _vet_series(job: Job) -> None:
    """Plays the start of a series twice, since a program may do there what it does in no game that stands alone."""
    if not (names := dict.fromkeys(part.module for part in parts_of(job) if part.is_program)):
        return
    games = min(job.sides[0].series, _VETTED_OF_A_SERIES)
    once, twice = (play_games(job, tuple({} for _ in job.sides), 0, games, in_full=True) for _ in range(2))
    for (layouts, played), (layouts_again, played_again) in zip(once, twice, strict=True):
        if not (np.array_equal(layouts, layouts_again) and np.array_equal(played.calls, played_again.calls)):
            raise PlayerError(
                f"The program of {' or '.join(names)} plays the same series in two ways, so its results could never "
                "be repeated. Take all its random numbers from the seeds on the `game` lines."
            )


def vet(cells: Iterable[Cell]) -> None:
    """Holds users' code to the same guards in games outside a sweep."""
    trials = Trials()
    for cell in cells:
        if any(part.own for part in parts_of(cell)):
            trials.trial(cell)
