"""Finds stored games and plays them again. Only a game's length is stored; the rest follows from its number."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from pipeline.cells import BOUTS, Bout, Cell, Columns, Duel, Job, recorded_parts
from pipeline.errors import BadInput, RunFailed
from pipeline.parts import Part
from pipeline.run import adversaries
from pipeline.run.games import play_games
from pipeline.run.session import Session
from pipeline.store import shards
from pipeline.store.cell_record import CellRecord
from pipeline.store.history import stored_for
from pipeline.store.migrations import earlier_form
from pipeline.support.messages import note
from sim.engine.past import Past
from sim.engine.series import Side
from sim.own_code import OwnCode
from sim.rules import Rules, Turns


@dataclass(frozen=True)
class Recalled:
    session: Session
    job: Job
    record: CellRecord

    @classmethod
    def of(cls, session: Session, job: Job, label: str) -> "Recalled":
        def record_of(job: Job) -> CellRecord | None:
            record = session.store.record(session.folder(job))
            return record if record and record.games else None

        if not record_of(job) and (earlier := earlier_form(job)) and record_of(earlier):
            played_by = stored_for(session.store, job)[0].played_by
            note(f"The running code has no games of {label}. This one was played by {played_by}.")
            job = earlier
        if record := record_of(job):
            if recorded_parts(job):
                session.open_tape(job, record.games)
            return cls(session, job, record)
        if others := session.other_code(job):
            raise BadInput(
                f"This code can't replay {label}: {others[-1]}. "
                "Go back to that version, or to your file as it was, to replay them."
            )
        command = "duel" if isinstance(job, Duel) else "sweep"
        raise BadInput(f"{session.settings.store} has no games of {label}. Run `{command}` with the same keys first.")

    def pick(self, wanted: str, games: int) -> int:
        """The number of a game among the first so many. Of equals, the earliest is taken."""
        sign = {"longest": -1, "shortest": 1}.get(wanted)
        if sign is None:
            if not (wanted.isdecimal() and int(wanted) < games):
                raise BadInput(f"game is '{wanted}'. Give longest, shortest, or a number from 0 to {games - 1:,}.")
            return int(wanted)
        best = []
        for number, shard in enumerate(self.session.games(self.job, games)):
            scores = sign * _lengths(shard).astype(np.int64)
            best.append((scores.min(), number * shards.SHARD_GAMES + int(scores.argmin())))
        return min(best)[1]

    def again(self, numbers: Sequence[int]) -> Iterator[list[Side]]:
        """These games, in runs of consecutive numbers. Each is checked against what is stored."""
        for shard, own in groupby(sorted(set(numbers)), lambda number: number // shards.SHARD_GAMES):
            chosen, start = np.array(list(own)), shard * shards.SHARD_GAMES
            (stored,) = self.session.store.read(self.session.folder(self.job), int(chosen[-1]) + 1, start)
            sides = zip(self.job.sides, self.record.decisions, strict=True)
            decisions = tuple(adversaries.decision_for(cell, start, each) for cell, each in sides)
            for run in np.split(chosen, np.flatnonzero(np.diff(chosen) > 1) + 1):
                found = play_games(self.job, decisions, int(run[0]), len(run), in_full=True)
                self._check(run, {name: each[run - start] for name, each in stored.items()}, found)
                yield found

    def past_of(self, game: int) -> Past:
        """Returns the earlier games of a solo game's series."""
        cell = self.job.sides[0]
        runs = [side for (side,) in self.again(range(game - game % cell.series, game))]
        if not runs:
            return Past.of(cell.rules)
        layouts, calls = [each for each, _ in runs], [each.calls for _, each in runs]
        return Past(np.concatenate(layouts)[None], np.concatenate(calls)[None])

    def _check(self, numbers: np.ndarray, stored: Columns, found: Sequence[Side]) -> None:
        for name, now in self.job.columns(*(games for _, games in found)).items():
            for index in np.flatnonzero(now != stored[name])[:1]:
                made = self.record.provenance
                raise RunFailed(
                    f"Game {numbers[index]} was stored with {stored[name][index]} {name}, "
                    f"but this code takes {now[index]}. "
                    f"Replay it with version {made['version']} (commit {made['commit']})."
                )


def stored_bout(session: Session, ids: Sequence[str]) -> Recalled:
    """Finds a tournament's pairing by its id, and makes as much of it again as it takes to read its games."""

    def part(identity: Mapping[str, Any]) -> Part:
        name, settings = identity["name"], tuple(identity["settings"].items())
        return Part(name, name, settings, OwnCode(name, "", recorded=True))

    def cell(identity: Mapping[str, Any]) -> Cell:
        rules = Rules.from_identity(identity["rules"])
        parts = part(identity["strategy"]), part(identity["placement"])
        return Cell(
            *parts, rules, identity["seed"], identity["paired"], identity["role"], series=identity.get("series", 1)
        )

    folders = [folder for folder in session.store.folders(BOUTS) if len(ids) == 1 and f"/cell={ids[0]}/" in folder]
    if not (records := [record for record in map(session.store.record, folders) if record and record.games]):
        raise BadInput(
            f"{session.settings.store} has no pairing of a tournament with the id {','.join(ids)}. Copy one from an "
            "entrant's page. Any other game is named by its keys, such as strategy and placement."
        )
    record = max(records, key=lambda each: each.created)
    a, b = cell(record.identity["a"]), cell(record.identity["b"])
    # An entrant that only hides has a stand-in for its shooter.
    names = [
        (other.placement if "version" in other.placement.options else own.strategy).name
        for own, other in ((a, b), (b, a))
    ]
    job = Bout(a, b, Turns(record.identity["salvo"], "again" in record.identity), dict(zip("ab", names, strict=True)))
    session.use(job, record.code)
    session.open_tape(job, record.games)
    return Recalled(session, job, record)


def _lengths(columns: Columns) -> np.ndarray:
    """Returns each game's shots. For a duel, those are the winner's."""
    return (
        columns["shots"] if "shots" in columns else np.where(columns["a_wins"], columns["a_shots"], columns["b_shots"])
    )
