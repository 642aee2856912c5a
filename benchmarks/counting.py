"""The time to count a position on the classic board: `python -m benchmarks.counting`.

Positions are those of whole games by `density` and by `random`, and ones made to be hard: a few hits, far apart.
The ratio is to the time of one game of `density`, which is taken in the same run.
"""

import time
from collections.abc import Iterator
from itertools import product
from statistics import median

from sim.counting import count
from sim.engine.layouts import dealt
from sim.engine.rng import stream
from sim.game.referee import Fleet
from sim.players.built_in import BuiltInStrategy
from sim.rules import FEEDBACK, STRIDE, TOUCHING, AnsweredShot, Rules
from sim.strategies import density, random

GAMES = 2
_SPREAD_OUT = "B3-F3 B5-B8 D7-F7 H2-H4 H8-I8"


def positions(rules: Rules) -> Iterator[list[AnsweredShot]]:
    layouts = dealt(rules, uniform=True)(stream("counting"), 0, GAMES)
    games = []
    for module in (density, random):
        calls = BuiltInStrategy(module, rules, {}).play(layouts, stream("shots"), calls=rules.cells).calls.tolist()
        for codes, called in zip(layouts, calls, strict=True):
            games.append((rules.decode(codes), [divmod(call, STRIDE) for call in called if call >= 0]))
    layout = rules.parse_layout(_SPREAD_OUT)
    games.append((layout, [ship.squares[1] for ship in layout] + [(9, 9)]))
    for layout, squares in games:
        fleet = Fleet(rules, layout)
        shots = [(square, fleet.fire(square)) for square in squares]
        yield from (shots[:number] for number in range(len(shots)))


def seconds_to_count(rules: Rules, shots: list[AnsweredShot]) -> float:
    began = time.perf_counter()
    if not count(rules, shots).is_exact:
        raise SystemExit(f"This was sampled: {rules}, {shots}")
    return time.perf_counter() - began


def main() -> None:
    shooter, layouts = BuiltInStrategy(density, Rules(), {}), dealt(Rules())(stream("pace"), 0, 20_000)
    shooter.play(layouts[:1], stream("pace"))
    count(Rules(), [])
    print("touching | feedback | positions | median ms | longest ms | longest, in games of density")
    for touching, feedback in product(TOUCHING, FEEDBACK):
        rules = Rules(touching=touching, feedback=feedback)
        times = [seconds_to_count(rules, shots) for shots in positions(rules)]
        game = shooter.play(layouts, stream("pace")).seconds / len(layouts)
        figures = f"{1000 * median(times):.1f} | {1000 * max(times):.0f} | {max(times) / game:,.0f}"
        print(f"{touching} | {feedback} | {len(times)} | {figures}", flush=True)


if __name__ == "__main__":
    main()
