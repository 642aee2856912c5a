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


def _vector_steps_a_second(envs: Any, orders: np.ndarray) -> float:
    """Only shots count: a step that resets a game does not."""
    envs.reset()
    games, shot = np.arange(envs.num_envs), np.zeros(envs.num_envs, np.int64)
    steps, began = 0.0, time.perf_counter()
    for _ in range(1000):
        rewards = envs.step(orders[games % len(orders), shot % 100])[1]
        shot = np.where(rewards, shot + 1, 0)
        steps -= rewards.sum()
    return steps / (time.perf_counter() - began)


def main() -> None:
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(100), (GAMES, 1)), axis=1)
    pairs = [[divmod(action, 10) for action in order] for order in orders.tolist()]
    cases: dict[str, Callable[[], float]] = {
        "PopGym": partial(_steps_a_second, Battleship(10, [5, 4, 3, 3, 2]), pairs),
        "`make`": partial(_steps_a_second, gymnasium.make(NAME), orders.tolist()),
        **{
            f"`make_vec`, {count:,} games": partial(_vector_steps_a_second, gymnasium.make_vec(NAME, count), orders)
            for count in (16, 256, 1024)
        },
    }
    rates = np.array([[case() for case in cases.values()] for _ in range(ROUNDS + 1)])[1:]
    print("| Environment | Steps a second | Times PopGym's |\n|---|--:|--:|")
    for title, own in zip(cases, rates.T, strict=True):
        print(f"| {title} | {float(f'{median(own):.3g}'):,.0f} | {median(own / rates[:, 0]):.3g} |")


if __name__ == "__main__":
    main()
