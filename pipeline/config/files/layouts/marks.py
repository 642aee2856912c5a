"""Tells ships from water on one drawn board, by what is typed in its squares or by their colours."""

from collections import Counter
from collections.abc import Mapping

from pipeline.config.files.layouts.splitting import Ambiguous, Marks, split
from sim.errors import SettingError
from sim.rules import Layout, Rules, Square, square_name

WATER = frozenset(["", *".0-_~·•□\u2013\u2014", "false", "nan", "na", "none", "null"])


def drawn_layout(texts: Mapping[Square, str], fills: Mapping[Square, str], rules: Rules, choice: str | None) -> Layout:
    """`texts` has every square, and `fills` those with a colour. `choice` is the setting `split`."""
    needed = sum(rules.fleet)
    # Colours have no order of their own, so ships of one length go from the top left.
    ranks = {fill: rank for rank, fill in enumerate(dict.fromkeys(fills[square] for square in sorted(fills)))}
    fills = {square: f"colour {ranks[fill]:03}" for square, fill in fills.items()}
    typed, coloured = _ships(texts, needed), _ships({square: fills.get(square, "") for square in texts}, needed)
    _check_gaps(texts, typed, coloured)
    if len(typed) == len(coloured) == needed and typed.keys() != coloured.keys():
        odd = square_name(min(typed.keys() ^ coloured.keys()))
        raise SettingError(f"What is typed and what is coloured in differ, first at {odd}. Clear one of them.")
    if typed.keys() == coloured.keys():
        try:
            return split(typed, rules, None)
        except Ambiguous:
            return _with_colours(typed, coloured, rules, choice)
    if len(typed) == needed or not coloured:
        return split(typed, rules, choice)
    return split({**typed, **coloured}, rules, choice)


def _with_colours(typed: Marks, coloured: Marks, rules: Rules, choice: str | None) -> Layout:
    """Colours can tell touching crosses apart, unless they are mere decoration."""
    try:
        return split({square: f"{typed[square]} {coloured[square]}" for square in typed}, rules, choice)
    except SettingError:
        return split(typed, rules, choice)


def _ships(marks: Marks, needed: int) -> Marks:
    """Water is one of the usual signs, or else whatever most squares have, such as O or blue."""
    commonest = Counter(marks.values()).most_common(1)[0][0]
    usual = {square: mark for square, mark in marks.items() if mark not in WATER}
    others = {square: mark for square, mark in marks.items() if mark not in (commonest, "")}
    return min(usual, others, key=lambda ships: abs(len(ships) - needed))


def _check_gaps(texts: Marks, typed: Marks, coloured: Marks) -> None:
    """Among typed water, a gap means that a field was lost, and that the rest of its row may have moved."""
    water = [square for square in texts if square not in typed and square not in coloured]
    gaps = [square for square in water if not texts[square]]
    if gaps and 2 * len(gaps) < len(water):
        raise SettingError(f"{square_name(gaps[0])} is empty, though other water is marked. Fill in every square.")
