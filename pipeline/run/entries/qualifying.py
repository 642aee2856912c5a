"""Builds an entry, and has it finish one game. One that never does forfeits all, without holding up the rest."""

from dataclasses import replace
from typing import NamedTuple

from pipeline.config.entrants import PLACER, SHOOTER, Entrant
from pipeline.config.files.folders import MOST_BYTES
from pipeline.run.entries.bouts import Terms, entry_of
from pipeline.run.entries.faults import Fault, Forfeit
from pipeline.run.entries.guarded import Guarded
from pipeline.support.data_files import DataFile
from sim.engine.layouts import dealt
from sim.engine.rng import stream
from sim.game.match import Match, play
from sim.game.referee import Fleet
from sim.players.programs import lines
from sim.rules import Rules, layout_text, square_name

MOST_TRIALS, MOST_STOPS = 100, 8
"""It has so many trial games, or fewer if its process has had to be ended so many times."""
SECONDS_TO_BUILD = 120.0


class Failure(NamedTuple):
    """Why an entry forfeits all, in plain values that a record can keep."""

    kind: str
    detail: str
    trials: int = 0
    layout: str = ""
    shots: str = ""
    """The layout and the shots are those of its last trial game."""


def qualify(entrant: Entrant, rules: Rules, terms: Terms) -> Failure | bytes | None:
    """A worker's task. If the entry has passed, it returns its files as they have been built, if they had to be."""
    built = None
    if entrant.build:
        try:
            built = _built(entrant, terms)
        except Forfeit as forfeit:
            return Failure("start", f"Its `build` was run. {forfeit.fault.detail}")
    return _tried(with_files(entrant, built), rules, terms) or built


def with_files(entrant: Entrant, built: bytes | None) -> Entrant:
    return replace(entrant, archive=DataFile.kept("entry.tar", built)) if built else entrant


def _built(entrant: Entrant, terms: Terms) -> bytes:
    terms.sandbox.check()
    words = ["sh", "-c", '"$@" >&2 && tar -cf - .', "sh", *entrant.build]
    return Guarded(entrant, words, terms.sandbox, terms.limits).read_all(SECONDS_TO_BUILD, 2 * MOST_BYTES)


def _tried(entrant: Entrant, rules: Rules, terms: Terms) -> Failure | None:
    entry, stops = entry_of(entrant, rules, terms), 0
    layouts, seeds = (stream(terms.key, entrant.version, "trial", use) for use in ("layouts", "seeds"))
    entry.forget()
    for game in range(MOST_TRIALS):
        fleet = Fleet(rules, rules.decode(dealt(rules)(layouts, game, 1)[0]))
        try:
            entry.begin(game, lines.about_game(seeds, game))
            if PLACER in entrant.roles:
                entry.place()
            if SHOOTER in entrant.roles:
                play(Match(fleet), [entry])
            return None
        except Forfeit as forfeit:
            fault: Fault = forfeit.fault
            if fault.kind == "start":
                return Failure(*fault)
            if (stops := stops + forfeit.was_stopped) == MOST_STOPS:
                break
    return Failure(*fault, game + 1, layout_text(fleet.layout), " ".join(map(square_name, fleet.answers)))
