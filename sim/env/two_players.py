"""A duel between two agents, who act one square at a time. The plain match is the referee."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from pettingzoo import AECEnv

from sim.engine.layouts import Sampler
from sim.env import drawing
from sim.env.answers import plain_info
from sim.env.options import AGENTS, duel_options
from sim.env.seat import Seat, seat_space
from sim.env.single import METADATA, checked_action
from sim.game.match import Match
from sim.game.referee import Fleet
from sim.rules import Rules, Turns


class DuelEnv(AECEnv):
    metadata = METADATA | {"name": "battleship_duel_v0", "is_parallelizable": False}

    def __init__(self, rules: Rules, sample: Sampler, turns: Turns, render_mode: str | None = None) -> None:
        super().__init__()
        self.rules, self.turns, self.render_mode = rules, turns, drawing.check_mode(render_mode)
        self.possible_agents = list(AGENTS)
        self.observation_spaces = {agent: seat_space(rules) for agent in AGENTS}
        self.action_spaces = {agent: spaces.Discrete(rules.cells) for agent in AGENTS}
        self._sample = sample
        self._seed(None)

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def _seed(self, seed: int | None) -> None:
        """Gives each player a new stream of layouts."""
        self._keys, self._game = seeding.np_random(seed)[0].integers(2**63, size=2, dtype=np.uint64), 0

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """The players take turns to begin, and `player_0` begins the first game after a seed."""
        given, first = duel_options(self.rules, options or {})
        if seed is not None:
            self._seed(seed)
        layouts = [
            given.get(agent) or self.rules.decode(self._sample(key, self._game, 1)[0])
            for agent, key in zip(AGENTS, self._keys, strict=True)
        ]
        targets = [Fleet(self.rules, layout) for layout in reversed(layouts)]
        self._match = Match(*targets, turns=self.turns, first=self._game % 2 if first is None else first)
        self._seats = {agent: Seat(self._match, player) for player, agent in enumerate(AGENTS)}
        self._game += 1
        self.agents, self.agent_selection = list(AGENTS), AGENTS[self._match.player]
        self.rewards, self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0), dict.fromkeys(AGENTS, 0.0)
        self.terminations, self.truncations = dict.fromkeys(AGENTS, False), dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {"answers": []} for agent in AGENTS}
        if self.render_mode == "human":
            self.render()

    def step(self, action: Any) -> None:
        """An action that is refused raises an error, and changes nothing."""
        agent, match = self.agent_selection, self._match
        if match.is_over:
            self._was_dead_step(action)
            return
        answered = self._seats[agent].call(divmod(checked_action(action, self.rules.cells), self.rules.columns))
        self.infos[agent] = {"answers": [plain_info(self.rules, *shot) for shot in answered]}
        self.agent_selection = AGENTS[match.player]
        self.terminations = dict.fromkeys(AGENTS, match.is_over)
        if match.winner is not None:
            self.rewards = {each: 1.0 if each == AGENTS[match.winner] else -1.0 for each in AGENTS}
            self._accumulate_rewards()
        if answered and self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        return self._seats[agent].observation()

    def render(self) -> Any:
        return drawing.render_duel({agent: seat.planes() for agent, seat in self._seats.items()}, self.render_mode)

    def close(self) -> None:
        """There is nothing to release, but PettingZoo asks for this of any environment that renders."""
