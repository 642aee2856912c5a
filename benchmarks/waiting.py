"""A recorded player that waits 50 ms for each move plays 100 games: `python -m benchmarks.waiting`.

The yardstick is its waits alone, one after another. The time is that of the whole command, with its report and MLflow.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

WAIT = 0.05
AGENT = f"""
import secrets, time

def choose(view):
    time.sleep({WAIT})
    unfired = [square for square in view.rules.squares() if view.open[square]]
    return view.built_in("density").choose() if secrets.randbelow(10) else secrets.choice(unfired)
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name, "conf/strategy")).mkdir(parents=True)
        (folder / "agent.py").write_text(AGENT)
        (folder / "agent.yaml").write_text("recorded: true")
        command = [sys.executable, "-m", "pipeline", "sweep", "strategy=agent", "out=out"]
        subprocess.run([*command, "games=1", "seed=1"], cwd=name, check=True, capture_output=True)  # It may compile.
        began = time.perf_counter()
        subprocess.run([*command, "games=100"], cwd=name, check=True, capture_output=True)
        seconds, waits = time.perf_counter() - began, 100 * WAIT * pl.read_csv(Path(name, "out/summary.csv"))["mean"][0]
    print(
        f"It took {seconds:.1f} s, and its waits add up to {waits:.0f} s, which is {waits / seconds:.0f} times as long."
    )


if __name__ == "__main__":
    main()
