"""Many games at a time, stepped in one call of compiled code."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from sim.engine.layouts import Sampler
from sim.env import drawing
from sim.env.episodes import GOES_ON, Episodes
from sim.env.single import METADATA, spaces_of
from sim.errors import SettingError
from sim.rules import Rules

MOST_GAMES = 65_536


class BattleshipVectorEnv(VectorEnv):
    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, rules: Rules, sample: Sampler, num_envs: int, render_mode: str | None = None) -> None:
        if not isinstance(num_envs, int | np.integer) or not 1 <= num_envs <= MOST_GAMES:
            raise SettingError(f"num_envs is {num_envs!r}. Give a whole number from 1 to {MOST_GAMES:,}.")
        self.rules, self.num_envs, self.render_mode = rules, int(num_envs), drawing.check_mode(render_mode)
        self.single_observation_space, self.single_action_space = spaces_of(rules)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._episodes, self._has_begun = Episodes(rules, sample, self.num_envs), False

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """One seed serves all the games. `options["reset_mask"]` picks some of them."""
        super().reset(seed=seed)
        if seed is not None or not self._has_begun:
            self._episodes.seed(int(self.np_random.integers(2**63)))
        chosen = (options or {}).get("reset_mask", True) if self._has_begun else True
        self._episodes.reset(np.broadcast_to(chosen, self.num_envs).astype(np.bool_))
        self._has_begun = True
        return self._episodes.observations.copy(), {}

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        if not self._has_begun:
            raise gymnasium.error.ResetNeeded("No games are under way. Call reset() first.")
        actions = np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise ValueError(f"Give {self.num_envs} actions, each a whole number: row * columns + column.")
        rewards, terminated, truncated = self._episodes.step_all(actions.astype(np.int64))
        return self._episodes.observations.copy(), rewards, terminated, truncated, {}

    def action_masks(self) -> np.ndarray:
        """A row for each game. For one that is over any action will do, so its row is all true."""
        return self._episodes.masks | (self._episodes.records["outcome"] != GOES_ON)[:, None]

    def render(self) -> Any:
        return tuple(drawing.render(each, self.render_mode) for each in self._episodes.observations)
