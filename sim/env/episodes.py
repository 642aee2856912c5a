"""Games side by side, each with its observation and its action mask kept up to date."""

from typing import Any

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import Record, widen
from sim.engine.bits import cell_at, cell_on, column_of, line_of, offset_of, row_of
from sim.engine.layouts import Sampler
from sim.engine.observing import observation_shape, observe, observe_last_shot
from sim.engine.referee import BOARD, fire, set_up
from sim.engine.view import MISS, SHOWN, SUNK, UNKNOWN, VIEW, View, begin, new_views
from sim.env.answers import Told, batched_info
from sim.rules import Rules, SquareCode

GOES_ON, TERMINATED, TRUNCATED = 0, 1, 2
"""Flags: a game that is won on its last allowed step has both."""
_EPISODE = np.dtype(
    [
        ("steps", np.int64),
        ("most_shots", np.int64),
        ("outcome", np.int64),
        ("dealt", np.int64),  # How many layouts of its stream this game has used.
        ("board", BOARD),
        ("known", VIEW),
    ],
    align=True,
)
_DRAWN_AT_ONCE = 32
_NO_LIMIT = 2**62
_FIRED, _TERMINATED, _TRUNCATED = 3, 4, 5
"""The rows of a step's flags that follow those of the answers."""


class Episodes:
    """Each game has a stream of layouts of its own, so that it plays alike however many games are beside it."""

    def __init__(self, rules: Rules, sample: Sampler, count: int, most_steps: int | None = None) -> None:
        self._rules, self._sample, self._most_steps = rules, sample, most_steps or _NO_LIMIT
        self.records = np.zeros(count, _EPISODE)
        self.records["known"], self.records["most_shots"] = new_views(rules), rules.most_shots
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

    def step_all(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        """Returns the rewards, which games are terminated and which truncated, and the answers.

        A game that was over is reset, whatever its action.
        """
        count = len(actions)
        rewards, flags, numbers = np.zeros(count), np.zeros((6, count), np.bool_), np.zeros((4, count), np.int64)
        games = self.records, self.observations, self.masks
        run_out, fired = _step_all(
            *games, actions, self._most_steps, self._layouts, self._run_out, rewards, flags, numbers
        )
        self._draw_more(run_out)
        info = batched_info(self._rules, flags, numbers, flags[_FIRED]) if fired else {}
        return rewards, flags[_TERMINATED], flags[_TRUNCATED], info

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
def _step(episode: Record, planes: np.ndarray, mask: np.ndarray, action: int) -> Told:
    """A repeated shot is wasted. An episode is cut short when it has used all the shots that the rules allow."""
    is_wasted = not mask[action]
    if not is_wasted:
        mask[action] = False
        fire(episode.board, episode.known, cell_at(action // episode.known.columns, action % episode.known.columns))
        observe_last_shot(episode.known, planes)
    episode.steps += 1
    is_spent = episode.steps == episode.most_shots
    episode.outcome = TERMINATED if episode.board.afloat == 0 else TRUNCATED if is_spent else GOES_ON
    if is_wasted or episode.known.last_answer == MISS:
        return False, False, is_wasted, UNKNOWN, UNKNOWN, UNKNOWN
    return _last_hit(episode.known)


@kernel
def _last_hit(known: View) -> Told:
    """Reads the answer from the shooter's view, which holds no more than the feedback rule has told."""
    ship, sank = widen(known.hit_ships[known.hits - 1]), known.last_answer == SUNK
    if not sank or known.told != SHOWN:
        return True, sank, False, ship, UNKNOWN, UNKNOWN
    wreck = widen(known.wrecks[ship])
    first = cell_on(line_of(wreck), offset_of(wreck))
    last = cell_on(line_of(wreck), offset_of(wreck) + known.lengths[ship] - 1)
    return True, True, False, ship, _action_at(known, first), _action_at(known, last)


@kernel
def _action_at(known: View, square: SquareCode) -> int:
    return row_of(square) * known.columns + column_of(square)


@kernel
def step_first(records: np.ndarray, observations: np.ndarray, masks: np.ndarray, action: int) -> tuple[int, Told]:
    """Returns the outcome and the answer."""
    told = _step(records[0], observations[0], masks[0], action)
    return records[0].outcome, told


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
    flags: np.ndarray,
    numbers: np.ndarray,
) -> tuple[int, int]:
    """Lists in `run_out` the games that need more layouts. Returns their number, and that of the games that fired.

    `rewards`, `flags` and `numbers` come as zeros, and stay so for a game that is reset.
    """
    for action in actions:
        if not 0 <= action < masks.shape[1]:
            raise ValueError("An action is off the board. Give row * columns + column, each counted from 0.")
    count = fired = 0
    for game in range(len(records)):
        episode = records[game]
        if episode.outcome == GOES_ON:
            hit, sunk, wasted, ship, first, last = _step(episode, observations[game], masks[game], actions[game])
            flags[0, game], flags[1, game], flags[2, game], flags[_FIRED, game] = hit, sunk, wasted, True
            numbers[0, game], numbers[1, game], numbers[2, game], numbers[3, game] = actions[game], ship, first, last
            rewards[game] = -1
            fired += 1
            if episode.steps >= most_steps:
                episode.outcome |= TRUNCATED
            flags[_TERMINATED, game] = episode.outcome & TERMINATED != 0
            flags[_TRUNCATED, game] = episode.outcome & TRUNCATED != 0
        elif _reset(episode, observations[game], masks[game], layouts[game]):
            run_out[count] = game
            count += 1
    return count, fired
