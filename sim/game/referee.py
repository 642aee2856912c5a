"""The referee, who keeps a hidden fleet and answers each shot at it.

>>> rules = Rules(rows=2, columns=3, fleet=(2,))
>>> fleet = Fleet(rules, rules.parse_layout("A1-A2"))
>>> fleet.fire((1, 0)).hit, fleet.fire((0, 0))[:3]
(False, (True, False, 0))
"""

from collections.abc import Container

from sim.errors import SettingError
from sim.rules import NOWHERE, Answer, Layout, Rules, Square, square_name

_MISS, _WASTED = Answer(hit=False), Answer(hit=False, wasted=True)


def check_shot(rules: Rules, square: Square, fired_at: Container[Square]) -> None:
    """Raises SettingError if the square is off the board, or has been called before."""
    if not (0 <= square[0] < rules.rows and 0 <= square[1] < rules.columns):
        raise SettingError(f"{square} is off the {rules.size} board. Call another.")
    if square in fired_at:
        raise SettingError(f"You have already called {square_name(square)}. Call another.")


class Fleet:
    """A hidden layout, and the shots that have been fired at it."""

    def __init__(self, rules: Rules, layout: Layout) -> None:
        self.rules, self.layout = rules, layout
        self.answers: dict[Square, Answer] = {}
        """The answer at each square that has been fired at, oldest first."""
        self.calls: list[Square] = []
        """Every shot so far. A wasted one is NOWHERE."""
        self.shots_left = rules.most_shots
        self.sunk_at: dict[int, int] = {}
        """For each ship that has sunk, the number of the shot that sank it, counted from one."""
        self.ships_afloat = len(layout)
        self._unhit = {square: ship for ship, position in enumerate(layout) for square in position.squares}

    @property
    def largest_volley(self) -> int:
        return min(self.shots_left, self.rules.cells - len(self.answers))

    def fire(self, square: Square) -> Answer:
        """Answers a shot. Unless the rules waste it, an illegal one raises SettingError, and changes nothing."""
        try:
            check_shot(self.rules, square, self.answers)
        except SettingError:
            if not self.rules.wastes:
                raise
            square = NOWHERE
        self.calls.append(square)
        self.shots_left -= 1
        if square is NOWHERE:
            return _WASTED
        ship = self._unhit.pop(square, None)
        if ship is not None and ship not in self._unhit.values():
            self.sunk_at[ship] = len(self.calls)
            self.ships_afloat -= 1
        self.answers[square] = answer = _MISS if ship is None else self._answer(ship)
        return answer

    def _answer(self, ship: int) -> Answer:
        """Says as much about the ship that was hit as the feedback rule allows."""
        feedback = self.rules.feedback
        if ship not in self.sunk_at or feedback == "silent":
            return Answer(hit=True, ship=ship if feedback == "named" else None)
        if feedback == "unnamed":
            return Answer(hit=True, sunk=True)
        return Answer(hit=True, sunk=True, ship=ship, wreck=self.layout[ship] if feedback == "shown" else None)
