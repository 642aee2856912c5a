"""Recognises a table of ships by its header: what each column is for, and so how the table gives a position."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pipeline.config.files.layouts.sheets import plain

USUAL = ("layout", "ship", "start", "end")
OWNER = "owner"
_SPELLINGS = {
    "layout": "layout layoutid player playerid person student pupil participant game gameid board boardid",
    "ship": "ship shipname shiptype shipid shipno shipnumber boat vessel type",
    "name": "name id",
    OWNER: "owner",
    "start": "start from first bow startcell startsquare",
    "end": "end to last stern endcell endsquare",
    "cells": "cells squares cell square coordinates coordinate coords position positions location",
    "row": "row startrow rowstart row1",
    "column": "col column startcol startcolumn colstart col1",
    "x": "x x1 startx xstart",
    "y": "y y1 starty ystart",
    "end_row": "endrow rowend row2",
    "end_column": "endcol endcolumn colend col2",
    "end_x": "x2 endx xend",
    "end_y": "y2 endy yend",
    "length": "length size len shiplength shipsize",
    "direction": "direction orientation dir",
    "vertical": "vertical isvertical",
    "horizontal": "horizontal ishorizontal",
}
_ROLES = {spelling: role for role, spellings in _SPELLINGS.items() for spelling in spellings.split()}
DIRECTIONS = ("direction", "vertical", "horizontal")
STARTS = (("start",), ("row", "column"), ("y", "x"), ("cells",))
ENDS = (("end",), ("end_row", "end_column"), ("end_y", "end_x"))


class Columns(NamedTuple):
    at: Mapping[str, int]
    """The column for each role."""
    start: tuple[str, ...]
    end: tuple[str, ...]
    """Empty if there is a direction instead, or if the squares are listed."""
    twice: str = ""
    """A role that more than one column has."""

    @property
    def direction(self) -> str | None:
        return None if self.end else next((role for role in DIRECTIONS if role in self.at), None)


def usual_columns(row: Sequence[str]) -> Columns | None:
    """A header with these four has no other column read but the owner's, whatever it is called."""
    names = list(map(plain, row))
    if all(names.count(name) == 1 for name in USUAL):
        return Columns({name: names.index(name) for name in (*USUAL, OWNER) if name in names}, ("start",), ("end",))
    return None


def any_columns(row: Sequence[str]) -> Columns | None:
    names = [name for name in map(plain, row) if name in _ROLES]
    if len(names) < 2:
        return None
    fields, at, twice = list(map(plain, row)), {}, ""
    for role, spellings in _SPELLINGS.items():
        if name := next((name for name in spellings.split() if name in names), None):
            at[role], twice = fields.index(name), name if names.count(name) > 1 else twice
    if "name" in at and not {"layout", "ship"} <= at.keys():
        at["layout" if "ship" in at else "ship"] = at["name"]
    at.pop("name", None)
    start, end = (next((roles for roles in forms if at.keys() >= {*roles}), ()) for forms in (STARTS, ENDS))
    columns = Columns(at, start, end, twice)
    return columns if start and (end or columns.direction or start != ("start",)) else None


def lacking(row: Sequence[str]) -> str | None:
    """What a row needs to be the usual header, if it nearly is."""
    names = list(map(plain, row))
    wrong = [name for name in USUAL if names.count(name) != 1]
    return f"The header needs exactly one column called {' and one called '.join(wrong)}." if len(wrong) <= 2 else None
