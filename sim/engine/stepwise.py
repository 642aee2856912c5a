"""A game taken one shot at a time, for people to watch or to play.

>>> rules = Rules(rows=2, columns=3, fleet=(2,))
>>> fleet = Fleet(rules, rules.parse_layout("A1-A2"))
>>> fleet.fire((1, 0)), fleet.fire((0, 0))
(Answer(hit=False, sunk=False, ship=None), Answer(hit=True, sunk=False, ship=0))
"""

import numpy as np

from sim.compiling.records import new_record
from sim.engine.layouts import encode
from sim.engine.referee import BOARD, fire, set_up
from sim.engine.view import HIT, MISS, SUNK, UNKNOWN, View, begin, hear, new_view
from sim.errors import SettingError
from sim.rules import Answer, Layout, Rules, Square, square_code, square_name


def tell(view: View, square: Square, answer: Answer) -> None:
    """Brings a shooter's view up to date with the answer to its shot."""
    code = SUNK if answer.sunk else HIT if answer.hit else MISS
    hear(view, square_code(square), code, UNKNOWN if answer.ship is None else answer.ship)


class Fleet:
    """A hidden layout that answers shots."""

    def __init__(self, rules: Rules, layout: Layout) -> None:
        self.rules, self.layout = rules, layout
        self.answers: dict[Square, Answer] = {}
        self._view, self._board = new_view(rules), new_record(BOARD)
        set_up(self._board, self._view, encode([layout])[0])
        begin(self._view, np.uint64(0))

    @property
    def ships_afloat(self) -> int:
        return int(self._board.afloat)

    def fire(self, square: Square) -> Answer:
        """Raises SettingError, and changes nothing, if the square is off the board or has been called before."""
        if not (0 <= square[0] < self.rules.rows and 0 <= square[1] < self.rules.columns):
            raise SettingError(f"{square} is off the {self.rules.size} board. Call another.")
        if square in self.answers:
            raise SettingError(f"You have already called {square_name(square)}. Call another.")
        view, answer = self._view, Answer(False)
        fire(self._board, view, square_code(square))
        if view.last_answer != MISS:
            ship = int(view.hit_ships[view.hits - 1])
            answer = Answer(True, bool(view.last_answer == SUNK), None if ship == UNKNOWN else ship)
        self.answers[square] = answer
        return answer


class Match:
    """Whose turn it is between players 0 and 1, each of whom owns one of the fleets. Player 0 starts.

    >>> rules = Rules(rows=2, columns=3, fleet=(2, 1))
    >>> match = Match(*(Fleet(rules, rules.parse_layout("A1-A2 B3")) for _ in range(2)), salvo=True)
    >>> _ = match.fire((1, 2)), match.fire((1, 1))
    >>> match.player, match.volley
    (1, 1)
    """

    def __init__(self, first: Fleet, second: Fleet, *, salvo: bool) -> None:
        self.fleets, self.salvo = (first, second), salvo
        self.player = 0
        self.fired = 0
        """The shots so far in this turn."""

    @property
    def volley(self) -> int:
        """The shots in this turn."""
        return self.fleets[self.player].ships_afloat if self.salvo else 1

    @property
    def winner(self) -> int | None:
        return next((player for player in (0, 1) if not self.fleets[1 - player].ships_afloat), None)

    def fire(self, square: Square) -> Answer:
        """Takes a shot for the player whose turn it is. One that is refused costs no turn."""
        if self.winner is not None:
            raise SettingError("The game is over. Start another.")
        answer = self.fleets[1 - self.player].fire(square)
        self.fired += 1
        if self.fired == self.volley:
            self.player, self.fired = 1 - self.player, 0
        return answer
