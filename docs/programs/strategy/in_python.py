"""Fires at random, and after each hit tries the squares around it. It fires the same shots as in_c.c."""

import sys


class Game:
    def __init__(self, rows: int, columns: int, seed: int) -> None:
        self.rows, self.columns, self.state = rows, columns, seed
        self.unfired = {(row, column) for row in range(rows) for column in range(columns)}
        self.leads: list[tuple[int, int]] = []

    def random_below(self, bound: int) -> int:
        self.state = (self.state * 1664525 + 1013904223) % 2**32
        return (self.state >> 8) % bound

    def choose(self) -> tuple[int, int]:
        while True:
            square = (
                self.leads.pop() if self.leads else divmod(self.random_below(self.rows * self.columns), self.columns)
            )
            if square in self.unfired:
                return square

    def hear(self, row: int, column: int, outcome: str) -> None:
        self.unfired.discard((row, column))
        if outcome == "hit":
            self.leads += [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]


for line in sys.stdin:
    word, *rest = line.split()
    if word == "rules":
        rules = dict(each.split("=") for each in rest)
    elif word == "game":
        game = Game(int(rules["rows"]), int(rules["columns"]), int(rest[0].removeprefix("seed=")))
    elif word == "shoot":
        row, column = game.choose()
        print(f"{chr(ord('A') + row)}{column + 1}", flush=True)
    elif word == "answer":
        game.hear(ord(rest[0][0]) - ord("A"), int(rest[0][1:]) - 1, rest[1])
