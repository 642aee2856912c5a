"""One game at a time."""

import operator
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from sim.engine.layouts import Sampler
from sim.engine.observing import observation_shape
from sim.env import drawing
from sim.env.answers import info_of
from sim.env.episodes import GOES_ON, TERMINATED, TRUNCATED, Episodes, step_first
from sim.env.options import given_layout
from sim.rules import Rules

METADATA: dict[str, Any] = {"render_modes": drawing.RENDER_MODES, "render_fps": 4}
_THE_ONE = np.arange(1)


def spaces_of(rules: Rules) -> tuple[spaces.Box, spaces.Discrete]:
    """Returns the space of observations, and that of actions."""
    return spaces.Box(0, 1, observation_shape(rules), np.int8), spaces.Discrete(rules.cells)


def checked_action(action: Any, squares: int) -> int:
    try:
        if 0 <= (square := operator.index(action)) < squares:
            return square
    except TypeError:
        pass
    raise ValueError(f"The action is {action}. Give row * columns + column, a whole number from 0 to {squares - 1}.")


class BattleshipEnv(gymnasium.Env):
    metadata = METADATA

    def __init__(self, rules: Rules, sample: Sampler, render_mode: str | None = None) -> None:
        self.rules, self.render_mode = rules, drawing.check_mode(render_mode)
        self.observation_space, self.action_space = spaces_of(rules)
        self._episodes, self._squares = Episodes(rules, sample, 1), rules.cells
        self._outcome: int | None = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        layout = given_layout(self.rules, options or {})
        super().reset(seed=seed)
        if seed is not None or self._outcome is None:
            self._episodes.seed(0, self.np_random)
        self._episodes.reset(_THE_ONE, layout)
        self._outcome = GOES_ON
        if self.render_mode == "human":
            self.render()
        return self._episodes.observations[0].copy(), {}

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        if self._outcome != GOES_ON:
            raise gymnasium.error.ResetNeeded("No game is under way. Call reset() first.")
        square, episodes = checked_action(action, self._squares), self._episodes
        outcome, told = step_first(episodes.records, episodes.observations, episodes.masks, square)
        self._outcome, info = outcome, info_of(self.rules, square, told)
        if self.render_mode == "human":
            self.render()
        return episodes.observations[0].copy(), -1.0, outcome == TERMINATED, outcome == TRUNCATED, info

    def action_masks(self) -> np.ndarray:
        """True for each action whose square has not been fired at."""
        return self._episodes.masks[0].copy()

    def render(self) -> Any:
        return drawing.render(self._episodes.observations[0], self.render_mode)
