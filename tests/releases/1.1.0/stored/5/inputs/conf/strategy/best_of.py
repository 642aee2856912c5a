from sim.api import HIT


class BestOf:
    def __init__(self, looks):
        self.looks = looks

    def choose(self, view):
        squares = [square for square in view.rules.squares() if view.open[square]]
        for row, column, _answer, _ship in view.history:
            if view.board[row, column] == HIT:
                for beside in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
                    if beside in squares:
                        return beside
        looked_at = [squares[view.random_below(len(squares))] for _ in range(self.looks)]
        return max(looked_at, key=lambda square: view.counts[square])
