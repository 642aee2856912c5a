"""Each way of writing a layout gives that layout, and a file with two readings names the key that settles it."""

import re
from pathlib import Path

import pytest
from openpyxl.styles import PatternFill
from openpyxl.styles.colors import Color

from pipeline.config.request import read_request
from pipeline.errors import BadInput
from sim.rules import Rules
from tests.layouts.files import (
    LETTERS,
    OTHER,
    REFERENCE,
    THIRD,
    as_text,
    draw,
    grid,
    headed,
    read,
    ships_of,
    text_of,
    workbook,
)

INPUTS = Path(__file__).with_name("inputs")
SEA_BATTLE = "B2-B5 D1-F1 D4-D6 H1-H2 J1-J2 J9-J10 A10-A10 D10-D10 G7-G7 J5-J5"
NAMES = ("Carrier", "Battleship", "Cruiser", "Submarine", "Destroyer")
NUMBERS = range(1, 11)
TURNED = text_of([[square[::-1] for square in ship] for ship in ships_of(REFERENCE)])


@pytest.mark.parametrize("name", sorted(path.name for path in INPUTS.iterdir()))
def test_each_public_shape_is_the_cell_of_its_reference(folder, capsys, name):
    is_russian = name in ("cyrillic-cells.csv", "reference-sea-battle.csv")
    keys = ["placement=file", f"rules={'sea_battle' if is_russian else 'hasbro'}"]
    reference = "reference-sea-battle.csv" if is_russian else "reference-classic.csv"
    cell, right = (
        read_request("sweep", [*keys, f"placement.path={INPUTS / each}"]).cell() for each in (name, reference)
    )
    assert (cell.placement.options, cell.id) == ({"layouts": SEA_BATTLE if is_russian else REFERENCE}, right.id)
    assert capsys.readouterr().err == ""


def line(layout, marks="xxxxx", water="."):
    return as_text(grid(layout, marks, water), "").replace("\n", "")


def markdown(rows):
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])


