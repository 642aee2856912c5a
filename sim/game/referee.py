"""The referee, who keeps a hidden fleet and answers each shot at it.

>>> rules = Rules(rows=2, columns=3, fleet=(2,))
>>> fleet = Fleet(rules, rules.parse_layout("A1-A2"))
>>> fleet.fire((1, 0)), fleet.fire((0, 0))
(Answer(hit=False, sunk=False, ship=None), Answer(hit=True, sunk=False, ship=0))
"""

from collections.abc import Container

from sim.errors import SettingError
from sim.rules import Answer, Layout, Rules, Square, square_name

_MISS = Answer(hit=False)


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
        """The answer to each shot so far, oldest first."""
        self.sunk_at: dict[int, int] = {}
        """For each ship that has sunk, the number of the shot that sank it, counted from one."""
        self.ships_afloat = len(layout)
        self._unhit = {square: ship for ship, position in enumerate(layout) for square in position.squares}

    def fire(self, square: Square) -> Answer:
        """Answers a shot. An illegal one raises SettingError, and changes nothing."""
        check_shot(self.rules, square, self.answers)
        ship = self._unhit.pop(square, None)
        if ship is not None and ship not in self._unhit.values():
            self.sunk_at[ship] = len(self.answers) + 1
            self.ships_afloat -= 1
        self.answers[square] = answer = self._answer(ship)
        return answer

    def _answer(self, ship: int | None) -> Answer:
        """Says as much about the ship that was hit as the feedback rule allows."""
        if ship is None:
            return _MISS
        if ship in self.sunk_at and self.rules.feedback != "silent":
            return Answer(hit=True, sunk=True, ship=ship)
        if self.rules.feedback == "named":
            return Answer(hit=True, ship=ship)
        return Answer(hit=True)
