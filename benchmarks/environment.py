"""The Gymnasium environment against PopGym's Battleship: `pip install popgym`, then `python -m benchmarks.environment`.

All play a 10x10 board with the classic fleet, in an order of shots that is shuffled beforehand, and are reset when a
game ends. They take turns, and each figure is the median of its rounds' ratios.
"""

import time
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median
from typing import Any

import gymnasium
import numpy as np
from popgym.envs.battleship import Battleship

ROUNDS, GAMES = 9, 300
NAME = "sim.env:Battleship-v0"


def _steps_a_second(env: Any, orders: Sequence[Sequence[Any]]) -> float:
    steps, began = 0, time.perf_counter()
    for order in orders:
        env.reset()
        for action in order:
            steps += 1
            if any(env.step(action)[2:4]):
                break
    return steps / (time.perf_counter() - began)


def _vector_steps_a_second(envs: Any, actions: np.ndarray) -> float:
    """Only shots count: a step that resets a game does not."""
    envs.reset(seed=0)
    began = time.perf_counter()
    rewards = [envs.step(each)[1] for each in actions]
    seconds = time.perf_counter() - began
    return float(-np.sum(rewards) / seconds)


def _vector_case(count: int, orders: np.ndarray) -> Callable[[], float]:
    """The games are played once beforehand, to learn when each starts again."""
    envs, shot, actions = gymnasium.make_vec(NAME, count), np.zeros(count, np.int64), []
    envs.reset(seed=0)
    for _ in range(1000):
        actions.append(orders[np.arange(count) % len(orders), shot % 100])
        shot = np.where(envs.step(actions[-1])[1], shot + 1, 0)
    return partial(_vector_steps_a_second, envs, np.array(actions))


def main() -> None:
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(100), (GAMES, 1)), axis=1)
    pairs = [[divmod(action, 10) for action in order] for order in orders.tolist()]
    cases: dict[str, Callable[[], float]] = {
        "PopGym": partial(_steps_a_second, Battleship(10, [5, 4, 3, 3, 2]), pairs),
        "`make`": partial(_steps_a_second, gymnasium.make(NAME), orders.tolist()),
        **{f"`make_vec`, {count:,} games": _vector_case(count, orders) for count in (16, 256, 1024)},
    }
    rates = np.array([[case() for case in cases.values()] for _ in range(ROUNDS + 1)])[1:]
    print("| Environment | Steps a second | Times PopGym's |\n|---|--:|--:|")
    for title, own in zip(cases, rates.T, strict=True):
        print(f"| {title} | {float(f'{median(own):.3g}'):,.0f} | {median(own / rates[:, 0]):.3g} |")


if __name__ == "__main__":
    main()