FORMS = {
    "letters": grid(REFERENCE),
    "initials": grid(REFERENCE, "CBDSP"),
    "older initials, with C twice": grid(REFERENCE, "CBCSD"),
    "lengths": grid(REFERENCE, "54332", "0"),
    "ships counted from 0": grid(REFERENCE, "01234", "-1"),
    "names": headed(REFERENCE, NAMES),
    "crosses on noughts": grid(REFERENCE, "XXXXX", "O"),
    "pictures": as_text(grid(REFERENCE, "🚢" * 5, "🌊"), ""),
    "ticked boxes": grid(REFERENCE, ["TRUE"] * 5, "FALSE"),
    "blank water": grid(REFERENCE, "xxxxx", ""),
    "headings": headed(REFERENCE),
    "a top heading alone": grid(REFERENCE, water="", top=NUMBERS),
    "side labels alone": grid(REFERENCE, water="", side=LETTERS),
    "pandas": grid(REFERENCE, ["5.0", "4.0", "3.0", "3.0", "2.0"], "", range(10), range(10)),
    "spaces and headings": as_text(headed(REFERENCE, water="~"), " "),
    "no spaces, under a title of ten letters": "Battleship\n" + as_text(grid(REFERENCE, "#####"), ""),
    "no spaces, with headings": "  1234567890\n"
    + "".join(f"{label} {''.join(row)}\n" for label, row in zip(LETTERS, grid(REFERENCE), strict=True)),
    "Markdown": markdown(headed(REFERENCE)),
    "a line": line(REFERENCE, "11111", "0"),
    "a line in a table": f"name,cells\nAda,{line(REFERENCE)}",
    "spans": "ship,position\n" + "".join(f"{a},{b}\n" for a, b in zip(NAMES, REFERENCE.split(), strict=True)),
    "cells with bare commas": (INPUTS / "cell-lists.csv").read_text().replace(" ", ","),
    "lengths for names": "ship,from,to\n2,J1,J2\n3,H8,J8\n3,E4,E6\n4,D1,G1\n5,B2,B6",
    "names of another language": "ship;start;end\nPorte-avions;B2;B6\nCroiseur;D1;G1\nAviso;E4;E6\nSous-marin;H8;J8\n"
    "Torpilleur;J1;J2",
    "a cell and a direction": "ship,start,direction\nCarrier,B6,W\nBattleship,D1,v\nCruiser,E4,H\nSub,J8,up\n"
    "Destroyer,J1,E",
    "a letter and a number": "row,col,size,vertical\nB,2,5,0\nD,1,4,1\nE,4,3,0\nH,8,3,1\nJ,1,2,0",
    "squares with no ships": "cell,player\n"
    + "".join(f"{LETTERS[row]}{column + 1},Ada\n" for ship in ships_of(REFERENCE) for row, column in ship),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_its_layout_with_no_doubt(capsys, form):
    assert list(read(FORMS[form]).values()) == [REFERENCE]
    assert capsys.readouterr().err == ""


CLASS = {"Ada": REFERENCE, "Bo": OTHER, "Chidi Okoye": THIRD}


def stacked(make, gap=1):
    return [row for name, layout in CLASS.items() for row in ([name], *make(layout), *[[]] * gap)]


def side_by_side(**options):
    book = workbook({"Class": []})
    for number, (name, layout) in enumerate(CLASS.items()):
        draw(book.active, [[name], *headed(layout, "xxxxx")], 3, 2 + 12 * number, **options)
    return book


def table(layout):
    return [["ship", "start", "end"], *([a, *b.split("-")] for a, b in zip(NAMES, layout.split(), strict=True))]


CLASSES = {
    "grids in one text": lambda: stacked(grid),
    "blank grids in one text": lambda: stacked(lambda layout: grid(layout, water="")),
    "lines": lambda: "".join(f"{name}: {line(layout)}\n" for name, layout in CLASS.items()),
    "a line beside grids": lambda: [["Ada", line(REFERENCE)], *stacked(grid)[12:]],
    "tables under titles": lambda: stacked(table),
    "a name on the first row alone": lambda: [
        ["player", "ship", "start", "end"],
        *([name * (at == 0), *row] for name, each in CLASS.items() for at, row in enumerate(table(each)[1:])),
    ],
    "a typed sheet each": lambda: workbook({name: headed(each, "54332") for name, each in CLASS.items()}),
    "a coloured sheet each": lambda: workbook({name: headed(each) for name, each in CLASS.items()}, coloured=True),
    "a table on each sheet": lambda: workbook({name: table(each) for name, each in CLASS.items()}, top=3, left=2),
    "blocks": lambda: workbook({"Class": stacked(headed, 0)}),
    "blocks side by side": lambda: side_by_side(coloured=True),
    "blocks of coloured water": lambda: workbook({"Class": stacked(lambda each: grid(each, water="~"))}, coloured=True),
    "ruled sheets": lambda: workbook(
        {name: grid(each, "xxxxx", "") for name, each in CLASS.items()}, top=4, left=3, coloured=True, ruled=True
    ),
}


@pytest.mark.parametrize("form", CLASSES)
def test_each_person_gets_their_own_layout(capsys, form):
    assert read(CLASSES[form]()) == CLASS
    assert capsys.readouterr().err == ""


def test_other_boards_and_fleets():
    assert list(read("a,a,a\nb,,\nb,,", Rules(3, 3, (3, 2))).values()) == ["A1-A3 B1-C1"]
    rows = grid(SEA_BATTLE, "x" * 10, "", NUMBERS, "АБВГДЕЖЗИК")
    assert list(read(rows, Rules(fleet=(4, 3, 3, 2, 2, 2, 1, 1, 1, 1), touching="never")).values()) == [SEA_BATTLE]


INSIDE = "B2-B6 D3-G3 E5-E7 G8-I8 I2-I3"
INSIDE_FROM_ZERO = "C3-C7 E4-H4 F6-F8 H9-J9 J3-J4"
BY_NUMBER = "ship,row,col\n" + "".join(
    f"{number},{row + 1},{column + 1}\n" for number, ship in enumerate(ships_of(INSIDE)) for row, column in ship
)
END_TO_END = "A1-A5 A6-A9 E4-E6 H8-J8 J1-J2"


@pytest.mark.parametrize(
    ("make", "named", "readings"),
    [
        (lambda: BY_NUMBER, "placement.count_from=0", {("count_from", 1): INSIDE, ("count_from", 0): INSIDE_FROM_ZERO}),
        (lambda: grid(END_TO_END, "xxxxx"), "A1-A5 A6-A9, or A1-A4 A5-A9", {("split", "first"): END_TO_END}),
        (
            lambda: workbook({"Ada": grid(INSIDE, water="")}, top=3, left=3),
            "placement.corner=",
            {("corner", "C3"): INSIDE, ("corner", "b2"): INSIDE_FROM_ZERO},
        ),
        (lambda: [*grid(INSIDE, water=""), [""] * 10], "placement.corner=A1", {("corner", "A1"): INSIDE}),
        (lambda: workbook({"Ada": grid(INSIDE, water="")}), "placement.corner=A1", {("corner", "A1"): INSIDE}),
    ],
    ids=["numbers", "crosses", "a floating board", "a spare row", "a board in the corner"],
)
def test_an_open_question_is_refused_until_its_key_is_given(capsys, make, named, readings):
    with pytest.raises(BadInput, match=re.escape(named)):
        read(make())
    for (key, value), layout in readings.items():
        assert list(read(make(), **{key: value}).values()) == [layout]
    assert capsys.readouterr().err == ""


BY_XY = "ship,x,y\n" + "".join(
    f"{number},{column},{row}\n" for number, ship in enumerate(ships_of(REFERENCE)) for row, column in ship
)


@pytest.mark.parametrize(
    ("make", "key", "readings"),
    [
        (lambda: BY_XY, "x", {"column": REFERENCE, "row": TURNED}),
        (lambda: grid(REFERENCE, top=LETTERS, side=NUMBERS), "letters", {"columns": REFERENCE, "rows": TURNED}),
    ],
    ids=["x", "letters"],
)
def test_a_firm_convention_decides_unless_a_key_says_otherwise(capsys, make, key, readings):
    assert list(read(make()).values()) == [REFERENCE]
    for value, layout in readings.items():
        assert list(read(make(), **{key: value}).values()) == [layout]
    assert capsys.readouterr().err == ""


def test_a_tables_letters_can_be_columns():
    assert list(read(table(REFERENCE), letters="columns").values()) == [TURNED]


@pytest.mark.parametrize("marks", ["abcde", "54332"])
def test_marks_tell_touching_ships_apart(marks):
    assert list(read(grid(END_TO_END, marks)).values()) == [END_TO_END]


def test_colours_tell_touching_crosses_apart_and_must_agree_with_them():
    book = workbook({"Ada": headed(END_TO_END, "XXXXX")})
    for theme, ship in enumerate(ships_of(END_TO_END), 4):
        for row, column in ship:
            book.active.cell(row + 2, column + 2).fill = PatternFill("solid", fgColor=Color(theme=theme))
    book.active["F5"].fill = PatternFill("solid", fgColor="FFFFFF")
    assert list(read(book).values()) == [END_TO_END]
    book.active["C11"], book.active["B10"] = None, "X"
    with pytest.raises(BadInput, match="typed and what is coloured in differ, first at I1"):
        read(book)


def changed(rows, row, column, text):
    rows[row][column : column + 1] = [] if text is None else [text]
    return rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            changed(grid(REFERENCE), 1, 5, "."),
            "marks 16 squares, but the fleet [5, 4, 3, 3, 2] has 17. They are B2 B3 B4 B5 D1",
        ),
        (changed(changed(grid(REFERENCE), 1, 5, "."), 2, 4, "a"), "don't make straight ships"),
        (changed(grid(REFERENCE), 4, 1, None), "one with 9 squares"),
        (changed(headed(REFERENCE, water="."), 5, 2, None), "E10 is empty"),
        (grid(REFERENCE)[1:], "It has 9 rows"),
        (headed(REFERENCE)[:3] + headed(REFERENCE)[4:], "rows are missing"),
        (changed(headed(OTHER), 1, 11, "a"), "runs over the edge of the 10x10 board at A10"),
        (changed(headed(REFERENCE), 0, 11, "11"), "heading counts 11 columns"),
        (as_text(headed(REFERENCE, water=" "), " "), "Write . for each square of water"),
        (headed(REFERENCE, [""] * 5), "Draw the ships"),
        (line(REFERENCE)[1:], "99 characters"),
        (as_text(table(REFERENCE)).replace("J1,J2", "J1,J3"), "line 6: Destroyer has length 2, but J1-J3 has 3"),
        (as_text(table(REFERENCE)).replace("B2,B6", "\u04122,\u04126"), "mix Latin and Cyrillic"),
        ((INPUTS / "cyrillic-cells.csv").read_text("utf-8").encode("cp1251"), "save the file as UTF-8"),
        ((INPUTS / "cell-lists.csv").read_text().replace("B4", "C4"), "line 2: B2 B3 C4 B5 B6 are not one unbroken"),
        ((INPUTS / "one-layout-no-names.csv").read_text().replace("B6,5", "B6,4"), "length is 4, but B2-B6 has 5"),
        ((INPUTS / "corner-and-direction.csv").read_text().replace("7,7", "7,8"), "line 5: The ship of length 3"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) and "\n" not in value else "",
)
def test_a_fault_gets_its_cause(content, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        read(content)


def test_a_drawing_is_held_to_the_touching_rule():
    with pytest.raises(BadInput, match="Battleship at A6-A9 touches Carrier"):
        read(grid(END_TO_END), Rules(touching="corners"))
