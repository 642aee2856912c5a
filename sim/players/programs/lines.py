"""The lines that a program is sent.

>>> about_rules(Rules())
'rules rows=10 columns=10 fleet=5,4,3,3,2 touching=allowed feedback=named'
>>> about_shot(ANSWER, (3, 6), Answer(hit=True, ship=2)), about_shot(WATCH, (0, 0), Answer(hit=False))
('answer D7 hit ship=3', 'watch A1 miss')
"""

from functools import cache

import numpy as np

from sim.engine.rng import game_key
from sim.rules import Answer, Rules, Square, square_name

SERIES, PLACE, SHOOT, END = "series", "place", "shoot 1", "end"
ANSWER, WATCH = "answer", "watch"
_SEEDS = 2**31
"""A seed fits the ordinary whole number of any language."""


def about_rules(rules: Rules) -> str:
    values = rules.identity | {"fleet": ",".join(map(str, rules.fleet))}
    return "rules " + " ".join(f"{name}={value}" for name, value in values.items())


def about_setting(name: str, value: str) -> str:
    return f"setting {name} {value}"


def about_game(key: np.uint64, game: int) -> str:
    return f"game seed={int(game_key(key, game)) % _SEEDS}"


@cache
def about_shot(word: str, square: Square, answer: Answer) -> str:
    outcome = "sunk" if answer.sunk else "hit" if answer.hit else "miss"
    ship = "" if answer.ship is None else f" ship={answer.ship + 1}"
    return f"{word} {square_name(square)} {outcome}{ship}"
