"""The time and the memory that it takes to read 100,000 layouts, and to refuse what is past the limits.

`python -m benchmarks.reading [CHECKOUT ...]` measures this code, and that of any other checkouts, in turn.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from sim.engine.layouts import dealt
from sim.engine.rng import stream
from sim.rules import Layout, Rules

_READ = """
import re, sys, time
from pipeline.config.request import read_request
request, began = read_request("sweep", ["placement=file", "placement.path=" + sys.argv[1]]), time.process_time()
try:
    outcome = f"{len(request.cell().placement.layouts):,} layouts"
except ValueError:
    outcome = "refused"
peak = int(re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1]) // 1024
print(f"{time.process_time() - began:6.1f} s {peak:5} MB  {outcome}")
"""


def _grid(layout: Layout) -> str:
    marks = {square: "abcde"[number] for number, ship in enumerate(layout) for square in ship.squares}
    return "".join(" ".join(marks.get((row, column), ".") for column in range(10)) + "\n" for row in range(10)) + "\n"


def _files() -> dict[str, str]:
    rules = Rules()
    layouts = list(map(rules.decode, dealt(rules)(stream("reading"), 0, 100_000)))
    ships = [(name, number, ship) for name, layout in enumerate(layouts) for number, ship in enumerate(layout, 1)]
    return {
        "ends.csv": "layout,ship,start,end\n" + "".join(f"{a},{b},{str(c).replace('-', ',')}\n" for a, b, c in ships),
        "numbers.csv": "layout,ship,x,y,vertical\n"
        + "".join(f"{a},{b},{c.column},{c.row},{c.vertical:d}\n" for a, b, c in ships),
        "drawings.txt": "".join(map(_grid, layouts[:9000])),
        "too-many-drawings.txt": "".join(map(_grid, layouts[:45_000])),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name, text in _files().items():
            Path(folder, name).write_text(text)
            for checkout in (Path.cwd(), *map(Path, sys.argv[1:])):
                print(f"{name:24} {checkout.name:12}", end="", flush=True)
                environment = os.environ | {"PYTHONPATH": str(checkout.resolve())}
                subprocess.run([sys.executable, "-c", _READ, name], cwd=folder, env=environment, check=True)
