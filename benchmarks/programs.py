"""What a shot through the line protocol costs: `python -m benchmarks.programs`. It needs `cc` and `cat`.

The yardstick is a bare round trip: Python writes a line to `cat` and reads it back. A shot's time is that of a whole
task, with the layouts, the referee, the tape's rows and the program's own work. Each ratio is the median of its rounds.
"""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from pipeline.cells import Cell
from pipeline.config.request import read_request
from pipeline.run import worker

ROUNDS, GAMES, TRIPS = 9, 320, 20_000
EXAMPLES = Path(__file__).parents[1] / "docs/programs"


def seconds_a_trip() -> float:
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as echo:
        assert echo.stdin and echo.stdout
        there, back, began = echo.stdin.fileno(), echo.stdout.fileno(), time.perf_counter()
        for _ in range(TRIPS):
            os.write(there, b"shoot 1\n")
            os.read(back, 100)
        return (time.perf_counter() - began) / TRIPS


def seconds_a_shot(cell: Cell) -> float:
    began = time.perf_counter()
    shots = worker.record(cell, None, ({},), 0, GAMES)["shots"].cast(int).sum()
    return (time.perf_counter() - began) / int(shots)


def main() -> None:
    print("| Program | Time for a shot | A bare round trip | Ratio |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        conf = shutil.copytree(EXAMPLES, Path(folder, "conf"))
        subprocess.run(["cc", "-O2", "in_c.c", "-o", "in_c"], cwd=conf / "strategy", check=True)
        for name in ("in_c", "in_python"):
            cell = read_request("sweep", [f"conf={conf}", f"strategy={name}", "placement=random"]).cell()
            rounds = [(seconds_a_shot(cell), seconds_a_trip()) for _ in range(ROUNDS)]
            shot, trip = (1e6 * median(each) for each in zip(*rounds, strict=True))
            print(f"| `{name}` | {shot:.1f} µs | {trip:.1f} µs | {median(a / b for a, b in rounds):.1f} |")


if __name__ == "__main__":
    main()
