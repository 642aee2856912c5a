"""One player's side of a duel, and the observation that says all that the player may know."""

from typing import Any

import numpy as np
from gymnasium import spaces

from sim.compiling.jit import kernel
from sim.engine.observing import observation_shape, observe_first
from sim.engine.view import begin, new_views, tell
from sim.game.match import Match
from sim.game.referee import check_shot
from sim.rules import Answer, Rules, Square


def seat_space(rules: Rules) -> spaces.Dict:
    board, ships = (rules.rows, rules.columns), len(rules.fleet)
    longest_turn = ships + sum(rules.fleet)  # A shot for each ship afloat, and another for each hit.
    return spaces.Dict(
        observation=spaces.Box(0, 1, observation_shape(rules), np.int8),
        action_mask=spaces.Box(0, 1, (rules.cells,), np.int8),
        called=spaces.Box(0, 1, board, np.int8),
        fleet=spaces.Box(0, 1, (ships, *board), np.int8),
        their_shots=spaces.Box(0, 1, board, np.int8),
        turn=spaces.Box(0, longest_turn, (2,), np.int16),
        shots_left=spaces.Box(0, rules.most_shots, (2,), np.int16),
        began=spaces.Discrete(2),
    )


class Seat:
    """Takes a player's calls to the match, and keeps the answers that come back."""

    def __init__(self, match: Match, player: int) -> None:
        self._match, self._player = match, player
        self._target, self._own = match.targets[player], match.targets[1 - player]
        self._rules = self._own.rules
        self._called: list[Square] = []
        self._fleet = np.array([self._marked(position.squares) for position in self._own.layout])
        self._views = new_views(self._rules)
        _begin_first(self._views)

    def call(self, square: Square) -> list[tuple[Square, Answer]]:
        """Returns the shots that this call brings answers to. A blind volley gets none until its last square."""
        match, turn = self._match, self._match.turn
        if not turn.is_blind:
            return [self._fire(square)]
        if not self._rules.wastes:  # The match would refuse it only after answering the squares before it.
            check_shot(self._rules, square, [*self._target.answers, *self._called])
        self._called.append(square)
        if len(self._called) < turn.size:
            return []
        match.call(self._called)
        self._called, answered = [], []
        while match.called:
            answered.append(self._fire(match.called[0]))
        return answered

    def _fire(self, square: Square) -> tuple[Square, Answer]:
        answer = self._match.fire(square)
        tell(self._views, square, answer)
        return square, answer

    def planes(self) -> np.ndarray:
        """Returns what the Gymnasium environment would show after the same answers."""
        planes = np.zeros(observation_shape(self._rules), np.int8)
        observe_first(self._views, planes)
        return planes

    def observation(self) -> dict[str, Any]:
        match, turn = self._match, self._match.turn
        is_to_move = match.player == self._player and not match.is_over
        # No action is taken once the game is over, but a policy can't make chances from a mask with nothing in it.
        used = [] if match.is_over else [*self._target.answers, *self._called]
        return {
            "observation": self.planes(),
            "action_mask": 1 - self._marked(used).ravel(),
            "called": self._marked(self._called),
            "fleet": self._fleet.copy(),
            "their_shots": self._marked(list(self._own.answers)),
            "turn": np.array([turn.size, turn.fired + len(self._called)] if is_to_move else [0, 0], np.int16),
            "shots_left": np.array([self._target.shots_left, self._own.shots_left], np.int16),
            "began": np.int64(match.first == self._player),
        }

    def _marked(self, squares: list[Square]) -> np.ndarray:
        plane = np.zeros((self._rules.rows, self._rules.columns), np.int8)
        for square in squares:
            plane[square] = 1
        return plane


@kernel
def _begin_first(views: np.ndarray) -> None:
    begin(views[0], np.uint64(0))
