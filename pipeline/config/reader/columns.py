"""The words that head the columns of a table of ships or of shots, and what each column is then for."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from pipeline.config.reader.sheet import plain

# Where two columns have words for the same role, the earlier word here wins.
_WORDS = {
    "layout": "layout layoutid game gameid gameno gamenumber match matchid board boardid",
    "owner": "owner player playerid playername person student pupil participant shooter attacker who",
    "ship": "ship shipname shiptype typeofship shipid shipno shipnumber boat vessel type",
    "name": "name id",
    "start": "start from first bow startcell startsquare startposition",
    "end": "end to last stern endcell endsquare endposition",
    "squares": "cells squares cell square coordinates coordinate coords coord position positions location "
    "shot move guess target",
    "row": "row startrow rowstart row1",
    "column": "col column startcol startcolumn colstart col1",
    "x": "x x1 startx xstart",
    "y": "y y1 starty ystart",
    "end_row": "endrow rowend row2",
    "end_column": "endcol endcolumn colend col2",
    "end_x": "x2 endx xend",
    "end_y": "y2 endy yend",
    "length": "length size len shiplength shipsize",
    "direction": "direction orientation dir horizorver horizontalorvertical hv",
    "vertical": "vertical isvertical",
    "horizontal": "horizontal ishorizontal",
    "answer": "answer result outcome response hitormiss hitmiss",
    "hit": "hit ishit washit",
    "sunk": "sunk issunk shipsunk sunkship",
    "turn": "turn turnno turnnumber shotno shotnumber movenumber number",
}
_RANKED = {word: role for role, words in _WORDS.items() for word in words.split()}
_STARTS = (("start",), ("row", "column"), ("y", "x"), ("squares",))
_ENDS = (("end",), ("end_row", "end_column"), ("end_y", "end_x"))
_DIRECTIONS = ("direction", "vertical", "horizontal")
ANSWERS = ("answer", "hit", "sunk")
SURPLUS = "surplus"
"""The role of what a row has just beyond the header's last column."""
TRUTHS = dict.fromkeys(["true", "yes", "y", "1"], True) | dict.fromkeys(["false", "no", "n", "0"], False)
USUAL = ("layout", "ship", "start", "end")


class Form(NamedTuple):
    """The roles by which a row says where its ship or its shot is."""

    start: tuple[str, ...]
    end: tuple[str, ...]
    direction: str | None

    @property
    def is_one_place(self) -> bool:
        """Whether it gives one place only, as for a shot, a list of squares, or one square of a ship."""
        return not (self.end or self.direction)


class Header(NamedTuple):
    left: int
    right: int
    columns: tuple[tuple[str, int], ...] = ()
    """The role and the place of each. A word that is not known is its own role, in quotes."""
    player: str = ""
    """As in `bot_move`, where a row has the shots of two players."""
    is_last: bool = True
    """Whether nothing is written just right of it."""

    @property
    def roles(self) -> tuple[str, ...]:
        return _roles(self.columns)

    @property
    def is_of_shots(self) -> bool:
        return form_of(self.roles).is_one_place and not set(self.roles).isdisjoint(ANSWERS)

    @property
    def unknown_words(self) -> str:
        """A sentence to follow a fault."""
        words = ", ".join(role[:30] for role in self.roles if not role[0].isalpha())
        return words and f" Nothing was read under {words}."

    def overlaps(self, other: "Header") -> bool:
        return self.left < other.right and other.left < self.right


@lru_cache(maxsize=256)
def _roles(columns: tuple[tuple[str, int], ...]) -> tuple[str, ...]:
    return *(role for role, _ in columns), SURPLUS


@lru_cache(maxsize=256)
def form_of(roles: Collection[str]) -> Form:
    start, end = (next((each for each in forms if set(each) <= set(roles)), ()) for forms in (_STARTS, _ENDS))
    return Form(start, end, None if end else next((role for role in _DIRECTIONS if role in roles), None))


def role_of(text: str) -> str | None:
    return _RANKED.get(plain(text))


@lru_cache(maxsize=4096)
def _word_and_player(text: str) -> tuple[str, str] | None:
    if role_of(text):
        return plain(text), ""
    match = re.fullmatch(r"(.{1,20})[ _.]([^ _.]+)", re.sub(r"(?<=[a-z\d])(?=[A-Z])", " ", text))
    is_of_shots = match and role_of(match[2]) in ("squares", "row", "column", "x", "y", "ship", *ANSWERS)
    return (plain(match[2]), match[1]) if match and is_of_shots else None


def headers_in(cells: Sequence[str], *, is_spaced: bool) -> list[Header]:
    """Returns the headers of the tables that begin on this row, from left to right."""
    known = [(at, *found) for at, cell in enumerate(cells) if cell and (found := _word_and_player(cell))]
    if not {"x", "y"} <= {word for _, word, _ in known}:  # Alone, an x is a mark.
        known = [each for each in known if each[1] != "x"]
    is_drawing = len(cells) > 3 and all(len(word) == 1 for _, word, _ in known)
    if len(known) < 2 or is_drawing or (is_spaced and 2 * len(known) <= len(cells) + 1):
        return []
    tables: list[dict[str, int]] = [{}]
    for at, word, player in known:
        if not player and word in tables[-1]:
            tables.append({})
        tables[-1].update({} if player else {word: at})
    if headers := [header for words in tables if (header := _header(cells, words))]:
        return headers
    players = {name: {word: at for at, word, player in known if player == name} for _, _, name in known if name}
    return [header for name, words in players.items() if (header := _header(cells, tables[0] | words, name))]


def _header(cells: Sequence[str], words: dict[str, int], player: str = "") -> Header | None:
    """Returns None unless these words say where a ship or a shot is."""
    columns: dict[str, int] = {}
    for word in filter(words.__contains__, _RANKED):
        columns.setdefault(_RANKED[word], words[word])
    if (at := columns.pop("name", None)) is not None:
        columns.setdefault("ship" if columns.keys().isdisjoint(["ship", *ANSWERS]) else "owner", at)
    form = form_of(tuple(columns))
    if not form.start or (form.start == ("start",) and form.is_one_place):
        return None
    left, right = min(words.values()), max(words.values()) + 1
    while left > 0 and len(cells[left - 1]) > 2 and plain(cells[left - 1]) not in words:
        left -= 1
    while right < len(cells) and len(cells[right]) > 2 and plain(cells[right]) not in words:
        right += 1
    columns |= {repr(cells[at]): at for at in range(left, right) if cells[at] and not _word_and_player(cells[at])}
    return Header(left, right, tuple(columns.items()), player, not any(cells[right : right + 1]))
