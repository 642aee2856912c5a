"""Many games at a time, stepped in one call of compiled code."""

import operator
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from sim.engine.layouts import Sampler
from sim.env import drawing
from sim.env.episodes import GOES_ON, Episodes
from sim.env.options import given_layout
from sim.env.single import METADATA, spaces_of
from sim.errors import SettingError
from sim.rules import Rules

MOST_GAMES = 65_536


class BattleshipVectorEnv(VectorEnv):
    """Gives what Gymnasium's `SyncVectorEnv` gives over as many single environments."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        rules: Rules,
        sample: Sampler,
        num_envs: int,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        if not isinstance(num_envs, int | np.integer) or not 1 <= num_envs <= MOST_GAMES:
            raise SettingError(f"num_envs is {num_envs!r}. Give a whole number from 1 to {MOST_GAMES:,}.")
        most_steps = None if max_episode_steps == -1 else max_episode_steps  # To `gymnasium.make`, -1 is no limit.
        if most_steps is not None and (not isinstance(most_steps, int | np.integer) or most_steps < 1):
            raise SettingError(f"max_episode_steps is {most_steps!r}. Give a whole number from 1 up.")
        self.rules, self.num_envs, self.render_mode = rules, int(num_envs), drawing.check_mode(render_mode)
        self.single_observation_space, self.single_action_space = spaces_of(rules)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._episodes, self._has_begun = Episodes(rules, sample, self.num_envs, most_steps), False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Game i has the seed `seed + i`, or `seed[i]`. `options["reset_mask"]` picks the games that start again."""
        options = dict(options or {})
        games = self._chosen(options.pop("reset_mask", None))
        layout, generators = given_layout(self.rules, options), self._generators(seed)
        if isinstance(seed, int):
            super().reset(seed=seed)
        for game in games:
            if generators[game] or not self._has_begun:
                self._episodes.seed(game, generators[game] or self.np_random)
        self._episodes.reset(games, layout)
        self._has_begun = True
        if self.render_mode == "human":
            self.render()
        return self._episodes.observations.copy(), {}

    def _chosen(self, reset_mask: Any) -> np.ndarray:
        """The numbers of the games that are to be reset."""
        if reset_mask is None:
            return np.arange(self.num_envs)
        reset_mask = np.asarray(reset_mask)
        if reset_mask.shape != (self.num_envs,) or reset_mask.dtype != np.bool_:
            raise ValueError(f"Give reset_mask as an array of {self.num_envs} booleans, one for each game.")
        if not self._has_begun and not reset_mask.all():
            raise gymnasium.error.ResetNeeded("No games are under way. Call reset() without reset_mask first.")
        return np.flatnonzero(reset_mask)

    def _generators(self, seed: int | Sequence[int | None] | None) -> list[np.random.Generator | None]:
        """One for each game that is given a seed."""
        if seed is None:
            return [None] * self.num_envs
        seeds = range(seed, seed + self.num_envs) if isinstance(seed, int | np.integer) else seed
        if len(seeds) != self.num_envs:
            raise ValueError(
                f"There are {len(seeds)} seeds for {self.num_envs} games. Give one for each, or one in all."
            )
        return [None if each is None else seeding.np_random(operator.index(each))[0] for each in seeds]

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        if not self._has_begun:
            raise gymnasium.error.ResetNeeded("No games are under way. Call reset() first.")
        actions = np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise ValueError(f"Give {self.num_envs} actions, each a whole number: row * columns + column.")
        rewards, terminated, truncated, info = self._episodes.step_all(actions.astype(np.int64))
        if self.render_mode == "human":
            self.render()
        return self._episodes.observations.copy(), rewards, terminated, truncated, info

    def action_masks(self) -> np.ndarray:
        """A row for each game. For one that is over any action will do, so its row is all true."""
        return self._episodes.masks | (self._episodes.records["outcome"] != GOES_ON)[:, None]

    def render(self) -> Any:
        return tuple(drawing.render(each, self.render_mode) for each in self._episodes.observations)
