"""How many times fewer games `paired=true` needs for the same error in a difference: `python -m benchmarks.pairing`."""

from benchmarks.core import cell_of
from pipeline.run import worker
from pipeline.run.fingerprint import fingerprint

GAMES = 200_000
PAIRS = [
    ("exponent=23", "exponent=24"),
    ("exponent=23", "exponent=25"),
    ("exponent=10", "exponent=23"),
    ("exponent=1", "exponent=23"),
    ("exponent=23", "strategy.finish=room"),
    ("exponent=23", "strategy=density"),
    ("strategy=checkerboard", "strategy=spiral"),
]

if __name__ == "__main__":
    print("| a | b | Saving |\n|---|---|--:|")
    for pair in PAIRS:
        cells = (cell_of(f"{keys} paired=true") for keys in pair)
        a, b = (worker.play(cell, fingerprint(cell), ({},), 0, GAMES).columns["shots"] * 1.0 for cell in cells)
        print(f"| `{pair[0]}` | `{pair[1]}` | {(a.var() + b.var()) / (a - b).var():.1f} |")
