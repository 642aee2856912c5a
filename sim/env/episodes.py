"""Games side by side, each with its observation and its action mask kept up to date."""

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import Record
from sim.engine.bits import cell_at
from sim.engine.layouts import Sampler
from sim.engine.observing import observation_shape, observe, observe_last_shot
from sim.engine.referee import BOARD, fire, set_up
from sim.engine.view import VIEW, begin, new_views
from sim.rules import Rules

GOES_ON, TERMINATED, TRUNCATED = range(3)
_EPISODE = np.dtype([("steps", np.int64), ("outcome", np.int64), ("board", BOARD), ("known", VIEW)], align=True)
_FEWEST_DRAWN = 64


class Episodes:
    def __init__(self, rules: Rules, sample: Sampler, count: int) -> None:
        self.rules, self._sample = rules, sample
        self.records = np.zeros(count, _EPISODE)
        self.records["known"] = new_views(rules)
        self.observations = np.zeros((count, *observation_shape(rules)), np.int8)
        self.masks = np.ones((count, rules.cells), np.bool_)
        self.seed(0)

    def seed(self, key: int) -> None:
        self._key, self._used = np.uint64(key), 0
        self._layouts = np.zeros((0, len(self.rules.fleet)), np.int16)

    def reset(self, chosen: np.ndarray) -> None:
        self._use(_reset_some(self.records, self.observations, self.masks, chosen, self._next_layouts()))

    def step_all(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rewards, and which are terminated and truncated. A game that was over is reset, whatever its action."""
        rewards, ends = np.empty(len(actions)), np.empty((2, len(actions)), np.bool_)
        self._use(_step_all(self.records, self.observations, self.masks, actions, self._next_layouts(), rewards, ends))
        return rewards, ends[0], ends[1]

    def _next_layouts(self) -> np.ndarray:
        """Enough for every game to start again."""
        if len(self._layouts) < len(self.records):
            self._layouts = self._sample(self._key, self._used, max(3 * len(self.records), _FEWEST_DRAWN))
        return self._layouts

    def _use(self, layouts: int) -> None:
        self._layouts, self._used = self._layouts[layouts:], self._used + layouts


@kernel
def _reset(episode: Record, planes: np.ndarray, mask: np.ndarray, layout: np.ndarray) -> None:
    episode.steps, episode.outcome = 0, GOES_ON
    set_up(episode.board, episode.known, layout)
    begin(episode.known, np.uint64(0))
    observe(episode.known, planes)
    for action in range(len(mask)):
        mask[action] = True


@kernel
def _step(episode: Record, planes: np.ndarray, mask: np.ndarray, action: int) -> int:
    """A repeated shot is wasted. An episode is cut short at the length that no legal game exceeds."""
    if mask[action]:
        mask[action] = False
        fire(episode.board, episode.known, cell_at(action // episode.known.columns, action % episode.known.columns))
        observe_last_shot(episode.known, planes)
    episode.steps += 1
    episode.outcome = TERMINATED if episode.board.afloat == 0 else TRUNCATED if episode.steps == len(mask) else GOES_ON
    return episode.outcome


@kernel
def step_first(records: np.ndarray, observations: np.ndarray, masks: np.ndarray, action: int) -> int:
    return _step(records[0], observations[0], masks[0], action)


@kernel
def _reset_some(
    records: np.ndarray, observations: np.ndarray, masks: np.ndarray, chosen: np.ndarray, layouts: np.ndarray
) -> int:
    used = 0
    for game in range(len(records)):
        if chosen[game]:
            _reset(records[game], observations[game], masks[game], layouts[used])
            used += 1
    return used


@kernel
def _step_all(
    records: np.ndarray,
    observations: np.ndarray,
    masks: np.ndarray,
    actions: np.ndarray,
    layouts: np.ndarray,
    rewards: np.ndarray,
    ends: np.ndarray,
) -> int:
    for action in actions:
        if not 0 <= action < masks.shape[1]:
            raise ValueError("An action is off the board. Give row * columns + column, each counted from 0.")
    used = 0
    for game in range(len(records)):
        episode = records[game]
        if episode.outcome == GOES_ON:
            _step(episode, observations[game], masks[game], actions[game])
            rewards[game] = -1
        else:
            _reset(episode, observations[game], masks[game], layouts[used])
            rewards[game], used = 0, used + 1
        ends[0, game], ends[1, game] = episode.outcome == TERMINATED, episode.outcome == TRUNCATED
    return used
