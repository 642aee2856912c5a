"""Files as people have handed them in: nobody is dropped, and what is ordinary is read."""

import json
import re
from pathlib import Path

import pytest

from pipeline.config.request import read_request
from pipeline.errors import BadInput
from tests.layouts.files import OTHER, REFERENCE, THIRD, as_text, grid, headed, read, ships_of, workbook, write
from tests.layouts.test_forms import NAMES, line, table
from tests.support import QUICK

CASES = Path(__file__).with_name("cases")
CY = "B2-B6 D3-G3 D6-D8 G7-I7 I3-I4"


def placement(path, *keys):
    return read_request("sweep", ["placement=file", f"placement.path={path}", *keys]).cell().placement


def layouts(path, *keys):
    found = placement(path, *keys)
    return dict(zip(found.layout_names, found.layouts, strict=True))


@pytest.mark.parametrize(
    ("name", "right"),
    [
        ("example-beside-grids.xlsx", {"Example": OTHER, "Bo": REFERENCE, "Cy": CY}),
        ("staggered.xlsx", {"Ada": OTHER, "Bo": REFERENCE, "Cy": CY}),
        ("side-by-side.xlsx", {"Ada": OTHER, "Bo": REFERENCE}),
        ("table-then-grids.txt", {"Ada": OTHER, "Bo": REFERENCE, "Cy": CY}),
        ("grids-spaced-differently.txt", {"Ada": OTHER, "Bo": REFERENCE}),
        ("two-separators.csv", {"1": OTHER, "2": REFERENCE}),
        ("no-header.csv", {"no-header": OTHER}),
        ("lists-of-squares.csv", {"lists-of-squares": OTHER}),
        ("line-with-spaces.txt", {"line-with-spaces": OTHER}),
        ("fleet.json", {"fleet": OTHER}),
        ("other-header-words.csv", {"other-header-words": OTHER}),
        ("notes-sheet.xlsx", {"A": OTHER}),
    ],
)
def test_everybody_in_a_file_is_read(folder, name, right):
    assert layouts(CASES / "layouts" / name) == right


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("line-became-a-number.csv", "layout 'B', line 3: A spreadsheet has rounded it"),
        ("grid-and-table-disagree.xlsx", "layout 'Ada', at B2: The drawing and the table (at N3) differ"),
    ],
)
def test_what_cant_be_read_is_named(folder, name, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        layouts(CASES / "layouts" / name)


def test_squares_can_count_from_zero(folder):
    def only(name, *keys):
        (found,) = layouts(CASES / "layouts" / name, *keys).values()
        return found

    assert only("from-zero.csv") == only("from-zero.csv", "placement.count_from=0") == OTHER.replace("A6-A10", "A1-A5")
    assert only("from-zero-without-a-zero.csv", "placement.count_from=0") == OTHER.replace("A6-A10", "A2-A6")
    assert only("from-zero-without-a-zero.csv") == "A1-A5 C2-F2 C7-E7 H4-H6 I9-J9"


def test_a_folder_for_each_person_gives_each_once(folder, capsys):
    found = placement(CASES / "class")
    assert sorted(found.layout_owners) == ["ada", "bo", "cy"]
    said = capsys.readouterr().err
    assert all(words in said for words in ("config.json: It shows no layout", "has this layout in another file"))


@pytest.mark.parametrize(
    ("files", "keys", "owners"),
    [
        ({"Ada/1.csv": REFERENCE, "Ada/2.csv": OTHER, "Bo/1.csv": THIRD}, (), ["ada", "ada", "bo"]),
        ({"Ada.csv": REFERENCE, "Ada (1).csv": OTHER, "Bo.csv": THIRD}, (), ["ada", "ada", None]),
        ({"Ada.csv": REFERENCE, "Ada (1).csv": OTHER, "Bo.csv": THIRD}, ("placement.owner=layout",), [None] * 3),
        ({"late/Ada.csv": REFERENCE, "late/Bo.csv": OTHER, "Cy.csv": THIRD}, (), [None] * 3),
        ({"A/x.csv": REFERENCE, "A/y.csv": OTHER, "B/z.csv": THIRD}, ("placement.owner=folder",), ["a", "a", "b"]),
    ],
)
def test_whose_each_file_is(folder, files, keys, owners):
    write({f"class/{name}": grid(layout) for name, layout in files.items()})
    found = placement("class", *keys)
    by_layout = dict(zip(found.layouts, found.layout_owners, strict=True))
    assert [by_layout[layout] for layout in files.values()] == owners


def test_a_player_s_several_layouts_are_one_person_s(folder):
    games = [("Ada", 1, REFERENCE), ("Ada", 2, OTHER), ("Bo", 1, THIRD)]
    rows = [[who, str(game), *row] for who, game, layout in games for row in table(layout)[1:]]
    write({"a.csv": [["player", "game", "ship", "start", "end"], *rows]})
    write({"b.csv": [row for who, _, layout in games for row in ([who], *grid(layout))]})
    assert layouts("a.csv") == {"Ada: 1": REFERENCE, "Ada: 2": OTHER, "Bo: 1": THIRD}
    assert sorted(placement("a.csv").layout_owners) == ["ada", "ada", "bo"]
    assert placement("b.csv").layout_owners.count("ada") == 2


def test_ships_as_merged_cells_under_a_merged_title():
    book = workbook({"Sheet": [["Bo"], *headed(REFERENCE, [""] * 5)]})
    book.active.merge_cells("A1:K1")
    for name, ((top, left), *_, (bottom, right)) in zip(NAMES, ships_of(REFERENCE), strict=True):
        book.active.cell(top + 3, left + 2, name)
        book.active.merge_cells(start_row=top + 3, start_column=left + 2, end_row=bottom + 3, end_column=right + 2)
    assert read(book) == {"Bo": REFERENCE}


def test_a_formula_with_no_stored_value_is_the_cause():
    book = workbook({"Sheet": table(REFERENCE)})
    book.active["C3"] = '="G"&1'
    with pytest.raises(BadInput, match="C3 has a formula whose value was never stored"):
        read(book)


def test_a_table_that_agrees_with_its_drawing_counts_once():
    assert read([["Ada"], *grid(REFERENCE), [], *table(REFERENCE)]) == {"Ada": REFERENCE}


@pytest.mark.parametrize("item", ["{0}. {1} ({2} - {3})", "- {1}: {2} to {3}"])
def test_ships_as_items_of_a_list(item):
    items = [item.format(number, *row) for number, row in enumerate(table(REFERENCE)[1:], 1)]
    assert read("\n".join(["Ada", *items])) == {"Ada": REFERENCE}


def test_a_whole_layout_on_each_row():
    rows = [["Name", *NAMES], ["Ada", *REFERENCE.split()], ["Bo", *OTHER.split()]]
    assert read(rows) == read(f"Ada: {REFERENCE}\nBo: {OTHER}\n") == {"Ada": REFERENCE, "Bo": OTHER}
    with pytest.raises(BadInput, match="layout 'Bo', line 3"):
        read([*rows[:2], rows[2][:-1]])


@pytest.mark.parametrize(
    ("last_row", "cause"), [("4,9,1,,across", "has no length"), (",9,1,2,across", "has no name or number")]
)
def test_a_lost_field_is_a_fault_and_moves_no_ship(last_row, cause):
    rows = [f"{ship},{2 * ship + 1},1,{length},across" for ship, length in enumerate((5, 4, 3, 3))]
    with pytest.raises(BadInput, match=f"line 6.*{cause}"):
        read("\n".join(["ship,row,column,length,direction", *rows, last_row]), count_from=1)


def test_two_titles_that_name_the_game_are_no_ship():
    assert list(read([["Battleship"], ["Battleship"], *grid(REFERENCE)]).values()) == [REFERENCE]


def test_an_unknown_word_is_named():
    with pytest.raises(BadInput, match="Nothing was read under 'Ausrichtung'"):
        read("ship,position,Ausrichtung\nCarrier,A1,waagerecht\nBattleship,C1,senkrecht\n")


ENDS = [dict(zip(("ship", "start", "end"), row, strict=True)) for row in table(REFERENCE)[1:]]
JSON_FORMS = {
    "records": ENDS,
    "wrapped": {"player": "Ada", "ships": ENDS},
    "by name": {each["ship"]: {"start": each["start"], "end": each["end"]} for each in ENDS},
    "spans": dict(zip(NAMES, REFERENCE.split(), strict=True)),
    "numbers": [
        {"name": name, "start": {"row": ship[0][0], "col": ship[0][1]}, "vertical": ship[0][0] != ship[1][0]}
        for name, ship in zip(NAMES, ships_of(REFERENCE), strict=True)
    ],
    "a grid": {"board": [list(map(int, row)) for row in grid(REFERENCE, "54332", "0")]},
    "rows of text": as_text(grid(REFERENCE), "").split(),
}


@pytest.mark.parametrize("form", JSON_FORMS)
def test_json(folder, form):
    write({"one.json": json.dumps(JSON_FORMS[form])})
    assert list(layouts("one.json").values()) == [REFERENCE]


def test_a_class_in_json(folder):
    write({"a.json": json.dumps({"Ada": ENDS, "Bo": grid(OTHER), "Cy": line(THIRD)})})
    write({"b.json": json.dumps([{"name": "Ada", "ships": ENDS}, {"name": "Bo", "board": grid(OTHER)}])})
    write({"c.json": '{"Ada": [], "Ada": []}'})
    assert layouts("a.json") == {"Ada": REFERENCE, "Bo": OTHER, "Cy": THIRD}
    assert layouts("b.json") == {"Ada": REFERENCE, "Bo": OTHER}
    with pytest.raises(BadInput, match="the key 'Ada' twice"):
        layouts("c.json")


def test_a_preview_draws_each_layout_with_its_name_and_place(command):
    path = CASES / "layouts/table-then-grids.txt"
    status, out, _ = command(
        "sweep", "strategy=random", "placement=file", f"placement.path={path}", "preview=true", *QUICK
    )
    drawn = {each.split("\n")[0]: each.splitlines()[1:] for each in out.split("\n\n")[:3]}
    assert (status, list(drawn), "Read 3 layouts" in out) == (0, ["Ada", "Bo", "Cy"], True)
    assert drawn["Bo"][0] == f"{path}, layout 'Bo', line 10"
    assert [row.split()[1:11] for row in drawn["Bo"][2:]] == grid(REFERENCE)
