from sim.api import Position


def place(rules, rng, gap):
    return [Position(ship * gap, int(rng.integers(5)), length, False) for ship, length in enumerate(rules.fleet)]
