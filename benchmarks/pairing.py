"""How many times fewer games `paired=true` needs for the same error in a difference: `python -m benchmarks.pairing`."""

from dataclasses import replace

import numpy as np

from benchmarks.luck import adjusted, cell_of

GAMES, SEEDS = 2_000, 100
PAIRS = [
    ("exponent=23", "exponent=24"),
    ("exponent=23", "exponent=25"),
    ("exponent=10", "exponent=23"),
    ("exponent=1", "exponent=23"),
    ("exponent=23", "strategy.finish=room"),
    ("exponent=23", "strategy=density"),
    ("strategy=checkerboard", "strategy=spiral"),
]


def saving(first: str, second: str) -> float:
    """The variance of a difference of adjusted means without pairing, over that with it."""
    cells, variances = [cell_of(f"{keys} placement=random paired=true") for keys in (first, second)], []
    for seed in range(SEEDS):
        a, b = (adjusted(replace(cell, seed=seed), GAMES)[1] for cell in cells)
        assert a.groups and b.groups
        variances.append((a.se**2 + b.se**2, a.groups.less(b.groups, paired=True).se ** 2))
    apart, paired = np.mean(variances, axis=0)
    return apart / paired


if __name__ == "__main__":
    print("| a | b | Saving |\n|---|---|--:|")
    for pair in PAIRS:
        print(f"| `{pair[0]}` | `{pair[1]}` | {saving(*pair):.1f} |")
