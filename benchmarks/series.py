"""Games a second in series of 20, on one core: `python -m benchmarks.series`."""

import time

from pipeline.config.request import read_request
from pipeline.run.games import play_games

GAMES = 20_000

if __name__ == "__main__":
    keys = ["series=20", "rules=house", "strategy=learner,posterior", "placement=uniform,apart,watcher"]
    grid = read_request("sweep", keys).cells()
    for cell in grid.jobs:
        play_games(cell, ({},), 0, cell.series)  # Compiles.
        began = time.process_time()
        play_games(cell, ({},), 0, GAMES)
        print(f"{grid.label(cell)}: {GAMES / (time.process_time() - began):,.0f} games a second")
