"""Makes layouts, and writes them as people do, with none of the package's code."""

import csv
import io
from pathlib import Path

import openpyxl
from openpyxl.styles import Border, PatternFill, Side

from pipeline.config.files.folders import Member
from pipeline.config.reader.hand_ins import read_layouts
from sim.rules import Rules
from sim.settling import LayoutReading

LETTERS = "ABCDEFGHIJ"
LENGTHS = (5, 4, 3, 3, 2)
CLASSIC = Rules()
COLOURS = dict(zip("abcdex~", ("FF0000", "00AA00", "FFAA00", "880088", "000000", "777777", "99CCFF"), strict=True))


def ships_of(text):
    """Each ship's squares."""
    ships = []
    for ship in text.split():
        (top, left), (bottom, right) = ((LETTERS.index(end[0]), int(end[1:]) - 1) for end in ship.split("-"))
        ships.append([(row, column) for row in range(top, bottom + 1) for column in range(left, right + 1)])
    return ships


def name_of(square):
    return f"{LETTERS[square[0]]}{square[1] + 1}"


def text_of(ships):
    return " ".join(f"{name_of(ship[0])}-{name_of(ship[-1])}" for ship in ships)


REFERENCE = "B2-B6 D1-G1 E4-E6 H8-J8 J1-J2"
OTHER = "A6-A10 C3-F3 C8-E8 H5-H7 I10-J10"
THIRD = "F1-J1 A2-A5 C6-C8 G5-I5 E9-E10"


def random_layout(rng):
    """No two ships share a side, so that crosses show it. Its two 3-ships are in reading order."""
    ships = []
    while len(ships) < len(LENGTHS):
        line, first = rng.randrange(10), rng.randint(0, 10 - LENGTHS[len(ships)])
        ship = [(line, first + at) for at in range(LENGTHS[len(ships)])]
        ship = ship if rng.random() < 0.5 else [square[::-1] for square in ship]
        if all(abs(a - c) + abs(b - d) > 1 for a, b in ship for other in ships for c, d in other):
            ships.append(ship)
    ships[2:4] = sorted(ships[2:4])
    return text_of(ships)


def grid(layout, marks="abcde", water=".", top=None, side=None):
    rows = [[water] * 10 for _ in range(10)]
    for mark, ship in zip(marks, ships_of(layout), strict=True):
        for row, column in ship:
            rows[row][column] = mark
    if side:
        rows = [[str(label), *row] for label, row in zip(side, rows, strict=True)]
    return [[""] * bool(side) + list(map(str, top)), *rows] if top else rows


def headed(layout, marks="abcde", water=""):
    return grid(layout, marks, water, range(1, 11), LETTERS)


def as_text(rows, delimiter=","):
    if delimiter in ("", " "):
        return "".join(delimiter.join(row) + "\n" for row in rows)
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def draw(sheet, rows, top=1, left=1, *, coloured=False, ruled=False):
    """Coloured in, small letters and ~ become fills, with nothing typed."""
    thin = Side("thin")
    for row, fields in enumerate(rows, top):
        for column, text in enumerate(fields, left):
            if coloured and text in COLOURS:
                sheet.cell(row, column).fill = PatternFill("solid", fgColor=COLOURS[text])
            elif text:
                sheet.cell(row, column, int(text) if text.isdecimal() else text)
            if ruled:
                sheet.cell(row, column).border = Border(thin, thin, thin, thin)


def workbook(sheets, **options):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        draw(book.create_sheet(title), rows, **options)
    return book


def content_of(thing):
    if isinstance(thing, openpyxl.Workbook):
        thing.save(file := io.BytesIO())
        return file.getvalue()
    if isinstance(thing, Path):
        return thing.read_bytes()
    return thing if isinstance(thing, bytes) else (thing if isinstance(thing, str) else as_text(thing)).encode()


def read(thing, rules=CLASSIC, **keys):
    return read_layouts([Member("mine.csv", "mine.csv", content_of(thing))], rules, LayoutReading(**keys)).layouts


def write(files):
    for name, thing in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content_of(thing))
