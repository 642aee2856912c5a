"""Reads the squares that a person calls on one line."""

import re
from collections.abc import Collection

from sim.errors import SettingError
from sim.game.referee import check_shot
from sim.rules import NOWHERE, Rules, Square

_CALL = re.compile(r"[A-Za-z]\s*[-\u2010-\u2015]?\s*\d+(?![^\s,;])|[^\s,;]+")


def calls_in(line: str) -> list[str]:
    """
    >>> calls_in("A1, b-2 c 10 banana")
    ['A1', 'b-2', 'c 10', 'banana']
    """
    return _CALL.findall(line)


def square_called(rules: Rules, call: str, taken: Collection[Square]) -> Square:
    """A repeated or unreadable call raises SettingError or, if the rules waste it, is NOWHERE."""
    try:
        check_shot(rules, square := rules.parse_square(call), taken)
    except SettingError:
        if rules.wastes:
            return NOWHERE
        raise
    return square
