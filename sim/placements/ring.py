"""The rules summary's advice: no ship lies wholly on the border, and none has a cell in the centre.

The centre is the board less three tenths of its rows and columns, rounded down, on each side.
"""

from sim.rules import Position, Rules

VERSION = 1


def allows(rules: Rules, position: Position) -> bool:
    top, left = 3 * rules.rows // 10, 3 * rules.columns // 10
    squares = position.squares
    central = any(top <= row < rules.rows - top and left <= column < rules.columns - left for row, column in squares)
    return not central and not all(map(rules.on_border, squares))
