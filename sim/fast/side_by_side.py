"""Solo games that advance together, a shot at a time, with the referee and the shooter in different processes.

One message then carries a shot for each game, and the next their answers. The `Referee` keeps the fleets. The shooter's
process has only the `Views`, which it brings up to date from the answers.
"""

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import widen
from sim.engine.games import Games
from sim.engine.referee import BOARD, is_legal, set_up, strike
from sim.engine.rng import game_key
from sim.engine.view import MISS, UNKNOWN, VIEW, begin, hear, new_views
from sim.rules import Rules, SquareCode

OVER = -1
"""Takes the place of an answer once a game has ended."""
_READINGS_START = VIEW.fields["readings"][1]  # type: ignore[index]
"""From here on a view has working space, which `begin` resets, and the race, which solo games never change."""
_FIRED_AT = 255
"""Takes the place of a square's occupant."""


class Referee:
    """Answers the shots of up to `room` games at a time."""

    def __init__(self, rules: Rules, room: int) -> None:
        self._rules, self._blank_view, self._boards = rules, new_views(rules), np.zeros(room, BOARD)

    def begin(self, layouts: np.ndarray, numbers: np.ndarray, most_shots: int) -> None:
        _set_up(self._boards, self._blank_view, layouts)
        self.games = Games.blank(self._rules, numbers, most_shots, sinkings=True)
        self._limit = min(most_shots, self._rules.most_shots)
        self.illegal_shot: tuple[SquareCode, int] | None = None
        """The shot that stopped play, if one did, and the number of its game."""
        self._numbers, self._answers = numbers, np.zeros((len(layouts), 3), np.int16)

    @property
    def is_over(self) -> bool:
        return bool(np.all(self._answers[:, 0] == OVER))

    def answer(self, message: bytes) -> bytes:
        """Takes a square for each game, and returns for each the answer, and any ship and position that it tells."""
        squares, games = np.frombuffer(message, np.int64, len(self._answers)), self.games
        row = _answer(
            self._boards, self._blank_view, self._limit, squares, self._answers, games.shots, games.calls, games.sunk_at
        )
        if row >= 0:
            self.illegal_shot = int(squares[row]), int(self._numbers[row])
            self._answers[:] = OVER
        return self._answers.tobytes()


@kernel
def _set_up(boards: np.ndarray, blank_view: np.ndarray, layouts: np.ndarray) -> None:
    for game in range(len(layouts)):
        set_up(boards[game], blank_view[0], layouts[game])


@kernel
def _answer(
    boards: np.ndarray,
    blank_view: np.ndarray,
    limit: int,
    squares: np.ndarray,
    answers: np.ndarray,
    shots: np.ndarray,
    calls: np.ndarray,
    sunk_at: np.ndarray,
) -> int:
    """Returns -1, or else the row of the first game whose shot is illegal."""
    for game in range(len(squares)):
        if answers[game, 0] == OVER:
            continue
        board, square, shot = boards[game], squares[game], widen(shots[game])
        if not is_legal(blank_view[0], square) or board.occupant[square] == _FIRED_AT:
            return game
        calls[game, shot], shots[game] = square, shot + 1
        ship = widen(board.occupant[square]) - 1
        board.occupant[square] = _FIRED_AT
        answers[game, 0], answers[game, 1], answers[game, 2] = MISS, UNKNOWN, UNKNOWN
        if ship >= 0:
            sunk_at[game, ship] = shot + 1
            answers[game, 0], answers[game, 1], answers[game, 2] = strike(board, ship, blank_view[0].told)
        if board.afloat == 0 or shot + 1 == limit:
            answers[game, 0] = OVER
    return -1


class Views:
    """What the shooter knows of up to `room` games at a time."""

    def __init__(self, rules: Rules, room: int) -> None:
        self.records = new_views(rules, room)
        self._bytes = self.records.view(np.uint8).reshape(room, -1)[:, :_READINGS_START]
        self._blank = self._bytes[0].copy()

    def begin(self, key: np.uint64, numbers: np.ndarray) -> None:
        self._bytes[: len(numbers)] = self._blank  # Nothing is left of the last game, nor of what a shooter wrote.
        _begin(self.records, key, numbers)
        self.squares = np.zeros(len(numbers), np.int64)
        """The shooter writes each game's next shot here."""
        self._in_play = np.arange(len(numbers))
        self.in_play = self._in_play
        """The rows of the games that are not over."""

    def hear(self, message: bytes) -> None:
        """Takes in the referee's answers to `squares`."""
        count = _hear(self.records, self.squares, np.frombuffer(message, np.int16), self._in_play)
        self.in_play = self._in_play[:count]


@kernel
def _begin(views: np.ndarray, key: np.uint64, numbers: np.ndarray) -> None:
    for game in range(len(numbers)):
        begin(views[game], np.uint64(game_key(key, numbers[game])))


@kernel
def _hear(views: np.ndarray, squares: np.ndarray, answers: np.ndarray, in_play: np.ndarray) -> int:
    """Lists in `in_play` the games that go on, and returns their number."""
    count = 0
    for game in range(len(squares)):
        answer, ship, wreck = widen(answers[3 * game]), widen(answers[3 * game + 1]), answers[3 * game + 2]
        if answer != OVER:
            if wreck != UNKNOWN:
                views[game].wrecks[ship] = wreck
            hear(views[game], squares[game], answer, ship)
            in_play[count] = game
            count += 1
    return count
