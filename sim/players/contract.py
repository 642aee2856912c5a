"""What every strategy and placement must do, checked by the plain referee."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import numpy as np

from sim.engine.layouts import Sampler, dealt
from sim.engine.rng import stream
from sim.errors import PlayerError, SettingError
from sim.game.match import Match, play
from sim.game.player import Recorded
from sim.game.referee import Fleet
from sim.players.strategy import Strategy
from sim.rules import STRIDE, TOUCHING, Answer, Layout, Rules, layout_text

_GAMES = 24
_USUAL_FEEDBACK = ("named", "sunk", "silent")


def trial_rules(home: Rules, seed: int, boards: int = 18) -> Iterator[Rules]:
    """Yields the given board under its own feedback and the usual ones, with each touching rule; then random boards."""
    variants = list(product(dict.fromkeys([*_USUAL_FEEDBACK, home.feedback]), TOUCHING))
    trials = [(home.rows, home.columns, home.fleet, *variant) for variant in variants]
    rng = np.random.default_rng(seed)
    for board in range(boards):
        rows, columns = rng.integers(1, 27 if board % 3 == 0 else 13, 2).tolist()
        ships = rng.integers(1, min(rows * columns // 14, 19) + 2)
        fleet = tuple(rng.integers(1, min(max(rows, columns), 6) + 1, ships).tolist())
        trials.append((rows, columns, fleet, *variants[board % len(variants)]))
    for rows, columns, fleet, feedback, touching in trials:
        with suppress(SettingError):
            rules = Rules(rows, columns, fleet, touching, feedback)
            dealt(rules)
            yield rules


def check_strategy(strategy: Strategy, seed: int) -> None:
    """Raises PlayerError unless shots are legal, games end and replay, and nothing depends on the hidden layout."""
    rules, key = strategy.rules, stream("contract", seed)
    layouts = dealt(rules)(key, 0, _GAMES)

    def fail(fault: str) -> PlayerError:
        return PlayerError(f"{strategy.name} {fault}, under {rules}.")

    together = strategy.play(layouts, key, calls=rules.cells)
    next_shot: dict[tuple[object, ...], int] = {}
    for game, codes in enumerate(layouts):
        alone = strategy.play(layouts[game : game + 1], key, game, calls=rules.cells)
        if not np.array_equal(alone.calls[0], together.calls[game]):
            raise fail(f"does not replay game {game}: it remembers earlier games, or has a generator of its own")
        # With one game number for every layout, only the answers can tell the layouts apart.
        same_draws = strategy.play(layouts[game : game + 1], key, 0, calls=rules.cells)
        calls = same_draws.calls[0, : same_draws.shots[0]].tolist()
        answers = _answers(rules, rules.decode(codes), calls)
        if answers is None:
            raise fail(f"does not sink {layout_text(rules.decode(codes))} with legal shots")
        for shot, call in enumerate(calls):
            if next_shot.setdefault(tuple(answers[:shot]), call) != call:
                raise fail(f"gives different shots after the same {shot} answers")


def check_once(strategy: Strategy, seed: int, games: int) -> None:
    """Has a recorded strategy play, which raises PlayerError unless its shots are legal. No game is played twice."""
    key = stream("contract", seed)
    strategy.play(dealt(strategy.rules)(key, 0, games), key)


def _answers(rules: Rules, layout: Layout, calls: list[int]) -> list[Answer] | None:
    """Returns what the plain referee says to the calls, or None unless they are legal and end with the game."""
    try:
        made = play(Match(Fleet(rules, layout)), [Recorded(divmod(call, STRIDE) for call in calls)])
    except SettingError:
        return None
    return [move.answer for move in made] if len(made) == len(calls) else None


def check_placement(name: str, sample: Sampler, rules: Rules, seed: int) -> None:
    """Raises PlayerError unless layouts are legal, and each depends on its stream and game number alone."""
    key = stream("contract", seed)
    for game, codes in enumerate(sample(key, 0, _GAMES)):
        try:
            rules.check_layout(rules.decode(codes))
        except SettingError as error:
            raise PlayerError(f"{name} gave an illegal layout in game {game}, under {rules}: {error}") from None
        if not np.array_equal(sample(key, game, 1)[0], codes):
            raise PlayerError(f"{name} does not replay game {game}: it remembers, or has a generator of its own.")
