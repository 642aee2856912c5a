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

GOES_ON, TERMINATED, TRUNCATED = 0, 1, 2
"""Flags: a game that is won on its last allowed step has both."""
_EPISODE = np.dtype(
    [
        ("steps", np.int64),
        ("outcome", np.int64),
        ("dealt", np.int64),  # How many layouts of its stream this game has used.
        ("board", BOARD),
        ("known", VIEW),
    ],
    align=True,
)
_DRAWN_AT_ONCE = 32
_NO_LIMIT = 2**62


class Episodes:
    """Each game has a stream of layouts of its own, so that it plays alike however many games are beside it."""

    def __init__(self, rules: Rules, sample: Sampler, count: int, most_steps: int | None = None) -> None:
        self._sample, self._most_steps = sample, most_steps or _NO_LIMIT
        self.records = np.zeros(count, _EPISODE)
        self.records["known"] = new_views(rules)
        self.observations = np.zeros((count, *observation_shape(rules)), np.int8)
        self.masks = np.ones((count, rules.cells), np.bool_)
        self._keys = np.zeros(count, np.uint64)
        self._layouts = np.zeros((count, _DRAWN_AT_ONCE, len(rules.fleet)), np.int16)
        self._run_out = np.zeros(count, np.int64)

    def seed(self, game: int, generator: np.random.Generator) -> None:
        """Gives one game a new stream."""
        self._keys[game], self.records["dealt"][game] = generator.integers(2**63), 0
        self._draw(game)

    def reset(self, games: np.ndarray, layout: np.ndarray | None) -> None:
        """Starts these games again, each with this layout or else with the next of its stream."""
        if layout is not None:
            self._layouts[games, self.records["dealt"][games] % _DRAWN_AT_ONCE] = layout
        self._draw_more(_reset_some(self.records, self.observations, self.masks, games, self._layouts, self._run_out))

    def step_all(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rewards, and which are terminated and truncated. A game that was over is reset, whatever its action."""
        rewards, ends = np.empty(len(actions)), np.empty((2, len(actions)), np.bool_)
        games = self.records, self.observations, self.masks
        self._draw_more(_step_all(*games, actions, self._most_steps, self._layouts, self._run_out, rewards, ends))
        return rewards, ends[0], ends[1]

    def _draw_more(self, count: int) -> None:
        """Draws more layouts for the first so many games in `_run_out`."""
        for index in range(count):
            self._draw(self._run_out[index])

    def _draw(self, game: int) -> None:
        self._layouts[game] = self._sample(self._keys[game], int(self.records["dealt"][game]), _DRAWN_AT_ONCE)


@kernel
def _reset(episode: Record, planes: np.ndarray, mask: np.ndarray, layouts: np.ndarray) -> bool:
    """Starts a game on the next of its layouts, and says whether that was the last of them."""
    episode.steps, episode.outcome = 0, GOES_ON
    set_up(episode.board, episode.known, layouts[episode.dealt % len(layouts)])
    episode.dealt += 1
    begin(episode.known, np.uint64(0))
    observe(episode.known, planes)
    for action in range(len(mask)):
        mask[action] = True
    return episode.dealt % len(layouts) == 0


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
    records: np.ndarray,
    observations: np.ndarray,
    masks: np.ndarray,
    games: np.ndarray,
    layouts: np.ndarray,
    run_out: np.ndarray,
) -> int:
    """Lists in `run_out` the games that need more layouts, and returns their number."""
    count = 0
    for game in games:
        if _reset(records[game], observations[game], masks[game], layouts[game]):
            run_out[count] = game
            count += 1
    return count


@kernel
def _step_all(
    records: np.ndarray,
    observations: np.ndarray,
    masks: np.ndarray,
    actions: np.ndarray,
    most_steps: int,
    layouts: np.ndarray,
    run_out: np.ndarray,
    rewards: np.ndarray,
    ends: np.ndarray,
) -> int:
    """Lists in `run_out` the games that need more layouts, and returns their number."""
    for action in actions:
        if not 0 <= action < masks.shape[1]:
            raise ValueError("An action is off the board. Give row * columns + column, each counted from 0.")
    count = 0
    for game in range(len(records)):
        episode = records[game]
        if episode.outcome == GOES_ON:
            _step(episode, observations[game], masks[game], actions[game])
            rewards[game] = -1
            if episode.steps >= most_steps:
                episode.outcome |= TRUNCATED
        else:
            rewards[game] = 0
            if _reset(episode, observations[game], masks[game], layouts[game]):
                run_out[count] = game
                count += 1
        ends[0, game], ends[1, game] = episode.outcome & TERMINATED != 0, episode.outcome & TRUNCATED != 0
    return count
