"""The lines that a program is sent.

>>> about_rules(Rules())
'rules rows=10 columns=10 fleet=5,4,3,3,2 touching=allowed feedback=named'
>>> about_shot(ANSWER, (3, 6), Answer(hit=True, ship=2)), about_shot(WATCH, (0, 0), Answer(hit=False))
('answer D7 hit ship=3', 'watch A1 miss')
"""

from functools import cache

import numpy as np

from sim.engine.rng import game_key
from sim.game.player import Start
from sim.rules import BLIND, Answer, AnsweredShot, Position, Rules, Square, Turns, square_name

SERIES, PLACE, SHOOT, END = "series", "place", "shoot 1", "end"
ANSWER, WATCH, DUEL, WASTED = "answer", "watch", "duel", "wasted"
_SEEDS = 2**31
"""A seed fits the ordinary whole number of any language."""


def about_rules(rules: Rules) -> str:
    values = rules.identity | {"fleet": ",".join(map(str, rules.fleet))}
    return "rules " + " ".join(f"{name}={value}" for name, value in values.items())


def about_setting(name: str, value: str) -> str:
    return f"setting {name} {value}"


def about_game(key: np.uint64, game: int) -> str:
    return f"game seed={int(game_key(key, game)) % _SEEDS}"


def about_duel(start: Start) -> str:
    """
    >>> about_duel(Start(Rules(2, 3, (2, 1)).parse_layout("A1-A2 B3"), True, Turns("blind")))
    'duel began=true salvo=blind again=false fleet=A1-A2,B3-B3'
    """
    values = {"began": start.began, **start.turns._asdict()}
    words = " ".join(f"{name}={str(value).lower()}" for name, value in values.items())
    return f"{DUEL} {words} fleet={','.join(map(str, start.fleet))}"


def about_volley(size: int) -> str:
    return f"shoot {size}"


@cache
def about_shot(word: str, square: Square, answer: Answer) -> str:
    if answer.wasted:
        return WASTED if word == ANSWER else f"{WASTED}_by_them"
    outcome = "sunk" if answer.sunk else "hit" if answer.hit else "miss"
    ship = "" if answer.ship is None else f" ship={answer.ship + 1}"
    return f"{word} {square_name(square)} {outcome}{ship}" + (f" at={answer.wreck}" if answer.wreck else "")


def read_shot(rules: Rules, text: str) -> AnsweredShot:
    """Reads what follows the first word of an `answer` or a `watch`."""
    square, outcome, *more = text.split()
    values = dict(each.split("=") for each in more)
    ship = int(values["ship"]) - 1 if "ship" in values else None
    wreck = Position.between(*map(rules.parse_square, values["at"].split("-"))) if "at" in values else None
    return rules.parse_square(square), Answer(outcome != "miss", outcome == "sunk", ship, wreck)


def read_duel(rules: Rules, text: str) -> Start:
    values = dict(each.split("=") for each in text.split())
    turns = Turns(BLIND if values["salvo"] == BLIND else values["salvo"] == "true", values["again"] == "true")
    return Start(rules.parse_layout(values["fleet"].replace(",", " ")), values["began"] == "true", turns)
