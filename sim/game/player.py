"""What a match asks of a player, and what it tells them. A player is never shown the other side's layout."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from sim.errors import SettingError
from sim.rules import NOWHERE, Answer, Layout, Square, Turns


class Turn(NamedTuple):
    size: int = 1
    """The number of shots in this turn."""
    fired: int = 0
    """How many of them have been fired."""
    is_blind: bool = False
    """Whether they are all called before any is answered."""


class Start(NamedTuple):
    """What a player knows as a duel begins."""

    fleet: Layout
    """Its own."""
    began: bool
    """Whether it has the first turn."""
    turns: Turns


ONE_SHOT = Turn()


class Shooter(Protocol):
    """The half of a player that fires. A solo game needs no more."""

    def shoot(self, turn: Turn = ONE_SHOT) -> Square:
        """Returns the square to fire at next."""

    def volley(self, turn: Turn) -> list[Square]:
        """Returns all the squares of a blind turn that are still to be called. Their answers then come in order."""
        return [self.shoot(turn._replace(fired=fired)) for fired in range(turn.fired, turn.size)]

    def meet(self, start: Start) -> None:
        """Takes in how a duel begins. Most players have no use for it."""
        return None

    def hear(self, square: Square, answer: Answer) -> None:
        """Takes in the answer to this player's shot."""

    def watch(self, square: Square, answer: Answer) -> None:
        """Takes in a shot that the other side has fired. Most players have no use for it."""
        return None


class Player(Shooter, Protocol):
    def place(self) -> Layout:
        """Returns this player's own fleet."""


class Recorded(Shooter):
    """Fires the shots of a game that has been played already."""

    def __init__(self, squares: Iterable[Square]) -> None:
        self._squares = iter(squares)

    def shoot(self, turn: Turn = ONE_SHOT) -> Square:
        if (square := next(self._squares, None)) is None:
            raise SettingError("The recorded shots run out before the game is over.")
        return square

    def volley(self, turn: Turn) -> list[Square]:
        """A game may have been won before the last squares of its last volley were fired at."""
        return [self.shoot(), *(next(self._squares, NOWHERE) for _ in range(turn.fired + 1, turn.size))]

    def hear(self, square: Square, answer: Answer) -> None:
        """The answers can't change what was recorded."""
