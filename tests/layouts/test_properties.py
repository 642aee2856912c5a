"""However a file is saved, it is read right, or what is not read is named as a fault."""

import random

import pytest

from pipeline.errors import BadInput
from tests.layouts.files import LETTERS, as_text, grid, name_of, random_layout, read, ships_of, workbook

NAMES = (
    ("Carrier", "Battleship", "Destroyer", "Submarine", "Patrol Boat"),
    ("Aircraft Carrier", "Battleship", "Cruiser", "Submarine", "Destroyer"),
    "12345",
    "01234",
)
TITLES = ("Zoé", "My fleet, week 2", "# Battleship", "Battleship", "one two three four five six seven eight nine ten")


@pytest.fixture(params=[1, pytest.param(6, marks=pytest.mark.slow)])
def scale(request):
    return request.param


@pytest.fixture
def rng(scale):
    return random.Random(scale)


def random_table(rng, layouts):
    forms = {
        ("start", "end"): lambda ship: [list(map(name_of, rng.sample([ship[0], ship[-1]], 2)))],
        ("cells",): lambda ship: [[rng.choice([" ", ", ", ";"]).join(map(name_of, ship))]],
        ("row", "col"): lambda ship: [[row + first, column + first] for row, column in ship],
        ("row", "column", "length", "direction"): lambda ship: [
            [ship[0][0] + first, ship[0][1] + first, len(ship), "across" if ship[0][0] == ship[1][0] else "down"]
        ],
    }
    header, names, first = rng.choice(list(forms)), rng.choice(NAMES), rng.randrange(2)
    rows = [
        [f"p{number}", name, *map(str, fields)]
        for number, layout in enumerate(layouts)
        for name, ship in zip(names, ships_of(layout), strict=True)
        for fields in forms[header](ship)
    ]
    rng.shuffle(rows)
    order = rng.sample(range(len(rows[0])), len(rows[0]))
    return [[row[at] for at in order] for row in [["layout", "ship", *header], *rows]]


def random_grids(rng, layouts, water, *, headings=None):
    marks = rng.choice(["abcde", "54332", "xxxxx", "12345"])
    top, side = headings or (rng.choice([None, range(1, 11), range(10)]), rng.choice([None, LETTERS, range(1, 11)]))
    grids = [grid(layout, marks, water, top, side) for layout in layouts]
    return grids[0] if len(grids) == 1 else [row for each in grids for row in ([rng.choice(TITLES)], *each)]


def with_title_and_empty_rows(rng, rows, *, inside):
    width = max(map(len, rows))
    empty = rng.choice([[], [""] * width])
    rows = list(rows)
    for _ in range(rng.randrange(3) * inside):
        rows.insert(rng.randrange(len(rows) + 1), empty)
    title = [[rng.choice(TITLES), *[""] * (width - 1) * rng.randrange(2)]] * rng.randrange(2)
    return [*title, *[empty] * rng.randrange(3), *rows, *[empty] * rng.randrange(3)]


def saved(rng, rows, delimiters=",;\t|"):
    text = rng.choice([str, str.lower, str.upper])(as_text(rows, rng.choice(delimiters)))
    text = text.replace("\n", rng.choice(["\n", "\r\n", "\r"]))
    return text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]))


def some_layouts(rng):
    return [random_layout(rng) for _ in range(rng.choice([1, 1, 3]))]


def outcome(content, layouts, capsys):
    """Fails on a misreading of which nothing was said. Leaving faults out must not make the rest wrong."""
    capsys.readouterr()
    try:
        found = sorted(read(content, skip_faulty=True).values())
    except BadInput:
        return "refused"
    said = capsys.readouterr().err
    if found == sorted(layouts):
        return "right"
    assert "Going on" in said and set(found) <= set(layouts), content
    return "said"


def test_a_table_is_read_or_asks_how_it_counts(rng, scale):
    asked = 0
    for _ in range(60 * scale):
        layouts = some_layouts(rng)
        content = saved(rng, with_title_and_empty_rows(rng, random_table(rng, layouts), inside=True))
        try:
            assert sorted(read(content).values()) == sorted(layouts), content
        except BadInput as error:
            assert "placement.count_from" in str(error), content
            asked += 1
    assert asked < 15 * scale


def test_a_grid_with_marked_water_or_with_both_headings_is_always_read(rng, scale):
    for _ in range(80 * scale):
        layouts, water = some_layouts(rng), rng.choice([".", "0", "~", "-", ""])
        rows = random_grids(rng, layouts, water, headings=None if water else (range(1, 11), LETTERS))
        delimiters = [*",;\t|", *[" "] * bool(water)]
        content = saved(rng, with_title_and_empty_rows(rng, rows, inside=False), delimiters)
        assert sorted(read(content).values()) == sorted(layouts), content


def test_empty_rows_anywhere_move_no_ship_unannounced(rng, scale, capsys):
    seen = []
    for _ in range(150 * scale):
        layouts = some_layouts(rng)
        rows = with_title_and_empty_rows(rng, random_grids(rng, layouts, rng.choice(["", "", "."])), inside=True)
        seen.append(outcome(saved(rng, rows), layouts, capsys))
    assert seen.count("right") > 0.6 * len(seen) and "refused" in seen


def test_a_lost_or_doubled_row_or_field_moves_no_ship_unannounced(rng, scale, capsys):
    seen = []
    for _ in range(100 * scale):
        layouts = some_layouts(rng)
        rows = random_table(rng, layouts) if rng.random() < 0.3 else random_grids(rng, layouts, ".")
        at = rng.choice([at for at, row in enumerate(rows) if len(row) > 1])
        row, field = rows[at], rng.randrange(len(rows[at]))
        rows[at : at + 1] = rng.choice(
            [[], [row, row], [row[:field] + row[field + 1 :]], [row[: field + 1] + row[field:]]]
        )
        seen.append(outcome(saved(rng, rows), layouts, capsys))
    assert seen.count("right") < 0.4 * len(seen)


def test_a_workbook_is_never_misread_unannounced(rng, scale, capsys):
    seen = []
    for _ in range(20 * scale):
        layouts, water = some_layouts(rng), rng.choice(["", "~"])
        rows = random_table(rng, layouts) if rng.random() < 0.2 else random_grids(rng, layouts, water)
        place = {"top": rng.randint(1, 3), "left": rng.randint(1, 3), "coloured": rng.random() < 0.5}
        book = workbook(
            {"Sheet1": with_title_and_empty_rows(rng, rows, inside=bool(water) and rng.random() < 0.5)}, **place
        )
        seen.append(outcome(book, layouts, capsys))
    assert seen.count("right") > 0.6 * len(seen)
