"""Duels a second on one core: `python -m benchmarks.duels`. The yardstick is the two players' solo games."""

import time

from pipeline.cells import Cell, Duel
from pipeline.config.request import read_request
from pipeline.run.games import play_games

ROWS = {
    "a=weighted b=density": 200_000,
    "a=weighted b=density salvo=true": 200_000,
    "a=weighted b=density again=true": 200_000,
    "a=weighted b=density salvo=blind": 50_000,
    "a=posterior b=posterior b.volley=likeliest salvo=blind": 20_000,
}


def seconds(job: Cell | Duel, games: int) -> float:
    decisions: tuple[dict, ...] = tuple({} for _ in job.sides)
    play_games(job, decisions, 0, 2)  # It may compile.
    began = time.process_time()
    play_games(job, decisions, 0, games)
    return time.process_time() - began


if __name__ == "__main__":
    for keys, games in ROWS.items():
        (duel,) = read_request("duel", keys.split()).duels().jobs
        own, solo = seconds(duel, games), sum(seconds(side, games) for side in duel.sides)
        print(f"{keys}: {games / own:,.0f} duels a second, and {own / solo:.1f} times the time of two solo games")
