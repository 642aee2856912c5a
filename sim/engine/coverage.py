"""A batch of layouts as boards."""

import numpy as np

from sim.rules import STRIDE, Rules


def covered(rules: Rules, layouts: np.ndarray) -> np.ndarray:
    """Returns, for each layout, row and column, the number of the ship there, from 1, or 0 for water.

    >>> rules = Rules(rows=2, columns=3, fleet=(2, 2))
    >>> covered(rules, np.array([[position.code for position in rules.parse_layout("A1-A2 A3-B3")]])).tolist()
    [[[1, 1, 2], [0, 0, 2]]]
    """
    boards, games = np.zeros((len(layouts), rules.rows, rules.columns), np.uint8), np.arange(len(layouts))
    for ship, length in enumerate(rules.fleet):
        line, offset = np.divmod(layouts[:, ship], STRIDE)
        vertical = line >= STRIDE
        for along in (offset + step for step in range(length)):
            boards[games, np.where(vertical, along, line), np.where(vertical, line - STRIDE, along)] = ship + 1
    return boards
