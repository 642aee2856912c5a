"""The paper's shooters written plainly and slowly, with sets of squares. It says which shots are possible."""

import math
from collections import Counter
from itertools import product

DIRECTIONS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


class Knowledge:
    def __init__(self, rules, layout=()):
        self.rules, self.layout = rules, layout
        self.owner = {square: ship for ship, position in enumerate(layout) for square in position.squares}
        self.fired, self.hits, self.options, self.done = set(), [], {}, set()

    def fire(self, square):
        """Returns miss, hit or sunk."""
        self.fired.add(square)
        if square not in self.owner:
            return "miss"
        self.hits.append(square)
        ship = self.owner[square]
        cells = {other for other in self.owner if self.owner[other] == ship}
        if not cells <= self.fired or self.rules.feedback == "silent":
            return "hit"
        if (self.rules.feedback, self.rules.touching) == ("unnamed", "allowed"):
            self.done.add(square)
            return "sunk"
        lying = [set(position.squares) for position in self.rules.positions(len(cells))]
        possible = [squares for squares in lying if square in squares and squares <= set(self.hits)]
        self.options[ship] = possible if self.rules.feedback == "sunk" else [cells]
        readings = [reading for reading in product(*self.options.values()) if self.is_legal(reading)]
        self.done = set.intersection(*(set().union(*reading) for reading in readings))
        return "sunk"

    def too_close(self, a, b):
        down, across = abs(a[0] - b[0]), abs(a[1] - b[1])
        return {"allowed": a == b, "corners": down + across <= 1, "never": max(down, across) <= 1}[self.rules.touching]

    def is_legal(self, reading):
        pairs = ((one, other) for index, one in enumerate(reading) for other in reading[:index])
        return not any(self.too_close(a, b) for one, other in pairs for a in one for b in other)

    def open(self):
        unfired = set(self.rules.squares()) - self.fired
        return {square for square in unfired if not any(self.too_close(square, hit) for hit in self.done)}

    def counts(self):
        free = self.open()
        afloat = [length for ship, length in enumerate(self.rules.fleet) if ship not in self.options]
        lying = (position.squares for length in afloat for position in self.rules.positions(length))
        return Counter(square for squares in lying if free.issuperset(squares) for square in squares)

    def chances(self, exponent, parity):
        counts = self.counts()
        best_even = max((count for square, count in counts.items() if sum(square) % 2 == 0), default=0)
        floor = {"prefer": best_even, "only": math.inf if best_even else 0, "ignore": 0}[parity]
        counts = {square: count for square, count in counts.items() if sum(square) % 2 == 0 or count > floor}
        weights = {square: (count / max(counts.values())) ** exponent for square, count in counts.items()}
        return {square: weight / sum(weights.values()) for square, weight in weights.items() if weight}

    def run(self, start, direction):
        squares, free = [], self.open()
        while (start := (start[0] + direction[0], start[1] + direction[1])) in free:
            squares.append(start)
        return squares


def follow(knowledge, calls, may_hunt, finish):
    """Asserts that a whole game's calls are ones that the rules of hunting and finishing allow."""
    calls = list(calls)

    def fire_along(squares):
        scored = False
        for square in squares:
            if not calls:
                break
            assert calls.pop(0) == square
            answer = knowledge.fire(square)
            scored |= answer != "miss"
            if answer != "hit":
                break
        return scored

    oldest = 0
    while calls:
        if oldest == len(knowledge.hits):
            assert calls[0] in may_hunt(knowledge)
            knowledge.fire(calls.pop(0))
            continue
        hit = knowledge.hits[oldest]
        runs = {direction: knowledge.run(hit, direction) for direction in DIRECTIONS}
        if hit in knowledge.done or not any(runs.values()):
            oldest += 1
            continue
        direction = (calls[0][0] - hit[0], calls[0][1] - hit[1])
        assert len(runs[direction]) == max(map(len, runs.values()))
        scored = fire_along(runs[direction])
        if hit not in knowledge.done and (finish == "axis" or scored):
            fire_along(knowledge.run(hit, (-direction[0], -direction[1])))
    assert set(knowledge.hits) == set(knowledge.owner)
