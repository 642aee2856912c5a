"""Every ship has a cell on the border."""

from sim.rules import Position, Rules

VERSION = 1


def allows(rules: Rules, position: Position) -> bool:
    return any(map(rules.on_border, position.squares))
