"""A program that hides a fleet. In a series, it then watches the shots that were fired at it."""

import re
from collections.abc import Sequence

import numpy as np

from sim.engine.layouts import encode
from sim.engine.past import Past, PastGame
from sim.errors import SettingError
from sim.game.referee import Fleet
from sim.players.programs import lines
from sim.players.programs.program import Program, Seat, series_of
from sim.rules import Layout

_SQUARES = re.compile(r"(?:[A-Za-z][0-9]{1,3}(?:[-\s]+|$))+")


class ProgramPlacement(Program):
    """It is a `Sampler`, and its method `hide` is a `Hider`."""

    def __call__(self, key: np.uint64, first: int, games: int) -> np.ndarray:
        def first_layouts(count: int) -> np.ndarray:
            return self._alone(key, first, count)

        layouts = first_layouts(games)
        self._replays.check(layouts, first_layouts, np.arange(first, first + games))
        return layouts

    def hide(self, key: np.uint64, numbers: np.ndarray, past: Past) -> np.ndarray:
        pasts = (past.games_of(self.rules, row) for row in range(len(numbers)))
        return encode([self._layout(key, game, games) for game, games in zip(numbers.tolist(), pasts, strict=True)])

    def vet(self, key: np.uint64, seconds: float, *, in_series: bool) -> None:
        """Raises PlayerError if its layouts can't be drawn again."""
        self._vet(lambda games: self._alone(key, 0, games), seconds, in_series)

    def _alone(self, key: np.uint64, first: int, games: int) -> np.ndarray:
        return encode([self._layout(key, game, None) for game in range(first, first + games)])

    def _layout(self, key: np.uint64, game: int, past: Sequence[PastGame] | None) -> Layout:
        def can_go_on(seat: Seat) -> bool:
            return seat.game is not None and seat.game < game and seat.holder == earlier[: seat.game - first]

        earlier = tuple(past or ())
        first = game - len(earlier)
        seat = self.seat(key, series_of(game, past), can_go_on)
        for number, each in enumerate(earlier, first):
            if seat.game is None or number > seat.game:
                seat.begin(key, number)
                if number == first or each.layout != earlier[number - first - 1].layout:  # It was not a kept fleet.
                    seat.conversation.ask(lines.PLACE)
            if number == seat.game:
                fleet = Fleet(self.rules, each.layout)
                for square in each.shots:
                    seat.conversation.tell(lines.about_shot(lines.WATCH, square, fleet.fire(square)))
        seat.begin(key, game, earlier)
        with self.calling:
            reply = seat.conversation.ask(lines.PLACE)
        return self._read(seat, reply)

    def _read(self, seat: Seat, reply: str) -> Layout:
        try:
            return self.rules.parse_layout(reply)
        except SettingError as error:
            remedy = "Reply to `place` with both ends of each ship, in the fleet's order, as in A1-A5 C1-F1."
            # The referee's own words quote the reply, which could be anything unless it is made of squares.
            cause = f"{error} " if _SQUARES.fullmatch(reply) else ""
            raise seat.conversation.fault("gave an illegal layout", cause + remedy) from None
