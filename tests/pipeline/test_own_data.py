"""Layout and pattern files, as people save them."""

import csv
import re

import pytest

import pipeline
from pipeline.config.request import read_request
from pipeline.errors import BadInput
from tests.support import QUICK

pytestmark = pytest.mark.usefixtures("no_figures")

CLEAN = """layout,ship,start,end
1,Carrier,A1,A5
1,Battleship,C1,F1
1,Destroyer,D4,D6
1,Submarine,H8,J8
1,Patrol Boat,J1,J2
2,Carrier,F10,J10
2,Battleship,A1,A4
2,Destroyer,C3,E3
2,Submarine,C5,C7
2,Patrol Boat,H2,I2
"""
HEADER, *ROWS = CLEAN.splitlines()
FORMS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": "\ufeff" + CLEAN,
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": ("Données\n" + CLEAN).encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "lower case": CLEAN.lower(),
    "upper case": CLEAN.upper(),
    "a name spelt two ways": CLEAN.replace("\n1,Carrier", "\nZOE\u0308,Carrier").replace("\n1,", "\nZo\u00eb,"),
    "pasted from a chat": f"```csv\n{CLEAN}```\n",
    "hyphens": re.sub(r"\b([A-J])(\d)", r"\1-\2", CLEAN),
    "ends reversed": re.sub(r"([A-J]\d+),([A-J]\d+)", r"\2,\1", CLEAN),
    "blank rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "title": "Layouts, from the chess club\n\n" + CLEAN.replace(",", ";"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces and quotes": "\n".join(", ".join(f'"{field}"' for field in line.split(",")) for line in CLEAN.splitlines()),
    "other columns": "\n".join(",".join(["note", *reversed(line.split(","))]) for line in CLEAN.splitlines()),
    "rows reordered": "\n".join([HEADER, *reversed(ROWS)]),
    "no header": "\n".join(ROWS),
    "files joined": "\n".join([HEADER, *ROWS[:5], "\ufeff" + HEADER, *ROWS[5:]]),
}


def cell_from(folder, content, *keys):
    (folder / "layouts.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_request("sweep", ["placement=file", "placement.path=layouts.csv", *keys]).cell()


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_the_same_cell_as_the_clean_file(folder, form):
    clean = cell_from(folder, CLEAN)
    assert "A1-A5 C1-F1 D4-D6 H8-J8 J1-J2" in clean.placement.options["layouts"]
    assert cell_from(folder, FORMS[form]).id == clean.id


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("C1,F1", "A1,D1", "line 3: Battleship at A1-D1 overlaps Carrier"),
        ("D4,D6", "D4,F6", "line 4: D4 to F6 is diagonal"),
        ("D4,D6", "D4,D7", "line 4: Destroyer has length 3, but D4-D7 has 4 squares"),
        ("H8,J8", "I8,K8", "line 5: K8 is off the board"),
        ("J1,J2", "J10,J11", "line 6: J11 is off the board"),
        ("J1,J2", "J1", "line 6: '' is not a square"),
        ("1,Submarine", "1,Submarin", "line 5: Unknown ship 'Submarin'. Did you mean 'Submarine'"),
        ("1,Submarine", "1,Destroyer", "line 5: Layout '1' already has a Destroyer"),
        ("2,Submarine,C5,C7", "", "line 7: Layout '2' has no Submarine"),
        ("2,Carrier", ",Carrier", "line 7: The layout has no name"),
        ("\n".join(ROWS), "", "no layouts"),
        (CLEAN, "PK\x03\x04\0", "can't be read as a workbook"),
        (CLEAN, "%PDF\0", "not a text file"),
    ],
)
def test_a_faulty_file_gets_the_line_and_the_cause(folder, old, new, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        cell_from(folder, CLEAN.replace(old, new))


def test_layouts_are_held_to_the_touching_rule(folder):
    with pytest.raises(BadInput, match="line 3: Battleship at B6-E6 touches Carrier"):
        cell_from(folder, CLEAN.replace("C1,F1", "B6,E6"), "rules.touching=never")


def test_each_layout_gets_its_own_mean_and_names_stay_text(folder):
    formula, markup = "=HYPERLINK(1+1)", "<script>alert(1)</script>"
    (folder / "<b>$x$.csv").write_text(CLEAN.replace("\n1,", f"\n{formula},").replace("\n2,", f"\n{markup},"))
    (folder / "conf/strategy").mkdir(parents=True)
    (folder / "conf/strategy/@sum.yaml").write_text("defaults: [checkerboard, _self_]")
    results = pipeline.sweep("placement=file", "placement.path=<b>$x$.csv", "strategy=@sum", "games=20000", *QUICK)
    for row in results.tables["layouts"].to_dicts():
        alone = pipeline.sweep(
            "strategy=checkerboard", "placement=hardest", f"placement.layout={row['ships']}", "games=20000", *QUICK
        )
        assert alone.summary["mean"].item() == pytest.approx(row["mean"], abs=5 * row["se"])
    page = (results.out / "report.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script>alert" not in page
    assert "<b>" not in page
    fields = {
        field
        for path in results.out.glob("*.csv")
        for row in csv.reader(path.read_text().splitlines())
        for field in row
    }
    assert {f"'{formula}", "'@sum", markup} <= fields
    assert not any(field.startswith(("=", "@")) for field in fields)


GRID = "1 . 2\n. 1 .\n2 . 3\n"


@pytest.mark.parametrize(
    "content",
    [GRID, "My pattern\r\n\r\n1;;2\r\n;1;\r\n2;;3\r\n", "\ufeff1,.,2,\n.,1,.,\n2,.,3,\n", GRID.replace(" ", "\t")],
)
def test_a_pattern_file_is_the_same_as_a_grid_in_the_yaml(folder, content):
    def cell(settings):
        (folder / "conf/strategy/mine.yaml").write_text(f"defaults: [checkerboard, _self_]\n{settings}")
        board = ["rules.rows=3", "rules.columns=3", "rules.fleet=[2]"]
        return read_request("sweep", ["strategy=mine", "placement=random", *board]).cell()

    (folder / "conf/strategy").mkdir(parents=True)
    (folder / "grid.csv").write_bytes(content.encode())
    assert cell("path: grid.csv").id == cell("grid: |\n  " + GRID.replace("\n", "\n  ")).id
    with pytest.raises(BadInput, match="'x' at A3"):
        cell("grid: |\n  " + GRID.replace("2", "x").replace("\n", "\n  "))
