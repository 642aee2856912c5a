"""A class hands in its layouts in mixed forms. Each person is read exactly, or is named in a fault."""

import random

import pytest

from pipeline.config.files.folders import Member
from pipeline.config.reader.hand_ins import read_layouts
from sim.settling import LayoutReading
from tests.layouts.files import (
    CLASSIC,
    as_text,
    content_of,
    draw,
    grid,
    headed,
    name_of,
    random_layout,
    ships_of,
    workbook,
)
from tests.layouts.test_forms import NAMES, line, table

PEOPLE = ("Ada", "Bo", "Chidi Okoye", "Zoé", "P1", "Eve", "Flo", "Gus 2")
NOTES = ("Handed in late, sorry", "I like the edges.", "Mark: 3 of 5", "# checked")


def by_direction(layout):
    ships = zip(NAMES, ships_of(layout), strict=True)
    return [[name, name_of(ship[0]), "H" if ship[0][0] == ship[1][0] else "V"] for name, ship in ships]


FORMS = {
    "table": table,
    "directions": lambda layout: [["ship", "start", "direction"], *by_direction(layout)],
    "no header": by_direction,
    "lists": lambda layout: [list(map(name_of, ship)) for ship in ships_of(layout)],
    "grid": grid,
    "crosses": lambda layout: grid(layout, "xxxxx", "~"),
    "headed": headed,
    "headed, with water": lambda layout: headed(layout, "54332", "0"),
    "line": lambda layout: [[line(layout)]],
}


def damaged(rng, rows):
    """A row or a cell is lost, doubled or spoilt. The first row stays, as it may be all there is."""
    rows = [list(row) for row in rows]
    if len(rows) == 1:
        return [[rows[0][0][1:]]]
    row = rng.randrange(1, len(rows))
    at = rng.choice([at for at, cell in enumerate(rows[row]) if cell])
    match rng.randrange(5):
        case 0:
            del rows[row]
        case 1:
            rows.insert(row, rows[row])
        case 2:
            del rows[row][at]
        case 3:
            rows[row].insert(at, rows[row][at])
        case _:
            rows[row][at] = rng.choice(["?", "oops", "Z99"])
    return rows


def as_one_text(rng, blocks):
    parts = []
    for name, rows in blocks.items():
        may_be_spaced = all(cell and " " not in cell for row in rows for cell in row)
        parts += [
            f"{name}\n",
            "\n" * rng.randrange(2),
            as_text(rows, rng.choice(",;\t| " if may_be_spaced else ",;\t|")),
        ]
        parts += [f"\n{rng.choice(NOTES)}\n\n"] if rng.random() < 0.3 else ["\n" * rng.randrange(3)]
    return {"class.txt": "".join(parts)}


def as_one_sheet(rng, blocks):
    book, tops = workbook({"Class": []}), [rng.randint(1, 3) for _ in range(rng.randint(1, 3))]
    for name, rows in blocks.items():
        lane = rng.randrange(len(tops))
        note = [[], [rng.choice(NOTES)], []] if rng.random() < 0.3 else []
        draw(book.active, [[name], *rows, *note], tops[lane], 1 + 15 * lane)
        tops[lane] += 1 + len(rows) + len(note) + rng.randrange(3)
    return {"class.xlsx": book}


def as_a_folder(rng, blocks):
    def file(name, rows):
        if rng.random() < 0.15:
            return f"{name}.xlsx", workbook({"Sheet1": [[rng.choice(NOTES)], *rows]})
        return f"{name}.csv", as_text([*[[rng.choice(NOTES)]] * rng.randrange(2), *rows], rng.choice(",;\t"))

    return dict(file(*each) for each in blocks.items())


@pytest.mark.parametrize("classes", [40, pytest.param(600, marks=pytest.mark.slow)])
@pytest.mark.parametrize("handing_in", [as_one_text, as_one_sheet, as_a_folder])
def test_nobody_is_missing_doubled_or_moved(handing_in, classes):
    rng, named = random.Random(classes), 0
    for _ in range(classes):
        right = {name: random_layout(rng) for name in rng.sample(PEOPLE, rng.randint(2, 6))}
        blocks = {name: rng.choice(list(FORMS.values()))(layout) for name, layout in right.items()}
        unlucky = rng.choice(list(right))
        blocks[unlucky] = damaged(rng, blocks[unlucky])
        files = [Member(name, name, content_of(thing)) for name, thing in handing_in(rng, blocks).items()]
        found = read_layouts(files, CLASSIC, LayoutReading(skip_faulty=True))
        shown = "\n".join(as_text([[name], *rows]) for name, rows in blocks.items()), found.layouts, found.left_out
        is_named = any(unlucky in place for place, _ in found.left_out)
        assert found.layouts == {name: each for name, each in right.items() if name != unlucky or not is_named}, shown
        named += is_named
    assert named > 0.7 * classes
