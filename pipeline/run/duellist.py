"""An opponent in a duel that is refereed elsewhere. It is told what has happened, and never where the ships are."""

from typing import NamedTuple

from pipeline.run.opponent import Opponent
from sim.game.player import Start, Turn
from sim.rules import Answer, Square


class SeenShot(NamedTuple):
    is_own: bool
    """Whether the opponent fired it, and not the person."""
    turn: Turn
    square: Square
    answer: Answer


class Duellist:
    def __init__(self, opponent: Opponent, start: Start, *, is_recorded: bool) -> None:
        """A strategy that `is_recorded` may not choose the same twice, so it is only told of its earlier shots."""
        self._opponent, self._is_recorded = opponent, is_recorded
        self._seen: tuple[SeenShot, ...] = ()
        self._chosen: list[Square] = []
        opponent.meet(start)

    def can_follow(self, shots: tuple[SeenShot, ...]) -> bool:
        """Whether these shots begin with all those that it has seen."""
        return shots[: len(self._seen)] == self._seen

    def follow(self, shots: tuple[SeenShot, ...]) -> None:
        """Takes in those of the duel's shots that are new to it."""
        for is_own, turn, square, answer in shots[len(self._seen) :]:
            if not is_own:
                self._opponent.watch(square, answer)
                continue
            if not self._is_recorded and not (turn.is_blind and turn.fired):
                self.choose(turn)  # Choosing brings its plans up to date.
            self._opponent.hear(square, answer)
            self._chosen = []
        self._seen = shots

    def choose(self, turn: Turn) -> list[Square]:
        """Returns its next shot, or the whole of a blind volley. Until that is answered, it stays the same."""
        if not self._chosen:
            self._chosen = self._opponent.volley(turn) if turn.is_blind else [self._opponent.shoot(turn)]
        return self._chosen
