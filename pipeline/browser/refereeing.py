"""A kept game of a match, played again as far as it has gone. The person is player 0."""

from itertools import islice, pairwise
from typing import NamedTuple

from pipeline.browser.sessions import SIDES, Session, Side
from pipeline.run.turns import moves_in_turns
from sim.game.match import Match, Move
from sim.game.player import Recorded, Turn
from sim.game.referee import Fleet


class Refereed(NamedTuple):
    match: Match
    played: list[tuple[Turn, Move]]

    @classmethod
    def of(cls, session: Session, number: int) -> "Refereed":
        """Games are counted from 1, and the sides take turns to open."""
        game, rules = session.games[number - 1], session.rules
        targets = [Fleet(rules, rules.parse_layout(game.fleets[side])) for side in reversed(SIDES)]
        match = Match(*targets, turns=session.turns, first=(number - 1) % 2)
        shooters = [Recorded(square for square, _ in game.shots[side]) for side in SIDES]
        return cls(match, list(islice(moves_in_turns(match, shooters), sum(map(len, game.shots.values())))))

    def last_turn_length(self, side: Side) -> int:
        """Returns how many shots a side has fired in its latest turn."""
        return next((turn.fired + 1 for turn, move in reversed(self.played) if SIDES[move.player] == side), 0)


def blind_volleys(session: Session, number: int, side: Side) -> tuple[range, ...]:
    """Returns the shots of each of a side's blind volleys, as places in its log, which has no wasted shots."""
    if not session.turns.is_blind:
        return ()
    starts, logged = [], 0
    for turn, move in Refereed.of(session, number).played:
        if SIDES[move.player] == side:
            if not turn.fired:
                starts.append(logged)
            logged += not move.answer.wasted
    return tuple(range(start, stop) for start, stop in pairwise([*starts, logged]) if start < stop)
